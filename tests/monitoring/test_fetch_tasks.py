import time
from concurrent.futures import ThreadPoolExecutor

from socialminer.corpus.models import BlogrollLink, Link, Standing
from socialminer.monitoring import result_buffer
from socialminer.monitoring.models import FetchTask
from socialminer.monitoring.pacing import DatabasePacer
from socialminer.monitoring.subscriptions import add_feeds, start_monitoring, switch
from socialminer.sources.records import Record
from tests.factories import add
from tests.fakes.blogs import Blog, ago
from tests.fakes.server import redirect
from tests.fakes.services import FakeHackerNews, Post
from tests.monitoring.steps import collect, titles, wait


def test_links_lead_to_current_articles_on_the_subject_and_no_further(domain, blog, serve):
    other = serve(Blog(name="Other"))
    behind = other.publish("behind", "Voltra behind cats")
    cats = other.publish("cats", "Cats", links=(behind.url,))
    old = other.publish("old", "Voltra long ago", published=ago(days=900))
    other.publish("found", "Voltra found")
    blog.publish("a", "Voltra one", links=(other.add("/s", redirect("/found")), cats.url, old.url))
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    assert (titles(domain), domain.articles.count(), other.asked("/behind")) == (["Voltra found", "Voltra one"], 2, 0)
    assert Link.objects.exclude(target=None).get().target.title == "Voltra found"


def test_following_is_bounded_and_can_be_switched_off(domain, blog, serve, monkeypatch):
    monkeypatch.setattr(result_buffer, "MOST_STEPS", 2)
    other, url = serve(Blog()), ""
    for step in (3, 2, 1):
        url = other.publish(f"p{step}", f"Voltra {step}", links=(url,) if url else ()).url
    blog.publish("a", "Voltra 0", links=(url,))
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    assert titles(domain) == ["Voltra 0", "Voltra 1", "Voltra 2"]

    switch(domain.sources.get(kind="links"), on=False)
    blog.publish("b", "Voltra again", links=(f"{other.url}/p3",))
    collect(domain)
    assert other.asked("/p3") == 0


def test_imported_articles_and_their_links_are_not_fetched(domain, blog):
    add(domain, [Record(title="Voltra", url=f"{blog.url}/a", links=(f"{blog.url}/b",), channel="blog")])
    start_monitoring(domain)
    collect(domain)
    assert blog.requests == []


def test_a_blogroll_joins_the_blogs(domain, blog, serve):
    other = serve(Blog(name="Other"))
    blog.blogroll = [other.url]
    for each in (blog, other):
        each.publish("a", f"Voltra by {each.name}")
    add_feeds(domain, [blog.feed_url, other.feed_url])
    collect(domain)
    link = BlogrollLink.objects.get()
    assert (link.source.name, link.target.name, link.signal) == ("A blog", "Other", "widget")


def test_comments_keep_their_parents_and_only_matching_ones_count(domain, blog):
    post = blog.publish("a", "Voltra one", comments=[("Bo", "Nice bike", None), ("Cy", "My Voltra broke", 0)])
    blog.publish("b", "Cats", comments=[("Di", "Purr", None)])
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    assert (titles(domain), titles(domain, Standing.CONTEXT)) == (
        ["My Voltra broke", "Voltra one"],
        ["Cats", "Nice bike"],
    )
    answer = domain.articles.get(lead="My Voltra broke")
    assert (answer.parent.lead, answer.thread.url, answer.author.name) == ("Nice bike", post.url, "Cy")


def test_an_old_thread_is_read_again_only_when_its_feed_says_it_grew(domain, blog):
    post = blog.publish("a", "Voltra one", published=ago(days=30), comments=[("Bo", "First", None)])
    add_feeds(domain, [blog.feed_url])
    collect(domain)
    collect(domain)
    assert blog.asked("/a/feed") == 1
    post.comments.append(("Cy", "Second", None))
    collect(domain)
    assert titles(domain, Standing.CONTEXT) == ["First", "Second"]


def test_a_young_thread_is_revisited_and_an_old_one_is_not(domain, serve):
    fake = serve(FakeHackerNews([Post(1, ago(hours=3), title="Voltra new"), Post(2, ago(days=9), title="Voltra old")]))
    start_monitoring(domain)
    collect(domain)
    fake.posts += [Post(3, ago(), "Late word", parent=1), Post(4, ago(), "Too late", parent=2)]
    wait(domain, hours=7)
    assert titles(domain, Standing.CONTEXT) == ["Late word"]
    assert FetchTask.objects.filter(kind="thread").exclude(due_at=None).count() == 1
    fake.posts.append(Post(5, ago(), "Last word", parent=1))
    collect(domain)
    assert titles(domain, Standing.CONTEXT) == ["Last word", "Late word"]


def test_workers_share_each_host_s_turns_and_pauses(transactional_db):
    workers = [DatabasePacer(), DatabasePacer()]
    with ThreadPoolExecutor(6) as pool:
        waits = sorted(pool.map(lambda n: workers[n % 2].reserve("a.example", 100, 1000), range(6)))
    assert [round(wait, -2) for wait in waits] == [0, 100, 200, 300, 400, 500]
    workers[0].pause("b.example", 500)
    assert [round(workers[1].reserve("b.example", 100, 30), -2) for _ in range(2)] == [500, 500]
    assert workers[1].reserve("c.example", 1, 30) == 0
    time.sleep(0.15)  # Their connections close when they are idle.
