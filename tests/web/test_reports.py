import io
import json
import re

import lxml.html
import pytest
from django.test import Client
from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.worker import plan
from socialminer.reports.downloads import path_of, report_jobs
from socialminer.reports.frozen.freezing import freeze
from socialminer.reports.layouts import create_layout
from socialminer.reports.models import ShareLink
from socialminer.reports.work import KEPT, KINDS
from tests.factories import add, analyse
from tests.reports.examples import FEBRUARY, picture, sheets_of, slide_text
from tests.story_examples import chatter

PERIOD = "from=2024-02-01&to=2024-02-29"


@pytest.fixture(autouse=True)
def articles(domain, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    add(domain, chatter(range(25, 62), 1))
    analyse(domain)


def at(name, domain, *arguments, query=""):
    return f"{reverse(name, args=[domain.slug, *arguments])}?{query}"


def fetched(client, domain, address):
    """A file that a job writes."""
    waiting = client.get(address, follow=True)
    assert b"<progress" in waiting.content
    analyse(domain, KINDS)
    ready = lxml.html.fromstring(client.get(waiting.redirect_chain[-1][0]).content)
    return client.get(ready.xpath("//a[@download]/@href")[0])


def test_a_viewer_downloads_what_the_preview_shows(client_as, domain):
    viewer = client_as(Role.VIEWER)
    assert b"29 mentions" in viewer.get(at("report-preview", domain, query=PERIOD)).content
    response = viewer.get(at("report-download", domain, "json", query=PERIOD))
    assert "kettles-february-2024.json" in response["Content-Disposition"]
    assert len(json.loads(response.getvalue())["articles"]) == 29
    assert viewer.get(at("report-download", domain, "csv", query=PERIOD)).getvalue().count(b"\n") == 30
    add(domain, chatter([70], 1), source="later.csv")
    plan()
    assert b"29 mentions" in fetched(viewer, domain, at("report-download", domain, "html", query=PERIOD)).getvalue()
    workbook = fetched(viewer, domain, at("report-download", domain, "xlsx", query=PERIOD))
    assert len(sheets_of(workbook.getvalue())["Articles"]) == 30

    job = report_jobs(domain.pk).last()
    report_jobs(domain.pk).update(finished_at=job.finished_at - KEPT)
    plan()
    assert path_of(job).exists()  # By its own age.
    assert b"no longer kept" in viewer.get(at("report-file", domain, job.key)).content


def test_a_layout_is_saved_whole_or_not_at_all_and_serves_next_month(web, domain):
    address = web.post(at("layout-create", domain, query=f"q=Brewlux&{PERIOD}"), {"title": "Monthly"}).url
    query = address.partition("?")[2]
    fields = {"title": "For Brewlux", "sections": ["volume", "summary"], "accent": "#112233", "second": "#445566"}
    logo, broken = io.BytesIO(picture()), io.BytesIO(b"not slides")
    assert (
        web.post(at("layout-save", domain, query=query), fields | {"logo": logo, "template": broken}).status_code == 400
    )
    assert domain.report_layouts.get().title == "Monthly" and not domain.report_assets.exists()
    web.post(at("layout-save", domain, query=query), fields | {"logo": io.BytesIO(picture())})
    web.post(at("layout-findings", domain, query=query), {"panel": "volume", "text": "Steady.\nNo <b>news</b>."})
    preview = lxml.html.fromstring(web.get(at("report-preview", domain, query=query)).content)
    assert preview.xpath("//*[@id='volume']//textarea")[0].text == "Steady.\nNo <b>news</b>."
    assert "Steady." in slide_text(fetched(web, domain, at("report-download", domain, "pptx", query=query)).getvalue())

    (following,) = lxml.html.fromstring(web.get(at("reports", domain)).content).xpath("//a[.='Next month']/@href")
    march = web.get(at("report-download", domain, "html", query=following.partition("?")[2])).getvalue().decode()
    assert re.findall(r'class="r-panel" id="(\w+)"', march) == ["volume", "summary"]
    assert "March 2024" in march and "#112233" in march and "data:image/png" in march and "Steady." not in march


def test_a_share_link_shows_one_report_until_it_is_revoked(web, client_as, domain):
    frozen = freeze(Selection(domain, FEBRUARY.start, FEBRUARY.end))
    web.post(at("frozen-share", domain, frozen.pk), {"days": "7"})
    link, visitor = ShareLink.objects.get(), Client()
    (address,) = lxml.html.fromstring(web.get(at("frozen", domain, frozen.pk)).content).xpath("//@data-copy")
    assert link.token.encode() not in client_as(Role.VIEWER).get(at("frozen", domain, frozen.pk)).content

    page = visitor.get(address)
    assert b"29 mentions" in page.content and page["Referrer-Policy"] == "no-referrer"
    assert all(link.token in href for href in lxml.html.fromstring(page.content).xpath("//a/@href") if href[0] == "/")
    assert visitor.get(f"{address}pdf/").getvalue().startswith(b"%PDF")
    assert visitor.get(f"{address}xlsx/").status_code == 404
    web.post(at("frozen-revoke", domain, frozen.pk, link.pk))
    assert [visitor.get(address + end).status_code for end in ("", "pdf/")] == [404, 404]


@pytest.mark.browser
def test_from_findings_to_a_frozen_deck(page, domain):
    from playwright.sync_api import expect

    layout = create_layout(Selection(domain, FEBRUARY.start, FEBRUARY.end))
    page.goto(at("reports", domain, query=f"layout={layout.pk}&{PERIOD}"))
    page.get_by_label("Move Volume up").click()
    page.get_by_role("button", name="Save layout").click()
    expect(page.locator(".r-panel").first).to_have_id("volume")
    page.get_by_label("Findings on Volume").fill("A calm month.")
    expect(page.locator("#volume output")).to_have_text("Saved")

    page.get_by_role("button", name="Freeze").click()
    expect(page.locator("progress")).to_be_visible()
    analyse(domain, KINDS)
    expect(page.locator(".r-findings")).to_contain_text("A calm month.")
    page.locator("summary", has_text="Download").click()
    page.get_by_role("link", name="PowerPoint").click()
    expect(page.locator("progress")).to_be_visible()
    with page.expect_download() as download:
        analyse(domain, KINDS)
    assert "A calm month." in slide_text(download.value.path().read_bytes())
