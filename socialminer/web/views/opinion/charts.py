"""Opinion over time."""

from dataclasses import dataclass

from socialminer.analysis.opinion.tallies import Tally, by_day
from socialminer.analysis.opinion.trust import rater_changes
from socialminer.corpus.facets import SENTIMENTS
from socialminer.corpus.selection import UNKNOWN, Selection
from socialminer.web.charts import OTHER, Chart, Mark, Series
from socialminer.web.links import explore_url, links_for
from socialminer.web.volume import chart_of, draw_volume

# The net of fewer labels than this swings between the extremes, and says nothing.
FEWEST_FOR_NET = 5
_STACKED = ("negative", "positive", "neutral", UNKNOWN)


@dataclass(frozen=True)
class OverTime:
    chart: Chart
    unit: str
    units: list[str]


def over_time(selection: Selection, unit: str, *, as_net: bool) -> OverTime | None:
    volume = draw_volume("Mentions", {"Mentions": selection}, unit=unit)
    if volume is None:
        return None
    days, bars = by_day(selection), volume.bars
    tallies = [Tally(selection) for _ in bars]
    for tally, bar in zip(tallies, bars, strict=True):
        for day in bar:
            tally.counts.update(days.get(day))
    changes = rater_changes(selection, bars, [tally.rated for tally in tallies])
    marks = [Mark(day, text, "warn") for day, text in changes]
    if as_net:
        nets = [round(100 * (tally.net or 0), 1) if tally.rated >= FEWEST_FOR_NET else None for tally in tallies]
        series = [Series("Net sentiment", nets, links_for(selection, bars), "var(--accent)")]
    else:
        blanks = [total is None for total in volume.chart.series[0].values]
        series = [
            Series(
                SENTIMENTS[key],
                [None if blank else tally.counts[key] for tally, blank in zip(tallies, blanks, strict=True)],
                links_for(selection.but(sentiment=key), bars),
                OTHER if key == UNKNOWN else f"var(--{key})",
                explore_url(selection.but(sentiment=key)),
            )
            for key in _STACKED
            if any(tally.counts[key] for tally in tallies)
        ]
    title = "Net sentiment over time" if as_net else "Mentions by sentiment"
    chart = chart_of(title, selection, bars, volume.unit, series, marks=marks) if series else volume.chart
    return OverTime(chart, volume.unit, volume.units)
