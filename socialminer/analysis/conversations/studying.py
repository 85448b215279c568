"""The job: read a scope's articles, analyse them, and store the findings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from typing import Any

from django.db import transaction

from socialminer.analysis.conversations.loading import LoadedMessages, load_messages
from socialminer.analysis.conversations.models import Community, Person, Study, Theme
from socialminer.analysis.conversations.scope import Scope
from socialminer.corpus.changes import changing
from socialminer.corpus.domains import topic_settings_of
from socialminer.corpus.models import Domain
from socialminer.jobs.leases import Assignment
from socialminer.mining.conversations.types import ConversationFindings, Settings, Weighted

BEST_MESSAGES = 3

Progress = Callable[[int, int], None]
Guard = Callable[[], AbstractContextManager[Any]]


def run_study(assignment: Assignment, domain_id: int, params: dict[str, str]) -> None:
    if domain := Domain.objects.filter(pk=domain_id).first():
        study(Scope.from_params(domain, params), assignment.report, assignment.publishing)


def study(scope: Scope, progress: Progress = lambda done, total: None, guard: Guard = transaction.atomic) -> Study:
    """The stored study of a scope, made anew first if it is out of date."""
    version = scope.version()
    if current := Study.objects.filter(key=scope.key, version=version).first():
        return current
    from socialminer.mining.conversations.analysis import analyse_conversations  # Loading it takes a second.

    name, threads = _community(scope, progress) if scope.community else ("", None)
    loaded = load_messages(scope.selection, threads)
    settings = Settings(scope.method, scope.rank, topic_settings_of(scope.domain).stop_words)
    findings = analyse_conversations(loaded.messages, settings, progress)
    with guard(), changing(scope.domain):  # For its lock: a report may be at the same study.
        Study.objects.filter(key=scope.key).delete()
        return _store(Study(domain=scope.domain, key=scope.key, version=version, community_name=name), findings, loaded)


def _community(scope: Scope, progress: Progress) -> tuple[str, list[int]]:
    communities = study(scope.but(community=None), progress).communities.values_list("name", "threads")
    return next(((name, threads) for name, threads in communities if scope.community in threads), ("", []))


def _store(study: Study, findings: ConversationFindings, loaded: LoadedMessages) -> Study:
    def people(entries: Sequence[Weighted]) -> list[dict[str, Any]]:
        return [{**loaded.people[person], "weight": weight} for person, weight in entries]

    study.messages, study.left_out = findings.messages, loaded.left_out
    study.grain, study.caveat, study.ranked_by = findings.grain, findings.caveat, findings.ranked_by
    study.bridges = [
        asdict(bridge)
        | {"first": bridge.first + 1, "second": bridge.second + 1, "connectors": people(bridge.connectors)}
        for bridge in findings.bridges
    ]
    study.save()
    Theme.objects.bulk_create(
        Theme(
            study=study,
            number=number,
            tensor=theme.tensor,
            name=theme.name,
            weight=theme.weight,
            voices=theme.voices,
            terms=_named(theme.terms),
            authors=people(theme.authors),
            recipients=people(theme.recipients),
            days=_named(theme.days),
            size=len(theme.messages),
            messages=theme.messages,
            threads=theme.threads,
        )
        for number, theme in enumerate(findings.themes, 1)
    )
    Community.objects.bulk_create(
        Community(
            study=study,
            number=number,
            name=community.name,
            terms=_named(community.terms),
            members=people(community.members),
            people=community.people,
            messages=community.messages,
            size=len(community.threads),
            anchor=community.threads[0],
            threads=community.threads,
        )
        for number, community in enumerate(findings.communities, 1)
    )
    Person.objects.bulk_create(_people(study, findings, loaded), batch_size=500)
    return study


def _named(entries: Sequence[Weighted]) -> list[dict[str, Any]]:
    return [entry._asdict() for entry in entries]


def _people(study: Study, findings: ConversationFindings, loaded: LoadedMessages) -> Iterator[Person]:
    themes = [{"number": n, "name": theme.name, "tensor": theme.tensor} for n, theme in enumerate(findings.themes, 1)]
    for rank, found in enumerate(findings.people, 1):
        fields = {name: getattr(found, name) for name in found.__slots__ if name != "person"}
        fields |= loaded.people[found.person] | {
            "community": None if found.community is None else found.community + 1,
            "themes": [themes[position] | {"share": share} for position, share in found.themes],
            "partners": [{**loaded.people[p], "sent": sent, "received": got} for p, sent, got in found.partners],
            "best": found.written[:BEST_MESSAGES],
        }
        yield Person(study=study, rank=rank, **fields)
