"""`socialminer backup`"""

import argparse
from pathlib import Path

from socialminer.cli.output import check_output
from socialminer.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="the archive to write; it holds secrets")


def run(args: argparse.Namespace) -> None:
    from socialminer.cli.store import open_existing_store

    check_output(args.path)
    open_existing_store()
    from socialminer.cli.progress import note
    from socialminer.operations.backup import write_backup

    tables = write_backup(args.path).tables
    domains, articles = (counted(tables[f"corpus.{name}"]["rows"], name) for name in ("domain", "article"))
    note(f"{args.path} holds {domains} and {articles}.")
