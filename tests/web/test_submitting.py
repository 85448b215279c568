"""What holds for every form: it runs once, keeps what was typed, and says what is wrong beside the field."""

import threading
from concurrent.futures import ThreadPoolExecutor

import lxml.html
import pytest
import requests
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from socialminer.accounts.models import Token
from socialminer.corpus.ingest.uploads.models import Upload
from socialminer.jobs.kinds import all_kinds
from socialminer.web.views.stories import peaks
from tests.factories import add, analyse
from tests.story_examples import about, chatter, story_of

NOTE = {"day": "2024-01-10", "text": "Price rise"}


@pytest.fixture
def kettles(domain):
    add(domain, [*chatter(range(8, 16), 2), *about("recall", [12] * 16 + [13] * 9)])
    analyse(domain)
    return domain


def url(name, domain, *arguments):
    return reverse(name, args=[domain.slug, *arguments])


def token_of(response):
    """What marks a form as one of this showing of the page."""
    return {
        "csrfmiddlewaretoken": lxml.html.fromstring(response.text).xpath("//*[@name='csrfmiddlewaretoken']/@value")[0]
    }


def test_a_form_sent_twice_runs_once_but_other_values_or_a_new_page_run_again(web, domain):
    form = NOTE | token_of(web.get(url("peaks", domain)))
    first, second = (web.post(url("pin-note", domain), form) for _ in range(2))
    assert (second.status_code, second.url) == (302, first.url)
    assert domain.day_notes.count() == 1
    web.post(url("pin-note", domain), form | {"text": "Price cut"})
    web.post(url("pin-note", domain), NOTE | token_of(web.get(url("peaks", domain))))
    assert domain.day_notes.count() == 3


def test_reloading_a_page_that_shows_a_secret_shows_the_same_one_and_only_to_its_sender(web, client_as):
    form = {"name": "Notebook"} | token_of(web.get(reverse("tokens")))
    first = web.post(reverse("tokens"), form)
    assert web.post(reverse("tokens"), form).text == first.text
    assert Token.objects.count() == 1
    web.cookies[settings.SESSION_COOKIE_NAME] = client_as().cookies[settings.SESSION_COOKIE_NAME].value
    assert first.context["secret"] not in web.post(reverse("tokens"), form).text


def test_a_form_that_is_gone_back_to_after_another_change_runs_again(web, kettles):
    story = story_of(kettles, "recall")
    page, mute = url("story", kettles, story.pk), url("mute-story", kettles, story.pk)
    first_page = token_of(web.get(page))
    web.post(mute, first_page)
    web.post(mute, {"unmute": "1"} | token_of(web.get(page)))
    web.post(mute, first_page)
    assert story_of(kettles, "recall").muted


def test_files_of_one_name_are_told_apart_by_their_contents(web, domain):
    token = token_of(web.get(url("peaks", domain)))
    for text in (b"a,b\nOne,1\n", b"a,b\nOne,1\n", b"a,b\nTwo,2\n"):
        web.post(url("import-upload", domain), {"files": SimpleUploadedFile("invented.csv", text)} | token)
    assert Upload.objects.count() == 2


def test_a_repeat_that_overtakes_a_slow_reply_waits_for_it(live_server, web, domain, monkeypatch):
    entered, pin_note = [], peaks.pin_note

    def slowly(*arguments, **options):
        entered.append(True)
        threading.Event().wait(0.5)
        return pin_note(*arguments, **options)

    monkeypatch.setattr(peaks, "pin_note", slowly)
    form = NOTE | token_of(web.get(url("peaks", domain)))
    cookies = {name: cookie.value for name, cookie in web.cookies.items()}

    def send(_):
        return requests.post(live_server.url + url("pin-note", domain), form, cookies=cookies, timeout=60)

    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(send, range(3)))
    assert len(entered) == domain.day_notes.count() == 1
    assert all("so the note for 10 Jan 2024" in reply.text for reply in replies)


def test_an_address_that_is_refused_where_it_came_from_gets_a_page_and_no_loop(web, domain):
    wrong = url("stories", domain) + "?from=2024-02-01&to=2024-01-01"
    assert web.get(wrong, headers={"Referer": f"http://testserver{wrong}"}).status_code == 400


@pytest.mark.browser
def test_refused_forms_keep_what_was_typed_and_show_why_beside_the_field(page, kettles):
    from playwright.sync_api import expect

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(url("story", kettles, story_of(kettles, "recall").pk))
    page.get_by_text("Split", exact=True).click()
    page.get_by_label("Take the articles that match").fill("(aria OR")
    page.get_by_label("Into a new story called").fill("<b>Aria</b>")
    page.get_by_role("button", name="Split off").click()
    expect(page.locator("label:has([name=words]) + .refusal")).to_contain_text("The query has a problem")
    expect(page.get_by_label("Take the articles that match")).to_have_value("(aria OR")
    expect(page.get_by_label("Into a new story called")).to_have_value("<b>Aria</b>")
    panel = page.locator(".menu[open] > .menu-panel").bounding_box()
    assert 0 <= panel["x"] < panel["x"] + panel["width"] <= 390

    page.keyboard.press("Escape")
    page.get_by_title("Period").click()
    page.get_by_label("From", exact=True).fill("2024-03-01")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".menu[open] .refusal")).to_have_text("The period ends before it starts.")
    expect(page.get_by_label("From", exact=True)).to_have_value("2024-03-01")


@pytest.mark.browser
def test_a_message_outlasts_the_reload_that_ends_an_analysis(page, kettles):
    from playwright.sync_api import expect

    page.goto(url("edits", kettles))
    page.locator("[name=words]").fill("Brewlux")
    page.keyboard.press("Enter")
    page.locator("#progress").wait_for()
    with page.expect_navigation():
        analyse(kettles, also=[kind for kind in all_kinds().values() if kind.optional])
    expect(page.locator("#messages")).to_contain_text("Added stop words: brewlux")
    page.reload()
    expect(page.locator("#messages")).to_be_empty()


@pytest.mark.browser
def test_a_form_that_meets_the_login_page_is_still_filled_in_afterwards(page, web, domain):
    from playwright.sync_api import expect

    page.goto(url("peaks", domain))
    page.get_by_text("Pin a note").click()
    page.get_by_label("Note", exact=True).fill("Price rise")
    web.user.set_password("kettle-lid-42")  # Which ends their logins.
    web.user.save()
    page.get_by_role("button", name="Pin to the charts").click()
    page.get_by_label("Password").fill("kettle-lid-42")
    page.locator("[name=username]").fill(web.user.username)
    page.keyboard.press("Enter")
    expect(page.locator(".refusal")).to_contain_text("this was not sent")
    expect(page.get_by_label("Note", exact=True)).to_have_value("Price rise")
    assert not domain.day_notes.exists()
