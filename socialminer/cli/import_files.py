"""`socialminer import`"""

import argparse
from pathlib import Path

from socialminer.cli.subject import add_analysis_options, add_read_options, check_files, chosen_settings, read_options
from socialminer.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--domain", required=True, metavar="NAME", help="created if it does not exist")
    parser.add_argument("--filter", action="store_true", help="count only the rows that match the domain's query")
    parser.add_argument("--query", help="set the domain's query")
    parser.add_argument(
        "--brand", metavar="NAME", help="the brand that every row is about, as with reviews (default: worked out)"
    )
    add_read_options(parser)
    add_analysis_options(parser)


def run(args: argparse.Namespace) -> None:
    from socialminer.cli.store import open_store

    options = read_options(args)
    check_files(args.files)
    open_store()
    from django.db import transaction

    from socialminer.accounts.teams import first_team
    from socialminer.cli.steps import analyse, import_files, print_holdings, workers_for
    from socialminer.corpus.domains import create_domain, delete_domain, find_domain, set_query, update_domain
    from socialminer.corpus.source_brands import choice_named

    existing = find_domain(args.domain)
    if args.filter and not (args.query or (existing and existing.query_text)):
        raise UserError("--filter needs a query; give one with --query.")
    with transaction.atomic():  # An unknown brand must leave no new domain behind.
        domain = existing or create_domain(
            first_team(), args.domain, query=args.query or "", **chosen_settings(args, {})
        )
        if existing:
            update_domain(domain, **chosen_settings(args, domain.topic_settings))
            if args.query:
                set_query(domain, args.query)
        brand = choice_named(domain, args.brand) if args.brand else ""

    with workers_for(args.files) as share:
        refusals = import_files(domain, args.files, options, filtered=args.filter, brand=brand)
        if len(refusals) == len(args.files) and not existing and not domain.articles.exists():
            delete_domain(domain)
        else:
            analyse(domain, share=share)
    if refusals:
        raise UserError(" ".join(refusals))
    print_holdings(domain)
