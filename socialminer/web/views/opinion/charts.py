"""Opinion over time."""

from dataclasses import dataclass

from socialminer.analysis.opinion.tallies import by_period
from socialminer.analysis.opinion.trust import rater_changes
from socialminer.corpus.facets import SENTIMENTS
from socialminer.corpus.selection import UNKNOWN, Selection
from socialminer.web.charts import OTHER, Chart, Mark, Series
from socialminer.web.links import explore_url, links_for
from socialminer.web.volume import chart_of, draw_volume

_STACKED = ("negative", "positive", "neutral", UNKNOWN)


@dataclass(frozen=True)
class OverTime:
    chart: Chart
    unit: str
    units: list[str]


def over_time(selection: Selection, unit: str, *, as_net: bool, finest: str = "") -> OverTime | None:
    """Unless a unit is chosen, the net is drawn in the finest one in which most bars have enough ratings."""
    volume = draw_volume("Mentions", {"Mentions": selection}, unit=unit or finest)
    if volume is None:
        return None
    bars, tallies = volume.bars, by_period(selection, volume.bars)
    coarser = volume.units[volume.units.index(volume.unit) + 1 :]
    if as_net and not unit and coarser and 2 * sum(tally.net is None for tally in tallies) > len(bars):
        return over_time(selection, "", as_net=True, finest=coarser[0])
    changes = rater_changes(selection, bars, [tally.rated for tally in tallies])
    marks = [Mark(day, text, "warn") for day, text in changes]
    if as_net:
        nets = [None if tally.net is None else round(100 * tally.net, 1) for tally in tallies]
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
