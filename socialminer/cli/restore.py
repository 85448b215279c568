"""`socialminer restore`"""

import argparse
from pathlib import Path

from socialminer.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="an archive that `backup` wrote")
    parser.add_argument("--replace", action="store_true", help="overwrite a store that holds users or domains")


def run(args: argparse.Namespace) -> None:
    from socialminer.cli.store import open_store, store_to_itself

    open_store(as_it_is=args.replace)  # What is about to be replaced may be too new, or broken.
    from socialminer.operations.restore import check_archive, restore_backup
    from socialminer.operations.store import holds_anything

    manifest = check_archive(args.path)
    if not args.replace and holds_anything():
        raise UserError("This store is not empty; back it up, then add --replace to overwrite it.")
    with store_to_itself():
        restore_backup(args.path, manifest)
    print(f"Restored the store as it was at {manifest.created[:16].replace('T', ' ')} UTC.")
