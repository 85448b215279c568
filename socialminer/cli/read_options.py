"""The options of every command that reads files."""

import argparse

from socialminer.errors import UserError
from socialminer.sources.dates import DateOrder
from socialminer.sources.files.options import FIELDS, ReadOptions
from socialminer.sources.records import KINDS_OF_SITE


def add_read_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files", "Only needed where a file does not speak for itself.")
    group.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help=f"read a field from the column NAME, or not at all if NAME is empty; fields: {', '.join(FIELDS)}",
    )
    group.add_argument(
        "--date-order",
        choices=[order.value for order in DateOrder],
        default="",
        help="how to read a date such as 03/04/26: day, month or year first",
    )
    group.add_argument(
        "--file-zone", default="", metavar="ZONE", help="zone of times that state none (default: the domain's)"
    )
    group.add_argument("--encoding", default="", metavar="NAME", help="unless it is Unicode or Windows-1252")
    group.add_argument("--sheet", default="", metavar="NAME", help="read this sheet only (default: all visible ones)")
    group.add_argument("--channel", choices=KINDS_OF_SITE, default="", help="of articles that show none")


def read_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        zone=args.file_zone,
        date_order=args.date_order,
        encoding=args.encoding,
        columns=tuple(_column(choice) for choice in args.column),
        sheet=args.sheet,
        channel=args.channel,
    )


def _column(choice: str) -> tuple[str, str]:
    field, equals, name = choice.partition("=")
    if not equals:
        raise UserError(f"--column takes FIELD=NAME, such as title=Headline, not “{choice}”.")
    return field.strip().lower(), name.strip()
