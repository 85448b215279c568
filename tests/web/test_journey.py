"""The analyst's way through the real program: its server, its worker and a browser."""

import csv
import json
import re
from datetime import date

import pytest
from playwright.sync_api import expect

from socialminer.web.example.install import invent_articles
from tests.program import printed
from tests.web.browser import browser_page

pytestmark = [pytest.mark.browser, pytest.mark.processes]


def write_articles(path):
    """Ten days around the example's recall, as a plain file."""
    news = [one for one in invent_articles(date(2024, 3, 31)) if one.channel == "news"]
    chosen = [one for one in news if date(2024, 2, 26) <= one.published.date() <= date(2024, 3, 5)]
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [(one.title, one.url, one.published.isoformat(), " ".join(one.links)) for one in chosen]
        csv.writer(file).writerows([("title", "url", "published", "links"), *rows])
    return chosen


def upload(page, path):
    page.get_by_label("Files").set_input_files(path)
    page.get_by_role("button", name="Import").click()


def go_to(page, entry):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=entry).click()


def test_from_an_empty_store_to_a_report(program, tmp_path):
    articles = write_articles(tmp_path / "bikes.csv")
    (tmp_path / "empty.csv").touch()
    (tmp_path / "photo.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8)
    with program.running("serve", "--port", "0") as server:
        link = printed(server, r"http://\S+/welcome/\w+/")
        with browser_page(link.partition("/welcome")[0]) as page:
            page.goto(link)
            for word in ("ada", "a long and odd phrase", "a long and odd phrase"):
                page.keyboard.type(word)
                page.keyboard.press("Tab")
            page.keyboard.press("Enter")

            for refused in ("empty.csv", "photo.csv"):
                upload(page, tmp_path / refused)
                expect(page.get_by_role("alert")).to_contain_text(refused)
            upload(page, tmp_path / "bikes.csv")
            expect(page.get_by_role("listitem").filter(has_text="bikes.csv")).to_contain_text(f"{len(articles)} added")
            expect(page.get_by_role("progressbar")).to_have_count(0)

            go_to(page, "Topics")
            page.get_by_role("link", name=re.compile(r"Read \d+ articles")).first.click()
            expect(page.locator("ol .item").first).to_contain_text(re.compile("recall.*Cited by", re.I | re.S))
            page.get_by_role("checkbox").last.check()
            expect(page.get_by_role("link", name="Topic with these terms")).to_have_attribute("aria-current", "true")
            expect(page.get_by_role("checkbox").last).to_be_focused()
            page.get_by_role("link", name=re.compile(r"^Top \d")).first.click()
            expect(page.get_by_role("checkbox").last).not_to_be_checked()

            page.get_by_role("link", name="Trend graph").click()
            page.wait_for_selector(".chart[data-drawn]")
            page.get_by_role("button", name="Table").click()
            busiest = max(map(int, page.locator(".chart-table td").all_inner_texts()))
            bar = max((one.bounding_box() for one in page.locator(".bars .point").all()), key=lambda box: box["height"])
            page.mouse.click(bar["x"] + bar["width"] / 2, bar["y"] + bar["height"] / 2)
            expect(page.get_by_role("heading", name=f"{busiest} articles")).to_be_visible()

            go_to(page, "Reports")
            expect(page.locator("#preview")).to_contain_text("recall")
            page.locator("summary", has_text="Download").click()
            with page.expect_download() as download:
                page.get_by_role("link", name="JSON").click()
            report = json.loads(download.value.path().read_text(encoding="utf-8"))
    assert {one["url"] for one in report["articles"]} == {one.url for one in articles}
    assert any("recall" in topic["name"].lower() for run in report["runs"] for topic in run["topics"])
