import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from socialminer.accounts.models import Role
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.monitoring.models import Credential, PollSchedule
from socialminer.monitoring.results import source_reaches
from socialminer.monitoring.subscriptions import add_feeds, start_monitoring
from tests.factories import analyse
from tests.fakes.blogs import ago, alert
from tests.fakes.networks import FakeBluesky
from tests.fakes.server import Reply, Server
from tests.fakes.services import FakeGdelt, FakeHackerNews, FakeWordPressCom, Post
from tests.monitoring.steps import collect, states, titles

HTMX = {"HX-Request": "true"}
SETUP = {"name": "Ampero", "time_zone": "Europe/Berlin"}


def at(name, domain, *more):
    return reverse(name, args=[domain.slug, *more])


@pytest.fixture
def searched(domain, blog, serve):
    """Both services find a; only GDELT finds b, with a tag page, a lost page and one on cats."""
    a, b, cats = (blog.publish(slug, title) for slug, title in (("a", "Voltra a"), ("b", "Voltra b"), ("c", "Cats")))
    urls = {"A": a.url, "B": b.url, "Tag": f"{blog.url}/tag/voltra", "Lost": f"{blog.url}/lost", "C": cats.url}
    serve(FakeGdelt([Post(n, ago(hours=3), "voltra", title, url) for n, (title, url) in enumerate(urls.items())]))
    serve(FakeWordPressCom([Post(1, a.published, a.text, a.title, a.url)]))
    start_monitoring(domain)
    collect(domain)
    return domain


@pytest.mark.browser
def test_from_a_name_to_the_first_topics(domain, serve, page):
    from playwright.sync_api import expect

    posts = [Post(n + 1, ago(hours=n + 1), title=f"Ampero battery recall widens {n}") for n in range(5)]
    fake = serve(FakeHackerNews([*posts, Post(9, ago(minutes=5), title="Ampero cuts jobs")]))
    page.goto(reverse("monitor") + "?name=Ampero")
    expect(page.get_by_text("6 of its latest 6 results match")).to_be_visible()
    page.get_by_label("Leave out articles that mention").fill("jobs")
    expect(page.get_by_text("5 of its latest 6 results match")).to_be_visible()
    assert len(fake.requests) == 1

    page.get_by_role("button", name="Start monitoring").click()
    expect(page.get_by_text("Collecting: 0 mentions so far")).to_be_visible()
    created = Domain.objects.get(name="Ampero")
    collect(created)
    analyse(created)
    expect(page.get_by_text(re.compile("battery recall", re.IGNORECASE)).first).to_be_visible()


def test_set_up_builds_the_query_and_keeps_the_choices(domain, serve, web):
    serve(FakeHackerNews())
    bluesky = serve(FakeBluesky())
    typed = {"spellings": "Am Pero, #ampero", "exclusions": "jobs", "language": "de", "services": ["hacker-news"]}
    keyed = {"handle": bluesky.settings["identifier"], "password": bluesky.settings["password"]}
    web.post(reverse("monitor"), SETUP | typed | keyed)
    created = Domain.objects.get(name="Ampero")
    assert created.query_text == '(Ampero OR "Am Pero" OR "#ampero") NOT jobs'
    assert (created.language, created.time_zone) == ("de", "Europe/Berlin")
    collect(created)
    assert states(created) == {"Hacker News": "quiet", "Bluesky": "quiet"}


@pytest.mark.parametrize(
    ("typed", "field", "problem"),
    [
        ({"query": "ampero AND (", "feeds": "http://127.0.0.1:1/"}, "query", "character"),
        ({"name": "voltra", "feeds": "http://127.0.0.1:1/"}, "name", "already a domain"),
        ({"feeds": "http://127.0.0.1:1/\nmy s3cret"}, "feeds", "Line 2 is not"),
        ({"services": ["gdelt"]}, "services", "SOCIALMINER_SERVICES"),
        ({}, "feeds", "at least one"),
    ],
)
def test_a_mistake_at_set_up_is_named_and_leaves_nothing_behind(domain, web, typed, field, problem):
    reply = web.post(reverse("monitor"), SETUP | typed, headers=HTMX)
    assert problem in reply.text and "s3cret" not in reply.text
    assert reply["X-Refused-Field"] == field
    assert (Domain.objects.count(), PollSchedule.objects.count()) == (1, 0)


def test_reach_unique_share_and_validity(searched, web):
    rows = {row.source.name: (row.reach, row.unique, row.validity, row.dropped) for row in source_reaches(searched)}
    assert rows == {"GDELT": (1, 0.5, 0.4, 3), "WordPress.com": (0.5, 0, 1, 0), "Links from articles": (0, 0, None, 0)}
    link = re.search(r'href="([^"]*rejected[^"]*)">3<', web.get(at("sources-reach", searched)).text)[1]
    assert web.get(link).context["page"].paginator.count == 3
    for source, mentions in web.get(at("sources", searched)).context["rows"]:
        assert mentions == Selection(searched, source=source.source_id).count() > 0


def test_a_dropped_result_shows_its_reason_and_can_be_overruled_for_good(searched, web):
    address = at("rejected", searched)
    reasons = {article.title: article.reason for article in web.get(address).context["page"]}
    assert reasons == {
        "Tag": "A tag, category or archive page",
        "Lost": "The page is gone",
        "Cats": "Does not match the query",
    }
    chosen = list(searched.articles.filter(title__in=["Lost", "Cats"]).values_list("pk", flat=True))
    web.post(address, {"article": chosen, "action": "keep"})
    collect(searched)
    assert titles(searched) == ["Cats", "Lost", "Voltra a", "Voltra b"]
    assert len(web.get(address, {"tab": "kept"}).context["page"]) == 2
    web.post(address, {"article": chosen, "action": "drop"})
    assert titles(searched) == ["Voltra a", "Voltra b"]


def test_switching_off_keeps_a_source_s_articles_and_removing_takes_its_own(searched, web):
    change = at("source-change", searched, searched.sources.get(kind="gdelt").pk)
    web.post(change, {"action": "switch"})
    assert (states(searched)["GDELT"], len(titles(searched))) == ("off", 2)
    web.post(change, {"action": "remove"})
    analyse(searched)
    assert (list(states(searched)), titles(searched)) == (["WordPress.com"], ["Voltra a"])


def test_feeds_from_opml_and_a_page_that_does_not_grow_with_them(domain, blog, web):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert web.get(at("sources", domain)).status_code == 200
        return len(made)

    add_feeds(domain, [blog.feed_url])
    few = queries()
    outlines = "".join(f'<outline xmlUrl="{blog.url}/{n}.xml"/>' for n in range(40))
    web.post(at("sources-add", domain), {"opml": io.BytesIO(f"<opml>{outlines}</opml>".encode()), "channel": "news"})
    assert domain.sources.filter(collector__channel="news").count() == 40
    assert queries() == few


def test_a_bad_line_among_feeds_is_named_beside_what_was_typed(domain, blog, page):
    from playwright.sync_api import expect

    typed = f"{blog.url}/a\n{blog.url}/b\nbike blog"
    page.goto(at("sources", domain))
    page.get_by_label("Feeds or sites").fill(typed)
    page.get_by_role("button", name="Add feeds").click()
    expect(page.locator("#id_feeds + .refusal")).to_contain_text("Line 3 is not a web address")
    expect(page.get_by_label("Feeds or sites")).to_have_value(typed)
    assert not domain.sources.exists()


def test_the_address_of_a_feed_that_never_answered_can_be_seen_and_corrected(domain, blog, web, client_as):
    blog.publish("a", "Voltra one")
    add_feeds(domain, [f"{blog.url}/fede/0123456789abcdef?token=s3cret"])
    collect(domain)
    source = domain.sources.get(kind="feed")
    link = re.search(r'href="([^"]*)">Check its address', web.get(at("sources", domain)).text)[1]
    assert f"{blog.url}/fede/…?token=…" in web.get(link).text
    assert "/fede" not in client_as(Role.VIEWER).get(link).text
    web.post(at("source-change", domain, source.pk), {"action": "address", "address": blog.url})
    collect(domain)
    assert (states(domain), titles(domain)) == ({"A blog": "fine"}, ["Voltra one"])
    assert blog.feed_url not in web.get(link).text


def test_adding_what_is_there_already_is_not_called_adding(domain, blog, web):
    add_feeds(domain, [blog.feed_url])
    reply = web.post(at("sources-add", domain), {"feeds": blog.feed_url}, follow=True)
    assert [str(message) for message in reply.context["messages"]] == ["1 address had been added before."]


def test_a_key_is_tested_saved_and_never_shown(domain, serve, web, client_as, caplog):
    serve(FakeHackerNews())
    fake = serve(FakeBluesky([Post(1, ago(hours=1), "Voltra news")]))
    start_monitoring(domain)
    typed = fake.settings | {"service": "bluesky"}
    assert 'name="service" value="bluesky"' in web.get(reverse("keys")).text
    assert "answered a test search" in web.post(reverse("key-test"), typed).text
    assert "notice error" in web.post(reverse("key-test"), typed | {"password": "wrong"}).text
    assert not Credential.objects.exists()
    assert client_as(Role.ANALYST).post(reverse("keys"), typed).status_code == 403

    web.post(reverse("keys"), typed)
    site = serve(Server())
    add_feeds(domain, [site.add("/alerts/s3cret", alert([])), site.add("/s3cret", Reply(status=500)) + "?s3cret"])
    collect(domain)
    assert titles(domain) == ["Voltra news"]
    credential = Credential.objects.get()
    pages = [reverse("keys"), reverse("home"), *(at(name, domain) for name in ("sources", "sources-reach", "overview"))]
    pages += [at("source", domain, source.pk) for source in domain.sources.exclude(kind="links")]
    shown = "".join(web.get(address).text for address in pages)
    shown += web.post(reverse("key-test"), {"stored": credential.pk}).text + caplog.text
    secrets = ["s3cret", *(credential.settings[name] for name in ("password", "access_token", "refresh_token"))]
    assert [secret for secret in secrets if secret in shown] == []
    assert client_as(Role.OWNER, outsider=True).post(reverse("key-test"), {"stored": credential.pk}).status_code == 404
