"""What holds for every service, tested over HTTP against its fake."""

import json
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.sources.http.client import Client
from socialminer.sources.services.registry import SERVICES
from socialminer.sources.services.types import Status, TimeRange
from tests.fakes.networks import FakeBluesky, FakeMastodon
from tests.fakes.server import Reply, json_reply
from tests.fakes.services import FakeGdelt, FakeHackerNews, FakeWordPressCom
from tests.fakes.sites import FakeDiscourse, FakeWordPressSite
from tests.sources.services.driving import NOW, SINCE, ago, connect, number_of, parents, poll, post, posts

FAKES = [FakeWordPressCom, FakeHackerNews, FakeGdelt, FakeBluesky, FakeMastodon, FakeDiscourse, FakeWordPressSite]
THREADED = [kind for kind in FAKES if kind is not FakeGdelt]
MANY = 260  # More than one reply of any service holds.


@pytest.fixture(params=FAKES, ids=lambda kind: kind.key)
def fake(request):
    with request.param() as server:
        yield server


@pytest.fixture
def service(fake):
    service = connect(fake)
    assert service.check().status is Status.COMPLETE  # Signs in where that is needed.
    fake.requests.clear()
    return service


def test_every_service_has_a_fake():
    assert [kind.key for kind in FAKES] == list(SERVICES)


def test_a_poll_brings_every_match_once(fake, service):
    fake.posts = [*posts(MANY), post(900, text="n900n on #other"), post(901, ago(days=40))]
    polled = poll(service)
    assert polled.numbers == list(range(1, MANY + 1))
    assert (polled.outcome.status, polled.outcome.covered) == (Status.COMPLETE, (TimeRange(SINCE, NOW),))
    first = next(hit.record for hit in polled.hits if number_of(hit.record) == 1)
    assert (first.published, first.channel) == (ago(minutes=20), service.channel)
    assert first.url.startswith("http")


def test_no_results_is_a_complete_poll(service):
    polled = poll(service)
    assert (polled.hits, polled.outcome.status, polled.outcome.covered) == ([], Status.COMPLETE, ((SINCE, NOW),))


def test_the_next_poll_asks_once_and_catches_late_arrivals(fake, service):
    fake.posts = posts(MANY, timedelta(hours=2))
    position = poll(service).position
    fake.posts += [post(500, NOW + timedelta(minutes=5)), post(501, ago(minutes=30))]
    fake.requests.clear()
    polled = poll(service, position=position, now=NOW + timedelta(hours=1))
    assert {500, 501} <= set(polled.numbers)
    assert len(fake.requests) == 1
    assert polled.outcome.covered == ((SINCE, NOW + timedelta(hours=1)),)


def test_polls_that_stop_halfway_lose_nothing(fake, service):
    fake.posts, found, position = posts(MANY), set(), {}
    for turn in range(1, 30):
        now = NOW + timedelta(hours=turn)
        fake.posts.append(post(1000 + turn, now - timedelta(minutes=1)))
        polled = poll(service, position=position, now=now, max_pages=2)
        found, position = found | set(polled.numbers), polled.position
        for start, end in polled.outcome.covered:
            assert {each.id for each in fake.posts if start < each.published <= end} <= found
        if not polled.outcome.unfinished:
            break
        assert polled.outcome.status is Status.CAPPED
    assert turn > 1
    assert polled.outcome.status is Status.COMPLETE
    assert found == {each.id for each in fake.posts}


def test_throttling_keeps_what_was_read_and_keeps_us_away(fake, service):
    fake.posts = posts(MANY)
    fake.throttle(after=1)
    first = poll(service)
    assert first.outcome.status is Status.THROTTLED
    assert first.hits
    assert all(period.start > SINCE for period in first.outcome.covered)
    assert poll(service, position=first.position).outcome.retry_after > 30
    assert len(fake.requests) == 2
    second = poll(connect(fake), position=first.position)
    assert {*first.numbers, *second.numbers} == set(range(1, MANY + 1))


def test_alternatives_are_all_searched_and_a_new_one_is_filled_in(fake, service):
    fake.posts = [post(1), post(2, ago(days=9), "n2n on #zenith"), post(3, text="n3n on #acme and #zenith")]
    position = poll(service).position
    assert poll(service, "acme OR zenith").numbers == [1, 2, 3]
    assert 2 in poll(service, "acme OR zenith", position).numbers


@pytest.mark.parametrize(
    "reply",
    [Reply("<html><p>Back soon</p></html>"), json_reply({"changed": 1}), Reply(""), Reply(status=500)],
    ids=["page", "other JSON", "empty", "error"],
)
def test_a_reply_of_the_wrong_shape_is_a_failure(fake, service, reply):
    fake.script(*[reply] * 10)
    polled = poll(service)
    assert (polled.outcome.status, polled.outcome.covered, polled.pages) == (Status.FAILED, (), [])
    assert service.check().status is Status.FAILED


def tampered(fake, change):
    """Pass the list of results in each of the fake's replies through `change`."""
    answer = type(fake).answer

    def tampering(request):
        reply = answer(fake, request)
        data = json.loads(reply.body)
        for items in [data] if isinstance(data, list) else map(data.get, ("posts", "hits", "articles")):
            if items:
                items[:] = change(items)
        return json_reply(data, reply.status, reply.headers)

    fake.answer = tampering


def test_a_bad_item_does_not_cost_its_page(fake, service):
    fake.posts = posts(3)
    tampered(fake, lambda items: [False, {}, *items])
    polled = poll(service)
    assert (polled.numbers, polled.pages[0].unreadable, polled.outcome.status) == ([1, 2, 3], 2, Status.COMPLETE)


def test_items_of_a_new_shape_are_a_failure(fake, service):
    fake.posts = posts(3)
    tampered(fake, lambda items: [{"renamed": item} for item in items])
    assert poll(service).outcome.status is Status.FAILED


ODD_VALUES = st.sampled_from([None, False, [], {}, [[]], "", "\0\ud800", "http://[", -1, 10**30, 1.5, {"a": None}])


def test_odd_values_in_one_item_never_cost_the_others(fake, service):
    fake.posts = posts(2)

    def garbled(value, rng, odd):
        if rng.random() < 0.15:
            return rng.choice(odd)
        return {key: garbled(each, rng, odd) for key, each in value.items()} if isinstance(value, dict) else value

    @settings(derandomize=True, max_examples=15, deadline=None)
    @given(st.randoms(use_true_random=True), st.lists(ODD_VALUES, min_size=1, max_size=4))
    def check(rng, odd):
        tampered(fake, lambda items: [*items, *(garbled(items[0], rng, odd) for _ in range(10))])
        polled = poll(service)
        assert polled.outcome.status is Status.COMPLETE
        assert {1, 2} <= {number_of(hit.record) for hit in polled.hits[:2]}
        assert not any(escape in repr(polled.hits) for escape in ("\\x00", "\\ud800"))

    check()


def test_a_private_address_is_refused_for_services_too(fake):
    outcome = SERVICES[fake.key](Client(), fake.settings).check()
    assert outcome.status is Status.FAILED
    assert "private address" in outcome.message
    assert fake.requests == []


@pytest.mark.parametrize("kind", THREADED, ids=lambda kind: kind.key)
def test_replies_come_with_their_parents(kind):
    thread = [
        post(1, author="ann", likes=4, links=("https://cited.example/a",)),
        post(2, ago(hours=2), "n2n <3 & more", parent=1, author="bo"),
        post(3, ago(hours=1), "n3n", parent=2),
    ]
    with kind(thread) as fake:
        service = connect(fake)
        [hit] = poll(service).hits
        replies = service.replies(hit.thread)
    second, third = (record for record in replies.records if record.parent)
    assert replies.outcome.status is Status.COMPLETE
    assert hit.replies in (None, 1, 2)
    assert parents(replies)[3] == 2
    assert second.parent == second.thread == third.thread == hit.record.vendor_id
    assert (second.text.splitlines()[0], second.author[:2], second.published) == ("n2n <3 & more", "bo", ago(hours=2))
    opener = next((record for record in replies.records if not record.parent), hit.record)
    assert (opener.vendor_id, opener.links) == (hit.record.vendor_id, ("https://cited.example/a",))


@pytest.mark.parametrize("kind", [kind for kind in THREADED if kind is not FakeWordPressSite], ids=lambda k: k.key)
def test_a_deleted_thread_is_gone(kind):
    with kind([post(1)]) as fake:
        service = connect(fake)
        [hit] = poll(service).hits
        fake.posts.clear()
        replies = service.replies(hit.thread)
    assert (replies.records, replies.outcome.status, replies.gone) == ((), Status.FAILED, True)
