"""What a slide's chart shows of days without data."""

import io

from pptx import Presentation

from socialminer.corpus.select.selection import Selection
from socialminer.reports.contents import LiveContents
from socialminer.reports.design import Design
from socialminer.reports.formats.registry import format_named
from tests.factories import add, record


def volume_chart(domain, days):
    add(domain, [record(f"Item {day} {number}", day) for day in days for number in range(10)])
    deck = io.BytesIO()
    format_named("pptx").write(LiveContents(Selection(domain), Design(sections=("volume",))), deck)
    return next(shape.chart for slide in Presentation(deck).slides for shape in slide.shapes if shape.has_chart)


def test_days_that_were_not_collected_are_shaded_and_named(domain):
    chart = volume_chart(domain, [0, 1, 4, 5, 6])
    mentions, *_, band = chart.series
    assert mentions.values == (10, 10, None, None, 10, 10, 10)
    assert (band.name, band.values) == ("No data", (None, None, 1, 1, None, None, None))
    assert chart.has_legend


def test_a_period_that_was_all_collected_has_no_shading(domain):
    assert "No data" not in [series.name for series in volume_chart(domain, range(7)).series]
