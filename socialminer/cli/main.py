"""The entry point. It loads only the module of the command that was asked for."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from socialminer.cli.output import printable
from socialminer.cli.process_setup import tune_process
from socialminer.errors import UserError

# Each module has `add_arguments(parser)` and `run(args)`, and imports Django's models only after opening a store.
COMMANDS = {
    "serve": ("serve", "start the application (the default)"),
    "import": ("import_files", "add files to a domain and analyse it"),
    "collect": ("collect", "poll a domain's sources now and analyse it"),
    "sources": ("sources", "try each search service once"),
    "report": ("report", "write a report on files or on a domain"),
    "conversations": ("conversations", "find themes, experts and communities in files or in a domain"),
    "backup": ("backup", "write the whole store to an archive"),
    "restore": ("restore", "put an archive in the place of the store"),
    "check": ("check", "look for bad settings, and with --data for damage in the store"),
    "worker": ("worker", "run background jobs, where Redis is set up"),
    "beat": ("beat", "run the scheduler, where Redis is set up"),
}
DJANGO_COMMANDS = ("changepassword", "dbshell", "makemigrations", "migrate", "shell")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help).\n")


def main(argv: Sequence[str] | None = None) -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "socialminer.settings"
    tune_process()
    _tidy_up_when_stopped()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows cannot spell every domain's name.
    try:
        return _dispatch(list(sys.argv[1:] if argv is None else argv))
    except UserError as error:
        problem = str(error)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has all it wants, as with `| head`. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
    except Exception as error:
        from socialminer.jobs.outages import outage_of
        from socialminer.operations.store import store_problem

        if not (problem := store_problem(error) or outage_of(error)):
            raise
    print(printable(problem), file=sys.stderr)
    return 1


def _tidy_up_when_stopped() -> None:
    """By default these signals end a process on the spot, with its temporary files left behind."""
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:  # Not under nohup.
            signal.signal(stop, lambda number, _: sys.exit(128 + number))


def _dispatch(words: list[str]) -> int:
    if words and words[0] in DJANGO_COMMANDS:
        from django.core.management import execute_from_command_line

        from socialminer.cli.store import open_store

        if words[0] != "makemigrations":
            open_store()
        execute_from_command_line(["socialminer", *words])
        return 0
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["serve", *words]
    parser = _Parser(
        prog="socialminer",
        description="Topics, trends, reading lists and experts from posts and news.",
        epilog="`socialminer changepassword NAME` sets a user's password.",
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == words[0]:
            module = import_module(f"socialminer.cli.{module_name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    return args.run(args) or 0
