"""Native charts, each with its own workbook."""

import io
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_MARK
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt
from xlsxwriter import Workbook

from socialminer.reports.formats.slides.canvas import Box, Canvas
from socialminer.reports.formats.svg import axis_ticks, label_step
from socialminer.reports.model import Bars, Series, TimeChart
from socialminer.reports.text import width_of

_COUNT = "#,##0"
_DAY = "d mmm"
_TALLEST_BAR = 96


class _Data(CategoryChartData):
    def __init__(self, labels: Sequence[str | date], series: Sequence[Series]) -> None:
        super().__init__(number_format=_COUNT)
        self.categories = labels
        if self.categories.are_dates:
            self.categories.number_format = _DAY
        for one in series:
            self.add_series(one.name, one.values)

    @property
    def xlsx_blob(self) -> bytes:
        """python-pptx's own workbook would make a formula of a label that starts with "="."""
        out = io.BytesIO()
        with Workbook(out, {"in_memory": True}) as workbook:
            workbook.set_properties({"created": datetime(2000, 1, 1, tzinfo=UTC)})
            sheet = workbook.add_worksheet()
            sheet.set_column(0, len(self), 24)
            as_day = workbook.add_format({"num_format": _DAY})
            for row, category in enumerate(self.categories, 1):
                if self.categories.are_dates:
                    sheet.write_datetime(row, 0, category.label, as_day)
                else:
                    sheet.write_string(row, 0, category.label)
            for column, series in enumerate(self, 1):
                sheet.write_string(0, column, series.name)
                sheet.write_column(1, column, series.values)
        return out.getvalue()


def draw_timeline(canvas: Canvas, timeline: TimeChart, box: Box) -> None:
    series = sorted(timeline.series, key=lambda one: one.line)
    # Stacked columns take no label above them, so the marks hang on an unseen line along their tops.
    # It has no name, because programs disagree on which entry to hide from the legend of a combined chart.
    tops = [Series(" ", timeline.totals, line=True)] if timeline.marks else []
    blanks = [1 if total is None else None for total in timeline.totals]
    bands = [Series("No data", blanks, "blank")] if any(blanks) else []
    # Not every program thins out text labels when asked to, but all do so with dates.
    is_dated = timeline.unit == "day" and timeline.starts[0] >= "1900-03"
    labels = [date.fromisoformat(day) for day in timeline.starts] if is_dated else timeline.labels
    data = _Data(labels, series + tops + bands)
    chart = _add(canvas, XL_CHART_TYPE.COLUMN_STACKED, data, box, timeline.title)
    plot, values, days = chart.plots[0], chart.value_axis, chart.category_axis
    plot.gap_width = 35 if len(timeline.labels) > 5 else 500 // len(timeline.labels)
    if bands:
        canvas.fill(chart.series[-1].format.fill, "blank")
        _turn_into_bands(plot._element, days._element, values._element)
    _turn_into_lines(plot._element, sum(one.line for one in series + tops))
    for drawn, one in zip(chart.series, series, strict=False):
        if one.line:
            canvas.paint(drawn.format.line.color, one.color)
            drawn.format.line.width = Pt(1.25)
        else:
            canvas.fill(drawn.format.fill, one.color)
    if tops:
        chart.series[len(series)].format.line.fill.background()
        for mark in timeline.marks:
            _label(canvas, chart.series[len(series)].points[mark.position], mark.label, XL_LABEL_POSITION.ABOVE)

    ticks = axis_ticks(timeline)
    values.minimum_scale, values.maximum_scale, values.major_unit = 0, ticks[-1], ticks.step
    if tops and max(filter(None, timeline.totals), default=0) > 0.92 * ticks[-1]:
        values.maximum_scale += ticks.step / 2
    values.format.line.fill.background()
    canvas.paint(values.major_gridlines.format.line.color, "line")
    step = label_step(timeline, max(int(box.width / 75), 2))
    if is_dated:
        days.tick_labels.number_format = _DAY
        days._element.extend([_setting("majorUnit", step), _setting("majorTimeUnit", "days")])
    else:
        days._element.xpath("./c:noMultiLvlLbl")[0].addprevious(_setting("tickLblSkip", step))
    if timeline.legend:
        chart.has_legend = True
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False


def draw_bars(canvas: Canvas, bars: Bars, box: Box) -> None:
    """In a narrow place a few bars stand upright, since their names would leave them no length."""
    upright = box.width < 320 and len(bars.bars) <= 4
    box = box if upright else box.first(min(box.height, _TALLEST_BAR * len(bars.bars)))
    data = _Data([bar.label for bar in bars.bars], [Series(bars.measure, [bar.count for bar in bars.bars])])
    chart = _add(
        canvas, XL_CHART_TYPE.COLUMN_CLUSTERED if upright else XL_CHART_TYPE.BAR_CLUSTERED, data, box, bars.title
    )
    plot, values, names = chart.plots[0], chart.value_axis, chart.category_axis
    plot.gap_width = 55 if len(bars.bars) > 3 else 90
    size = min(14 if box.width > 500 else 12, box.height / len(bars.bars) / 1.7)
    names.reverse_order, names.tick_labels.font.size = not upright, canvas.font_size(11 if upright else size)
    canvas.paint(names.tick_labels.font.color, "text")
    values.visible = values.has_major_gridlines = False
    values.minimum_scale, values.maximum_scale = 0, bars.longest * 1.2
    if upright:
        names._element.xpath("./c:txPr/a:bodyPr")[0].set("rot", "0")
    else:
        # The plot's place is fixed, because each program guesses another width for long names.
        left = min((max(width_of(bar.label) for bar in bars.bars) * size * 0.54 + 16) / box.width, 0.58)
        label_share = (max(len(bar.text) for bar in bars.bars) * 7 + 14) / (box.width * (1 - left))
        values.maximum_scale = bars.longest / max(1 - label_share, 0.3)
        _place_plot(chart, left)
    series = chart.series[0]
    canvas.fill(series.format.fill, "1")
    for point, bar in zip(series.points, bars.bars, strict=True):
        if bar.color != "1":
            canvas.fill(point.format.fill, bar.color)
        text = re.sub(r"(?<=\d) ", "\n", bar.text, count=1) if upright else bar.text
        _label(canvas, point, text, XL_LABEL_POSITION.OUTSIDE_END)


def _add(canvas: Canvas, kind: XL_CHART_TYPE, data: _Data, box: Box, description: str) -> Any:
    frame = canvas.slide.shapes.add_chart(kind, *canvas.emus(box), data)
    canvas.adopt(frame, description)
    chart = frame.chart
    chart.has_title = chart.has_legend = chart.plots[0].vary_by_categories = False
    chart._chartSpace.xpath("./c:date1904")[0].addnext(_setting("roundedCorners", 0))
    chart.value_axis._element.xpath("./c:crosses")[0].addnext(_setting("crossBetween", "between"))
    chart.font.size = canvas.font_size(11)
    canvas.paint(chart.font.color, "muted")
    canvas.paint(chart.category_axis.format.line.color, "other")
    chart.category_axis.major_tick_mark = chart.value_axis.major_tick_mark = XL_TICK_MARK.NONE
    return chart


def _setting(name: str, value: object) -> Any:
    return parse_xml(f'<c:{name} {nsdecls("c")} val="{value}"/>')


def _label(canvas: Canvas, point: Any, text: str, position: XL_LABEL_POSITION) -> None:
    frame = point.data_label.text_frame
    frame.word_wrap = False
    frame.text = text
    for run in (run for paragraph in frame.paragraphs for run in paragraph.runs):
        run.font.size, run.font.bold = canvas.font_size(12), True
        canvas.paint(run.font.color, "text")
    point.data_label.position = position
    for shown in point._ser.xpath("./c:dLbls/c:showVal | ./c:dLbls/c:showLeaderLines"):
        shown.set("val", "0")


def _turn_into_lines(columns: Any, count: int) -> None:
    """Move the last series into a line chart on the same axes; python-pptx makes no combined charts."""
    if not count:
        return
    lines = parse_xml(f'<c:lineChart {nsdecls("c")}><c:grouping val="standard"/><c:varyColors val="0"/></c:lineChart>')
    for series in columns.xpath("./c:ser")[-count:]:
        no_marker = parse_xml(f'<c:marker {nsdecls("c")}><c:symbol val="none"/></c:marker>')
        series.xpath("./c:tx")[0].addnext(no_marker)
        series.append(_setting("smooth", 0))
        lines.append(series)
    lines.append(_setting("marker", 1))
    lines.extend(_setting("axId", axis) for axis in columns.xpath("./c:axId/@val"))
    columns.addnext(lines)


def _turn_into_bands(columns: Any, days: Any, values: Any) -> None:
    """Move the last series onto unseen axes of its own, where a 1 is as tall as the chart and columns touch."""
    kind, ids = days.tag.rpartition("}")[2], '<c:axId val="1"/><c:axId val="2"/>'
    look = '<c:barDir val="col"/><c:grouping val="clustered"/><c:varyColors val="0"/><c:gapWidth val="0"/>'
    bands = parse_xml(f"<c:barChart {nsdecls('c')}>{look}{ids}</c:barChart>")
    bands.insert(3, columns.xpath("./c:ser")[-1])
    columns.addnext(bands)
    across = '<c:axId val="1"/><c:scaling/><c:delete val="1"/><c:axPos val="b"/><c:crossAx val="2"/>'
    # A value axis that is deleted, and not merely unseen, hands its series back to the first one.
    up = (
        '<c:axId val="2"/><c:scaling><c:max val="1"/><c:min val="0"/></c:scaling><c:delete val="0"/>'
        '<c:axPos val="r"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="none"/>'
        '<c:spPr><a:ln><a:noFill/></a:ln></c:spPr><c:crossAx val="1"/><c:crosses val="max"/>'
        '<c:crossBetween val="between"/>'
    )
    values.addnext(parse_xml(f"<c:{kind} {nsdecls('c')}>{across}</c:{kind}>"))
    values.addnext(parse_xml(f"<c:valAx {nsdecls('c', 'a')}>{up}</c:valAx>"))


def _place_plot(chart: Any, left: float) -> None:
    area = chart._chartSpace.chart.plotArea
    for layout in area.xpath("./c:layout"):
        area.remove(layout)
    place = f'<c:x val="{left:.3f}"/><c:y val="0.01"/><c:w val="{1 - left:.3f}"/><c:h val="0.98"/>'
    modes = '<c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
    area.insert(0, parse_xml(f"<c:layout {nsdecls('c')}><c:manualLayout>{modes}{place}</c:manualLayout></c:layout>"))
