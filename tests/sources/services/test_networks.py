"""What is particular to Bluesky and Mastodon."""

from datetime import UTC, datetime, timedelta

import pytest

from socialminer.sources.services.types import Status
from tests.fakes.networks import FakeBluesky, FakeMastodon
from tests.fakes.server import Reply, json_reply
from tests.fakes.services import stamp
from tests.sources.services.driving import NOW, ago, connect, parents, poll, post, posts


def test_a_bluesky_session_is_kept_refreshed_and_replaced():
    stored = {}
    with FakeBluesky([post(1)]) as fake:

        def sign_ins_after_a_poll():
            assert poll(connect(fake, stored.update, **stored)).numbers == [1]
            assert (stored["access_token"], stored["refresh_token"]) == (fake.access, fake.refresh)
            return fake.sign_ins

        assert [sign_ins_after_a_poll(), sign_ins_after_a_poll()] == [1, 1]
        fake.access = None
        assert sign_ins_after_a_poll() == 1
        fake.access = fake.refresh = None
        assert sign_ins_after_a_poll() == 2


def test_a_session_does_not_outlive_its_settings():
    stored = {}
    with FakeBluesky() as fake, FakeBluesky() as other:
        connect(fake, stored.update).check()
        assert connect(fake, **stored, password="mistyped").check().status is Status.NEEDS_CREDENTIALS
        connect(other, **stored).check()
    assert "Authorization" not in other.requests[0].headers


def test_bluesky_without_a_password_asks_for_one():
    with FakeBluesky() as fake:
        assert poll(connect(fake, password=" ")).outcome.status is Status.NEEDS_CREDENTIALS
    assert fake.requests == []


def test_secrets_that_a_service_quotes_are_struck_out():
    with FakeBluesky() as fake:
        fake.script(None, json_reply({"message": f"Trouble with {fake.password} and access-jwt-1"}, 500))
        message = connect(fake).check().message
    assert message.endswith("Trouble with … and …")


def test_bluesky_walks_on_by_date_when_its_cursor_gives_out():
    with FakeBluesky(posts(450)) as fake:
        fake.deepest_cursor = 200
        polled = poll(connect(fake))
    assert (polled.numbers, polled.outcome.status) == (list(range(1, 451)), Status.COMPLETE)


def test_a_query_that_bluesky_cannot_read():
    with FakeBluesky() as fake:
        fake.script(None, json_reply({"error": "BadQueryString"}, 400))
        assert poll(connect(fake)).outcome.status is Status.BAD_QUERY


def test_a_bluesky_post():
    links = {"links": ("https://a.example/whole",), "url": "https://b.example/card"}
    with FakeBluesky([post(1, NOW + timedelta(days=900), indexed=ago(hours=1), likes=3, **links)]) as fake:
        [hit] = poll(connect(fake)).hits
    record = hit.record
    assert (record.published, record.engagement, record.language) == (ago(hours=1), 3, "en")
    assert (record.url, record.author) == ("https://bsky.app/profile/did:plc:ann/post/1", "ann.example")
    assert record.links == ("https://a.example/whole", "https://b.example/card")


def test_a_deep_bluesky_thread_is_read_to_its_end():
    chain = [post(n, parent=n - 1) for n in range(2, 16)]
    with FakeBluesky([post(1), *chain, post(99, parent=1, author="")]) as fake:
        replies = connect(fake).replies("at://did:plc:ann/app.bsky.feed.post/1")
    assert parents(replies) == {n: n - 1 for n in range(2, 16)}
    assert (len(replies.records), replies.outcome.status) == (15, Status.COMPLETE)


@pytest.mark.parametrize("kind", [FakeBluesky, FakeMastodon])
def test_authors_who_opted_out_are_left_out_and_counted(kind):
    with kind([post(1), post(2, private=True)]) as fake:
        polled = poll(connect(fake))
    assert (polled.numbers, polled.pages[0].withheld) == ([1], 1)


@pytest.mark.parametrize(
    ("access", "token", "status"),
    [
        ("disabled", "", Status.FAILED),
        ("authenticated", "", Status.NEEDS_CREDENTIALS),
        ("authenticated", "mistyped", Status.NEEDS_CREDENTIALS),
        ("authenticated", FakeMastodon.token, Status.COMPLETE),
    ],
)
def test_a_closed_timeline_is_not_a_quiet_one(access, token, status):
    with FakeMastodon([post(1)]) as fake:
        fake.hashtag_feeds = access
        assert poll(connect(fake, token=token)).outcome.status is status


def test_a_404_is_an_unused_tag_only_on_a_mastodon_server():
    with FakeMastodon() as fake:
        fake.script(Reply(status=404))
        assert poll(connect(fake)).outcome.status is Status.COMPLETE
        fake.script(Reply(status=404), Reply(status=404))
        assert poll(connect(fake)).outcome.status is Status.FAILED


def test_one_backdated_status_does_not_end_the_walk():
    late = post(500, ago(days=300), indexed=ago(minutes=20 * 39 + 10))  # The last of the first page.
    with FakeMastodon([*posts(60), late]) as fake:
        assert poll(connect(fake)).numbers == list(range(1, 61))


def test_a_page_without_a_link_header_is_not_the_last():
    with FakeMastodon(posts(60)) as fake:
        answer = fake.answer
        fake.answer = lambda request: Reply(answer(request).body)
        assert poll(connect(fake)).numbers == list(range(1, 61))


def test_a_mastodon_status():
    with FakeMastodon([post(1, title="n1n spoiler", url="https://a.example/card", likes=2)]) as fake:
        [hit] = poll(connect(fake, url=f"{fake.url}/@someone/")).hits
    record = hit.record
    assert (record.author, record.engagement) == (f"ann@127.0.0.1:{fake.port}", 2)
    assert (record.text, record.links) == ("n1n spoiler\nn1n on #acme\n#news", ("https://a.example/card",))


def test_a_matching_reply_finds_its_thread_and_a_long_one_is_capped():
    others = [post(n, text=f"n{n}n", parent=2) for n in range(3, 80)]
    with FakeMastodon([post(1, text="n1n"), post(2, parent=1), *others]) as fake:
        [hit] = poll(connect(fake)).hits
        replies = connect(fake).replies(hit.thread)
    assert (hit.replies, parents(replies)[2], parents(replies)[3]) == (None, 1, 2)
    assert replies.outcome.status is Status.CAPPED


@pytest.mark.parametrize(("minutes", "status"), [(4, Status.THROTTLED), (-4, Status.COMPLETE)])
def test_a_spent_allowance_is_waited_out(minutes, status):
    reset = stamp(datetime.now(UTC) + timedelta(minutes=minutes))
    with FakeMastodon() as fake:
        fake.script(json_reply([], headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}))
        assert poll(connect(fake)).outcome.status is status
