"""`socialminer collect`"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from socialminer.cli.subject import add_analysis_options, check_files, chosen_settings
from socialminer.errors import UserError

if TYPE_CHECKING:
    from socialminer.corpus.models import Domain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--domain", metavar="NAME", help="created if it does not exist (default: all that are monitored)"
    )
    parser.add_argument("--query", help="what to search for, and what makes a feed's entry a mention")
    parser.add_argument("--feed", action="append", default=[], metavar="URL", help="a feed, a site or a Google Alert")
    parser.add_argument("--opml", action="append", default=[], type=Path, metavar="FILE", help="a list of feeds")
    parser.add_argument(
        "--service",
        action="append",
        default=[],
        metavar="NAME[=SITE]",
        help="add a service, such as mastodon or discourse=community.example.com",
    )
    parser.add_argument("--language", metavar="CODE", help="asked of the services that can filter by it, such as de")
    add_analysis_options(parser)


def run(args: argparse.Namespace) -> None:
    from socialminer.cli.store import open_store

    check_files(args.opml)
    open_store()
    from django.db import transaction

    from socialminer.corpus.models import Domain
    from socialminer.monitoring.credentials import refuse_unknown_services

    refuse_unknown_services()
    if args.domain is not None or args.query is not None:
        with transaction.atomic():  # A mistake in any option leaves no half-made domain.
            domains = [_set_up(args)]
    elif args.feed or args.opml or args.service or args.language or chosen_settings(args, {}):
        raise UserError("Say which domain this is for, with --domain NAME.")
    else:
        domains = list(Domain.objects.filter(poll_schedule__paused=False).order_by("name"))
        if not domains:
            raise UserError("No domain is monitored yet. Start one with --domain NAME --query Q.")
    if unserved := [domain.name for domain in domains if not _collect(domain)]:
        raise UserError(f"No source of {' or '.join(f'“{name}”' for name in unserved)} could be read.")


def _set_up(args: argparse.Namespace) -> "Domain":
    from socialminer.accounts.teams import first_team
    from socialminer.corpus.domains import LONGEST_NAME, create_domain, find_domain, set_query, update_domain
    from socialminer.monitoring import subscriptions
    from socialminer.monitoring.health import SourceState, health_of
    from socialminer.monitoring.models import PollSchedule
    from socialminer.sources.blogs.opml import listed_addresses
    from socialminer.sources.locales import language_code

    name = " ".join(args.query.split())[:LONGEST_NAME] if args.domain is None else args.domain
    domain = find_domain(name) or create_domain(first_team(), name)
    settings = chosen_settings(args, domain.topic_settings)
    if args.language:
        if not (code := language_code(args.language)):
            raise UserError(f"“{args.language}” is no language; use a code such as en or de.")
        settings["language"] = code
    update_domain(domain, **settings)
    had_searches = bool(domain.query_text) and PollSchedule.objects.filter(domain=domain).exists()
    if args.query:
        set_query(domain, args.query)
    # Services that the analyst has removed from a monitored domain stay removed.
    subscriptions.start_monitoring(domain, () if had_searches else None)
    for key, _, site in (entry.partition("=") for entry in args.service):
        subscriptions.add_service(domain, key.lower(), site)
    subscriptions.add_feeds(
        domain, [*args.feed, *(url for path in args.opml for url in listed_addresses(path.read_bytes()))]
    )

    if PollSchedule.objects.get(domain=domain).paused:
        raise UserError(f"Monitoring of “{domain.name}” is paused. Resume it on its Sources page.")
    if health_of([domain])[domain.pk].state is SourceState.OFF:
        remedy = (
            "Add --feed URL, or allow a service in SOCIALMINER_SERVICES"
            if domain.query_text
            else "Give --query or --feed"
        )
        raise UserError(f"“{domain.name}” has no source to collect from. {remedy}.")
    return domain


def _collect(domain: "Domain") -> bool:
    """Returns whether any source could be read."""
    from socialminer.cli.progress import note, progress_bar
    from socialminer.cli.steps import analyse, print_holdings, refuse_if_any
    from socialminer.corpus.select.selection import Selection
    from socialminer.jobs.kinds import FETCH
    from socialminer.monitoring.health import SourceState, health_of
    from socialminer.monitoring.now import collect_now

    before = Selection(domain).count()
    with progress_bar(domain.pk, [FETCH]):
        failed = collect_now(domain)
    sources = [source for source in health_of([domain])[domain.pk].sources if source.state is not SourceState.OFF]
    shown = (
        sources if len(sources) <= 20 else [s for s in sources if s.state not in (SourceState.FINE, SourceState.QUIET)]
    )
    for source in shown:
        note(f"{source.name}: {source.state}. {source.message}".strip())
    if len(shown) < len(sources):
        note(f"{len(sources) - len(shown):,} sources are fine or quiet.")
    analyse(domain)
    print_holdings(domain, before)
    refuse_if_any(failed)
    return not sources or not all(source.state.is_trouble for source in sources)
