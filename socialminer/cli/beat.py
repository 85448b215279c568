"""`socialminer beat`"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(args: argparse.Namespace) -> None:
    from socialminer.cli.store import open_shared_store

    open_shared_store()
    from socialminer.jobs.running import run_scheduler

    run_scheduler()
