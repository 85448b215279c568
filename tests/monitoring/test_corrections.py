"""A feed's entry is one article for good, and says what its latest version says."""

from dataclasses import replace
from itertools import count

import pytest
from django.urls import reverse

from socialminer.accounts.models import Membership, Role, User
from socialminer.analysis.stories.edits import hide_articles
from socialminer.corpus.models import Standing
from socialminer.corpus.select.selection import Selection
from socialminer.monitoring.models import FetchTask, Track
from socialminer.monitoring.subscriptions import add_feeds, remove
from tests.factories import analyse
from tests.fakes.blogs import FILLER, Blog, Post, ago, item, page, rss
from tests.fakes.server import Reply, Server
from tests.monitoring.steps import collect, titles, wait


@pytest.fixture
def analyst(domain):
    user = User.objects.create_user("ana")
    Membership.objects.create(user=user, team=domain.team, role=Role.ANALYST)
    return user


@pytest.fixture
def poll(domain, blog):
    """Polls a feed that now holds these entries, each a guid and a post."""
    add_feeds(domain, [blog.feed_url])

    def with_entries(*entries):
        items = []
        for guid, post in entries:
            url = f"{blog.url}/{post.slug}"
            items.append(item(replace(post, url=url)).replace(f"<guid>{url}<", f'<guid isPermaLink="false">{guid}<'))
        blog.add("/feed", rss(items, home=blog.url))
        collect(domain)

    return with_entries


def test_a_correction_replaces_the_entry_and_is_logged_as_a_change(domain, blog, client, analyst):
    post = blog.publish("fine", "Voltra fined five million by regulator", f"Voltra was fined. {FILLER}")
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    before = domain.articles.get()
    post.title, post.text = "Correction: Brewly fined, not the rival", "Brewly was fined."
    collect(domain)
    after = domain.articles.get()
    assert (after.pk, after.title, after.lead, after.standing) == (before.pk, post.title, post.text, Standing.CONTEXT)
    assert Selection(domain, query="million").count() == Selection(domain).count() == 0
    client.force_login(analyst)
    polls = client.get(reverse("source", args=[domain.slug, domain.sources.get(kind="feed").pk])).context["polls"]
    assert [(one.batch.added, one.batch.changed, one.unchanged) for one in polls] == [(0, 1, 0), (1, 0, 0)]


def test_every_new_headline_is_taken_and_so_is_a_return_to_the_old_one(domain, blog):
    posts = [blog.publish(f"p{number}", "") for number in range(6)]
    add_feeds(domain, [blog.feed_url])
    for wording in ("Voltra story {}", "Voltra, updated {}", "Voltra story {}"):
        for number, post in enumerate(posts):
            post.title = wording.format(number)
        collect(domain)
        assert titles(domain) == [post.title for post in posts]


def test_a_correction_reaches_the_text_that_was_read_from_the_page(domain, serve):
    blog = serve(Blog(full=False))
    post = blog.publish("fine", "Kettle maker fined", f"{FILLER * 3} It is Voltra.")
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    assert titles(domain) == [post.title]
    post.title, post.text = "Correction: another kettle maker fined", f"{FILLER * 2} It is Brewly."
    collect(domain)
    assert (titles(domain), titles(domain, Standing.CONTEXT)) == ([], [post.title])
    assert domain.articles.get().body.text.endswith("It is Brewly.")


def test_a_page_that_was_down_does_not_bring_the_old_version_back(domain, serve):
    blog = serve(Blog(full=False))
    post = blog.publish("fine", "Voltra fined", f"Voltra was fined. {FILLER * 3}")
    blog.add("/fine", Reply(status=500))
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    assert FetchTask.objects.filter(kind=FetchTask.Kind.READ, due_at__isnull=False).exists()
    post.title, post.text, blog.full = "Brewly fined", "Brewly was fined.", True
    collect(domain)
    blog.add("/fine", page(post.title, f"<article>{post.html}</article>"))
    wait(domain, days=1)
    assert (titles(domain), domain.articles.get().lead) == ([], post.text)


def test_a_new_comment_changes_nothing_and_reads_no_page_again(domain, serve):
    blog = serve(Blog(full=False))
    post = blog.publish("bike", "My new bike", f"{FILLER * 3} It is a Voltra.")
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    post.comments.append(("Bo", "Nice one.", None))
    collect(domain)
    assert (titles(domain), blog.asked("/bike")) == ([post.title], 1)


def test_a_correction_in_a_feed_that_links_to_another_site_is_taken(domain, blog, serve):
    post = blog.publish("fine", "Voltra fined", f"Voltra was fined. {FILLER * 4}")
    planet = serve(Server())
    add_feeds(domain, [planet.add("/feed", lambda _: rss([item(post)], home=planet.url))])
    collect(domain)
    assert titles(domain) == [post.title]
    post.title, post.text = "Brewly fined", f"Brewly was fined. {FILLER * 2}"
    collect(domain)
    assert (titles(domain), titles(domain, Standing.CONTEXT)) == ([], [post.title])


def test_an_entry_with_a_new_title_and_address_is_the_same_article(domain, poll):
    post = Post("on-test", "Voltra on test")
    poll(("post-77", post))
    poll(("post-77", replace(post, slug="tested", title="Voltra tested")))
    article = domain.articles.get()
    assert (article.title, article.url.rpartition("/")[2]) == ("Voltra tested", "tested")


def test_a_feed_that_was_last_polled_before_guids_were_kept_gets_them(domain, poll):
    post = Post("on-test", "Voltra on test")
    poll(("", post))
    track = Track.objects.get()
    del track.position["guids"]
    track.save()
    poll(("post-77", post))
    poll(("post-77", replace(post, slug="tested", title="Voltra tested")))
    assert titles(domain) == ["Voltra tested"]


@pytest.mark.parametrize(("holds", "guid"), [(1, "n{}"), (3, "n{}"), (3, "")])
def test_notices_under_one_title_on_one_page_are_each_an_article(domain, poll, holds, guid):
    texts = ("Spare filters are back.", "The hotline closes.", "Lids are being replaced.")
    entries = []
    for number, text in enumerate(texts):
        post = Post(f"notes#n{number}", "Voltra notice", text, ago(days=20 - 7 * number))
        entries.insert(0, (guid.format(number), post))
        poll(*entries[:holds])
    articles = Selection(domain).articles().order_by("published")
    assert tuple(article.lead for article in articles) == texts
    assert all("/notes" in article.url for article in articles)


@pytest.mark.parametrize("holds", [1, 2])
@pytest.mark.parametrize("guids", ["all alike", "by position", "new at each request"])
def test_guids_that_name_nothing_neither_join_nor_double_articles(domain, poll, guids, holds):
    serial = count()
    guid = {"all alike": lambda _: "x", "by position": str, "new at each request": lambda _: next(serial)}[guids]
    posts = []
    for number, word in enumerate(("kettle", "toaster", "blender", "grill")):
        posts.insert(0, Post(word, f"Voltra {word}", f"All about the {word}.", ago(days=9 - number)))
        poll(*((guid(place), post) for place, post in enumerate(posts[:holds])))
    posts[0].title, posts[0].text = "Voltra barbecue", "It was no grill."
    poll(*((guid(place), post) for place, post in enumerate(posts[:holds])))
    assert titles(domain) == sorted(post.title for post in posts)


def test_a_hidden_article_stays_hidden_when_its_feed_is_removed_and_added_again(domain, blog, analyst):
    blog.publish("cat", "Voltra is my cat")
    blog.publish("bike", "Voltra tested")
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    hide_articles(domain, [domain.articles.get(title__endswith="cat").pk], by=analyst)
    remove(domain.sources.get(kind="feed"))
    analyse(domain)
    assert titles(domain) == []
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    assert (titles(domain), titles(domain, Standing.HIDDEN)) == (["Voltra tested"], ["Voltra is my cat"])
