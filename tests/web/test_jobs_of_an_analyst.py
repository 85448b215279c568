"""Six jobs of a market researcher, each from its first step to its last, on one analysed example."""

import csv
import io
import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect
from pptx import Presentation

from tests.program import Program
from tests.reports.examples import sheets_of
from tests.web.analyst import EXAMPLE, Analyst, number, served_example
from tests.web.browser import browser_page

pytestmark = [pytest.mark.browser, pytest.mark.processes]

RECALL = re.compile("recall|batter", re.I)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    with served_example(Program(tmp_path_factory.mktemp("example"))) as served:
        yield served


@pytest.fixture
def analyst(example):
    address, cookies = example
    with browser_page(address) as page:
        page.context.add_cookies(cookies)
        analyst = Analyst(page)
        analyst.wait_for_analysis()
        page.goto(f"{EXAMPLE}edits/")
        yield analyst


def test_morning_check(analyst):
    page, picks = analyst.page, analyst.page.locator(".picks .item")
    page.goto("/")
    analyst.sees(re.compile(r"A normal \w+day has about \d+"))
    assert analyst.counted(page.locator("a:has(.headline-number)")) > 0
    news = page.locator(".mover").first
    expect(news).to_contain_text(re.compile("New|Rising"))
    analyst.counted(news.locator(".number"))
    analyst.check_accessibility()

    read, irrelevant = (box.get_attribute("value") for box in picks.get_by_role("checkbox").all()[:2])
    picks.first.get_by_role("button", name="Read").click()
    expect(picks.first.get_by_role("button", name="Read")).to_have_attribute("aria-pressed", "true")
    picks.nth(1).get_by_role("checkbox").check()
    analyst.press("Hide as irrelevant")
    analyst.sees("You can undo it")
    expect(picks).to_have_count(5)
    expect(picks.locator(f"[value='{read}'], [value='{irrelevant}']")).to_have_count(0)
    left = picks.locator(".item-title").all_inner_texts()

    for pick in picks.all()[:3]:
        pick.get_by_role("checkbox").check()
    analyst.press("Send with a note")
    message = page.get_by_label("Message")
    assert all(title in message.input_value() for title in left[:3])
    assert message.input_value().count("https://") == 3
    message.press_sequentially("Look!")
    expect(page.get_by_role("link", name="Open in mail")).to_have_attribute("href", re.compile("body=.*Look!"))


def test_explain_a_spike(analyst):
    page = analyst.page
    analyst.go_to("Peaks")
    largest = max(page.locator("main tbody tr").all(), key=lambda row: number(row.locator("td.number")))
    largest.get_by_role("link").first.click()
    analyst.sees(re.compile(r"times the usual \d+.*No import, query edit", re.S))
    size = analyst.counted(page.get_by_role("link", name="List the"))
    assert sum(map(analyst.counted, analyst.card("By story").locator("td.number a").all())) == size
    for split in ("By source", "By channel", "Originals and copies"):
        assert sum(map(number, analyst.card(split).locator("a .number").all())) == size
    expect(analyst.card("Earliest").locator(".item")).to_have_count(1)
    expect(analyst.card("Most cited")).to_contain_text("Cited by")
    analyst.check_accessibility()

    analyst.open_menu("Pin a note")
    page.get_by_label("Note", exact=True).fill("The packs were recalled. One wire story carried it.")
    analyst.press("Pin to the charts")
    expect(page.locator(".chart-marks")).to_contain_text("One wire story carried it.")


def test_track_a_launch_against_rivals(analyst):
    page = analyst.page
    analyst.go_to("Compare")
    brands = analyst.card("Share of voice")
    counts = [analyst.counted(link) for link in brands.locator("td.number a").all()]
    assert len(counts) == 3
    analyst.sees(f"Shares are of {sum(counts):,} brand mentions")
    analyst.sees("An article that names several brands counts once for each")
    assert all(map(analyst.counted, brands.locator("footer").first.get_by_role("link").all()))
    assert sum(map(number, analyst.card("By channel").locator("td.number a").all())) == sum(counts)
    expect(analyst.card("Quillon")).to_contain_text("Arc Air")
    analyst.check_accessibility()
    rows = analyst.table_from(page.get_by_role("link", name="Export CSV"))
    assert [int(row["mentions"]) for row in rows] == counts
    assert sum(float(row["share_percent"]) for row in rows) == pytest.approx(100)

    analyst.follow("Periods")
    analyst.follow("Heron launch")
    shown = [analyst.counted(link) for link in page.locator("td.number a").all()]
    assert shown[1] > 2 * shown[0]
    analyst.check_accessibility()
    rows = analyst.table_from(page.get_by_role("link", name="Export CSV"))
    assert [int(row["mentions"]) for row in rows] == shown
    assert len({date.fromisoformat(row["to"]) - date.fromisoformat(row["from"]) for row in rows}) == 1

    analyst.follow("Rivals")
    analyst.follow("Edit Quillon")
    page.get_by_label("Query").fill('Quillon OR "Arc Air"')
    analyst.press("Save")
    analyst.sees("Only the query for Quillon changed")
    analyst.wait_for_analysis()
    analyst.go_to("Compare")
    analyst.sees("The query changed for one brand alone: Quillon")


def test_monthly_deck(analyst):
    page, findings = analyst.page, ["The recall set the tone.", "Reviews held up.", "Watch the fee."]
    month = (date.today() - timedelta(1)).replace(day=1) - timedelta(1)
    analyst.go_to("Reports")
    page.get_by_label("Title of the report").fill("For the client")
    analyst.press("Save and customise")
    analyst.open_menu("Month")
    analyst.follow(f"{month:%B %Y}")
    expect(page.locator("#preview")).to_contain_text(f"{month:%B %Y}")
    mentions = analyst.counted(page.locator(".r-figures a").first)
    with page.expect_response(re.compile("findings")):
        page.get_by_label("Findings on Summary").fill("\n".join(findings))
    analyst.check_accessibility()
    analyst.press("Freeze")
    analyst.sees(re.compile(r"with version \d+ of the query"))
    frozen, before = page.url, page.locator("main article").inner_text()

    page.goto(f"{EXAMPLE}explore/?from={month.replace(day=1)}&to={month}")
    page.locator("#articles input").first.check()
    page.get_by_label("More actions").click()
    analyst.press("Hide as irrelevant")
    expect(page.locator("#count")).to_have_text(f"{mentions - 1:,} articles")
    analyst.wait_for_analysis()

    files = {}
    for kind in ("pptx", "xlsx", "csv"):
        page.goto(frozen)
        assert page.locator("main article").inner_text() == before
        analyst.open_menu("Download")
        files[kind] = io.BytesIO(analyst.download(page.locator(f"a[href*='download/{kind}']")).read_bytes())
    shapes = [shape for slide in Presentation(files["pptx"]).slides for shape in slide.shapes]
    words = " ".join(shape.text_frame.text for shape in shapes if shape.has_text_frame)
    assert all(text in words for text in [*findings, f"{mentions:,} mentions", f"{month:%B %Y}"])
    charts = [shape.chart for shape in shapes if getattr(shape, "has_chart", False)]
    assert len(charts) >= 5
    sheets = [sheet for chart in charts for sheet in sheets_of(chart.part.chart_workbook.xlsx_part.blob).values()]
    assert len(sheets) == len(charts)
    assert sum(row[1] or 0 for row in sheets[0][1:]) == sum(filter(None, charts[0].series[0].values)) == mentions
    assert len(sheets_of(files["xlsx"].read())["Articles"]) - 1 == mentions
    assert len(list(csv.DictReader(io.TextIOWrapper(files["csv"], "utf-8-sig", newline="")))) == mentions


def test_clean_a_noisy_query(analyst):
    page, draft = analyst.page, analyst.page.get_by_label("Draft")
    analyst.go_to("Query")
    expect(analyst.card("Mentions that match").locator("mark").first).to_have_text("Larkwheel")
    draft.fill("Larkwheel AND city:Westbridge")
    analyst.sees("at character 15: city: is not supported")
    expect(page.get_by_role("button", name="Save as")).to_have_count(0)

    draft.fill("<<< from the old tool >>> Larkwheel AND NOT (“Golden Spoke” OR Kestrel*)")
    analyst.sees("except those that mention “Golden Spoke”")
    expect(page.get_by_role("heading", name="Would leave")).to_be_visible()
    before, leaving = (analyst.counted(link) for link in page.locator("a.figure").all()[:2])
    assert 0 < leaving < before
    analyst.check_accessibility()
    page.get_by_label("Reason").fill("Prizes and rumours")
    analyst.press("Save as version 2")
    analyst.sees(f"{leaving:,} articles left and 0 arrived")
    analyst.wait_for_analysis()
    page.goto(f"{EXAMPLE}explore/")
    expect(page.locator("#count")).to_have_text(f"{before - leaving:,} articles")

    page.goto(f"{EXAMPLE}query/")
    analyst.follow("Restore version 1")
    analyst.press("Save as version 3")
    analyst.sees(f"0 articles left and {leaving:,} arrived")
    analyst.wait_for_analysis()
    analyst.go_to("Explore")
    expect(page.locator("#count")).to_have_text(f"{before:,} articles")
    expect(page.locator(".chart-marks")).to_contain_text("Query edited (all days recounted)")
    analyst.check_accessibility()


def test_find_who_to_talk_to(analyst):
    page, people = analyst.page, analyst.page.locator("main form ol > li")
    analyst.go_to("Conversations")
    analyst.follow("Communities")
    expect(analyst.card("Who connects them").locator("a[href*='/experts/']").first).to_be_visible()

    analyst.go_to("Stories")
    page.locator("main table").get_by_role("link", name=RECALL).first.click()
    analyst.follow("Experts")
    expect(people.first).to_contain_text(re.compile(r"drew .*\d+ (citation|repl)"))
    analyst.check_accessibility()
    names = [one.get_by_role("link").first.inner_text() for one in people.all()[:2]]
    for one in people.all()[:2]:
        one.get_by_role("checkbox").check()
    rows = analyst.table_from(page.get_by_role("button", name="Export shortlist"))
    assert [row["name"] for row in rows] == names
    assert all("drew" in row["reason"] and row["link"].startswith("https://") for row in rows)

    analyst.follow(names[0])
    expect(page.locator("main .item").nth(2)).to_contain_text(names[0])
    evidence = page.locator("a.figure", has_text="Replies and citations")
    received = number(evidence.locator("strong"))
    evidence.click()
    expect(page.locator("main .item")).to_have_count(received)
