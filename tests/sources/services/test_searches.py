"""What is particular to WordPress.com, Hacker News and GDELT."""

from datetime import date, timedelta

import pytest

from socialminer.mining.query.broad import branches
from socialminer.mining.query.parser import parse
from socialminer.sources.http.client import Client
from socialminer.sources.records import Citation, DateOrigin
from socialminer.sources.services.registry import SERVICES
from socialminer.sources.services.types import Status
from tests.fakes.server import Reply, json_reply
from tests.fakes.services import FakeGdelt, FakeHackerNews, FakeWordPressCom
from tests.sources.services.driving import NOW, SINCE, ago, connect, parents, poll, post, posts


@pytest.mark.parametrize(
    ("key", "query", "searches"),
    [
        ("hacker-news", '"acme labs" OR zenith -jobs', ['"acme labs"', "zenith"]),
        ("hacker-news", "covid-19 AND vaccine", ['"covid-19" vaccine']),
        ("bluesky", '#acme OR "from:acme"', ["#acme", '"from:acme"']),
        ("discourse", "#acme OR @zenith", ["acme", "zenith"]),
        ("mastodon", '"Acme Labs" OR (zenith AND phone) OR AT&T', ["#acmelabs", "#zenith", "#att"]),
        ("gdelt", 'acme OR "acme-labs" OR "zenith one"', ['(acme OR "acme-labs" OR "zenith one")']),
        ("gdelt", "acme OR BP OR (zenith AND AI AND phone)", ["acme", "BP", "zenith phone"]),
    ],
)
def test_dialects(key, query, searches):
    assert SERVICES[key](Client()).searches(branches(parse(query))) == searches


def test_wordpress_com_goes_by_the_time_of_indexing():
    with FakeWordPressCom(posts(60, timedelta(hours=3))) as fake:
        position = poll(connect(fake)).position
        fake.posts += [post(100 + n, ago(days=10), indexed=NOW + timedelta(minutes=n)) for n in range(30)]
        polled = poll(connect(fake), position=position, now=NOW + timedelta(hours=1))
    assert set(range(100, 130)) <= set(polled.numbers)


def test_wordpress_com_starts_again_when_a_stored_handle_is_stale():
    with FakeWordPressCom(posts(50)) as fake:
        position = poll(connect(fake), max_pages=1).position
        fake.script(None, json_reply({"error": "invalid_input"}, 400))
        polled = poll(connect(fake), position=position)
    assert (polled.numbers, polled.outcome.status) == (list(range(1, 51)), Status.COMPLETE)


def test_wordpress_com_oddities():
    item = {"ID": 5, "site_ID": 9, "URL": "https://a.example/x", "title": "Q&amp;A", "author": False, "discussion": []}
    item |= {"date": "2026-05-19T10:00:00+91:00", "excerpt": "<p>Short</p>", "is_external": True}
    with FakeWordPressCom() as fake:
        fake.script(json_reply({"posts": [item]}))
        [hit] = poll(connect(fake), language="de").hits
    assert (hit.record.title, hit.record.text, hit.record.published) == ("Q&A", "Short", date(2026, 5, 19))
    assert (hit.thread, hit.record.vendor_id, fake.requests[0].param("lang")) == ("", "", "de")


def test_wordpress_com_pages_comments_and_turns_pingbacks_into_links():
    comments = [post(n, parent=1) for n in range(2, 122)]
    with FakeWordPressCom([post(1), post(500, parent=1, url="https://b.example/y", pingback=True), *comments]) as fake:
        replies = connect(fake).replies("7:1")
    assert (len(replies.records), len(fake.requests)) == (120, 2)
    assert replies.citations == (Citation("https://b.example/y", "wpcom:7:1"),)


def test_hacker_news_goes_past_its_thousandth_hit():
    with FakeHackerNews(posts(1150)) as fake:
        polled = poll(connect(fake))
    assert (polled.numbers, polled.outcome.status) == (list(range(1, 1151)), Status.COMPLETE)
    assert (fake.requests[0].param("typoTolerance"), fake.requests[0].param("queryType")) == ("false", "prefixNone")


@pytest.mark.parametrize(
    "second_page", [{"hits": [], "nbHits": 0, "nbPages": 0, "message": "no further"}, {"hits": [], "nbPages": 3}]
)
def test_an_empty_page_of_hacker_news_need_not_be_the_last(second_page):
    with FakeHackerNews(posts(250)) as fake:
        fake.script(None, json_reply(second_page))
        assert poll(connect(fake)).numbers[-1] == 250


def test_hacker_news_keeps_replies_to_a_deleted_comment():
    story = post(1, url="https://a.example/article", likes=12)
    with FakeHackerNews([story, post(2, parent=1, author=""), post(3, parent=2)]) as fake:
        replies = connect(fake).replies("1")
    opener = replies.records[0]
    assert parents(replies) == {3: 1}
    assert (opener.url, opener.links, opener.engagement) == ("https://news.ycombinator.com/item?id=1", (story.url,), 12)


def test_a_403_from_hacker_news_is_throttling():
    with FakeHackerNews() as fake:
        fake.script(Reply(status=403))
        assert poll(connect(fake)).outcome.status is Status.THROTTLED


def test_gdelt_marks_only_the_burst_as_capped():
    burst = posts(300, timedelta(seconds=1), first=1000, newest=ago(hours=5))
    with FakeGdelt([*posts(20, timedelta(hours=1, minutes=7)), *burst]) as fake:
        polled = poll(connect(fake), since=ago(days=1))
    [(start, end)] = polled.outcome.capped
    assert polled.outcome.status is Status.CAPPED
    assert start < burst[-1].published < end <= start + timedelta(hours=1)
    assert polled.outcome.covered == ((ago(days=1), start), (end, NOW))
    assert polled.numbers[:20] == list(range(1, 21))


def test_gdelt_reaches_back_three_months():
    with FakeGdelt() as fake:
        assert poll(connect(fake), since=ago(days=400)).outcome.covered == ((ago(days=89), NOW),)


def test_a_refused_search_costs_no_other_and_is_not_repeated_that_day():
    with FakeGdelt([post(1)]) as fake:
        first = poll(connect(fake), "BP OR acme")
        second = poll(connect(fake), "BP OR acme", first.position, NOW + timedelta(hours=1))
        assert [request.param("query") for request in fake.requests].count("BP") == 1
        poll(connect(fake), "BP OR acme", second.position, NOW + timedelta(days=1))
        assert [request.param("query") for request in fake.requests].count("BP") == 2
    assert first.numbers == [1]
    for outcome in (first.outcome, second.outcome):
        assert (outcome.status, outcome.covered) == (Status.BAD_QUERY, ())
        assert "BP" in outcome.message
        assert "too short" in outcome.message


def test_gdelt_splits_a_long_list_of_names():
    with FakeGdelt([post(1, text="brandname59")]) as fake:
        polled = poll(connect(fake), " OR ".join(f"brandname{n}" for n in range(60)), language="pt")
    assert (polled.numbers, polled.outcome.covered) == ([1], ((SINCE, NOW),))
    assert len(fake.requests) < 6
    assert fake.requests[0].param("query").endswith(") sourcelang:portuguese")


def test_gdelt_s_split_compounds_are_joined():
    with FakeGdelt([post(1, title="Acme signs a long - term deal")]) as fake:
        [hit] = poll(connect(fake)).hits
    assert hit.record.title == "Acme signs a long-term deal"


def test_gdelt_headlines_are_mended():
    title = "Is Acme (again) up 4.5%? Yes: $1,200 a share."
    with FakeGdelt([post(1, title=title)]) as fake:
        [hit] = poll(connect(fake)).hits
        fake.script(Reply(b'{"articles": [{"url": "https://a.example/1", "title": "It\\\'s\x01 \\"here\\" \xff"}]}'))
        [broken] = poll(connect(fake)).hits
    record = hit.record
    assert (record.title, record.language, record.country) == (title, "en", "United States")
    assert (record.date_origin, record.matched_by_source) == (DateOrigin.SEEN, True)
    assert broken.record.title.startswith('It\'s "here"')


def test_a_query_without_words_is_not_sent():
    with FakeGdelt() as fake:
        assert poll(connect(fake), "site:a.example").outcome.status is Status.BAD_QUERY
    assert fake.requests == []
