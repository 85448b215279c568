"""The one function that lays the analyst's edits over the machine's result. Callers hold the domain's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date

from django.db.models import Count, F
from django.db.models.functions import Coalesce

from socialminer.analysis.stories.listing import curves_in
from socialminer.analysis.stories.models import Edit, StoryRecord
from socialminer.analysis.topics.models import Topic, TopicMembership
from socialminer.corpus.db import id_list, update_rows
from socialminer.corpus.models import Article, Domain, Standing, Story
from socialminer.corpus.select import columns
from socialminer.corpus.select.selection import Selection
from socialminer.mining.curves import is_event

Placed = dict[int, int | None]
MOVING = (Edit.Kind.SPLIT, Edit.Kind.MOVE)


class Merges:
    """Which story stands for which, after the merges so far."""

    def __init__(self) -> None:
        self._into: dict[int | None, int | None] = {}

    def add(self, story: int | None, target: int | None) -> None:
        story, target = self.of(story), self.of(target)
        if story != target:
            self._into = {old: target if new == story else new for old, new in self._into.items()} | {story: target}

    def of(self, story: int | None) -> int | None:
        return self._into.get(story, story)


def replay(domain: Domain, articles: Iterable[int], *, topics: Iterable[int] = (), stories: Iterable[int] = ()) -> None:
    """Settle the story of these articles, their replies and these topics, and every story that this touches."""
    edits = list(domain.edits.filter(undone_at=None).order_by("pk"))
    fields = ("pk", "thread", "day", "standing", "placement__story", "story")
    rows = list(Article.objects.filter(pk__in=id_list(articles)).values_list(*fields))
    # An article that has left the query keeps its placement for a return, but would never have been given one.
    openers = {
        pk: placed if day and standing != Standing.CONTEXT else None
        for pk, thread, day, standing, placed, _ in rows
        if thread is None
    }
    stored = {pk: story for pk, *_, story in rows}

    merges = Merges()
    wanted = _apply(domain, edits, openers, merges)
    changed = {pk: story for pk, story in wanted.items() if story != stored[pk]}
    _set_stories(domain, changed)
    _set_stories(domain, _following_openers(changed, stored.keys() - openers.keys()))
    _settle_topics(topics, merges, edits)
    _settle_stories(domain, set(filter(None, [*stories, *stored.values(), *wanted.values()])), merges, edits)


def _apply(domain: Domain, edits: Sequence[Edit], placed: Placed, merges: Merges) -> Placed:
    # An article that was found to be a duplicate hands its edits to the one that absorbed it.
    named = Edit.articles.through.objects.filter(edit__in=[edit for edit in edits if edit.kind in MOVING])
    pinned = defaultdict(set)
    for edit_id, article in named.values_list("edit", Coalesce("article__merged_into", "article")):
        pinned[edit_id].add(article)

    for edit in edits:
        if edit.kind == Edit.Kind.MERGE:
            merges.add(edit.story_id, edit.target_id)
        elif edit.kind in MOVING:
            taken = pinned[edit.pk] & placed.keys()
            if edit.text or edit.since:
                source = merges.of(edit.story_id)
                inside = [pk for pk, story in placed.items() if merges.of(story) == source]
                matching = Selection(domain, start=edit.since, query=edit.text).articles(inside)
                taken.update(matching.values_list("pk", flat=True))
            placed |= dict.fromkeys(taken, edit.target_id)
    return {pk: merges.of(story) for pk, story in placed.items()}


def _set_stories(domain: Domain, placed: Placed) -> None:
    columns.set_derived(domain.pk, ["story"], [(story, pk) for pk, story in placed.items()])


def _following_openers(openers: Iterable[int], replies: Iterable[int]) -> Placed:
    """The thread's story for each reply that has another."""
    followers = (Article.objects.filter(thread__in=id_list(openers)), Article.objects.filter(pk__in=id_list(replies)))
    rows = (row for articles in followers for row in articles.values_list("pk", "story", "thread__story"))
    return {pk: wanted for pk, story, wanted in rows if story != wanted}


def _settle_topics(ids: Iterable[int], merges: Merges, edits: Sequence[Edit]) -> None:
    """A topic follows its story into a merge, and follows most of its articles where the analyst moved them."""
    topics = Topic.objects.filter(pk__in=id_list(ids))
    rows = list(topics.values_list("pk", "placement__story", "story"))
    wanted = {pk: merges.of(placed) for pk, placed, _ in rows}
    if any(edit.kind in MOVING for edit in edits):
        moved = TopicMembership.objects.filter(topic__in=topics).exclude(article__story=F("article__placement__story"))
        votes = moved.values_list("topic", "article__story", "topic__size").annotate(Count("pk"))
        wanted |= {topic: story for topic, story, size, count in votes if story and 2 * count > size}
    update_rows(Topic, ["story"], [(wanted[pk], pk) for pk, _, story in rows if story != wanted[pk]])


def _settle_stories(domain: Domain, ids: Collection[int], merges: Merges, edits: Sequence[Edit]) -> None:
    names = {edit.story_id: edit.text for edit in edits if edit.kind == Edit.Kind.RENAME}
    muted = {edit.story_id for edit in edits if edit.kind == Edit.Kind.MUTE}
    curves = _curves(domain, ids)
    stories, records = [], []
    for pk, given_name in StoryRecord.objects.filter(story__in=id_list(ids)).values_list("story", "given_name"):
        curve = curves[pk]
        kind = Story.Kind.EVENT if is_event({day.toordinal(): n for day, n in curve.items()}) else Story.Kind.ENTITY
        merged_into = merges.of(pk) if merges.of(pk) != pk else None
        stories.append((names.get(pk, given_name), kind.value, pk in muted, merged_into, pk))
        records.append((min(curve, default=None), max(curve, default=None), pk))
    update_rows(Story, ["name", "kind", "muted", "merged_into"], stories)
    update_rows(StoryRecord, ["first_day", "last_day"], records)


def _curves(domain: Domain, stories: Collection[int]) -> Mapping[int, Mapping[date, int]]:
    span = (min(stories, default=1), max(stories, default=0))
    table = columns.load(domain.pk, frozenset({"standing", "day", "story"}), story=span)
    return curves_in(table.take(table.among("story", stories) & (table["standing"] == Standing.MENTION)))
