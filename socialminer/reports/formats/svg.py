"""A timeline as vector graphics, for HTML and PDF. Across, it is drawn in percentages, so text keeps its size."""

import math
from collections.abc import Iterator, Mapping
from html import escape
from itertools import groupby, pairwise

from socialminer.reports.model import TimeChart
from socialminer.wording import number

_TOP, _BOTTOM = 10, 22
_MARK_RADIUS = 8
_MOST_LABELS = 7
_FEWEST_SLOTS = 6  # A lone column is not stretched across the chart.


def gutter(timeline: TimeChart) -> int:
    """The room that the axis's numbers need on the left, outside the drawing."""
    return 10 + 6 * len(number(axis_ticks(timeline)[-1]))


def axis_ticks(timeline: TimeChart) -> range:
    lines = (value for one in timeline.series if one.line for value in one.values)
    top = max(filter(None, [*timeline.totals, *lines]), default=1)
    power = 10 ** max(math.floor(math.log10(top / 5)), 0)
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power * 5 >= top)
    return range(0, math.ceil(top / step) * step + 1, step)


def label_step(timeline: TimeChart, most: int = _MOST_LABELS) -> int:
    """Every how many columns one is labelled. Whole weeks keep the labels on one weekday."""
    step = math.ceil(len(timeline.labels) / most)
    return math.ceil(step / 7) * 7 if timeline.unit == "day" and step > 4 else step


def shapes(timeline: TimeChart, colors: Mapping[str, str], height: int, most_labels: int = _MOST_LABELS) -> str:
    """The content of an <svg> element whose overflow is visible."""
    plot = _Plot(timeline, colors, height)
    parts = (*plot.blanks(), *plot.grid(), *plot.labels(most_labels), *plot.columns(), *plot.lines(), *plot.marks())
    return f'<g font-size="11" fill="{colors["muted"]}">{"".join(parts)}</g>'


class _Plot:
    def __init__(self, timeline: TimeChart, colors: Mapping[str, str], height: int) -> None:
        self.timeline, self.colors = timeline, colors
        self.ticks = axis_ticks(timeline)
        self.top = _TOP + (2 * _MARK_RADIUS if timeline.marks else 0)
        self.base = height - _BOTTOM
        self.slot = 100 / max(len(timeline.labels), _FEWEST_SLOTS)
        self.left = (100 - self.slot * len(timeline.labels)) / 2

    def x(self, position: float) -> str:
        return f"{self.left + (position + 0.5) * self.slot:.2f}%"

    def y(self, value: float) -> float:
        return round(self.base - value / self.ticks[-1] * (self.base - self.top), 1)

    def blanks(self) -> Iterator[str]:
        """Shaded, so that they do not look like zeros."""
        for is_blank, run in groupby(enumerate(self.timeline.totals), lambda pair: pair[1] is None):
            if is_blank and (positions := [position for position, _ in run]):
                across = f'x="{self.x(positions[0] - 0.5)}" width="{len(positions) * self.slot:.2f}%"'
                down = f'y="{self.top}" height="{self.base - self.top}"'
                yield f'<rect {across} {down} fill="{self.colors["blank"]}"><title>No data</title></rect>'

    def grid(self) -> Iterator[str]:
        for tick in self.ticks:
            y, color = self.y(tick), self.colors["line" if tick else "other"]
            yield f'<line x1="0" x2="100%" y1="{y}" y2="{y}" stroke="{color}"/>'
            yield f'<text x="-7" y="{y + 4}" text-anchor="end">{number(tick)}</text>'

    def labels(self, most: int) -> Iterator[str]:
        labels = self.timeline.labels
        for position in range(0, len(labels), label_step(self.timeline, most)):
            anchor = "end" if self.left + (position + 0.5) * self.slot > 95 else "middle"
            place = f'x="{self.x(position + 0.5 * (anchor == "end"))}" y="{self.base + 16}" text-anchor="{anchor}"'
            yield f"<text {place}>{escape(labels[position])}</text>"

    def columns(self) -> Iterator[str]:
        filled = 0.74 if len(self.timeline.labels) <= 70 else 0.86
        reached = [0] * len(self.timeline.labels)
        for series in (one for one in self.timeline.series if not one.line):
            for position, value in enumerate(series.values):
                if value:
                    foot, head = self.y(reached[position]), self.y(reached[position] + value)
                    reached[position] += value
                    hint = escape(f"{self.timeline.labels[position]} · {series.name}: {number(value)}")
                    yield (
                        f'<rect x="{self.x(position - filled / 2)}" width="{filled * self.slot:.2f}%" y="{head}" '
                        f'height="{foot - head:.1f}" fill="{self.colors[series.color]}"><title>{hint}</title></rect>'
                    )

    def lines(self) -> Iterator[str]:
        for series in (one for one in self.timeline.series if one.line):
            yield f'<g stroke="{self.colors[series.color]}" stroke-width="1.3" stroke-linecap="round">'
            for position, (a, b) in enumerate(pairwise(series.values)):
                if a is not None and b is not None:
                    across = f'x1="{self.x(position)}" x2="{self.x(position + 1)}"'
                    yield f'<line {across} y1="{self.y(a)}" y2="{self.y(b)}"/>'
            yield "</g>"

    def marks(self) -> Iterator[str]:
        totals = self.timeline.totals
        for mark in self.timeline.marks:
            x, y = self.x(mark.position), self.y(totals[mark.position] or 0) - _MARK_RADIUS - 3
            yield f'<circle cx="{x}" cy="{y}" r="{_MARK_RADIUS}" fill="{self.colors["text"]}"/>'
            look = 'text-anchor="middle" font-size="10" font-weight="700" fill="#fff"'
            yield f'<text x="{x}" y="{y + 3.6}" {look}>{escape(mark.label)}</text>'
