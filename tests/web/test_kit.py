import gzip
from datetime import date, timedelta

import pytest
from django.template import Context, Template

from socialminer import wording
from socialminer.web.assets import plotly_url
from socialminer.web.charts import Mark, Series, time_chart

DAYS = [date(2024, 1, 1), date(2024, 1, 2), date(2024, 1, 3)]


@pytest.mark.parametrize(
    ("start", "end", "shown"),
    [
        (date(2014, 3, 3), date(2014, 3, 6), "3 – 6 Mar 2014"),
        (date(2014, 2, 27), date(2014, 3, 2), "27 Feb – 2 Mar 2014"),
        (date(2013, 3, 3), date(2014, 3, 6), "3 Mar 2013 – 6 Mar 2014"),
        (date(2014, 3, 3), date(2014, 3, 3), "3 Mar 2014"),
        (None, date(2014, 3, 3), "Until 3 Mar 2014"),
        (None, None, "All time"),
    ],
)
def test_periods(start, end, shown):
    assert wording.until(start, end) == shown


def test_numbers():
    assert [wording.counted(n, "story,stories") for n in (0, 1, 1200)] == ["0 stories", "1 story", "1,200 stories"]
    assert [wording.percent(share) for share in (None, 0, 0.001, 0.426)] == ["–", "0%", "<1%", "43%"]


def test_only_web_addresses_become_links():
    assert [wording.web_address(url) for url in ("HTTPS://a.example", "javascript:alert(1)")] == [
        "HTTPS://a.example",
        "",
    ]


def test_a_chart_keeps_blanks_and_links():
    trace = time_chart("Volume", DAYS, [Series("All", [None, 0, 2], ["", "/b", "/c"])]).figure["data"][0]
    assert (trace["y"], trace["customdata"]) == ([None, 0, 2], ["", "/b", "/c"])


def test_names_in_a_chart_stay_text():
    name = "</script><a href=x>%{y}"
    chart = time_chart(name, DAYS, [Series(name, [1, 2, 3]), Series("Other", [0, 0, 1])], marks=[Mark(DAYS[0], name)])
    html = Template("{% load kit %}{% chart volume %}").render(Context({"volume": chart}))
    assert "<a href=x>" not in html
    assert chart.figure["data"][0]["name"] == "&lt;/script&gt;&lt;a href=x&gt;%{y}"


def test_plotly_is_served_compressed_and_cached(web):
    response = web.get(plotly_url(), headers={"Accept-Encoding": "gzip"})
    assert "immutable" in response["Cache-Control"]
    assert gzip.decompress(response.content) == web.get(plotly_url()).content
    assert b"plotly.js" in gzip.decompress(response.content)[:100]


def test_a_lone_day_on_a_long_line_has_a_marker():
    days = [date.fromordinal(738000 + n) for n in range(40)]
    trace = time_chart("Volume", days, [Series("All", [1] * 38 + [None, 301], line=True)]).figure["data"][0]
    assert [size > 0 for size in trace["marker"]["size"]] == [False] * 39 + [True]


def test_blank_days_are_shaded_and_zeros_are_not():
    (band,) = time_chart("Volume", DAYS, [Series("All", [0, None, None])]).figure["layout"]["shapes"]
    assert (band["x0"], band["x1"]) == ("2024-01-01 12:00:00", "2024-01-03 12:00:00")


def test_marks_on_one_day_share_a_flag_and_a_line():
    days = [date(2024, 1, 1) + timedelta(n) for n in range(100)]
    chart = time_chart("Mentions", days, [Series("All", [1] * 100)], marks=[Mark(days[n], "") for n in (5, 5, 50)])
    layout = chart.figure["layout"]
    assert [flag["text"].strip() for flag in layout["annotations"]] == ["1, 2", "3"]
    assert len(layout["shapes"]) == 2


def test_a_sparkline_shades_its_blank_days():
    html = Template("{% load kit %}{% sparkline values %}").render(Context({"values": [1, 2, 0, None, None]}))
    assert '<path class="blank" d="M2,0H4V20H2z"/>' in html
