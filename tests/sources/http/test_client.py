import gzip
import ssl
import time
import traceback
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from email.utils import formatdate
from itertools import pairwise
from threading import Barrier

import pytest
import trustme

from socialminer.sources.http.client import Client
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.http.pacing import LocalPacer, backoff
from socialminer.sources.http.response import Validators
from tests.fakes.server import Reply, Server, redirect


@pytest.fixture
def site():
    with Server() as server:
        server.add("/", "home")
        yield server


@pytest.fixture
def client():
    return Client(["127.0.0.1"], gap=0)


def failure(client, url, **options):
    with pytest.raises(FetchError) as caught:
        client.get(url, **options).ensure_ok()
    return caught.value


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_an_unlisted_private_host_is_never_contacted(site, host):
    error = failure(Client(), f"http://{host}:{site.port}/")
    assert error.problem is Problem.PRIVATE
    assert "SOCIALMINER_PRIVATE_HOSTS" in str(error)
    assert site.requests == []


def test_a_listed_name_does_not_open_its_address(site):
    client = Client(["localhost"], gap=0)
    with Server() as unlisted:
        site.add("/away", redirect(unlisted.url))
        assert failure(client, f"http://localhost:{site.port}/away").problem is Problem.PRIVATE
        assert len(site.requests) == 1
        assert unlisted.requests == []


def test_the_request_says_who_asks(site):
    Client(["127.0.0.1"], contact="ops@example.org").get(site.url + "/?a=1", {"q": "café au", "id[]": ["1", "2"]})
    [request] = site.requests
    assert request.query == {"a": ["1"], "q": ["café au"], "id[]": ["1", "2"]}
    assert request.headers["User-Agent"].startswith("SocialMiner/")
    assert "ops@example.org" in request.headers["User-Agent"]


def test_only_permanent_redirects_move_an_address(site, client):
    site.add("/old", redirect("/newer", 301))
    site.add("/newer", redirect("/today"))
    site.add("/today", redirect("/", 308))
    reply = client.get(site.url + "/old")
    assert (reply.body, reply.url, reply.moved_to) == (b"home", site.url + "/", site.url + "/newer")
    assert client.get(site.url + "/newer").moved_to == ""
    assert client.get(site.url + "/old", follow=False).status == 301


def test_a_redirect_written_in_utf8_is_followed(site, client):
    site.add("/voil%C3%A0", "found")
    assert client.get(site.add("/go", redirect("/voilà".encode().decode("latin-1")))).body == b"found"


def test_redirects_are_bounded_and_stay_on_the_web(site, client):
    assert failure(client, site.add("/loop", redirect("/loop"))).problem is Problem.REDIRECTS
    assert len(site.requests) == 6
    assert failure(client, site.add("/mail", redirect("mailto:ann@example.org"))).problem is Problem.BAD_REPLY


def test_credentials_stay_with_their_host(site, client):
    with Server() as other:
        site.add("/first", redirect("/second"))
        site.add("/second", redirect(other.add("/", "elsewhere")))
        client.get(f"http://ann:s%40id@127.0.0.1:{site.port}/first")
        assert [each.headers["Authorization"] for each in site.requests] == ["Basic YW5uOnNAaWQ="] * 2
        assert "Authorization" not in other.requests[0].headers
        assert client.post(site.url + "/second", {"password": "x"}).status == 302
        assert len(other.requests) == 1


@pytest.mark.parametrize("head", [b"HTTP/1.1 200 OK\r\n\r\n", b"HTTP/1.1 200 OK\r\nX-Slow: "], ids=["body", "headers"])
def test_a_dripping_reply_cannot_outlast_the_deadline(site, client, head):
    def drip():
        yield head
        for _ in range(200):
            time.sleep(0.02)
            yield b"a"

    assert failure(client, site.add("/drip", Reply(drip(), None)), seconds=0.2).problem is Problem.TIMEOUT


def test_one_deadline_covers_all_redirects(site, client):
    site.add("/slow", Reply(status=302, headers={"Location": "/slow"}, delay=0.1))
    assert failure(client, site.url + "/slow", seconds=0.25).problem is Problem.TIMEOUT


@pytest.mark.parametrize(("encoding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
def test_the_size_cap_counts_after_decompression(site, client, encoding, pack):
    headers = {"Content-Encoding": encoding}
    assert client.get(site.add("/small", Reply(pack(b"words"), headers=headers))).body == b"words"
    url = site.add("/large", Reply(pack(bytes(20_000_000)), headers=headers))
    tracemalloc.start()
    try:
        assert failure(client, url, max_bytes=100_000).problem is Problem.TOO_LARGE
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_a_chunked_reply_is_read(site, client):
    raw = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n"
    assert client.get(site.add("/chunks", Reply(raw, None))).body == b"abc"


@pytest.mark.parametrize(
    "reply",
    [
        Reply(b"HTTP/1.1 200 OK\r\nContent-Length: 50\r\n\r\nhalf", None),
        Reply(b"not HTTP at all\r\n", None),
        Reply(b"not gzip", headers={"Content-Encoding": "gzip"}),
        Reply(b"", None),
        Reply(status=500),
    ],
)
def test_broken_replies_fail_without_giving_away_the_address(site, client, reply):
    site.add("/feeds/hush-path", reply)
    url = f"http://ann:hush-word@127.0.0.1:{site.port}/feeds/hush-path?key=hush-key"
    error = failure(client, url)
    assert "127.0.0.1" in str(error)
    assert "hush" not in "".join(traceback.format_exception(error))


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Reply(status=404), Problem.NOT_FOUND),
        (Reply(status=410), Problem.GONE),
        (Reply(status=402), Problem.DENIED),
        (Reply(status=403, headers={"cf-mitigated": "challenge"}), Problem.BOT_CHECK),
        (Reply(status=429), Problem.THROTTLED),
        (Reply(status=503), Problem.BAD_REPLY),
    ],
)
def test_statuses_are_told_apart(site, client, reply, problem):
    error = failure(client, site.add("/page", reply))
    assert (error.problem, error.status) == (problem, reply.status)


def test_conditional_requests(site, client):
    def feed(request):
        if request.headers["If-None-Match"] == '"v1"':
            return Reply(status=304, headers={"Last-Modified": "later"})
        return Reply("feed", headers={"ETag": '"v1"', "Last-Modified": "then", "Cache-Control": "public, max-age=90"})

    first = client.get(site.add("/feed", feed))
    second = client.get(site.url + "/feed", validators=first.validators).ensure_ok()
    assert (first.unchanged, second.unchanged, first.fresh_for) == (False, True, 90)
    assert site.requests[1].headers["If-Modified-Since"] == "then"
    assert second.validators == Validators('"v1"', "later")


@pytest.mark.parametrize(
    ("headers", "unchanged"),
    [
        ({"ETag": "a"}, True),
        ({"Last-Modified": "then"}, True),
        ({"ETag": "b", "Last-Modified": "then"}, False),
        ({"ETag": "a", "Expires": "0"}, False),
        ({}, False),
    ],
)
def test_a_server_that_ignores_conditions(site, client, headers, unchanged):
    url = site.add("/feed", Reply("feed", headers=headers))
    assert client.get(url, validators=Validators("a", "then")).unchanged is unchanged


def test_robots_txt_binds_pages_and_their_redirects_but_not_feeds(site, client):
    site.add("/robots.txt", "User-agent: *\nDisallow: /private\nAllow: /private/open\nDisallow: /*.pdf$")
    site.add("/way-in", redirect("/private/a"))
    for path in ("/private/a", "/paper.pdf", "/way-in"):
        assert failure(client, site.url + path, robots=True).problem is Problem.ROBOTS
    client.get(site.url + "/private/open", robots=True)
    client.get(site.url + "/private/feed")
    assert [each.path for each in site.requests] == ["/robots.txt", "/way-in", "/private/open", "/private/feed"]


def test_rules_for_our_own_name_come_first(site, client):
    site.add("/robots.txt", "User-agent: *\nAllow: /\n\nUser-agent: socialminer\nDisallow: /")
    assert failure(client, site.url, robots=True).problem is Problem.ROBOTS


def test_no_robots_txt_allows_all_and_a_broken_one_means_not_now(site, client):
    assert client.get(site.url, robots=True).body == b"home"
    with Server() as broken:
        broken.add("/robots.txt", Reply(status=500))
        for _ in range(2):
            assert failure(client, broken.url, robots=True).problem is Problem.BAD_REPLY
        assert [each.path for each in broken.requests] == ["/robots.txt"]


def test_crawl_delay_widens_the_gap(site):
    site.add("/robots.txt", "User-agent: *\nCrawl-delay: 20")
    client = Client(["127.0.0.1"], gap=0, patience=1)
    client.get(site.url, robots=True)
    assert 10 < failure(client, site.url, robots=True).retry_after <= 20


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True)])
def test_retry_after_keeps_every_client_of_the_pacer_away(site, status, as_date):
    pacer = LocalPacer()
    one, two = (Client(["127.0.0.1"], pacer=pacer, gap=0) for _ in range(2))
    when = formatdate(time.time() + 600, usegmt=True) if as_date else "600"
    site.script(Reply(status=status, headers={"Retry-After": when}))
    for error in (failure(one, site.url), failure(two, site.url)):
        assert error.problem is Problem.THROTTLED
        assert 580 < error.retry_after <= 600
    assert len(site.requests) == 1


def test_one_host_is_asked_one_request_at_a_time(site, client):
    url = site.add("/slow", Reply(delay=0.03))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(client.get, [url] * 4))
    assert all(later.at - earlier.at >= 0.03 for earlier, later in pairwise(site.requests))


def test_the_wait_for_a_turn_is_not_taken_from_the_deadline(site):
    client = Client(["127.0.0.1"])
    started = time.monotonic()
    assert [client.get(site.url, gap=0.6, seconds=0.5).status for _ in range(2)] == [200, 200]
    assert time.monotonic() - started >= 0.6


@pytest.mark.parametrize(("host", "gap"), [("127.0.0.1", 10), ("localhost", 100)])
def test_a_host_listed_as_written_is_asked_ten_times_as_often(site, host, gap):
    client, url = Client(["127.0.0.1"], gap=100, patience=1), f"http://{host}:{site.port}/"
    client.get(url)
    assert gap / 2 < failure(client, url).retry_after <= gap


def test_different_hosts_are_asked_at_once(client):
    all_arrived = Barrier(8, timeout=10)
    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        urls = [stack.enter_context(Server()).add("/", lambda _: str(all_arrived.wait())) for _ in range(8)]
        assert len({reply.body for reply in pool.map(client.get, urls)}) == 8


def test_certificates_are_checked_against_the_name(client):
    authority, serving, trusting = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("localhost").configure_cert(serving)
    authority.configure_trust(trusting)
    with Server(tls=serving) as secure:
        secure.add("/", "safe")
        by_name = f"https://localhost:{secure.port}/"
        assert Client(["127.0.0.1"], tls=trusting).get(by_name).body == b"safe"
        assert "certificate" in str(failure(Client(["127.0.0.1"], tls=trusting), secure.url))
        assert "certificate" in str(failure(client, by_name))


def test_backoff_doubles_up_to_a_day():
    assert 60 <= backoff(1, 60) <= 75
    assert 480 <= backoff(4, 60) <= 600
    assert backoff(1, 60, retry_after=900) == 900
    assert backoff(5000, 60) == 86_400
