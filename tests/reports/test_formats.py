import csv
import io
import json
import re
from dataclasses import replace

import lxml.html
import networkx
import pytest
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.util import Pt

from socialminer.analysis.tone.corrections import judge
from socialminer.corpus.annotations.models import Star, Tagging
from socialminer.corpus.brands import save_rival
from socialminer.corpus.domains import update_domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.reports.contents import LiveContents
from socialminer.reports.design import Design
from socialminer.reports.formats import xlsx
from socialminer.reports.formats.registry import FORMATS
from socialminer.reports.formats.slides.template import checked_template
from socialminer.reports.model import Bars, Figure, Figures, Panel, TimeChart
from socialminer.reports.style import Style, checked_logo
from tests.factories import add, analyse, record
from tests.reports.examples import (
    WRITER,
    pdf_text,
    picture,
    shapes_of,
    sheets_of,
    slide_text,
    unzipped,
    written,
)

FINDING = "Safety, not price, drove the month."


def test_every_format_tells_the_same(february):
    style = Style("#0b6e5f", logo=checked_logo(picture()))
    contents = LiveContents(february, Design("Monthly", findings={"volume": [FINDING]}, style=style))
    files = {name: written(contents, name) for name in FORMATS}
    report, count = contents.report, february.count()

    page, sheets = lxml.html.fromstring(files["html"]), sheets_of(files["xlsx"])
    cells = " ".join(str(cell) for rows in sheets.values() for row in rows for cell in row)
    for text in (page.text_content(), pdf_text(files["pdf"]), slide_text(files["pptx"]), cells, files["json"].decode()):
        for sentence in (FINDING, *(one.headline for one in report.panels)):
            assert sentence.replace(" ", "") in text.replace(" ", "")
    assert not page.xpath("//script | //*[@src and not(starts-with(@src, 'data:'))] | //a[contains(@href, '/d/')]")
    assert b"/URI" in files["pdf"]

    ids = {article["id"] for article in json.loads(files["json"])["articles"]}
    assert len(ids) == count == report.count
    assert {row["id"] for row in csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig")))} == ids
    assert {row[0] for row in sheets["Articles"][1:]} == ids
    january = [row for row in sheets["Compared articles"] if row[0] == "Volume: January 2024"]
    assert ["January 2024", len(january), str(len(january))] in [row[:3] for row in sheets["Volume"]]

    blocks = [block for one in report.panels for block in one.blocks() if isinstance(block, TimeChart | Bars)]
    charts = [shape.chart for shape in shapes_of(files["pptx"]) if getattr(shape, "has_chart", False)]
    for block, chart in zip(blocks, charts, strict=True):
        values = block.series[0].values if isinstance(block, TimeChart) else [bar.count for bar in block.bars]
        assert list(chart.series[0].values) == values
        (own_data,) = sheets_of(chart.part.chart_workbook.xlsx_part.blob).values()
        assert [row[1] for row in own_data[1:]] == values

    graph = networkx.parse_graphml(files["graphml"].decode())
    labels = dict(graph.nodes(data="label"))
    relations = {(labels[a], labels[b], relation) for a, b, relation in graph.edges(data="relation")}
    assert {("Bob Reply", WRITER, "replies"), ("quill.example", "recall0.example", "cites")} <= relations
    assert graph.has_edge("reply-1", "quill-1")


def test_a_rivals_articles_carry_the_sentiment_towards_it(domain):
    add(domain, [record("Steamo is wonderful, and Kettles are dreadful")])
    save_rival(domain, "Steamo", "Steamo")
    rival, article = domain.rivals.get(), domain.articles.get()
    judge(domain, "own", [article.pk], "negative")
    judge(domain, str(rival.pk), [article.pk], "positive")
    contents = LiveContents(Selection(domain, brand=str(rival.pk)))
    assert [row["sentiment"] for kind in ("articles", "table") for row in contents.rows(kind)] == ["positive"] * 2


def test_slides_are_wide_and_filled_through_placeholders(february):
    deck = Presentation(io.BytesIO(written(LiveContents(february), "pptx")))
    assert deck.slide_width * 9 == deck.slide_height * 16
    for slide in deck.slides:
        assert slide.shapes.title.text
        assert all(one.is_placeholder for one in [s for s in slide.shapes if getattr(s, "has_chart", False)][:1])
        assert len({shape.shape_id for shape in slide.shapes}) == len(slide.shapes)
        for shape in slide.shapes:
            assert shape.left + shape.width <= deck.slide_width and shape.top + shape.height <= deck.slide_height
            assert not (shape.is_placeholder and shape.has_text_frame) or shape.text_frame.text


def test_outside_text_stays_text_and_every_script_is_printed(domain):
    titles = ["=1+1", "{=SUM(A1)}", "<r><t>x</t></r>", '#read("/etc") *b* $x$', "<img src=x> & \x07"]
    scripts = ["Émeute à Besançon", "Чайник отозван", "电热水壶召回"]
    update_domain(domain, name="=Kettles <b>")
    add(domain, [record(one, n, site=one, author=one, url=f"javascript:{n}") for n, one in enumerate(titles + scripts)])
    for article in domain.articles.all():
        Star.objects.create(article=article)
    for title in titles[:4]:
        Tagging.objects.create(tag=domain.tags.create(name=title, reported=True), article=article)
    analyse(domain)
    contents = LiveContents(Selection(domain), Design(findings={"summary": titles[:3]}))
    files = {name: written(contents, name) for name in FORMATS}

    for name in ("xlsx", "pptx"):
        parts = unzipped(files[name])
        assert not [key for key, part in parts.items() if "worksheets/" in key and re.search(rb"<f[ >]", part)]
        assert not [key for key, part in parts.items() if key.endswith(".rels") and b"javascript" in part]
    charts = [shape.chart for shape in shapes_of(files["pptx"]) if getattr(shape, "has_chart", False)]
    books = [sheets_of(chart.part.chart_workbook.xlsx_part.blob)["Sheet1"] for chart in charts]
    assert set(titles[:4]) <= {row[0] for rows in books for row in rows}
    assert set(titles[:4]) <= {row[1] for row in sheets_of(files["xlsx"])["Articles"]}
    assert b"'=1+1" in files["csv"]
    assert not lxml.html.fromstring(files["html"]).xpath("//img | //r | //a[starts-with(@href, 'javascript')]")
    text = pdf_text(files["pdf"])
    assert all(title in text for title in titles[:4] + scripts)
    assert b"NotoSansSC" in files["pdf"]


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([], id="no articles"),
        pytest.param([record("Kettles boil over")], id="one article"),
        pytest.param([record(f"Kettle {n}", published=None, channel=f"c{n}") for n in range(3)], id="no dates"),
        pytest.param([record(f"Kettle {n}", n * 400) for n in range(-12, 0)], id="many years"),
    ],
)
def test_awkward_domains_give_every_format(domain, rows):
    add(domain, rows)
    analyse(domain)
    contents = LiveContents(Selection(domain))
    files = {name: written(contents, name) for name in FORMATS}
    assert len(json.loads(files["json"])["articles"]) == len(rows)
    assert contents.report.panels[0].headline in slide_text(files["pptx"])


def test_rows_beyond_a_sheet_go_on_to_the_next(domain, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 2)
    add(domain, [record(f"Kettle {n}", n) for n in range(5)])
    sheets = sheets_of(written(LiveContents(Selection(domain), Design(sections=())), "xlsx"))
    assert {name: len(rows) - 1 for name, rows in sheets.items()} == {"Articles": 2, "Articles 2": 2, "Articles 3": 1}


def test_an_agencys_template_gives_its_layouts_and_none_of_its_slides(domain):
    add(domain, [record(f"Kettle {n}", n) for n in range(5)])
    theirs = Presentation()
    theirs.slide_width, theirs.slide_height = Pt(720), Pt(540)
    theirs.slide_layouts[1].name = "Agency content"
    theirs.slides.add_slide(theirs.slide_layouts[0]).shapes.title.text = "Another client's secret"
    theirs.core_properties.subject = "secret"
    saved = io.BytesIO()
    theirs.save(saved)

    design = Design(sections=("volume",), style=Style(template=checked_template(saved.getvalue())))
    content = written(LiveContents(Selection(domain), design), "pptx")
    cover, volume = Presentation(io.BytesIO(content)).slides
    assert cover.shapes.title.placeholder_format.type == PP_PLACEHOLDER.CENTER_TITLE
    assert volume.slide_layout.name == "Agency content"
    assert not [key for key, part in unzipped(content).items() if b"secret" in part]


@pytest.mark.parametrize("check", [checked_template, checked_logo])
def test_a_file_of_another_kind_is_refused(check):
    workbook = io.BytesIO()
    xlsx.Workbook(workbook).close()
    for content in (b"", b"<svg/>", workbook.getvalue(), picture()[:60]):
        with pytest.raises(UserError, match="must be"):
            check(content)


def test_excel_keeps_at_least_beside_a_figure(domain):
    contents = LiveContents(Selection(domain))
    summary = Panel("summary", "Summary", "Many", [Figures([Figure("Mentions", "at least 1,204", 1204)])])
    contents.report = replace(contents.report, panels=[summary])
    assert sheets_of(written(contents, "xlsx"))["Summary"][-1][:3] == ["Mentions", 1204, "at least 1,204"]
