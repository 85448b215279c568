"""The rows behind a report, read from the store. They are plain JSON values, so a frozen report can keep them."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from socialminer.analysis.stories.listing import StoryTally
from socialminer.analysis.topics.models import Run, Topic
from socialminer.analysis.topics.reading_lists import CANDIDATE_COLUMNS, candidate, reading_orders
from socialminer.analysis.topics.runs import runs_of
from socialminer.analysis.volume.peaks import peaks_in
from socialminer.corpus.db import chunks
from socialminer.corpus.models import AUTHORITY
from socialminer.corpus.select import export
from socialminer.corpus.select.export import PublicIds
from socialminer.corpus.select.selection import Selection
from socialminer.mining.reading_order import ReadingCandidate
from socialminer.reports.network import Network

Row = dict[str, Any]

KINDS = ("table", "compared", "articles", "runs", "stories", "peaks", "nodes", "edges")
COMPARED_COLUMNS = ("counted_in", "id", "title", "url", "site", "author", "channel", "day")


class Rows:
    """A method for each of the KINDS."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection

    def table(self) -> Iterator[Row]:
        return export.rows(self.selection)

    def compared(self, selections: Mapping[str, Selection]) -> Iterator[Row]:
        """The articles of earlier periods and of other brands, once for each figure that counts them."""
        for label, selection in selections.items():
            columns = ("title", "lead", "url", "outlet__name", "author__name", "channel")
            for name, _, day, title, lead, *facts in self._ids.rows(selection.articles(), *columns):
                yield dict(zip(COMPARED_COLUMNS, (label, name, title or lead, *facts, str(day)), strict=True))

    def nodes(self) -> Iterator[Row]:
        return self._network.nodes()

    def edges(self) -> Iterator[Row]:
        return self._network.edges()

    def articles(self) -> Iterator[Row]:
        """Oldest first, in an order that arrival does not affect."""
        columns = ("title", "lead", "url", "published", AUTHORITY, "story", export.sentiment_column(self.selection))
        for _, rows in self._by_day(*columns):
            found = [
                {
                    "id": name,
                    "title": title or lead,
                    "url": url or None,
                    "published": export.moment(published),
                    "authority": authority,
                    "story": _story_id(story),
                    "sentiment": sentiment or None,
                }
                for name, _, _, title, lead, url, published, authority, story, sentiment in rows
            ]
            yield from sorted(found, key=itemgetter("published", "id"))

    def runs(self) -> Iterator[Row]:
        """Only one window's articles are held at a time."""
        days = self._by_day(*CANDIDATE_COLUMNS)
        window: deque[tuple[date, dict[int, str], dict[int, ReadingCandidate]]] = deque()
        for run in runs_of(self.selection):
            while not window or window[-1][0] < run.end:
                day, rows = next(days, (None, []))
                names = {row[1]: row[0] for row in rows}
                window.append((day or date.max, names, {row[1]: candidate(row[1], row[3:]) for row in rows}))
            while window[0][0] < run.start:
                window.popleft()
            names = {pk: name for _, its, _ in window for pk, name in its.items()}
            candidates = {pk: one for _, _, its in window for pk, one in its.items()}
            yield {"start": str(run.start), "end": str(run.end), "topics": list(_topics(run, names, candidates))}

    def stories(self, ids: Sequence[int] | None = None) -> Iterator[Row]:
        """All of the `story_ids`, or these."""
        parts = chunks(self.story_ids() if ids is None else ids)
        for one in chain.from_iterable(map(self._tally.counts, parts)):
            story = {"id": _story_id(one.story.pk), "name": one.story.name, "kind": one.story.kind}
            yield story | {"state": one.state, "articles": one.count, "muted": one.story.muted}

    def story_ids(self) -> list[int]:
        """Largest first, and then any that a topic names although none of its articles is selected."""
        topics = Topic.objects.filter(run__in=runs_of(self.selection), story__isnull=False)
        if self.selection != Selection(self.selection.domain):
            topics = topics.filter(memberships__article__in=self.selection.articles())
        named = set(topics.order_by().values_list("story", flat=True).distinct())
        return [*self._tally.ranked(muted=True), *sorted(named - self._tally.sizes.keys())]

    def peaks(self) -> Iterator[Row]:
        for peak in peaks_in(self.selection):
            parts = [
                {"story": _story_id(part.story.pk if part.story else None), "articles": part.count}
                for part in peak.parts
            ]
            days = {"start": str(peak.start), "end": str(peak.end)}
            yield days | {"articles": peak.count, "usual": peak.usual, "sentence": peak.sentence, "parts": parts}

    @cached_property
    def _tally(self) -> StoryTally:
        return StoryTally(self.selection)

    @cached_property
    def _ids(self) -> PublicIds:
        return PublicIds(self.selection.domain)

    @cached_property
    def _network(self) -> Network:
        return Network(self.selection, self._ids)

    def _by_day(self, *columns: Any) -> Iterator[tuple[date | None, list[tuple[Any, ...]]]]:
        rows = self._ids.rows(self.selection.articles(), *columns)
        return ((day, list(group)) for day, group in groupby(rows, itemgetter(2)))


def _topics(run: Run, names: Mapping[int, str], candidates: Mapping[int, ReadingCandidate]) -> Iterator[Row]:
    orders = reading_orders(run, candidates)
    for pk, name, story, terms in run.topics.values_list("pk", "name", "story", "stored_terms"):
        if order := orders.get(pk):
            held = [pk for pick in order.picks for pk in (pick.candidate.id, *pick.copies)]
            yield {
                "name": name,
                "story": _story_id(story),
                "terms": [{"term": word, "relevance": relevance} for word, relevance, _ in terms],
                "articles": [name for _, name in sorted((candidates[pk].published, names[pk]) for pk in held)],
                "reading_list": [names[pick.candidate.id] for pick in order.picks],
            }


def _story_id(pk: int | None) -> str | None:
    return str(pk) if pk else None
