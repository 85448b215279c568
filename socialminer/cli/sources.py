"""`socialminer sources check`"""

import argparse
from concurrent.futures import ThreadPoolExecutor

from socialminer.cli.output import printable
from socialminer.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["check"], help="make one test search at each service")


def run(args: argparse.Namespace) -> None:
    from socialminer.cli.store import open_store

    open_store()
    from django.db import connection

    from socialminer.monitoring.credentials import refuse_unknown_services, trials
    from socialminer.sources.services.base import Service
    from socialminer.sources.services.types import Outcome, Status

    def check(service: Service | str) -> Outcome | str:
        try:
            return service if isinstance(service, str) else service.check()
        finally:
            connection.close()

    refuse_unknown_services()
    names, services = zip(*trials(), strict=True)
    width, failed = max(map(len, names)), 0
    with ThreadPoolExecutor(8) as pool:
        for name, outcome in zip(names, pool.map(check, services), strict=True):
            if isinstance(outcome, str):
                state, message = "not tried", outcome
            else:
                state, message = "fine" if outcome.status is Status.COMPLETE else outcome.status, outcome.message
                failed += outcome.status is not Status.COMPLETE
            print(printable(f"{name:{width}}  {state:17}  {message}"), flush=True)
    if failed:
        raise UserError(f"{failed} of the services did not answer as expected.")
