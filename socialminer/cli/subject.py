"""The `FILE... | --domain NAME` that reading commands take, and the settings of the analysis."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from socialminer.errors import UserError
from socialminer.mining.query.parser import parse
from socialminer.sources.dates import DateOrder
from socialminer.sources.files.options import FIELDS, ReadOptions
from socialminer.sources.records import KINDS_OF_SITE

if TYPE_CHECKING:
    from socialminer.corpus.models import Domain

_DOMAIN_FIELDS = ("time_zone", "window_days", "step_days", "authority_method")
_TOPIC_FIELDS = (
    "topic_method",
    "granularity",
    "min_topics",
    "max_topics",
    "restarts",
    "lsa_dimensions",
    "sentence_model",
)


def add_subject(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="analysed in a throw-away store")
    parser.add_argument("--domain", metavar="NAME", help="a stored domain, in place of files")
    add_read_options(parser)


def add_selection(parser: argparse.ArgumentParser, query_help: str) -> None:
    parser.add_argument("--query", default="", help=query_help)
    parser.add_argument("--from", dest="start", type=_day, metavar="YYYY-MM-DD")
    parser.add_argument("--to", dest="end", type=_day, metavar="YYYY-MM-DD", help="inclusive")


def check_selection(args: argparse.Namespace) -> None:
    if args.query.strip():
        parse(args.query)
    if args.start and args.end and args.start > args.end:
        raise UserError(f"The period ends ({args.end}) before it starts ({args.start}).")


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” is no date of the form 2024-03-31") from None


def add_analysis_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("analysis")
    group.add_argument("--time-zone", metavar="ZONE", help="in which days begin, such as Europe/Berlin (default: UTC)")
    group.add_argument("--window", dest="window_days", type=int, metavar="DAYS", help="length of a run (default: 4)")
    group.add_argument("--step", dest="step_days", type=int, metavar="DAYS", help="days between runs (default: 2)")
    group.add_argument("--authority", dest="authority_method", choices=["pagerank", "hits"])
    group.add_argument("--method", dest="topic_method", choices=["seeded", "classic"], help="classic is the paper's")
    group.add_argument("--granularity", type=int, choices=range(1, 6), help="from 1, broad, to 5, fine (default: 3)")
    group.add_argument(
        "--sentence-model", type=_model_name, metavar="NAME", help="an ONNX model's hub name or folder (onnx extra)"
    )
    group.add_argument("--min-topics", type=int, metavar="K", help="classic: the least k to try (default: 2)")
    group.add_argument("--max-topics", type=int, metavar="K", help="classic: the greatest k to try (default: 20)")
    group.add_argument("--restarts", type=int, metavar="N", help="classic: K-Means runs for each k (default: 10)")
    group.add_argument("--lsa", dest="lsa_dimensions", type=int, metavar="N", help="classic: LSA dimensions to keep")


def _model_name(text: str) -> str:
    """The model is tried now: saved with a domain, one that cannot be used would stop all its analysis."""
    if not text:
        return ""
    from socialminer.inference.encoders import encode_sentences

    name = str(Path(text).resolve()) if Path(text).is_dir() else text
    encode_sentences(["A trial."], name)
    return name


def chosen_settings(args: argparse.Namespace, topic_settings: dict[str, Any]) -> dict[str, Any]:
    """Domain fields for the options that were given, on top of the domain's present topic settings."""
    given = {name: value for name, value in vars(args).items() if value is not None}
    fields = {name: given[name] for name in _DOMAIN_FIELDS if name in given}
    if "window_days" in fields:
        fields.setdefault("step_days", max(1, fields["window_days"] // 2))
    if chosen := {name.removeprefix("topic_"): given[name] for name in _TOPIC_FIELDS if name in given}:
        fields["topic_settings"] = topic_settings | chosen
    return fields


def check_files(paths: list[Path]) -> None:
    for path in paths:
        if not path.exists() or path.is_dir():
            raise UserError(f"“{path}” is {'a folder, not a file' if path.exists() else 'no file'}.")


@contextmanager
def opened_subject(args: argparse.Namespace, *, analyse_files: bool = False) -> Iterator["Domain"]:
    """The stored domain, or a throw-away one that holds the files."""
    from socialminer.cli.store import open_store, throwaway_store

    if bool(args.files) == bool(args.domain):
        raise UserError("Give either files or --domain NAME.")
    if args.domain:
        open_store()
        from socialminer.cli.steps import existing_domain

        yield existing_domain(args.domain)
        return
    options = read_options(args)
    check_files(args.files)
    with throwaway_store():
        from socialminer.accounts.teams import first_team
        from socialminer.cli.steps import analyse, import_files, workers_for
        from socialminer.corpus.domains import LONGEST_NAME, create_domain

        name = args.files[0].name.split(".")[0][:LONGEST_NAME]
        domain = create_domain(
            first_team(), name if name.strip() and name.isprintable() else "Articles", **chosen_settings(args, {})
        )
        with workers_for(args.files if analyse_files else ()) as share:
            if refusals := import_files(domain, args.files, options):
                raise UserError(" ".join(refusals))
            if analyse_files:
                analyse(domain, share=share)
        yield domain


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
