"""The pages of themes, communities and experts."""

import csv
import io
from dataclasses import replace

import lxml.html
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from socialminer.analysis.conversations.models import Community
from socialminer.analysis.conversations.work import ASKED_STUDY, KINDS
from socialminer.jobs.models import Job
from socialminer.jobs.worker import finish
from socialminer.web.views.conversations.communities import draw_map
from tests.factories import add, record
from tests.forum import SUBJECTS, forum_records

HOSTILE = "=1+1 <x-evil>"


def work_off():
    assert not finish(list(KINDS), Job.objects.all())


@pytest.fixture
def forum(domain):
    add(domain, [replace(row, author=HOSTILE) if row.author == "tea_expert" else row for row in forum_records()])
    work_off()
    return domain


def visit(web, address):
    response = web.get(address)
    assert response.status_code == 200
    page = lxml.html.fromstring(response.content.decode())
    assert not page.xpath("//x-evil")
    return page


def link(page, text):
    return page.xpath("//main//a[contains(., $text)]/@href", text=text)[0]


def test_a_count_of_messages_opens_that_many(web, forum):
    page = visit(web, reverse("conversations", args=[forum.slug]))
    assert len(page.find_class("theme")) == 3
    listed = visit(web, link(page, "40 messages"))
    assert "of 40" in listed.find_class("pager")[0].text_content()

    person = reverse("person", args=[forum.slug, f"a{forum.authors.get(name=HOSTILE).pk}"])
    page = visit(web, person)
    figures = [figure.findtext("strong") for figure in page.find_class("figure")]
    assert figures[1:3] == ["20", "20"]
    assert len(page.find_class("item")) == len(visit(web, f"{person}?tab=received").find_class("item")) == 20


def test_a_query_gets_its_own_experts_by_a_job(web, forum):
    address = reverse("experts", args=[forum.slug]) + "?q=gambit"
    assert "Not analysed yet" in visit(web, address).text_content()
    work_off()
    names = visit(web, address).xpath("//li[contains(@class, 'expert')]//a[@class='item-title']/text()")
    assert names[0] == "chess_expert"
    assert all(name.startswith(("chess", "traveller")) for name in names)


def test_the_shortlist_holds_those_ticked_and_keeps_text_as_text(web, forum):
    def shortlist(query=""):
        response = web.get(reverse("shortlist", args=[forum.slug]) + query)
        return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))

    web.post(reverse("person-own", args=[forum.slug, f"a{forum.authors.get(name='chess_expert').pk}"]), {"own": "1"})
    assert {row["name"] for row in shortlist()[:2]} == {f"'{HOSTILE}", "bikes_expert"}
    [row] = shortlist(f"?who=a{forum.authors.get(name='bikes_expert').pk}")
    assert row["reason"].startswith("Wrote 20 messages")
    assert row["theme"].split(",")[0].split()[0].lower() in SUBJECTS["bikes"]
    assert "bikes_expert" in visit(web, row["link"]).text_content()


def test_headlines_get_the_caveat_and_the_most_engaged_with(web, domain):
    add(domain, [record(f"Kettle news {n}", author=f"Writer {n % 3}", engagement=n) for n in range(9)])
    work_off()
    page = visit(web, reverse("conversations", args=[domain.slug]))
    assert "too short" in page.find_class("notice")[0].text_content()
    assert page.xpath("//a[@class='item-title']/text()") == ["Writer 2", "Writer 1", "Writer 0"]


def test_a_study_that_was_cut_off_says_so_on_its_page_and_in_a_report(web, forum, monkeypatch):
    monkeypatch.setattr("socialminer.analysis.conversations.studying.MOST_MESSAGES", 100)
    add(forum, [record("One more")], source="more.csv")
    work_off()
    said = f"Only the newest 100 articles were read, and {forum.articles.count() - 100} older ones were not."
    for name in ("experts", "report-preview"):
        assert said in web.get(reverse(name, args=[forum.slug])).text


def test_the_experts_page_asks_as_much_for_few_people_as_for_many(web, forum):
    counts = []
    for query in ("", "?q=gambit"):
        web.get(address := reverse("experts", args=[forum.slug]) + query)
        work_off()
        with CaptureQueriesContext(connection) as queries:
            web.get(address)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_map_puts_linked_communities_side_by_side_and_no_label_on_another():
    communities = [Community(number=n, name=str(n), size=100 // n) for n in range(1, 21)]
    pairs = [(1, 9), (4, 9), *((a, b) for a in range(1, 21) for b in range(a + 1, 21) if b != 9)]
    connectors = [{"handle": "a1", "name": "A name of quite some length"}]
    drawing = draw_map(
        communities, [{"first": a, "second": b, "people": 5, "connectors": connectors} for a, b in pairs]
    )
    ring = [node.community.number for node in drawing.nodes]
    assert {ring[ring.index(9) - 1], ring[ring.index(9) + 1]} == {1, 4}
    assert len(drawing.tags) > 2
    for one in drawing.tags:
        assert all(one is tag or abs(one.x - tag.x) >= one.width or abs(one.y - tag.y) >= 20 for tag in drawing.tags)


@pytest.mark.browser
def test_from_the_map_to_one_community_and_its_shortlist(page, forum):
    page.goto(reverse("conversations", args=[forum.slug]))
    page.click(".theme h2 a")
    page.wait_for_selector(".chart[data-drawn]")
    page.goto(reverse("communities", args=[forum.slug]))
    assert page.locator(".community-map .connector").first.text_content() == "traveller"
    page.click(".community-map circle")
    page.get_by_role("link", name="Find its own themes and experts").click()
    page.wait_for_selector("#waiting")
    work_off()
    page.wait_for_selector("nav.tabs")
    page.locator("nav.tabs").get_by_role("link", name="Experts").click()
    page.locator(".expert input").first.check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export shortlist").click()
    assert len(download.value.path().read_text("utf-8").splitlines()) == 2


def test_a_query_with_a_typo_is_refused_beside_its_box_and_starts_no_job(web, forum):
    experts = reverse("experts", args=[forum.slug])
    answer = web.get(experts, {"q": "(tea OR"}, headers={"Referer": f"http://testserver{experts}"}, follow=True)
    assert [message.extra_tags for message in answer.context["messages"]] == ["q"]
    assert not Job.objects.filter(kind=ASKED_STUDY.name)


def test_a_study_that_failed_says_so_on_its_own_page_alone(web, forum):
    experts = reverse("experts", args=[forum.slug])
    web.get(experts, {"q": "oolong"})
    Job.objects.exclude(kind=ASKED_STUDY.name).update(state=Job.State.DONE)
    Job.objects.filter(kind=ASKED_STUDY.name).update(state=Job.State.FAILED, error="The pot broke.")
    assert "The pot broke." not in web.get(experts).text
    page = visit(web, f"{experts}?q=oolong")
    assert not page.xpath("//*[@id='waiting']")
    web.post(page.xpath("//form[contains(., 'The pot broke.')]/@action")[0])
    work_off()
    assert visit(web, f"{experts}?q=oolong").find_class("expert")


@pytest.mark.browser
def test_the_shortlist_holds_ticks_from_every_page(page, forum, monkeypatch):
    monkeypatch.setattr("socialminer.web.views.conversations.experts.PAGE_SIZE", 3)
    Job.objects.update(state=Job.State.DONE)
    page.goto(reverse("experts", args=[forum.slug]))
    boxes, wanted = page.locator("[type=checkbox][name=who]"), []
    for positions in ((0, 2), (1,)):
        for position in positions:
            boxes.nth(position).check()
            wanted.append(page.locator(".expert .item-title").nth(position).inner_text())
        page.get_by_role("link", name="Next" if len(wanted) == 2 else "Previous").click()
        page.get_by_text("Ticked on other pages").wait_for()
        page.wait_for_load_state()
    boxes.nth(0).uncheck()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export shortlist").click()
    header, *rows = csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert [row[header.index("name")].lstrip("'") for row in rows] == wanted[1:]
