"""What is particular to Discourse forums and WordPress sites."""

from datetime import timedelta

import pytest

from socialminer.sources.http.client import Client
from socialminer.sources.records import Citation, DateOrigin
from socialminer.sources.services.discourse import Discourse
from socialminer.sources.services.types import Status
from tests.fakes.server import Reply, json_reply
from tests.fakes.sites import FakeDiscourse, FakeWordPressSite
from tests.sources.services.driving import ago, connect, number_of, parents, poll, post, posts


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" forum.example/ ", "https://forum.example"),
        ("https://forum.example/t/some-topic/12?u=ann", "https://forum.example"),
        ("https://ann:pw@a.example/community/latest", "https://a.example/community"),
        ("http://top", "http://top"),
    ],
)
def test_a_forum_is_found_from_any_of_its_pages(typed, url):
    assert Discourse(Client(), {"url": typed}).url == url


def test_discourse_goes_past_its_tenth_page():
    with FakeDiscourse(posts(70, timedelta(hours=5))) as fake:
        fake.page_size = 5
        polled = poll(connect(fake))
    assert (polled.numbers, polled.outcome.status) == (list(range(1, 71)), Status.COMPLETE)


def test_a_day_too_busy_for_discourse_is_capped_and_the_rest_is_read():
    busy = posts(30, timedelta(minutes=1), first=100, newest=ago(days=3))
    with FakeDiscourse([post(1), *busy, post(2, ago(days=8))]) as fake:
        fake.page_size = 2
        polls = [poll(connect(fake), max_pages=4)]
        while polls[-1].outcome.unfinished and len(polls) < 20:
            polls.append(poll(connect(fake), position=polls[-1].position, max_pages=4))
    [(start, end)] = polls[-1].outcome.capped
    assert 2 in polls[-1].numbers
    assert ago(days=4) < start < busy[-1].published < end < ago(days=3)


def test_a_discourse_hit_is_an_extract_and_its_topic_has_the_rest():
    thread = [post(1, text="n1n " + "long " * 100 + "acme", likes=6), post(2, parent=1, private=True, text="n2n")]
    thread += [post(n, text=f"n{n}n", parent=n - 1 if n > 3 else 1) for n in range(3, 48)]
    with FakeDiscourse(thread) as fake:
        [hit] = poll(connect(fake)).hits
        replies = connect(fake).replies(hit.thread)
    extract, opener = hit.record, replies.records[0]
    assert ("acme" in extract.text, extract.matched_by_source, hit.replies) == (False, True, None)
    assert ("acme" in opener.text, opener.date_origin, opener.engagement) == (True, DateOrigin.FEED, 6)
    assert extract.url == opener.url == f"{fake.url}/t/topic-1/1/1"
    assert parents(replies) == {3: 1} | {n: n - 1 for n in range(4, 48)}


def test_quotes_and_mentions_are_not_a_posts_own_words_and_links():
    cooked = (
        '<aside class="quote no-group"><blockquote>Acme</blockquote></aside><p>No, <a class="mention" href="/u/bo">'
    )
    with FakeDiscourse() as fake:
        fake.script(json_reply({"post_stream": {"posts": [{"post_number": 2, "cooked": cooked + "@bo</a></p>"}]}}))
        [record] = connect(fake).replies("1").records
    assert (record.text, record.links) == ("No, @bo", ())


def test_discourse_names_its_own_wait():
    with FakeDiscourse() as fake:
        fake.script(json_reply({"extras": {"wait_seconds": 95}}, 429))
        outcome = poll(connect(fake)).outcome
    assert (outcome.status, outcome.retry_after) == (Status.THROTTLED, 95)


def test_a_closed_forum_needs_a_key_and_a_short_query_is_bad():
    with FakeDiscourse([post(1)]) as fake:
        assert poll(connect(fake), "BP").outcome.status is Status.BAD_QUERY
        fake.api_key = "fake-key"
        assert poll(connect(fake)).outcome.status is Status.NEEDS_CREDENTIALS
        assert poll(connect(fake, api_key="fake-key", api_username="ann")).numbers == [1]


@pytest.mark.parametrize("api_root", ["/elsewhere/", None])
def test_a_wordpress_site_is_read_wherever_it_lets_us(api_root):
    with FakeWordPressSite([*posts(25), post(90, text="n90n", parent=1)]) as fake:
        fake.api_root = api_root
        polled = poll(connect(fake))
        [comment] = connect(fake).replies(polled.hits[0].thread).records
    opener = polled.hits[0].record
    assert (polled.numbers, polled.outcome.status) == (list(range(1, 26)), Status.COMPLETE)
    assert (number_of(comment), comment.parent) == (90, opener.vendor_id or opener.url)
    assert any(request.param("feed") for request in fake.requests) == (api_root is None)


def test_a_search_feed_that_does_not_page_is_capped():
    with FakeWordPressSite(posts(25)) as fake:
        fake.api_root, fake.feed_pages = None, False
        outcome = poll(connect(fake)).outcome
    assert outcome.status is Status.CAPPED
    assert outcome.covered[0].start > ago(minutes=20 * 11)


def test_a_bot_check_is_not_worked_around():
    with FakeWordPressSite([post(1)]) as fake:
        fake.script(Reply(status=403, headers={"cf-mitigated": "challenge"}))
        outcome = poll(connect(fake)).outcome
    assert (outcome.status, len(fake.requests)) == (Status.FAILED, 1)
    assert "bot check" in outcome.message


def test_a_pingback_on_a_wordpress_site_is_a_link():
    with FakeWordPressSite([post(1), post(2, text="n2n", parent=1, url="https://b.example/y", pingback=True)]) as fake:
        [hit] = poll(connect(fake)).hits
        replies = connect(fake).replies(hit.thread)
    assert (replies.records, replies.citations) == ((), (Citation("https://b.example/y", hit.record.vendor_id),))
    assert hit.record.author == "ann"
