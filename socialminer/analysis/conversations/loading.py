"""Articles as the analysis of conversations reads them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Left

from socialminer.corpus.models import Article, Author, Domain, Link, Outlet, Standing
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import by_code_point, either, id_list
from socialminer.mining.conversations.types import LONGEST_TEXT, Message

MOST_MESSAGES = 100_000
TEXT_BUDGET = 60_000_000  # Characters, shared evenly among the messages.

_COLUMNS = ("pk", "title", "words", "published", "day", "thread", "parent", "language", "engagement", "external_id")


@dataclass(frozen=True)
class LoadedMessages:
    messages: list[Message]
    people: dict[str, dict[str, str]]  # The handle and name of each `Message.person`.
    left_out: int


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
