"""What the Query page says stays in sight."""

from django.urls import reverse

from socialminer.analysis.conversations.work import STUDY
from tests.factories import add, analyse, record


def test_the_confirmation_outlasts_the_reload_after_the_analysis(domain, page):
    from playwright.sync_api import expect

    add(domain, [record("Voltra kettle tested")])
    page.goto(reverse("query", args=[domain.slug], query={"draft": "voltra OR kettle"}))
    page.get_by_label("Reason").fill("Wider")
    page.get_by_role("button", name="Save as version").click()
    expect(page.locator("#progress")).to_be_visible()
    with page.expect_navigation():
        analyse(domain, [STUDY])
    expect(page.get_by_text("Saved as version")).to_be_visible()


def test_the_reading_of_a_long_query_is_shown_to_its_end(domain, page):
    names = " OR ".join(f'"voltra model {number}"' for number in range(30))
    page.goto(reverse("query", args=[domain.slug], query={"draft": f"({names}) NOT jobs"}))
    reading = page.get_by_text("except those that mention “jobs”")
    assert reading.evaluate("text => text.scrollHeight === text.clientHeight")


def test_a_draft_that_cannot_be_read_is_kept_with_its_error_under_the_box(domain, web):
    page = web.post(reverse("query", args=[domain.slug]), {"draft": "(voltra OR", "reason": "Wider"}).text
    editor, _, preview = page.partition('id="preview"')
    assert ">(voltra OR</textarea>" in editor and "notice error" not in editor
    assert "notice error" in preview
