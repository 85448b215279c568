"""`socialminer report`"""

import argparse
import sys
from datetime import date
from pathlib import Path

from socialminer.cli.subject import add_analysis_options, add_subject, chosen_settings, opened_subject
from socialminer.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_subject(parser)
    parser.add_argument("--format", choices=["json"], default="json")
    parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="default: standard output")
    parser.add_argument("--query", default="", help="report only on the articles that match")
    parser.add_argument("--from", dest="start", type=date.fromisoformat, metavar="YYYY-MM-DD")
    parser.add_argument("--to", dest="end", type=date.fromisoformat, metavar="YYYY-MM-DD")
    add_analysis_options(parser)


def run(args: argparse.Namespace) -> None:
    with opened_subject(args) as domain:
        from socialminer.cli.steps import analyse
        from socialminer.corpus.selection import Selection
        from socialminer.reports.json_report import write_json

        if args.domain and chosen_settings(args, {}):
            raise UserError("A stored domain has its own settings.")
        analyse(domain)
        selection = Selection(domain, args.start, args.end, args.query)
        with args.output.open("wb") if args.output else sys.stdout.buffer as out:
            write_json(selection, out)
