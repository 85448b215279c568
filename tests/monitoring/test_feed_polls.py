from dataclasses import replace

import pytest

from socialminer.corpus.models import Batch, Standing
from socialminer.monitoring import feed_polls, result_buffer
from socialminer.monitoring.coverage import DayState, coverage, events
from socialminer.monitoring.health import SourceState, health_of
from socialminer.monitoring.models import Collector, Poll, Track
from socialminer.monitoring.subscriptions import add_feeds, remove, set_schedule, switch
from tests.fakes.blogs import FILLER, Blog, Post, ago, alert, item, page, rss
from tests.fakes.server import Reply, Server, redirect
from tests.monitoring.steps import collect, states, titles, wait


def test_a_site_is_followed_through_its_feed_and_the_query_decides_what_counts(domain, blog):
    for title in ("Voltra tested", "Voltra cuts jobs", "Gardening"):
        blog.publish(title.replace(" ", "-"), title)
    add_feeds(domain, [blog.url])
    collect(domain)
    assert titles(domain) == ["Voltra tested"]
    assert titles(domain, Standing.CONTEXT) == ["Gardening", "Voltra cuts jobs"]
    assert states(domain) == {"A blog": SourceState.FINE}
    assert blog.asked("/Voltra-tested") == 0
    assert add_feeds(domain, [blog.url, blog.feed_url]) == 0


def test_an_unchanged_feed_changes_nothing_and_a_new_entry_arrives_on_schedule(domain, blog):
    blog.publish("a", "Voltra one")
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    revision = domain.revision
    collect(domain)
    assert "If-None-Match" in blog.requests[-1].headers
    assert (domain.revision, Batch.objects.count(), Poll.objects.count()) == (revision, 1, 2)

    blog.publish("b", "Voltra two")
    wait(domain, minutes=59)
    assert titles(domain) == ["Voltra one"]
    wait(domain, minutes=2)
    assert titles(domain) == ["Voltra one", "Voltra two"]


def test_a_mention_below_the_summary_is_found_on_the_page(domain, serve):
    blog = serve(Blog(full=False))
    post = blog.publish("a", "My new bike", f"{FILLER * 3} It is a Voltra.")
    gone = blog.publish("b", "Voltra, briefly")
    blog.add("/b", Reply(status=404))
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    assert titles(domain) == [post.title, gone.title]
    article = domain.articles.get(url=post.url)
    assert (article.published, article.date_origin) == (post.published, "feed")


def test_a_bad_feed_costs_no_other_and_says_what_is_wrong(domain, blog, serve):
    blog.publish("a", "Voltra one")
    replies = {
        SourceState.FAILING: Reply(status=500),
        SourceState.THROTTLED: Reply(status=429, headers={"Retry-After": "7200"}),
        SourceState.NEEDS_CREDENTIALS: Reply(status=401),
        SourceState.QUIET: Reply(rss([], title="")),
    }
    servers = {state: serve(Server()) for state in replies}
    add_feeds(domain, [blog.feed_url, *(servers[state].add("/s3cret", reply) for state, reply in replies.items())])
    collect(domain)
    assert titles(domain) == ["Voltra one"]
    assert states(domain) == {"A blog": SourceState.FINE} | {
        f"127.0.0.1:{s.port}": state for state, s in servers.items()
    }
    health = health_of([domain])[domain.pk]
    assert len(health.trouble) == 3 and "s3cret" not in repr(health)
    collect(domain)
    assert len(servers[SourceState.THROTTLED].requests) == 1


def test_untitled_feeds_of_one_host_are_told_apart_without_their_paths(domain, serve):
    site = serve(Server())
    add_feeds(domain, [site.add("/s3cret", Reply(rss([], title="")))])
    add_feeds(domain, [site.add("/other-s3cret", Reply(status=404))])
    collect(domain)
    host = f"127.0.0.1:{site.port}"
    assert states(domain) == {host: SourceState.QUIET, f"{host} (2)": SourceState.FAILING}
    assert health_of([domain])[domain.pk].trouble == [
        f"{host} (2) is failing. It has nothing at that address (HTTP 404)."
    ]


def test_a_feed_that_is_removed_during_its_poll_stores_nothing(domain, blog, monkeypatch):
    blog.publish("a", "Voltra one")
    add_feeds(domain, [blog.feed_url])
    store = result_buffer.ResultBuffer.store

    def store_after_removal(self):
        remove(domain.sources.get(kind="feed"))
        store(self)

    monkeypatch.setattr(result_buffer.ResultBuffer, "store", store_after_removal)
    collect(domain)
    assert titles(domain) == []


def test_an_entry_that_cannot_be_stored_costs_no_other(domain, blog, monkeypatch):
    blog.publish("a", "Voltra one")
    blog.publish("b", "Voltra poison")
    keep = result_buffer.ResultBuffer.keep

    def spoil(self, batch, record, **options):
        return keep(self, batch, replace(record, country=object()) if "poison" in record.title else record, **options)

    monkeypatch.setattr(result_buffer.ResultBuffer, "keep", spoil)
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    assert (titles(domain), Batch.objects.get().skipped) == (["Voltra one"], 1)


def test_a_poll_killed_before_its_position_is_saved_loses_and_doubles_nothing(domain, blog, monkeypatch):
    blog.publish("a", "Voltra one")
    add_feeds(domain, [blog.feed_url])
    save, calls = feed_polls.save_tracks, []

    def die_once(tracks):
        calls.append(1)
        return 1 / 0 if len(calls) == 1 else save(tracks)

    monkeypatch.setattr(feed_polls, "save_tracks", die_once)
    collect(domain)
    assert Track.objects.get().position == {}
    collect(domain)
    assert (titles(domain), states(domain)) == (["Voltra one"], {"A blog": SourceState.FINE})


def test_a_page_in_place_of_the_feed_is_a_failure_and_recovery_is_an_event(domain, blog):
    blog.publish("a", "Voltra one")
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    for _ in range(3):
        blog.script(page("Parked", "For sale"))
        collect(domain)
    wait(domain, minutes=19)
    assert states(domain) == {"A blog": SourceState.FAILING}
    wait(domain, minutes=7)
    assert states(domain) == {"A blog": SourceState.FINE}
    assert [event.kind for event in events(domain)] == ["added", "failed", "recovered"]


def test_a_moved_feed_is_followed_and_one_that_is_gone_is_retired(domain, blog):
    add_feeds(domain, [blog.add("/old", redirect("/feed", 301))])
    collect(domain)
    assert Collector.objects.get(source__kind="feed").address == blog.feed_url
    blog.add("/feed", Reply(status=410))
    collect(domain)
    wait(domain, days=30)
    assert (blog.asked("/old"), blog.asked("/feed")) == (1, 2)


def five_days_down(domain, blog):
    blog.publish("a", "Voltra 8", published=ago(days=8))
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    then = ago(days=5)
    Track.objects.update(succeeded_at=then, covered=[[int(ago(days=8).timestamp()), int(then.timestamp())]])
    for days in (4, 3, 2):
        blog.publish(f"p{days}", f"Voltra {days}", published=ago(days=days))


def test_what_a_short_feed_lost_during_downtime_is_marked_capped(domain, serve):
    blog = serve(Blog(window=1))
    five_days_down(domain, blog)
    collect(domain)
    (source,) = coverage(domain)
    by_age = {days: source.state(ago(days=days).date()) for days in (9, 7, 3, 1)}
    assert by_age == {9: DayState.OUTSIDE, 7: DayState.COVERED, 3: DayState.CAPPED, 1: DayState.COVERED}
    assert states(domain) == {"A blog": SourceState.CAPPED}


@pytest.mark.parametrize("empty_until", [5, 0], ids=["for one poll", "for days"])
def test_an_empty_reply_hides_no_loss(domain, serve, empty_until):
    blog = serve(Blog(window=2))
    blog.publish("z", "Voltra 9", published=ago(days=9))
    five_days_down(domain, blog)
    blog.script(rss([], home=blog.url))
    collect(domain)
    then = ago(days=empty_until)
    Track.objects.update(succeeded_at=then, covered=[[int(ago(days=9).timestamp()), int(then.timestamp())]])
    collect(domain)
    assert states(domain) == {"A blog": SourceState.CAPPED}
    by_age = [coverage(domain)[0].state(ago(days=days).date()) for days in (7, 4, 1)]
    assert by_age == [DayState.COVERED, DayState.CAPPED, DayState.COVERED]


def test_a_feed_that_runs_empty_and_fills_again_has_lost_nothing(domain, blog):
    blog.publish("a", "Voltra one")
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    blog.posts.clear()
    collect(domain)
    blog.publish("b", "Voltra two", published=ago(seconds=-2))
    collect(domain)
    assert states(domain) == {"A blog": SourceState.FINE}


def test_a_pinned_post_vouches_for_no_day(domain, blog):
    pinned = Post("welcome", "Welcome", published=ago(days=400), url=f"{blog.url}/welcome")
    blog.add("/feed", lambda _: rss(map(item, [pinned, *blog.posts[:-3:-1]]), home=blog.url))
    blog.publish("z", "Voltra 9", published=ago(days=9))
    add_feeds(domain, [blog.feed_url])
    blog.publish("a", "Voltra 8", published=ago(days=8))
    collect(domain)
    assert coverage(domain)[0].first == ago(days=9).date()
    blog.posts.pop()
    five_days_down(domain, blog)
    collect(domain)
    assert coverage(domain)[0].state(ago(days=4).date()) == DayState.CAPPED


@pytest.mark.parametrize("together", [False, True])
def test_a_site_whose_feed_the_domain_has_leaves_no_second_source(domain, blog, together):
    blog.publish("a", "Voltra one")
    add_feeds(domain, [blog.feed_url])
    if not together:
        collect(domain)
    add_feeds(domain, [blog.url])
    collect(domain)
    assert [(one.name, one.state) for one in health_of([domain])[domain.pk].sources] == [("A blog", SourceState.FINE)]
    assert domain.articles.get().sightings.count() == 1


def test_of_many_failing_feeds_some_are_named(domain, blog):
    add_feeds(domain, [f"{blog.url}/missing-{number}" for number in range(6)])
    collect(domain)
    host = f"127.0.0.1:{blog.port}"
    assert health_of([domain])[domain.pk].trouble == [f"{host}, {host} (2), {host} (3) and 3 more sources are failing."]


def test_a_feed_with_older_pages_catches_up(domain, blog):
    def paged(request):
        posts = sorted(blog.posts, key=lambda post: post.published, reverse=True)[
            int(request.param("paged", "1")) - 1 :
        ]
        generator = "<generator>https://wordpress.org/?v=6</generator>"
        return rss([item(posts[0])], home=blog.url, extra=generator) if posts else Reply(status=404)

    blog.add("/feed", paged)
    five_days_down(domain, blog)
    collect(domain)
    assert titles(domain) == ["Voltra 2", "Voltra 3", "Voltra 4", "Voltra 8"]
    assert {coverage(domain)[0].state(ago(days=days).date()) for days in range(8)} == {DayState.COVERED}


def test_days_that_could_not_be_read_are_gaps_and_not_quiet(domain, blog):
    five_days_down(domain, blog)
    blog.add("/feed", Reply(status=500))
    collect(domain)
    (source,) = coverage(domain)
    by_age = [source.state(ago(days=days).date()) for days in (6, 5, 4, 0)]
    assert by_age == [DayState.COVERED, DayState.CAPPED, DayState.FAILED, DayState.FAILED]


def test_an_alert_is_checked_like_any_search(domain, blog, serve):
    post = blog.publish("a", "Voltra tested in full")
    results = [(post.url, "Voltra tes...", "…"), (f"{blog.url}/tag/voltra", "Tag", ""), (f"{blog.url}/x", "Lost", "")]
    add_feeds(domain, [serve(Server()).add("/alerts/feeds/1/2", alert(results))])
    collect(domain)
    assert (titles(domain), titles(domain, Standing.REJECTED)) == ([post.title], ["Lost", "Tag"])
    assert domain.articles.get(url=post.url).published == post.published


def test_an_entry_on_a_site_that_cannot_be_reached_is_kept_as_the_feed_gives_it(domain, blog):
    with Server() as closed:
        elsewhere = Post("a", "Voltra elsewhere", url=f"{closed.url}/a", published=ago(days=-400))
    add_feeds(domain, [blog.add("/planet", rss([item(elsewhere)], home=blog.url))])
    collect(domain)
    assert titles(domain) == [elsewhere.title]
    assert domain.articles.get().published is None  # A date in the future is no date.


@pytest.mark.parametrize(
    "stop", [lambda d: switch(d.sources.get(kind="feed"), on=False), lambda d: set_schedule(d, 60, paused=True)]
)
def test_what_is_switched_off_is_not_asked(domain, blog, stop):
    add_feeds(domain, [blog.feed_url])
    stop(domain)
    collect(domain)
    assert (blog.requests, list(states(domain).values())) == ([], [SourceState.OFF])


def test_a_private_address_is_refused_unless_listed(domain, blog, settings):
    settings.PRIVATE_HOSTS = ()
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    assert blog.requests == []
    assert "SOCIALMINER_PRIVATE_HOSTS" in health_of([domain])[domain.pk].trouble[0]
