"""What an analyst writes in a report is never lost."""

import lxml.html
import pytest
from django.conf import settings
from django.urls import reverse

from socialminer.analysis.stories import edits
from socialminer.corpus.select.selection import Selection
from socialminer.reports import layouts
from socialminer.reports.contents import LiveContents
from socialminer.reports.downloads import report_jobs
from socialminer.reports.frozen.freezing import freeze
from socialminer.reports.frozen.sharing import share
from socialminer.reports.layouts import findings_of, write_findings
from socialminer.reports.sections import stories
from socialminer.reports.work import KINDS
from tests.factories import add, analyse
from tests.reports.examples import FEBRUARY, JANUARY
from tests.story_examples import about, chatter, story_of


@pytest.fixture
def february(domain):
    add(domain, [*chatter(range(30, 45), 1), *about("recall", [40] * 8), *about("strike", [33] * 6)])
    analyse(domain)
    return Selection(domain, FEBRUARY.start, FEBRUARY.end)


@pytest.fixture
def layout(february):
    return layouts.create_layout(february)


def at(name, layout):
    return f"{reverse(name, args=[layout.domain.slug])}?layout={layout.pk}&from=2024-02-01&to=2024-02-29"


def set_aside(web, layout):
    page = lxml.html.fromstring(web.get(at("report-preview", layout)).text)
    parts = page.xpath("//*[@id='set-aside']/div")
    return {part.findtext("h3"): part.findtext(".//textarea") for part in parts}


def test_a_stale_box_does_not_replace_what_a_colleague_wrote(client_as, layout, february):
    ann, bob, address = client_as(), client_as(), at("layout-findings", layout)
    assert ann.post(address, {"panel": "volume", "text": "- Up a third.", "seen": ""}).status_code == 200
    refused = bob.post(address, {"panel": "volume", "text": "x", "seen": ""})
    assert (refused.status_code, refused.json()["theirs"]) == (409, "Up a third.")
    assert str(ann.user) in refused.json()["problem"]
    assert findings_of(layout, february) == {"volume": ["Up a third."]}

    # The answer to Ann's first request never reached her.
    again = ann.post(address, {"panel": "volume", "text": "Up a third, on the recall.", "seen": ["", "- Up a third."]})
    assert again.status_code == 200


def test_a_story_with_findings_stays_in_the_report_when_others_overtake_it(layout, february, monkeypatch):
    def story_panels():
        report = LiveContents(february, layouts.design_of(layout, february)).report
        return {one.section: one.findings for one in report.panels if one.key.startswith("story-")}

    monkeypatch.setattr(stories, "IN_DETAIL", 2)
    write_findings(layout, february, f"story-{story_of(february.domain, 'strike').pk}", "Watch the union.")
    assert story_panels() == {"Stories · 1": [], "Stories · 2": ["Watch the union."]}
    add(february.domain, about("merger", [50] * 12), source="more.csv")
    analyse(february.domain)
    assert story_panels() == {"Stories · 1": [], "Stories · 2": [], "Stories · 3": ["Watch the union."]}


def test_findings_without_their_part_are_shown_to_the_team_only(web, layout, february):
    strike = story_of(february.domain, "strike")
    write_findings(layout, february, f"story-{strike.pk}", "Watch the union.")
    write_findings(layout, february, "volume", "Steady.")
    assert set_aside(web, layout) == {}
    edits.mute_story(strike)
    layout.sections = ["summary", "stories"]
    layout.save()
    assert set_aside(web, layout) == {f"The story “{strike}”": "Watch the union.", "Volume": "Steady."}
    assert "Steady." not in freeze(february, layout).document


def test_deleting_says_how_much_work_goes(web, layout, february):
    write_findings(layout, february, "volume", "One.\nTwo.")
    write_findings(layout, february.but(start=JANUARY.start, end=JANUARY.end), "summary", "Three.")
    page = web.get(at("reports", layout)).text
    assert "with 3 findings written for 2 periods?" in page
    assert f"layout={layout.pk}&amp;from=2024-01-01&amp;to=2024-01-31" in page.partition("Periods with findings")[2]

    assert "now has 3 findings" in web.post(at("layout-delete", layout), {"findings_asked": "2"}).text

    frozen = freeze(february, layout)
    share(frozen)
    web.post(at("layout-delete", layout), {"findings_asked": "3"})
    page = web.get(reverse("frozen", args=[february.domain.slug, frozen.pk])).text
    assert "It holds 2 findings. Its layout is gone, so there is no other copy. 1 share link will stop" in page


def forgive_failed_requests(page):
    page.problems[:] = [problem for problem in page.problems if "Failed to load resource" not in problem]


@pytest.mark.browser
def test_findings_outlast_a_cut_network_and_an_ended_login(page, web, layout, february):
    from playwright.sync_api import expect

    page.goto(at("reports", layout))
    box, state = page.get_by_label("Findings on Volume"), page.locator("#volume output")
    box.fill("First.")
    expect(state).to_have_text("Saved")
    page.route("**/findings/**", lambda route: route.abort())
    box.fill("First.\nSecond.")
    expect(state).to_contain_text("Not saved yet")
    page.reload()
    expect(box).to_have_value("First.\nSecond.")
    expect(state).to_contain_text("Not saved yet")
    page.unroute("**/findings/**")
    expect(state).to_have_text("Saved")
    assert findings_of(layout, february) == {"volume": ["First.", "Second."]}

    cookies = page.context.cookies()
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    box.fill("Third.")
    box.blur()
    expect(state).to_contain_text("your login has ended")
    page.context.add_cookies(cookies)
    page.get_by_role("link", name="Log in again").click()
    expect(state).to_have_text("Saved")
    assert findings_of(layout, february) == {"volume": ["Third."]}
    forgive_failed_requests(page)


@pytest.mark.browser
def test_two_writers_keep_both_texts_and_freezing_waits_for_them(page, layout, february):
    from playwright.sync_api import expect

    page.goto(at("reports", layout))
    box, state = page.get_by_label("Findings on Volume"), page.locator("#volume output")
    expect(box).to_be_visible()
    write_findings(layout, february, "volume", "Theirs.\nAlso theirs.")
    box.fill("Mine.\nAlso mine.")
    expect(page.locator("#volume blockquote")).to_contain_text("Also theirs.")
    page.locator("#volume").get_by_role("button", name="Keep both").click()
    expect(state).to_contain_text("room for 3")
    page.get_by_role("button", name="Freeze").click()
    expect(page.locator("#toast")).to_contain_text("not saved")
    assert not report_jobs(february.domain.pk).exists()

    box.fill("Theirs.\nAlso theirs.\nMine.")
    page.get_by_role("button", name="Freeze").click()
    page.wait_for_url("**/reports/jobs/**")
    analyse(february.domain, KINDS)
    expect(page.locator(".r-findings li")).to_have_text(["Theirs.", "Also theirs.", "Mine."])
    forgive_failed_requests(page)


@pytest.mark.browser
def test_a_refused_logo_leaves_the_layout_form_as_it_was_sent(page, layout):
    from playwright.sync_api import expect

    page.goto(at("reports", layout))
    page.get_by_label("Title").fill("For the client")
    page.get_by_role("checkbox", name="Stories").uncheck()
    page.get_by_label("Move Volume up").click()
    page.locator("#logo").set_input_files({"name": "logo.png", "mimeType": "image/png", "buffer": b"no picture"})
    page.get_by_role("button", name="Save layout").click()
    expect(page.locator("#logo + .refusal")).to_contain_text("A logo must be")
    page.get_by_role("button", name="Save layout").click()
    expect(page.get_by_text("The layout is saved.")).to_be_visible()
    layout.refresh_from_db()
    assert (layout.title, layout.sections[:4]) == ("For the client", ["volume", "summary", "peaks", "voice"])
