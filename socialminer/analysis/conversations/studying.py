"""The job: read a scope's articles, analyse them, and store the findings."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Left

from socialminer.analysis.conversations.models import Community, Person, Study, Theme
from socialminer.analysis.conversations.scope import Scope
from socialminer.corpus.changes import changing
from socialminer.corpus.db import by_code_point, either, id_list
from socialminer.corpus.domains import topic_settings_of
from socialminer.corpus.models import Article, Author, Domain, Link, Outlet, Standing
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.leases import Assignment
from socialminer.mining.conversations.types import LONGEST_TEXT, ConversationFindings, Message, Settings, Weighted

BEST_MESSAGES = 3

Progress = Callable[[int, int], None]
Guard = Callable[[], AbstractContextManager[Any]]

MOST_MESSAGES = 100_000
TEXT_BUDGET = 60_000_000  # Characters, shared evenly among the messages.

_COLUMNS = ("pk", "title", "words", "published", "day", "thread", "parent", "language", "engagement", "external_id")


@dataclass(frozen=True)
class LoadedMessages:
    messages: list[Message]
    people: dict[str, dict[str, str]]  # The handle and name of each `Message.person`.
    left_out: int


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


def visible(domain: Domain) -> QuerySet[Article]:
    # The additions hide both columns from the planner, which would walk their index and not look up the ids.
    unindexed = Article.objects.alias(home=F("domain") + 0, counted=F("standing") + 0)
    return unindexed.filter(home=domain.pk, counted__in=(Standing.MENTION, Standing.CONTEXT))


def load_messages(selection: Selection, threads: Collection[int] | None = None) -> LoadedMessages:
    """The selected articles and the replies to them, optionally of some threads only; then what those address."""
    domain = selection.domain
    studied = _with_replies(selection)
    if threads is not None:
        studied = studied.filter(either(Article, Q(pk__in=id_list(threads)), Q(thread__in=id_list(threads))))
    newest = studied.order_by(F("published").desc(nulls_last=True), by_code_point("title"), by_code_point("lead"), "pk")
    family = list(newest.values_list("pk", "thread", "parent")[:MOST_MESSAGES])
    inside = {pk for pk, _, _ in family}
    cites = _citations(inside)
    wanted = {pk for row in family for pk in row if pk}.union(*cites.values())
    text = Left(Coalesce("body__text", "lead"), min(LONGEST_TEXT, TEXT_BUDGET // (len(wanted) + 1)))
    articles = visible(domain).filter(pk__in=id_list(wanted)).annotate(words=text)
    rows = {row.pk: row for row in articles.values_list(*_COLUMNS, "author", "outlet", "copy_key", named=True)}

    speakers, people = _speakers(rows)
    # By time and then content, so that the order of arrival cannot matter.
    order = sorted(rows.values(), key=lambda r: (_moment(r), r.title, r.words, speakers[r.pk], r.external_id))
    messages = [
        Message(
            key=row.pk,
            person=speakers[row.pk],
            name=people[speakers[row.pk]]["name"] if speakers[row.pk] else "",
            title=row.title,
            text=row.words,
            day=row.day,
            thread=row.thread,
            parent=row.parent,
            cites=tuple(cites.get(row.pk, ())),
            language=row.language,
            engagement=row.engagement or 0,
            copy_key=row.copy_key,
            outside=row.pk not in inside,
        )
        for row in order
    ]
    return LoadedMessages(messages, people, studied.count() - len(inside) if len(inside) == MOST_MESSAGES else 0)


def _with_replies(selection: Selection) -> QuerySet[Article]:
    chosen = selection.articles().values("pk")
    dates = {"day__gte": selection.start, "day__lte": selection.end}
    in_period = Q(**{lookup: day for lookup, day in dates.items() if day})
    answering = (Q(thread__in=chosen) & in_period, Q(parent__in=chosen) & in_period)
    return visible(selection.domain).filter(either(Article, Q(pk__in=chosen), *answering))


def _citations(sources: Collection[int]) -> dict[int, list[int]]:
    links = Link.objects.filter(source__in=id_list(sources), kind=Link.Kind.CITES, target__isnull=False)
    columns = ("source", "target", "source__outlet", "target__outlet", "source__author", "target__author")
    cites = defaultdict(list)
    for source, target, here, there, *authors, channel in links.order_by("target_key").values_list(
        *columns, "source__channel"
    ):
        # Bloggers who share a site do cite each other, but a newspaper's links to itself are its own promotion.
        if not here or here != there or (all(authors) and channel != "news"):
            cites[source].append(target)
    return cites


def _moment(row: Any) -> float:
    return row.published.timestamp() if row.published else float("inf")


def _speakers(rows: dict[int, Any]) -> tuple[dict[int, str], dict[str, dict[str, str]]]:
    """Who speaks in each article. They are told apart by their keys, since ids depend on the order of arrival."""
    venues = _venues(rows)
    handles = {}
    for row in rows.values():
        comment = row.thread in rows and rows[row.thread].outlet == row.outlet
        stands_in = row.outlet and not comment and row.outlet not in venues
        handles[row.pk] = f"a{row.author}" if row.author else f"o{row.outlet}" if stands_in else ""
    persons, people = {"": ""}, {}
    for letter, model in (("a", Author), ("o", Outlet)):
        ids = {int(handle[1:]) for handle in handles.values() if handle.startswith(letter)}
        for pk, key, name in model.objects.filter(pk__in=id_list(ids)).values_list("pk", "key", "name"):
            persons[f"{letter}{pk}"] = f"{letter}:{key}"
            people[f"{letter}:{key}"] = {"handle": f"{letter}{pk}", "name": name}
    return {pk: persons[handle] for pk, handle in handles.items()}, people


def _venues(rows: dict[int, Any]) -> set[int]:
    """Outlets where several people open threads. An unsigned post there is by a deleted account, not by the forum."""
    openers = defaultdict(set)
    for thread in {row.thread for row in rows.values()} & rows.keys():
        if rows[thread].author:
            openers[rows[thread].outlet].add(rows[thread].author)
    return {outlet for outlet, authors in openers.items() if len(authors) > 1}
