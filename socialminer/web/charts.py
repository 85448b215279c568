"""Charts as plain dicts for plotly.js, so that no page imports Plotly. `{% chart %}` puts one on a page.

A colour is a CSS variable from tokens.css, such as "var(--series-1)"; charts.js resolves it for the theme.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from html import escape
from itertools import groupby
from typing import Any, Literal

from socialminer.corpus.select.periods import Period, unit_start

PALETTE_SIZE = 8
OTHER = "var(--series-other)"
_DAY_MS = 86_400_000
# A bar's label in the hover box (d3's notation) and in the table.
_UNITS = {
    "day": ("%a %-d %b %Y", "%a %d %b %Y"),
    "week": ("Week of %-d %b %Y", "%d %b %Y"),
    "month": ("%B %Y", "%b %Y"),
}
_MARK_COLORS = {"note": "var(--muted)", "peak": "var(--accent)", "warn": "var(--warn)"}


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]  # None is a blank, which is not a zero.
    links: Sequence[str] = ()  # What a click on each bar or point opens.
    color: str = ""  # By default, the next of the palette.
    url: str = ""  # What the legend's entry opens.
    line: bool = False
    dashed: bool = False  # For a line of reference, such as the usual level.
    bar_colors: Sequence[str] = ()  # One for each bar, where they differ.


@dataclass(frozen=True)
class Mark:
    """A numbered flag on a day, explained under the chart."""

    day: date
    text: str
    kind: Literal["note", "peak", "warn"] = "note"
    url: str = ""
    period: Period | None = None  # Where it is about several days.


@dataclass(frozen=True)
class Chart:
    title: str
    figure: dict[str, Any]
    series: Sequence[Series] = ()
    marks: Sequence[Mark] = ()
    height: int = 260
    has_blanks: bool = False
    spans_years: bool = False


def series_color(position: int) -> str:
    return f"var(--series-{position % PALETTE_SIZE + 1})"


def time_chart(
    title: str,
    days: Sequence[date],
    series: Sequence[Series],
    *,
    unit: str = "day",
    marks: Sequence[Mark] = (),
    incomplete: bool = False,
    suffix: str = "",
    height: int = 260,
) -> Chart:
    """Stacked bars and lines over `days`, each the start of a day, week or month. `incomplete` pales the last bar."""
    hover_format, table_format = _UNITS[unit]
    series = [replace(one, color=one.color or series_color(position)) for position, one in enumerate(series)]
    x = [day.isoformat() for day in days]
    traces = [_trace(one, x, suffix, incomplete) for one in series]
    layout = _layout(series, suffix)
    layout["xaxis"] |= {"type": "date", "hoverformat": hover_format, "tickformat": _tick_format(days, unit)}
    if height < 180:
        layout["yaxis"]["nticks"] = 3
    if len(days) <= 8:
        # Left alone, Plotly would put ticks between the days, and stretch a lone bar across the card.
        layout["xaxis"] |= {"tickvals": x}
        layout["bargap"] = 1 - max(len(days), 1) / 11
    if len(days) == 1:
        traces = [trace | {"width": 0.1 * _DAY_MS} if trace["type"] == "bar" else trace for trace in traces]
        layout["xaxis"]["range"] = [f"{date.fromordinal(days[0].toordinal() - 1)} 12:00", f"{days[0]} 12:00"]
    if marks and days:
        layout |= _flags(marks, unit)
        layout["margin"]["t"] = 24
    shades = [] if suffix else _shades(days, series, unit)
    layout["shapes"] = [*shades, *layout.get("shapes", [])]
    table = {
        "heading": unit.title(),
        "labels": [day.strftime(table_format) for day in days],
        "names": [one.name for one in series],
    }
    spans_years = bool(days) and days[0].year != days[-1].year
    return Chart(
        title, {"data": traces, "layout": layout, "table": table}, series, marks, height, bool(shades), spans_years
    )


def _tick_format(days: Sequence[date], unit: str) -> str:
    return "%b %Y" if unit == "month" or (days and (days[-1] - days[0]).days > 300) else "%-d %b"


def _trace(series: Series, x: list[str], suffix: str, incomplete: bool) -> dict[str, Any]:
    # Plotly reads a subset of HTML in names, links included.
    name = escape(series.name if len(series.name) <= 48 else series.name[:47] + "…", quote=False)
    trace: dict[str, Any] = {
        "name": name,
        "x": x,
        "y": list(series.values),
        "hovertemplate": f"<b>%{{y:,.1~f}}{suffix}</b>  %{{fullData.name}}<extra></extra>",
    }
    if series.links:
        trace["customdata"] = list(series.links)
    if series.line or series.dashed:
        line = {
            "color": series.color,
            "width": 1.5 if series.dashed else 2,
            "dash": "dot" if series.dashed else "solid",
        }
        # A long line goes without markers, but a day between two blanks has no line to stand for it.
        around = zip([None, *series.values], [*series.values[1:], None], strict=False)
        sizes = [5 if len(x) <= 31 or pair == (None, None) else 0 for pair in around]
        dots = {"size": sizes, "color": series.color, "opacity": 1, "line": {"width": 0}}
        return trace | {
            "type": "scatter",
            "mode": "lines" if series.dashed else "lines+markers",
            "line": line,
            "marker": dots,
        }
    marker: dict[str, Any] = {"color": list(series.bar_colors) or series.color, "line": {"width": 0}}
    if incomplete:
        marker["opacity"] = [1] * (len(x) - 1) + [0.45]
    return trace | {"type": "bar", "marker": marker}


def _layout(series: Sequence[Series], suffix: str) -> dict[str, Any]:
    axis = {"fixedrange": True, "automargin": True, "zeroline": False}
    y_axis = axis | {"gridcolor": "var(--line)", "rangemode": "tozero", "nticks": 6, "ticklabelstandoff": 6}
    y_axis |= {"tickformat": ",~f", "ticksuffix": suffix}
    columns = zip(*(one.values for one in series), strict=True)
    totals = [sum(value or 0 for value in column) for column in columns]
    if max(totals, default=0) < 5 and any(all(v == int(v) for v in one.values if v) for one in series):
        y_axis["dtick"] = 1  # There is no such thing as half an article.
    return {
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"size": 11, "color": "var(--muted)"},
        "barmode": "stack",
        "barcornerradius": 2,
        "bargap": 0.22 if len(totals) <= 120 else 0.08,
        "showlegend": False,
        "dragmode": False,
        "hovermode": "x unified",
        "hoverlabel": {
            "bgcolor": "var(--surface)",
            "bordercolor": "var(--line-strong)",
            "font": {"size": 12, "color": "var(--text)"},
            "namelength": -1,
        },
        "xaxis": axis
        | {"showgrid": False, "linecolor": "var(--line-strong)", "ticklabelstandoff": 6, "tickangle": 0}
        | {"spikecolor": "var(--line-strong)", "spikethickness": -1, "spikedash": "solid"},
        "yaxis": y_axis,
    }


def _shades(days: Sequence[date], series: Sequence[Series], unit: str) -> list[dict[str, Any]]:
    """A band behind each stretch of blank bars, which would otherwise look like zeros."""
    bars = [one.values for one in series if not (one.line or one.dashed)]
    blank = {day for day, *values in zip(days, *bars, strict=True) if bars and all(value is None for value in values)}
    half = timedelta(days={"day": 1, "week": 7, "month": 30}[unit]) / 2
    stretches = [list(stretch) for is_blank, stretch in groupby(days, blank.__contains__) if is_blank]
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "fillcolor": "var(--sunken)"}
    return [
        band | {"line": {"width": 0}, "x0": _beside(stretch[0], -half), "x1": _beside(stretch[-1], half)}
        for stretch in stretches
    ]


def _beside(day: date, offset: timedelta) -> str:
    return str(datetime.combine(day, time()) + offset)


def _flags(marks: Sequence[Mark], unit: str) -> dict[str, Any]:
    """A line on each marked bar, under a flag with its marks' numbers. charts.js joins flags that overlap."""
    colors: dict[date, str] = {}
    flags: dict[date, list[int]] = {}
    for number, mark in enumerate(marks, 1):
        day = unit_start(mark.day, unit)
        colors.setdefault(day, _MARK_COLORS[mark.kind])
        flags.setdefault(day, []).append(number)
    shapes = [
        {"type": "line", "x0": str(day), "x1": str(day), "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
        | {"line": {"color": color, "width": 1, "dash": "dot"}}
        for day, color in colors.items()
    ]
    annotations = [
        {"x": str(day), "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False, "bgcolor": colors[day]}
        | {"text": f" {', '.join(map(str, numbers))} ", "font": {"size": 10, "color": "var(--surface)", "weight": 600}}
        for day, numbers in flags.items()
    ]
    return {"shapes": shapes, "annotations": annotations}
