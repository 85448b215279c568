"""`socialminer check`"""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from socialminer.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--deploy", action="store_true", help="also check what a server behind a TLS proxy needs")
    parser.add_argument(
        "--data", action="store_true", help="also check counts and the search index against the articles"
    )
    parser.add_argument("--repair", action="store_true", help="as --data, and rebuild what is wrong; nothing is lost")


def run(args: argparse.Namespace) -> int:
    from socialminer.cli.store import open_store

    open_store()
    from django.conf import settings
    from django.core import checks

    from socialminer.operations.checks import problems

    found = problems()
    has_tls = settings.PUBLIC_URL.startswith("https:")
    if args.deploy and not has_tls:
        found.append("SOCIALMINER_URL is not an https address; put a TLS proxy in front and set it to the proxy's.")
    messages = checks.run_checks(include_deployment_checks=args.deploy and has_tls)
    found += [str(message) for message in messages if message.is_serious(checks.WARNING) and not message.is_silenced()]
    repaired, damage = _check_data(args.repair) if args.data or args.repair else ([], [])
    print("\n".join([*found, *repaired, *damage]) or "No problems found.")
    return 1 if found or damage else 0


def _check_data(repairing: bool) -> tuple[list[str], list[str]]:
    """The sentences on what was repaired, and on what is still wrong."""
    from socialminer.corpus.audit import DataProblem, audit, repair

    with _reading("Checking") as progress:
        found = left = audit(progress)
    if found and repairing:
        with _reading("Repairing") as progress:
            repair(found, progress)
        with _reading("Checking again") as progress:
            left = audit(progress)
    repaired = [f"Repaired: {one.sentence(found[one])}" for one in DataProblem if found[one] and not left[one]]
    damage = [one.sentence(left[one]) for one in DataProblem if left[one]]
    if damage and repairing:
        damage.append("This could not be repaired; restore a backup.")
    elif damage:
        damage.append("Run `socialminer check --data --repair` to rebuild this from the articles; nothing is lost.")
    return repaired, damage


@contextmanager
def _reading(label: str) -> Iterator[Callable[[int], object]]:
    """A bar on a terminal, and one line in a log."""
    from tqdm import tqdm

    from socialminer.cli.progress import note
    from socialminer.corpus.models import Article

    total = Article.objects.count()
    note(f"{label}: {counted(total, 'article')}.")
    with tqdm(total=total, unit=" articles", leave=False, disable=None) as bar:
        yield bar.update
