"""Opinion over time."""

from socialminer.analysis.opinion.tallies import by_period, curves_of
from socialminer.analysis.opinion.trust import rater_changes
from socialminer.analysis.volume.timeline import timeline_of
from socialminer.corpus.facets import SENTIMENTS
from socialminer.corpus.periods import units_for
from socialminer.corpus.selection import UNKNOWN, Selection
from socialminer.web.charts import OTHER, Mark, Series
from socialminer.web.links import explore_url, links_for
from socialminer.web.volume import VolumeChart, draw, draw_volume

_STACKED = ("negative", "positive", "neutral", UNKNOWN)


def over_time(selection: Selection, unit: str, *, as_net: bool, finest: str = "") -> VolumeChart | None:
    """Unless a unit is chosen, the net is drawn in the finest one in which most bars have enough ratings."""
    timeline = timeline_of(selection, unit or finest)
    if timeline is None:
        return None
    bars, tallies, units = timeline.bars, by_period(selection, timeline.bars), units_for(timeline.whole)
    coarser = units[units.index(timeline.unit) + 1 :]
    if as_net and not unit and coarser and 2 * sum(tally.net is None for tally in tallies) > len(bars):
        return over_time(selection, "", as_net=True, finest=coarser[0])
    changes = rater_changes(selection, bars, [tally.rated for tally in tallies])
    marks = [Mark(day, text, "warn") for day, text in changes]
    if as_net:
        nets = [None if tally.net is None else round(100 * tally.net, 1) for tally in tallies]
        net = Series("Net sentiment", nets, links_for(selection, bars), "var(--accent)")
        return draw("Net sentiment over time", timeline, [net], marks)
    series, curves = [], curves_of(selection)
    for key in _STACKED:
        if any(values := timeline.values(curves[key])):
            part, color = selection.but(sentiment=key), OTHER if key == UNKNOWN else f"var(--{key})"
            series.append(Series(SENTIMENTS[key], values, links_for(part, bars), color, explore_url(part)))
    if not series:
        return draw_volume("Mentions", {"Mentions": selection}, unit=unit)
    return draw("Mentions by sentiment", timeline, series, marks)
