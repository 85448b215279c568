"""Volume against earlier periods, and peaks with their causes."""

from collections.abc import Iterator

from socialminer.analysis.compare.shares import PeriodComparison, PeriodCount
from socialminer.analysis.volume.notes import notes_in
from socialminer.analysis.volume.peaks import Peak
from socialminer.corpus.select.facets import Part
from socialminer.corpus.select.periods import Period
from socialminer.reports.client_wording import notice_text, peak_explanation
from socialminer.reports.model import Bar, Bars, Block, Flag, Item, Items, Panel, Series
from socialminer.reports.periods import period_name, period_noun
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.parts import capital, quoted, share_bar, time_chart
from socialminer.reports.style import series_color
from socialminer.reports.text import clipped
from socialminer.wording import counted, day, number, until

MOST_PEAKS = 4
_SPLIT = 3  # The stories that a lone peak is split into.


def volume(facts: Facts) -> Iterator[Panel]:
    timeline = facts.timeline
    if timeline is None:
        return
    series = [Series("Mentions", timeline.values())]
    if usual := timeline.usual_line():
        series.append(Series("Usual level", usual, "text", line=True))
    earlier = facts.earlier
    aside: list[Block] = [_earlier_bars(facts, earlier)] if earlier else []
    change = change_in_words(facts)
    headline = f"Volume was {change}" if change else _busiest(facts)
    note = " ".join(_caveats(facts, timeline.whole))
    yield Panel("volume", "Volume", headline, [time_chart("Mentions", timeline, series)], aside, note=note)


def change_in_words(facts: Facts) -> str:
    """As in "12% higher than in May 2014". Empty where there is nothing to compare with."""
    if facts.earlier is None or (change := facts.earlier.change) is None:
        return ""
    before, now = facts.earlier.counts[-2:]
    size = (
        "about the same as" if abs(change) < 0.005 else f"{abs(change):,.0%} {'higher' if change > 0 else 'lower'} than"
    )
    by_day = ", by daily average" if before.days != now.days else ""
    shared = ", on the sources that covered both" if facts.earlier.basis.left_out else ""
    return f"{size} {in_period(before.period)}{by_day}{shared}"


def in_period(period: Period) -> str:
    return f"{'on' if len(period) == 1 else 'in'} {period_name(period)}"


def peaks(facts: Facts) -> Iterator[Panel]:
    timeline = facts.timeline
    drawn = [peak for peak in facts.peaks if timeline and peak.start in timeline.whole]
    if timeline is None or not drawn:
        return
    shown = sorted(drawn[:MOST_PEAKS], key=lambda peak: peak.start)
    drivers = {
        part.story.pk: part.label
        for peak in shown
        for part in peak.by_story(_SPLIT if len(shown) == 1 else 1)
        if part.story
    }
    curves = facts.tally.curves(drivers)
    series = [
        Series(clipped(drivers[pk], 44), timeline.values(curves[pk]), series_color(n)) for n, pk in enumerate(drivers)
    ]
    rest = timeline.values_without(curves.values())
    series.append(Series("All other mentions" if drivers else "Mentions", rest, "other"))
    flags = [
        Flag(position, ",".join(places))
        for position, bar in enumerate(timeline.bars)
        if (places := [str(place) for place, peak in enumerate(shown, 1) if peak.busiest in bar])
    ]
    items = [_peak_item(facts, peak, place) for place, peak in enumerate(shown, 1)]
    aside: list[Block] = [Items("What drove them" if len(shown) > 1 else "What drove it", items)]
    if len(shown) == 1 and drivers:
        aside.append(_split(drawn[0], list(drivers)))
    note = f"The {len(shown)} of {len(drawn):,} peaks that rose most. " if len(drawn) > len(shown) else ""
    note += "A peak is a day, or a run of days, far above the usual level for its weekday."
    yield Panel(
        "peaks",
        "Peaks",
        peak_in_words(facts, drawn[0]),
        [time_chart("Mentions", timeline, series, flags)],
        aside,
        0.56,
        note,
    )


def peak_in_words(facts: Facts, peak: Peak, *, with_story: bool = True) -> str:
    # Peaks are ranked by their rise above the usual level, so another may hold more.
    rank = "largest" if peak.count == max(one.count for one in facts.peaks) else "sharpest"
    opening = f"The {rank if len(facts.peaks) > 1 else 'one'} peak"
    when = until(peak.start, peak.end)
    leader = peak.by_story(1)[0]
    if with_story and leader.story and leader.count >= peak.count / 4 and not peak.notices:
        return f"{opening}, on {when}, was led by {quoted(leader.label, 60)}"
    size = facts.mentions(peak.count, Period(peak.start, peak.end))
    return f"{opening}, on {when}, had {size}" + ("; collection changed then" if peak.notices else "")


def _split(peak: Peak, drawn: list[int]) -> Bars:
    """In the colours of the chart. The parts add up to the peak."""
    bars = [
        share_bar(
            Part(clipped(part.label, 44), part.count, part.selection),
            peak.count if peak.has_shares else None,
            series_color(drawn.index(part.story.pk)) if part.story and part.story.pk in drawn else "other",
        )
        for part in peak.by_story(_SPLIT)
    ]
    return Bars(f"{until(peak.start, peak.end)}, by story", bars)


def _peak_item(facts: Facts, peak: Peak, place: int) -> Item:
    notes = notes_in(peak.selection).filter(in_reports=True)[:2]
    remarks = [*(notice_text(facts.domain, notice) for notice in peak.notices[:1]), *(note.text for note in notes)]
    text, byline = clipped(peak_explanation(peak), 340), clipped(" ".join(remarks), 260)
    link = peak.selection.query_string()
    return Item(until(peak.start, peak.end), text, byline, badge=str(place), link=link)


def _busiest(facts: Facts) -> str:
    top = max(facts.daily, key=facts.daily.__getitem__)
    size = facts.mentions(facts.daily[top], Period(top, top))
    if len(facts.daily) == 1:
        return f"{capital(size)} on {day(top)}"
    return f"The busiest day was {day(top)}, with {size}"


def _earlier_bars(facts: Facts, earlier: PeriodComparison) -> Bars:
    def bar(one: PeriodCount) -> Bar:
        color = "1" if one is earlier.counts[-1] else "other"
        if not one.days:
            text = "no longer kept" if facts.is_expired(one.period.end) else "not collected"
            return Bar(period_name(one.period), None, text, color)
        text = f"at least {one.count:,}" if earlier.basis.is_lower_bound else number(one.count)
        days = f" in {counted(one.days, 'day')}" if one.days < len(one.period) else ""
        return Bar(period_name(one.period), one.count, text + days, color, one.selection.query_string())

    title = f"Mentions by {period_noun(earlier.counts[-1].period)}"
    return Bars(title if earlier.basis.is_comparable else f"{title}, not comparable", list(map(bar, earlier.counts)))


def _caveats(facts: Facts, period: Period) -> Iterator[str]:
    today = facts.domain.today()
    yield from facts.missing_days(period)
    if facts.capped:
        yield f"On {counted(len(facts.capped), 'day')} a source was read only in part, so counts are lower bounds."
    if today in period:
        yield f"The period is not over: {day(today)} is incomplete."
    if outside := facts.count - period.total(facts.daily):
        yield f"Not drawn: {counted(outside, 'mention')} with no date or a distant one."
    if facts.earlier and not facts.earlier.basis.is_comparable:
        reason = facts.left_out(facts.earlier.basis) or "no source covered both"
        yield f"Not comparable with the {period_noun(facts.periods[-1])} before: {reason}."
    elif facts.earlier and facts.earlier.basis.left_out:
        yield "Periods are compared on the sources that covered them all."
        yield f"Left out: {facts.left_out(facts.earlier.basis)}."
