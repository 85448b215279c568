"""Peaks, and what they are made of. Each split of a peak sums to it exactly."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from socialminer.analysis.volume.notes import Notice, notices_in
from socialminer.analysis.volume.timeline import timeline_of
from socialminer.analysis.volume.usual_level import RaisedPeriod, levels_of
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Story
from socialminer.corpus.select import facets
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import NO_STORY, Selection
from socialminer.wording import counted, listed, percent

NAMED_SHARE = 0.08  # A smaller story is not named in the sentence.
MOST_NAMED = 3
FEWEST_FOR_SHARE = 30  # On fewer articles, a percentage claims more than is known.


@dataclass(frozen=True)
class PeakPart(facets.Part):
    story: Story | None = None


@dataclass(frozen=True)
class Peak:
    selection: Selection
    start: date
    end: date
    busiest: date
    count: int
    usual: float | None  # Over as many days.
    parts: list[PeakPart]  # Every story, largest first, and then the articles in none.
    notices: list[Notice] = field(default_factory=list)  # Changes in collection that may explain it.

    @property
    def ratio(self) -> float | None:
        return self.count / self.usual if self.usual and self.usual >= 0.5 else None

    def by_story(self, most: int = 8) -> list[PeakPart]:
        """The largest stories that are not muted, and "Other" for all the rest."""
        shown = [part for part in self.parts if part.story and not part.story.muted][:most]
        rest = self.count - sum(part.count for part in shown)
        other = self.selection.but(other_than=(*self.selection.other_than, *(p.story.pk for p in shown if p.story)))
        return [*shown, PeakPart("Other", rest, other)] if rest else shown

    @cached_property
    def by_source(self) -> list[PeakPart]:
        """An article that several sources supplied counts for the first."""
        counts: Counter[int] = Counter()
        for sources, count in self.selection.table("sources").counts("sources"):
            counts[int(sources.split()[0])] += count
        names = dict(self.selection.domain.sources.values_list("pk", "name"))
        parts = [PeakPart(names[pk], count, self.selection.but(first_source=pk)) for pk, count in counts.items()]
        return sorted(parts, key=lambda part: (-part.count, part.label))

    @cached_property
    def by_copies(self) -> list[PeakPart]:
        copies = self.selection.but(copies="copies")
        count = copies.count()
        originals = PeakPart("Originals", self.count - count, self.selection.but(copies="originals"))
        return [originals, PeakPart("Copies", count, copies)]

    @property
    def sentence(self) -> str:
        """Its size and its leading stories. Costs no query."""
        return f"{self._size()} {self._drivers()}"

    @property
    def explanation(self) -> str:
        """The sentence, and then its sources and copies where they matter."""
        sentences = [self.sentence]
        if len(self.by_source) > 1:
            leading = self.by_source[0]
            sentences.append(f"{leading.label} supplied {self._share(leading.count)}.")
        if (copies := self.by_copies[1].count) >= max(0.1 * self.count, 2):
            share = f" ({self._share(copies)})" if self.has_shares else ""
            sentences.append(f"{copies:,}{share} are copies of earlier articles.")
        return " ".join(sentences)

    @property
    def has_shares(self) -> bool:
        return self.count >= FEWEST_FOR_SHARE

    def _share(self, count: int) -> str:
        return percent(count / self.count) if self.has_shares else f"{count} of {self.count}"

    def _size(self) -> str:
        days = (self.end - self.start).days + 1
        size = counted(self.count, "mention") + (f" in {days} days" if days > 1 else "")
        if self.ratio:
            return f"{size}, {self.ratio:.{0 if self.ratio >= 10 else 1}f} times the usual {self.usual:,.0f}."
        return f"{size}." if self.usual is None else f"{size}, where there are usually none."

    def _drivers(self) -> str:
        named = [part for part in self.by_story(MOST_NAMED) if part.story and part.count >= NAMED_SHARE * self.count]
        if not named:
            return "No single story accounts for much of it."
        if 2 * named[0].count > self.count:
            return f"Mostly “{named[0].label}” ({named[0].count:,})."
        names = listed([f"“{part.label}” ({part.count:,})" for part in named])
        verb = "make" if len(named) > 1 else "makes"
        return f"{names} {verb} up {self._share(sum(part.count for part in named))}."


def peaks_in(selection: Selection) -> list[Peak]:
    """Oldest first."""
    return _explain(selection, levels_of(selection).raised)


def sharpest_first(peaks: Iterable[Peak]) -> list[Peak]:
    """By their rise above the usual level."""
    return sorted(peaks, key=lambda peak: (peak.usual or 0) - peak.count)


def period_as_peak(selection: Selection) -> Peak | None:
    """Any period split as a peak is, whether or not it stands out."""
    timeline = timeline_of(selection, with_usual=True)
    if timeline is None or not timeline.whole.count:
        return None
    whole = timeline.whole
    same = [one for one in levels_of(selection).raised if (one.start, one.end) == (whole.start, whole.end)]
    return _explain(selection, same or [RaisedPeriod.of(whole, timeline.collected, whole.usual)])[0]


def _explain(selection: Selection, raised: list[RaisedPeriod]) -> list[Peak]:
    if not raised:
        return []
    peak_on = {day: n for n, one in enumerate(raised) for day in Period(one.start, one.end)}
    span = selection.but(start=raised[0].start, end=raised[-1].end)
    sizes: list[Counter[int | None]] = [Counter() for _ in raised]
    table = span.table("day", "story")
    for day, story, count in table.take(table.among("day", map(date.toordinal, peak_on))).counts("day", "story"):
        sizes[peak_on[day]][story] += count
    ids = id_list({story for size in sizes for story in size if story})
    stories = {story.pk: story for story in Story.objects.filter(pk__in=ids)}
    notices = notices_in(selection.without("start", "end"))

    peaks = []
    for one, size in zip(raised, sizes, strict=True):
        within = selection.but(start=one.start, end=one.end)
        ranked = sorted((pk for pk in size if pk), key=lambda pk: (-size[pk], pk))
        parts = [PeakPart(stories[pk].name, size[pk], within.but(story=pk), stories[pk]) for pk in ranked]
        parts += [PeakPart("No story", size[None], within.but(story=NO_STORY))] if size[None] else []
        near = [notice for notice in notices if notice.raises and notice.touches(one.start, one.end)]
        peaks.append(Peak(within, one.start, one.end, one.busiest, size.total(), one.usual, parts, near))
    return peaks
