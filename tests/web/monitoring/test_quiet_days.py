"""A day that was read and had no mention is a zero, and one that was not read is none, on every page that shows it."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from socialminer.analysis.volume.coverage import reach_of
from socialminer.analysis.volume.timeline import bar_on
from socialminer.corpus.domains import update_domain
from socialminer.corpus.select.selection import Selection
from socialminer.monitoring.models import Track
from socialminer.monitoring.subscriptions import add_feeds, set_schedule
from socialminer.reports.contents import LiveContents
from socialminer.web.volume import draw_volume
from tests.factories import analyse
from tests.fakes.blogs import Blog, ago
from tests.fakes.server import Reply
from tests.monitoring.steps import collect


@pytest.fixture
def blog(serve, domain):
    """A feed of the domain's, with a post a day for eleven days, none of them on the subject."""
    blog = serve(Blog(window=100))
    for days in range(11):
        blog.publish(f"day-{days}", f"Gardening, part {days}", published=ago(days=days))
    add_feeds(domain, [blog.feed_url])
    return blog


@pytest.fixture
def words(web, domain):
    return lambda name: " ".join(strip_tags(web.get(reverse(name, args=[domain.slug])).text).split())


def glance(web, domain):
    return web.get(reverse("glance", args=[domain.slug])).context["glance"]


def last_polled(days):
    track = Track.objects.get()
    track.covered[-1][1] = int(ago(days=days).timestamp())
    track.save()


def test_days_without_a_match_are_quiet_from_the_first_poll(domain, blog, web, words):
    collect(domain)
    assert "0 mentions" in words("glance") and "Nothing collected" not in words("glance")
    assert glance(web, domain).trend == [0] * 10
    assert "11 articles were read without a match" in words("overview")
    assert "Import a file" not in words("overview")
    assert draw_volume("Mentions", {"All": Selection(domain)}).chart.series[0].values == [0] * 11
    summary = LiveContents(Selection(domain, ago(days=7).date(), ago(days=1).date())).report.panels[0]
    assert summary.headline == "No mentions"


def test_the_days_before_the_first_mention_are_quiet_and_those_before_the_feed_are_not(domain, blog):
    blog.publish("first", "Voltra tested", published=ago())
    collect(domain)
    counts = [bar_on(Selection(domain), ago(days=days).date()).count for days in (11, 9, 1, 0)]
    assert counts == [None, 0, 0, 1]


def test_hiding_the_only_mention_leaves_a_quiet_day(domain, blog, web, words):
    blog.publish("stray", "Voltra is my cat")
    collect(domain)
    assert "1 mention " in words("glance")
    web.post(reverse("explore-act", args=[domain.slug]), {"ids": glance(web, domain).picks[0].pk, "action": "hide"})
    assert glance(web, domain).yesterday.count == 0


def test_a_feed_that_has_never_answered_makes_no_day_quiet(domain, blog, words):
    blog.add("/feed", Reply(status=500))
    collect(domain)
    assert "Nothing collected" in words("glance") and "0 mentions" not in words("glance")
    assert "No source has been read for these days" in words("overview")


def test_the_curve_breaks_off_where_collection_did(domain, blog, web):
    blog.publish("old", "Voltra tested", published=ago(days=6))
    collect(domain)
    last_polled(4)
    set_schedule(domain, 60, paused=True)
    assert glance(web, domain).trend == [0, 0, 0, 0, 1, 0, 0, None, None, None]


def test_a_day_whose_end_has_not_been_read_is_a_lower_bound(domain, blog, words):
    collect(domain)
    assert "at least" not in words("glance")
    last_polled(1)
    assert "at least 0 mentions" in words("glance")


def test_a_daily_schedule_reads_the_end_of_each_day_by_the_morning(domain, blog):
    update_domain(domain, time_zone="Asia/Tokyo")
    set_schedule(domain, 1440, paused=False)
    collect(domain)
    due = timezone.localtime(Track.objects.get().due_at, domain.zone)
    assert (due.date(), due.hour) == (domain.today() + timedelta(1), 0)


def test_undated_mentions_are_offered_newest_first(domain, blog, web, words):
    blog.posts.clear()
    for title in ("Voltra one", "Voltra two", "Voltra recalls kettles"):
        blog.publish(title[-3:], title, published=None)
        collect(domain)
    picks = glance(web, domain).picks
    assert [article.title for article in picks] == ["Voltra recalls kettles", "Voltra two", "Voltra one"]
    assert "3 mentions without a date" in words("glance")
    web.post(reverse("explore-read", args=[domain.slug]), {"ids": [article.pk for article in picks]})
    assert "You have read the latest articles" in words("glance")


def test_nothing_is_called_unread_once_every_pick_is_read(domain, serve, web, words):
    for number in range(3):
        paper = serve(Blog(name=f"Paper {number}"))
        paper.publish("recall", "Voltra recalls its best-selling kettle")
        add_feeds(domain, [paper.feed_url])
    collect(domain)
    assert "3 unread" in words("glance")
    (pick,) = glance(web, domain).picks
    web.post(reverse("explore-read", args=[domain.slug]), {"ids": pick.pk, "copies": "1"})
    assert "unread" not in words("glance") and "You have read the latest articles" in words("glance")


def test_days_that_retention_emptied_are_not_quiet(domain, blog, web):
    for days in (50, 40, 20):
        blog.publish(f"old-{days}", f"Voltra {days}", published=ago(days=days))
    collect(domain)
    update_domain(domain, retention_days=30)
    analyse(domain)
    update_domain(domain, retention_days=None)
    domain.refresh_from_db()
    assert Selection(domain).count() == 1
    counts = [bar_on(Selection(domain), ago(days=days).date()).count for days in (45, 40, 25, 20)]
    assert counts == [None, None, 0, 1]
    expired = [reach_of(Selection(domain)).is_expired(ago(days=days).date()) for days in (60, 45, 25)]
    assert expired == [False, True, False]
    overview = web.get(reverse("overview", args=[domain.slug]), {"to": ago(days=35).date()})
    assert "deleted for their age" in overview.text
