"""`socialminer conversations`"""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from socialminer.cli.subject import add_subject, opened_subject
from socialminer.errors import UserError
from socialminer.mining.conversations.types import MAX_RANK, METHODS

if TYPE_CHECKING:
    from socialminer.analysis.conversations.models import Study
    from socialminer.analysis.conversations.scope import Scope


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_subject(parser)
    parser.add_argument("--rank", type=int, metavar="K", help="themes for each tensor, and communities")
    parser.add_argument("--method", choices=METHODS, default="default", help="classic is the paper's")
    parser.add_argument("--format", choices=FORMATS, default="json", help="csv is the shortlist of experts")
    parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="default: standard output")
    parser.add_argument("--query", default="", help="only the articles that match, and the replies to them")
    parser.add_argument("--from", dest="start", type=date.fromisoformat, metavar="YYYY-MM-DD")
    parser.add_argument("--to", dest="end", type=date.fromisoformat, metavar="YYYY-MM-DD")


def run(args: argparse.Namespace) -> None:
    if args.rank is not None and not 1 <= args.rank <= MAX_RANK:
        raise UserError(f"The rank must be from 1 to {MAX_RANK}.")
    with opened_subject(args) as domain:
        from socialminer.analysis.conversations.scope import Scope
        from socialminer.cli.progress import note
        from socialminer.corpus.selection import Selection

        selection = Selection.from_params(domain, {"from": args.start, "to": args.end, "q": args.query})
        study = _finished_study(Scope(selection, args.method, args.rank))
        if study.caveat:
            note(study.caveat + (" The most engaged-with are listed in place of experts." if study.messages else ""))
        if study.left_out:
            note(f"Only the newest {study.messages:,} articles were read; {study.left_out:,} older ones were not.")
        output = "".join(FORMATS[args.format](study)).encode()
    if args.output:
        args.output.write_bytes(output)
    else:
        sys.stdout.buffer.write(output)


def _finished_study(scope: "Scope") -> "Study":
    from socialminer.analysis.conversations.work import STUDY, request_study
    from socialminer.cli.progress import progress_bar
    from socialminer.jobs.models import Job
    from socialminer.jobs.requests import retry
    from socialminer.jobs.worker import finish

    with progress_bar(scope.domain.pk):
        finish(list(STUDY.after), Job.objects.filter(domain_id=scope.domain.pk))
        scope.domain.refresh_from_db()
        job = Job.objects.filter(pk=request_study(scope).pk)
        retry(job)
        if failed := finish([STUDY], job):
            raise UserError(failed[0].error)
    return scope.domain.studies.get(key=scope.key)


def _json(study: "Study") -> Iterable[str]:
    from socialminer.analysis.conversations.export import study_json

    return json.dumps(study_json(study), ensure_ascii=False), "\n"


def _csv(study: "Study") -> Iterable[str]:
    from socialminer.analysis.conversations.export import SHORTLIST_HEADER, shortlist_rows
    from socialminer.analysis.conversations.reading import outsiders
    from socialminer.sources.files.csv_writing import csv_lines

    return csv_lines(SHORTLIST_HEADER, shortlist_rows(study, outsiders(study)))


def _text(study: "Study") -> Iterable[str]:
    # Names from files and feeds must not steer the terminal.
    return ("".join(c if c.isprintable() else " " for c in line) + "\n" for line in _summary(study))


def _summary(study: "Study") -> Iterator[str]:
    from socialminer.analysis.conversations.reading import people_of, reason_for, themes_of

    for theme in themes_of(study):
        leaders = ", ".join(author["name"] for author in theme.authors[:3])
        yield f"Theme in {theme.tensor}: {theme.name} ({theme.size:,} messages, {theme.driven_by}: {leaders})"
    for community in study.communities.defer("threads"):
        yield f"Community: {community.name} ({community.size:,} threads, {community.people:,} people)"
    for person in people_of(study).filter(score__gt=0)[:20]:
        yield f"{'Engaged with' if study.caveat else 'Expert'} {person.rank}: {person.name}. {reason_for(person)}"


FORMATS = {"json": _json, "text": _text, "csv": _csv}
