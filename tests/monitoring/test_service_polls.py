import pytest

from socialminer.corpus.brands import save_rival
from socialminer.corpus.domains import set_query
from socialminer.corpus.models import Batch, Standing
from socialminer.errors import UserError
from socialminer.monitoring import service_polls
from socialminer.monitoring.coverage import DayState, coverage
from socialminer.monitoring.credentials import save_credential
from socialminer.monitoring.health import SourceState
from socialminer.monitoring.models import Credential
from socialminer.monitoring.subscriptions import add_service, start_monitoring
from tests.fakes.blogs import FILLER, ago
from tests.fakes.networks import FakeBluesky
from tests.fakes.server import Reply
from tests.fakes.services import FakeGdelt, FakeHackerNews, FakeWordPressCom, Post
from tests.fakes.sites import FakeDiscourse
from tests.monitoring.steps import collect, states, titles, wait


def test_one_article_from_two_services_is_stored_once_with_its_feed_s_date(domain, blog, serve):
    post = blog.publish("a", "Voltra tested")
    serve(FakeGdelt([Post(1, ago(hours=3), title="Voltra test", url=f"{post.url}?utm_source=x")]))
    serve(FakeWordPressCom([Post(1, ago(hours=5), title=post.title, text=post.text, url=post.url)]))
    start_monitoring(domain)
    collect(domain)
    article = domain.articles.get()
    assert (article.title, article.published, article.date_origin) == (post.title, post.published, "feed")
    assert {sighting.source.kind for sighting in article.sightings.all()} == {"gdelt", "wordpress-com"}


def test_a_service_s_word_is_taken_only_where_the_page_cannot_be_read(domain, blog, serve):
    walled = [blog.add(f"/w{number}", Reply(status=402)) for number in range(2)]
    found = {"Bikes": walled[0], "Jobs go": walled[1], "Cats": blog.publish("cats", "Cats").url}
    serve(FakeGdelt([Post(n, ago(hours=3), "voltra", title, url) for n, (title, url) in enumerate(found.items())]))
    start_monitoring(domain)
    collect(domain)
    assert (titles(domain), titles(domain, Standing.CONTEXT)) == (["Bikes"], ["Cats", "Jobs go"])
    assert domain.articles.get(title="Bikes").headline_only


def test_a_site_that_was_down_is_tried_again(domain, blog, serve):
    post = blog.publish("a", "Voltra tested")
    serve(FakeGdelt([Post(1, ago(hours=3), title=post.title, url=post.url)]))
    blog.script(None, Reply(status=500))
    start_monitoring(domain)
    collect(domain)
    assert domain.articles.get().rejected == "The site could not be reached"
    wait(domain, minutes=61)
    assert titles(domain) == [post.title]


def test_the_back_fill_goes_far_back_only_while_results_are_few(domain, serve, monkeypatch):
    monkeypatch.setattr(service_polls, "FEW_RESULTS", 2)
    serve(FakeHackerNews([Post(days, ago(days=days), title=f"Voltra {days}") for days in (1, 200, 900)]))
    start_monitoring(domain)
    collect(domain)
    assert titles(domain) == ["Voltra 1", "Voltra 200"]
    sources = coverage(domain)
    assert [sources[0].state(ago(days=days).date()) for days in (300, 400)] == [DayState.COVERED, DayState.OUTSIDE]


def test_a_poll_that_is_turned_away_halfway_goes_on_from_there(domain, blog, serve):
    posts = [blog.publish(f"p{n}", f"Voltra {n}", published=ago(days=1 + n / 3)) for n in range(30)]
    fake = serve(FakeWordPressCom([Post(n + 1, p.published, p.text, p.title, p.url) for n, p in enumerate(posts)]))
    fake.script(None, Reply(status=500))
    start_monitoring(domain)
    collect(domain)
    assert 0 < len(titles(domain)) < 30
    assert states(domain) == {"WordPress.com": SourceState.FAILING}
    assert coverage(domain)[0].state(posts[-1].published.date()) != DayState.COVERED
    wait(domain, minutes=7)
    assert (len(titles(domain)), states(domain)) == (30, {"WordPress.com": SourceState.FINE})
    assert sum(Batch.objects.values_list("added", flat=True)) == 30


def test_a_rival_and_a_new_spelling_are_back_filled_at_once(domain, serve):
    names = ("Voltra", "Ampero", "Woltra")
    serve(FakeHackerNews([Post(n + 1, ago(days=20), title=f"{name} is out") for n, name in enumerate(names)]))
    start_monitoring(domain)
    collect(domain)
    rival = save_rival(domain, "Ampero", "ampero")
    assert coverage(domain, str(rival.pk)) == []
    set_query(domain, "voltra OR woltra")
    wait(domain, seconds=0)
    assert (titles(domain), titles(domain, Standing.CONTEXT)) == (["Voltra is out", "Woltra is out"], ["Ampero is out"])
    assert coverage(domain, str(rival.pk))[0].state(ago(days=20).date()) == DayState.COVERED


def test_a_rival_s_unread_result_is_no_mention_of_the_own_brand(domain, blog, serve):
    serve(FakeGdelt([Post(1, ago(hours=3), "ampero", "Bikes", blog.add("/w", Reply(status=402)))]))
    save_rival(domain, "Ampero", "ampero")
    start_monitoring(domain)
    collect(domain)
    assert (titles(domain), titles(domain, Standing.CONTEXT)) == ([], ["Bikes"])


def test_a_service_that_is_not_allowed_is_never_called(domain, serve, settings):
    fake = serve(FakeHackerNews())
    start_monitoring(domain)
    settings.SERVICES = ()
    collect(domain)
    assert (fake.requests, states(domain)) == ([], {"Hacker News": SourceState.OFF})
    with pytest.raises(UserError, match="SOCIALMINER_SERVICES"):
        add_service(domain, "gdelt")


def test_a_key_wakes_its_service_and_the_session_is_kept(domain, serve):
    fake = serve(FakeBluesky([Post(1, ago(days=1), "My Voltra")]))
    add_service(domain, "bluesky")
    collect(domain)
    assert states(domain) == {"Bluesky": SourceState.NEEDS_CREDENTIALS}
    save_credential(domain.team, "bluesky", fake.settings)
    wait(domain, seconds=0)
    collect(domain)
    assert (titles(domain), states(domain)) == (["My Voltra"], {"Bluesky": SourceState.FINE})
    assert sum(request.path.endswith("createSession") for request in fake.requests) == 1
    assert "refresh_token" in Credential.objects.get().settings


def test_a_forum_s_extract_gives_way_to_the_whole_post(domain, serve):
    posts = [
        Post(1, ago(days=30), f"Voltra. {FILLER * 3}", "Kept"),
        Post(2, ago(days=30), f"Voltra. {FILLER * 3} Jobs.", "Not"),
    ]
    add_service(domain, "discourse", serve(FakeDiscourse(posts)).url)
    collect(domain)
    assert titles(domain) == ["Kept"]
