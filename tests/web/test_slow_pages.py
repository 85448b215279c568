"""What an analyst types must survive scripts that load late, answers that come late and an analysis that ends."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from socialminer.corpus.domains import set_query
from socialminer.jobs.worker import plan
from tests.factories import add, record

pytestmark = pytest.mark.browser


@pytest.fixture
def editor(domain):
    set_query(domain, "kettle")
    titles = ["Kettle of fish"] * 3 + ["Kettle drum"] * 2 + ["Kettle sale"]
    add(domain, [record(f"{title} {n}", n) for n, title in enumerate(titles)], kind="feed", filtered=True)
    return reverse("query", args=[domain.slug])


def hold(page, address):
    held = []
    page.route(address, lambda route: held.append(route))
    return held


def wait_for_request(page, held):
    for _ in range(600):
        if held:
            return held.pop()
        page.wait_for_timeout(100)
    raise AssertionError("The request was never sent.")


def test_a_draft_typed_before_the_scripts_have_loaded_is_previewed(page, editor):
    held = hold(page, re.compile(r"htmx.*\.js"))
    page.goto(editor, wait_until="commit")
    page.get_by_label("Draft").fill("kettle NOT fish")
    wait_for_request(page, held).continue_()
    expect(page.locator("#leaving strong")).to_have_text("3")


def test_a_slow_preview_gives_way_to_that_of_a_later_draft(page, editor):
    held = hold(page, re.compile(r"query/\?.*fish$"))
    page.goto(editor)
    page.get_by_label("Draft").fill("kettle NOT fish")
    slow = wait_for_request(page, held)
    with page.expect_event("requestfailed", lambda request: request.url == slow.request.url):
        page.get_by_label("Draft").fill("kettle NOT drum")
    expect(page.locator("#leaving strong")).to_have_text("2")
    page.problems[:] = [problem for problem in page.problems if not problem.startswith("htmx:")]  # It logs the abort.


def test_the_end_of_an_analysis_does_not_undo_what_was_ticked(page, domain):
    add(domain, [record(f"Kettle {n}", n) for n in range(5)])
    plan()
    held = hold(page, "**/progress/")
    page.goto(reverse("explore", args=[domain.slug]))
    page.locator("#articles input").first.check()
    poll = wait_for_request(page, held)
    poll.fulfill(headers={"HX-Refresh": "true"})
    expect(page.get_by_role("button", name="Show the results")).to_be_visible()
    expect(page.locator("#articles input").first).to_be_checked()
