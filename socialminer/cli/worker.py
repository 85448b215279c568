"""`socialminer worker`"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--queue", choices=["compute", "fetch"], help="default: both")


def run(args: argparse.Namespace) -> None:
    from socialminer.cli.store import open_shared_store

    open_shared_store()
    from socialminer.jobs.kinds import QUEUES
    from socialminer.jobs.running import run_worker

    run_worker([args.queue] if args.queue else QUEUES)
