"""`socialminer backup`"""

import argparse
from pathlib import Path

from socialminer.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="the archive to write; it holds secrets")


def run(args: argparse.Namespace) -> None:
    from socialminer.cli.store import open_store

    if args.path.is_dir() or not args.path.parent.is_dir():
        raise UserError(f"“{args.path}” must name a file in a folder that exists, such as backup.zip.")
    open_store()
    from django.conf import settings

    from socialminer.operations.backup import write_backup

    if args.path.resolve().parent == settings.DATA_DIR and args.path.name.startswith(
        ("socialminer.sqlite3", "secret.")
    ):
        raise UserError(f"“{args.path}” is part of the store itself; choose another name.")
    tables = write_backup(args.path).tables
    print(f"{args.path}: domains={tables['corpus.domain']['rows']} articles={tables['corpus.article']['rows']}")
