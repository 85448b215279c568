"""The rows behind a report, read from the store. They are plain JSON values, so a frozen report can keep them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from socialminer.analysis.models import Topic
from socialminer.analysis.reading import reading_orders
from socialminer.analysis.runs import runs_of
from socialminer.analysis.stories.listing import Tally
from socialminer.analysis.stories.peaks import peaks_in
from socialminer.corpus import export
from socialminer.corpus.public_ids import ID_COLUMNS, PublicIds
from socialminer.corpus.selection import Selection
from socialminer.reports.columns import moment, with_scores
from socialminer.reports.network import Network

Row = dict[str, Any]

KINDS = ("table", "compared", "articles", "runs", "stories", "peaks", "nodes", "edges")
COMPARED_COLUMNS = ("counted_in", "id", "title", "url", "site", "author", "channel", "day")


class Rows:
    """A method for each of the KINDS."""

    def __init__(self, selection: Selection, compared: Callable[[], Mapping[str, Selection]]) -> None:
        self.selection, self._compared = selection, compared

    def table(self) -> Iterator[Row]:
        return export.rows(self.selection)

    def compared(self) -> Iterator[Row]:
        """The articles of earlier periods and of other brands, once for each figure that counts them."""
        for label, selection in self._compared().items():
            articles = selection.articles().order_by("day", "published", "pk")
            columns = (*ID_COLUMNS, "url", "outlet__name", "author__name", "channel", "day")
            for row in articles.values_list(*columns).iterator():
                title, lead, _, *facts, day = row[3:]
                cells = (label, self._ids.of(row), title or lead, *facts, str(day))
                yield dict(zip(COMPARED_COLUMNS, cells, strict=True))

    def nodes(self) -> Iterator[Row]:
        return self._network.nodes()

    def edges(self) -> Iterator[Row]:
        return self._network.edges()

    def articles(self) -> Iterator[Row]:
        """Oldest first, in an order that arrival does not affect."""
        return iter(self._articles.values())

    def runs(self) -> Iterator[Row]:
        runs = runs_of(self.selection)
        topics = Topic.objects.filter(run__in=runs)
        orders = reading_orders(topics, self.selection.articles())
        places = {pk: place for place, pk in enumerate(self._articles)}
        by_run = defaultdict(list)
        for topic in topics.iterator():
            if order := orders.get(topic.pk):
                held = [pk for pick in order.picks for pk in (pick.candidate.id, *pick.copies)]
                by_run[topic.run_id].append(
                    {
                        "name": topic.name,
                        "story": _story_id(topic.story_id),
                        "terms": [{"term": word, "relevance": relevance} for word, relevance, _ in topic.stored_terms],
                        "articles": [self._articles[pk]["id"] for pk in sorted(held, key=places.__getitem__)],
                        "reading_list": [self._articles[pick.candidate.id]["id"] for pick in order.picks],
                    }
                )
        return ({"start": str(run.start), "end": str(run.end), "topics": by_run[run.pk]} for run in runs)

    def stories(self) -> Iterator[Row]:
        """Largest first, and then any that a topic names although none of its articles is selected."""
        tally = Tally(self.selection)
        topics = Topic.objects.filter(run__in=runs_of(self.selection), story__isnull=False)
        if self.selection != Selection(self.selection.domain):
            topics = topics.filter(memberships__article__in=self.selection.articles())
        named = set(topics.values_list("story", flat=True))
        for one in tally.counts([*tally.ranked(muted=True), *sorted(named - tally.sizes.keys())]):
            story = {"id": _story_id(one.story.pk), "name": one.story.name, "kind": one.story.kind}
            yield story | {"state": one.state, "articles": one.count, "muted": one.story.muted}

    def peaks(self) -> Iterator[Row]:
        for peak in peaks_in(self.selection):
            parts = [
                {"story": _story_id(part.story.pk if part.story else None), "articles": part.count}
                for part in peak.parts
            ]
            days = {"start": str(peak.start), "end": str(peak.end)}
            yield days | {"articles": peak.count, "usual": peak.usual, "sentence": peak.sentence, "parts": parts}

    @cached_property
    def _ids(self) -> PublicIds:
        return PublicIds(self.selection.domain)

    @cached_property
    def _network(self) -> Network:
        return Network(self.selection, self._ids)

    @cached_property
    def _articles(self) -> dict[int, Row]:
        columns = (*ID_COLUMNS, "url", "score", "story", "tone")
        found = []
        for row in with_scores(self.selection.articles(), self.selection).values_list(*columns).iterator():
            pk, _, _, title, lead, published, url, authority, story, sentiment = row
            article = {
                "id": self._ids.of(row),
                "title": title or lead,
                "url": url or None,
                "published": moment(published),
                "authority": authority,
                "story": _story_id(story),
                "sentiment": sentiment or None,
            }
            found.append((article["published"] or "undated", article["id"], pk, article))
        return {pk: article for _, _, pk, article in sorted(found)}


def _story_id(pk: int | None) -> str | None:
    return str(pk) if pk else None
