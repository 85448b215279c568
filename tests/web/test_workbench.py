import csv
import io
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from socialminer.accounts.models import Role
from socialminer.accounts.teams import first_team
from socialminer.corpus.domains import create_domain, set_query
from socialminer.corpus.select.selection import Selection
from socialminer.monitoring.models import Collector, PollSchedule, Track
from tests.brand_examples import infer
from tests.factories import add, record


@pytest.fixture
def url(domain):
    return lambda name, *arguments: reverse(name, args=[domain.slug, *arguments])


def rows_of(response):
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))


def test_matches_are_marked_and_outside_text_stays_text(domain, web, url):
    add(domain, [record("=<b>Kettle</b>", text="Filler. " * 90 + "A <i>kettle</i> boils.")])
    page = web.get(url("explore"), {"q": "kettle"}).text
    assert "=&lt;b&gt;<mark>Kettle</mark>&lt;/b&gt;" in page
    assert "A &lt;i&gt;<mark>kettle</mark>&lt;/i&gt; boils." in page
    assert rows_of(web.get(url("explore-csv")))[0]["title"] == "'=<b>Kettle</b>"


def test_a_broken_query_is_shown_at_its_position(web, url):
    assert "kettle <mark>(</mark>a OR b" in web.get(url("explore"), {"q": "kettle (a OR b"}).text


@pytest.mark.parametrize(
    "route", ["explore", "explore-panels", "explore-rising", "explore-csv", "compare", "compare-periods", "query"]
)
def test_odd_parameters_get_a_page_or_a_sentence(domain, web, url, route):
    add(domain, [record("Kettle", day) for day in range(3)] + [record("Brewco")])
    domain.rivals.create(name="Brewco", query="brewco")
    odd = [
        "from=0001-01-01&to=9999-12-31",
        "from=9999-12-31",
        "to=0001-01-01",
        "from=2024-02-01&to=2024-01-01",
        "outlet=" + "9" * 30,
        "channel=%00",
        "brand=77",
        "brand=" + "9" * 30,
        "after=5555",
        "order=x",
        "own=x",
        "restore=9",
        "draft=(",
        "against=0001-01-01",
        "unit=x",
        "all=x",
    ]
    for parameters in odd:
        assert web.get(f"{url(route)}?{parameters}").status_code in (200, 400), parameters


def test_bulk_actions_reach_all_that_match_and_nothing_else(domain, web, url):
    add(domain, [record(f"{word} {number}", author=word) for word in ("Kettle", "Toaster") for number in range(60)])
    other = create_domain(first_team(), "Other")
    add(other, [record("Kettle")])
    web.post(url("explore-act") + "?q=kettle", {"action": "tag", "tag": "Boiling", "everything": "on"})
    web.post(url("explore-act"), {"action": "star", "ids": [domain.articles.first().pk, other.articles.get().pk]})
    web.post(url("explore-act") + "?q=toaster", {"action": "own-authors", "everything": "on"})
    exported = rows_of(web.get(url("explore-csv"), {"own": "without"}))
    assert [row["tags"] for row in exported] == ["Boiling"] * 60
    assert (Selection(domain, starred=True).count(), Selection(other, starred=True).count()) == (1, 0)
    web.post(url("explore-act") + "?q=toaster", {"action": "hide", "everything": "on"})
    assert Selection(domain).count() == 60


def test_a_viewer_can_mark_as_read_and_send_links(domain, client_as, url):
    add(domain, [record("Kettle", url="https://example.com/kettle")])
    viewer, ticked = client_as(Role.VIEWER), {"ids": domain.articles.get().pk}
    viewer.post(url("explore-read"), ticked)
    assert Selection(domain, unread=viewer.user.pk).count() == 0
    assert "https://example.com/kettle" in viewer.post(url("explore-share"), ticked, follow=True).text


def test_the_list_asks_no_more_for_more_articles(domain, web, url):
    counts = []
    for size in (2, 45):
        add(
            domain,
            [
                record(f"Kettle {n}", text="A kettle", author=f"A{n}", url=f"https://s{n}.example/a")
                for n in range(size)
            ],
        )
        with CaptureQueriesContext(connection) as asked:
            web.get(url("explore"), {"q": "kettle"})
        counts.append(len(asked))
    assert counts[0] == counts[1]


def test_a_query_is_saved_only_as_it_was_previewed(domain, web, url):
    set_query(domain, "kettle")
    previewed = web.get(url("query"), {"draft": "kettle -fish"}).context["draft"].fingerprint
    form = {"previewed": previewed, "reason": "Idioms", "recount": "on"}
    assert "changed after its preview" in web.post(url("query"), form | {"draft": "kettle -fish -drum"}).text
    assert web.post(url("query"), form | {"draft": "kettle -fish"}).status_code == 302
    assert "changed after its preview" in web.post(url("query"), form | {"draft": "kettle -fish"}).text


def test_a_launch_is_compared_and_exported(domain, web, url):
    add(domain, [record(name, day) for day in range(14) for name in ("Voltra", "Brewco")])
    add(domain, [record(f"Voltra {n}", day) for day in range(7, 14) for n in range(2)])
    web.post(url("rivals"), {"own": "Voltra", "name": "Brewco", "spellings": "Brew Co"})
    infer(domain)
    assert web.get(url("rivals")).context["rivals_only"].count == 14
    assert [(row["brand"], row["share_percent"]) for row in rows_of(web.get(url("compare-csv")))] == [
        ("Voltra", "66.7"),
        ("Brewco", "33.3"),
    ]
    around = web.post(url("add-milestone"), {"name": "Launch", "day": "2024-01-09"}).url
    assert "+200%" in web.get(around).text
    assert [row["mentions"] for row in rows_of(web.get(around + "&format=csv"))] == ["7", "21", "7", "7"]
    assert "Launch" in web.get(url("compare"), {"chart": "share"}).text


@pytest.mark.parametrize(
    ("days_unread", "failures", "said"), [(0, 0, ">0</strong> mentions"), (4, 9, "Nothing collected")]
)
def test_a_quiet_day_and_a_failed_one_look_different(domain, web, url, days_unread, failures, said):
    now = timezone.now()
    source = add(
        domain, [record(f"Kettle {n}", published=now - timedelta(n)) for n in range(5, 30)], kind="feed"
    ).source
    PollSchedule.objects.create(domain=domain)
    covered = [[int((now - timedelta(days)).timestamp()) for days in (40, days_unread)]]
    status = "failed" if failures else "complete"
    Track.objects.create(
        collector=Collector.objects.create(source=source), covered=covered, failures=failures, status=status
    )
    assert said in web.get(url("glance")).text
    assert ("is failing" in web.get(reverse("home")).text) == bool(failures)


def test_a_syndicated_article_is_offered_once_until_any_copy_is_read(domain, web, url):
    add(domain, [record("Voltra recalls its best-selling kettle", url=f"https://paper{n}.example/a") for n in range(4)])
    page = web.get(url("glance")).text
    assert page.count(">Voltra recalls") == 1 and "Published 4 times" in page
    web.post(url("explore-read"), {"ids": domain.articles.first().pk})
    assert "Voltra recalls" not in web.get(url("glance")).text


def test_hiding_a_syndicated_article_in_the_morning_hides_its_copies(domain, web, url):
    add(domain, [record("Voltra recalls its best-selling kettle", url=f"https://paper{n}.example/a") for n in range(4)])
    add(domain, [record("Tea prices climb")])
    assert web.get(url("explore")).text.count("Published 4 times") == 4
    one = domain.articles.filter(title__startswith="Voltra").first()
    web.post(url("explore-act"), {"ids": one.pk, "action": "hide", "copies": "1"})
    assert [article.title for article in Selection(domain).articles()] == ["Tea prices climb"]


def test_a_draft_says_how_many_imported_articles_it_spares(domain, web, url):
    add(domain, [record("Kettle reviewed"), record("A kettle of fish")])
    assert "1 imported article would stay" in web.get(url("query"), {"draft": "kettle NOT fish"}).text
    assert "would stay" not in web.get(url("query"), {"draft": "kettle NOT fish", "imports": "on"}).text


def test_the_sample_of_a_query_spans_the_period(domain, web, url):
    set_query(domain, "kettle")
    add(domain, [record(f"Kettle {n} of day{n // 30}", n // 30) for n in range(120)])
    assert set(re.findall(r"of day(\d)", web.get(url("query")).text)) == set("0123")


@pytest.mark.browser
def test_from_hiding_noise_to_a_saved_query(domain, page, url):
    from playwright.sync_api import expect

    set_query(domain, "kettle")
    rows = [record(f"Kettle model {n} reviewed", n % 9) for n in range(70)]
    add(domain, rows + [record(f"A different kettle of fish {n}", 9) for n in range(8)], kind="feed", filtered=True)

    page.goto(url("explore"))
    page.get_by_role("link", name="Show more").click()
    expect(page.locator("#articles .item")).to_have_count(78)
    star = page.locator("#articles .star").first
    star.click()
    expect(star).to_have_attribute("aria-pressed", "true")
    for box in page.locator("#articles input").all()[:4]:
        box.check()
    page.locator("#bulk summary", has_text="Tag").click()
    page.get_by_label("Tag", exact=True).fill("Idiom")
    page.keyboard.press("Enter")
    page.locator("#articles").get_by_role("link", name="Idiom").first.click()
    expect(page.locator("#count")).to_have_text("4 articles")
    page.get_by_label("Tick every article shown").check()
    page.get_by_label("More actions").click()
    page.get_by_role("button", name="Hide as irrelevant").click()
    expect(page.get_by_text("Hid 4 articles")).to_be_visible()

    page.goto(url("query"))
    page.get_by_label(re.compile("Exclude (fish|different)")).first.click()
    expect(page.locator("#leaving strong")).to_have_text("4")
    page.get_by_label("Reason").fill("An idiom")
    page.get_by_label("Draft").fill("kettle NOT (fish OR 69)")
    expect(page.locator("#leaving strong")).to_have_text("5")
    page.get_by_role("button", name="Save as version 2").click()
    expect(page.get_by_text("5 articles left and 0 arrived")).to_be_visible()
    page.get_by_label("Restore version 1").click()
    expect(page.locator("#arriving strong")).to_have_text("5")
