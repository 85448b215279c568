"""What several sections need, each read once."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import cached_property

from socialminer.analysis.compare.basis import Basis, Coverages
from socialminer.analysis.compare.shares import BrandComparison, PeriodComparison, compare_brands, compare_periods
from socialminer.analysis.conversations.results import Leaders, leaders_of
from socialminer.analysis.stories.listing import StoryCount, StoryTally
from socialminer.analysis.volume.coverage import reach_of
from socialminer.analysis.volume.peaks import Peak, peaks_in, sharpest_first
from socialminer.analysis.volume.timeline import Timeline, build_timeline, timeline_of
from socialminer.corpus.select import facets
from socialminer.corpus.select.labels import filter_labels
from socialminer.corpus.select.periods import Period, main_period
from socialminer.corpus.select.selection import Selection
from socialminer.reports.client_wording import without_file_names
from socialminer.reports.design import Design
from socialminer.reports.periods import period_name, stepped
from socialminer.reports.text import clipped
from socialminer.wording import counted, number, until

EARLIER_PERIODS = 3
LEADING_STORIES, THEMES, EXPERTS = 8, 6, 7
_MOST_LEFT_OUT = 3
_EMPTY_MARGIN = timedelta(92)  # Chosen dates further than this from any mention are not drawn.


def has_authors(selection: Selection) -> bool:
    """Among outlets alone, themes would only repeat the stories."""
    return selection.domain.authors.exists() and bool(selection.table("author")["author"].any())


class Facts:
    def __init__(self, selection: Selection, design: Design) -> None:
        self.selection, self.domain, self.design = selection, selection.domain, design

    @cached_property
    def count(self) -> int:
        return self.selection.count()

    @cached_property
    def undated(self) -> int:
        return self.selection.without("start", "end").but(undated=True).count()

    @cached_property
    def leaders(self) -> Leaders:
        """The only fact that may write: a study that is missing or out of date is made and stored."""
        return (
            leaders_of(self.selection, themes=THEMES, experts=EXPERTS)
            if has_authors(self.selection)
            else Leaders([], [])
        )

    @cached_property
    def daily(self) -> dict[date, int]:
        return self.selection.daily_counts()

    @cached_property
    def period(self) -> Period | None:
        """The days that charts show."""
        held = main_period(self.daily)
        if held is None:
            return None
        start, end = self.selection.start, self.selection.end
        return Period(
            start if start and held.start - start <= _EMPTY_MARGIN else held.start,
            end if end and end - held.end <= _EMPTY_MARGIN else held.end,
        )

    @property
    def period_name(self) -> str:
        start = self.selection.start or min(self.daily, default=None)
        end = self.selection.end or max(self.daily, default=None)
        return period_name(Period(start, end)) if start and end else until(start, end)

    @cached_property
    def narrowing(self) -> str:
        """The selection's query and filters, in words."""
        labels = (
            without_file_names(self.domain, label) if "source" in name else label
            for name, label in filter_labels(self.selection)
        )
        return clipped("; ".join(filter(None, [self.selection.query, *labels])), 420)

    @cached_property
    def timeline(self) -> Timeline | None:
        """Over the `period`."""
        return build_timeline(self.selection, self.period, with_usual=True) if self.period else None

    @cached_property
    def _covered(self) -> Timeline | None:
        """Over all the days that a page would draw, which may be quiet long before the first mention."""
        return timeline_of(self.selection)

    @property
    def collected_days(self) -> int:
        return len(self._covered.collected) if self._covered else 0

    @property
    def capped(self) -> list[date]:
        return self._covered.capped_days if self._covered else []

    @cached_property
    def blank(self) -> list[date]:
        """The period's past days that nothing read."""
        today = self.domain.today()
        return [day for day in self._missing() if day <= today and not self.is_expired(day)]

    @cached_property
    def expired(self) -> list[date]:
        """The period's days whose articles were deleted for their age."""
        return [day for day in self._missing() if self.is_expired(day)]

    def _missing(self) -> list[date]:
        return [day for day in self.timeline.whole if day not in self.timeline.collected] if self.timeline else []

    @cached_property
    def is_expired(self) -> Callable[[date], bool]:
        return reach_of(self.selection).is_expired

    def missing_days(self, within: Period) -> list[str]:
        """Sentences on why a chart has blanks."""
        blank, expired = (sum(day in within for day in days) for days in (self.blank, self.expired))
        sentences = [f"Nothing was collected on {counted(blank, 'day')}, left blank here."] if blank else []
        if expired:
            sentences.append(f"The articles of {counted(expired, 'day')}, left blank here, were deleted for their age.")
        return sentences

    @cached_property
    def properties(self) -> dict[str, list[facets.Part]]:
        return facets.by_property(self.selection)

    @cached_property
    def outlet_ids(self) -> list[int]:
        return [pk for pk, _ in self.selection.table("outlet").largest("outlet")]

    @cached_property
    def peaks(self) -> list[Peak]:
        return sharpest_first(peaks_in(self.selection))

    @cached_property
    def tally(self) -> StoryTally:
        return StoryTally(self.selection)

    @cached_property
    def stories(self) -> list[StoryCount]:
        leading = self.tally.counts(self.tally.ranked()[:LEADING_STORIES])
        return [one for one in leading if one.count > 1]

    @cached_property
    def periods(self) -> list[Period]:
        """The periods before the chosen one, and then that one. Empty unless both dates were chosen."""
        start, end = self.selection.start, self.selection.end
        steps = range(-EARLIER_PERIODS, 1) if start and end else ()
        return [period for step in steps if start and end and (period := stepped(Period(start, end), step))]

    @cached_property
    def earlier(self) -> PeriodComparison | None:
        """Against as many earlier periods as can be compared without giving up a source that the last two share."""
        first_day = self.domain.days.filter(mentions__gt=0).order_by("date").values_list("date", flat=True).first()
        periods = [period for period in self.periods if first_day and period.end >= first_day]
        if len(periods) < 2:
            return None
        chosen, coverages = compare_periods(self.selection, periods[-2:]), Coverages(self.domain)
        if not chosen.basis.is_comparable:
            return compare_periods(self.selection, periods, chosen.basis)  # Counted, though not compared.
        lost = {name for name, _ in chosen.basis.left_out}
        for first in range(len(periods) - 2):
            basis = coverages.basis(periods[first:])
            if basis.is_comparable and {name for name, _ in basis.left_out} <= lost:
                return compare_periods(self.selection, periods[first:])
        return chosen

    @cached_property
    def brands(self) -> BrandComparison | None:
        if not self.period or not self.domain.rivals.exists():
            return None
        # Stories and sentiment belong to the own brand, so they cannot narrow its rivals.
        shared = self.selection.without("brand", "story", "other_than", "sentiment")
        return compare_brands(shared.but(start=shared.start or self.period.start, end=shared.end or self.period.end))

    @cached_property
    def compared(self) -> dict[str, Selection]:
        """By label, the articles that the chosen sections count although they lie outside the selection."""
        found: dict[str, Selection] = {}
        for section in self.design.sections:
            if section == "volume" and self.period and (earlier := self.earlier):
                listed = earlier.counts if earlier.basis.is_narrowed else earlier.counts[:-1]
                found |= {f"Volume: {period_name(one.period)}": one.selection for one in listed}
            elif section == "voice" and self.brands and self.brands.denominator:
                found |= {f"Share of voice: {voice.brand.name}": voice.selection for voice in self.brands.voices}
        return found

    def left_out(self, basis: Basis) -> str:
        """The sources that a comparison does without, and why."""
        shown = basis.left_out[:_MOST_LEFT_OUT]
        reasons = [f"{clipped(without_file_names(self.domain, name), 40)} {reason}" for name, reason in shown]
        if more := len(basis.left_out) - len(reasons):
            reasons.append(f"{more:,} more")
        return "; ".join(reasons)

    def amount(self, count: int, within: Period | None = None) -> str:
        """A count, as a lower bound if some of its days were read only in part."""
        is_capped = any(within is None or day in within for day in self.capped)
        return f"at least {number(count)}" if is_capped else number(count)

    def mentions(self, count: int, within: Period | None = None) -> str:
        return counted(count, "mention").replace(number(count), self.amount(count, within), 1)
