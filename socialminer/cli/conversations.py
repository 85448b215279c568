"""`socialminer conversations`"""

import argparse
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from socialminer.cli.output import check_output, printable, result_file
from socialminer.cli.subject import add_selection, add_subject, check_selection, opened_subject
from socialminer.errors import UserError
from socialminer.mining.conversations.types import METHODS, check_rank

if TYPE_CHECKING:
    from socialminer.analysis.conversations.models import Study
    from socialminer.analysis.conversations.scope import Scope


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_subject(parser)
    parser.add_argument("--rank", type=int, metavar="K", help="themes for each tensor, and communities")
    parser.add_argument("--method", choices=METHODS, default="default", help="classic is the paper's")
    parser.add_argument("--format", choices=FORMATS, default="json", help="csv is the shortlist of experts")
    parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="default: standard output")
    add_selection(parser, "only the articles that match, and the replies to them")


def run(args: argparse.Namespace) -> None:
    path = None if args.output == Path("-") else args.output
    check_rank(args.rank)
    check_selection(args)
    if path:
        check_output(path, args.files)
    with opened_subject(args) as domain:
        from socialminer.analysis.conversations.scope import Scope
        from socialminer.cli.progress import note
        from socialminer.corpus.select.selection import Selection

        selection = Selection(domain, args.start, args.end, args.query.strip())
        study = _finished_study(Scope(selection, args.method, args.rank))
        if study.caveat:
            stand_ins = f" Others are listed in place of experts. {study.ranking}"
            note(study.caveat + stand_ins * study.people.exists())
        if study.left_out:
            note(study.cut_off)
        with result_file(path) as out:
            out.writelines(text.encode() for text in FORMATS[args.format](study))


def _finished_study(scope: "Scope") -> "Study":
    from socialminer.analysis.conversations.work import KINDS, STUDY, request_study
    from socialminer.cli.progress import progress_bar
    from socialminer.jobs.models import Job
    from socialminer.jobs.requests import retry
    from socialminer.jobs.worker import finish

    with progress_bar(scope.domain.pk):
        finish(list(STUDY.after), Job.objects.filter(domain_id=scope.domain.pk))
        scope.domain.refresh_from_db()
        job = Job.objects.filter(pk=request_study(scope).pk)
        retry(job)
        if failed := finish(list(KINDS), job):
            raise UserError(failed[0].error)
    return scope.domain.studies.get(key=scope.key)


def _json(study: "Study") -> Iterable[str]:
    from socialminer.analysis.conversations.export import study_json

    return json.dumps(study_json(study), ensure_ascii=False), "\n"


def _csv(study: "Study") -> Iterable[str]:
    from socialminer.analysis.conversations.export import SHORTLIST_HEADER, shortlist_rows
    from socialminer.analysis.conversations.results import outsiders
    from socialminer.sources.files.csv_writing import csv_lines

    return csv_lines(SHORTLIST_HEADER, shortlist_rows(study, outsiders(study)))


def _text(study: "Study") -> Iterable[str]:
    return (f"{printable(line)}\n" for line in _summary(study))


def _summary(study: "Study") -> Iterator[str]:
    from socialminer.analysis.conversations.results import people_of, reason_for, themes_of

    for theme in themes_of(study):
        leaders = ", ".join(author["name"] for author in theme.authors[:3])
        yield f"Theme in {theme.tensor}: {theme.name} ({theme.size:,} messages, {theme.driven_by}: {leaders})"
    for community in study.communities.defer("threads"):
        yield f"Community: {community.name} ({community.size:,} threads, {community.people:,} people)"
    for person in people_of(study).filter(score__gt=0)[:20]:
        yield f"{study.measure.role} {person.rank}: {person.name}. {reason_for(person)}"


FORMATS = {"json": _json, "text": _text, "csv": _csv}
