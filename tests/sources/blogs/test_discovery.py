import pytest

from socialminer.errors import UserError
from socialminer.sources.blogs.blogrolls import find_blogroll
from socialminer.sources.blogs.discovery import locate_feed
from socialminer.sources.blogs.opml import read_opml
from socialminer.sources.http.errors import FetchError
from tests.fakes.blogs import page, rss
from tests.fakes.server import Reply, redirect

OPML = '<opml><body><outline text="F" xmlUrl="https://friend.example/feed" htmlUrl="https://friend.example/"/></body></opml>'


def locate(web, url):
    return locate_feed(web, url, web.get(url)).url


def test_a_site_leads_to_its_feed_and_not_to_its_comments(web, blog):
    links = (
        '<base href="/blog/"><link rel="alternate" type="application/json" href="/wp-json/wp/v2/pages/1">'
        '<link rel="alternate" type="application/rss+xml" title="B » Comments Feed" href="c.xml">'
        '<link rel="alternate" type="application/rss+xml" href="dead.xml">'
        '<link rel="Alternate" type="application/atom+xml" href="posts.xml">'
    )
    blog.add("/blog/c.xml", rss([]))
    feed = blog.add("/blog/posts.xml", rss([]))
    assert locate(web, blog.add("/", page("B", "", links))) == feed


def test_a_feed_that_no_page_names_is_guessed_without_following_redirects(web, blog):
    blog.add("/feed/", redirect("/feed"))
    feed = blog.add("/atom.xml", rss([]))
    assert locate(web, blog.add("/", page("B", ""))) == feed


def test_a_site_without_a_feed_says_so(web, blog):
    with pytest.raises(FetchError, match="names none"):
        locate(web, blog.add("/", page("B", "")))


def test_opml_as_readers_export_it():
    text = """<?xml version="1.0"?><opml version="1.0"><head><title>Mine</title></head><body><outline text="Folder">
      <outline text="R&D &ndash; news" xmlUrl="feed://a.example/rss?x=1&y=2"/><outline text="Deeper">
      <outline title="Bé" xmlUrl="https://b.example/feed"/></outline></outline>
      <outline xmlUrl="http://www.b.example/feed/"/><outline xmlUrl="javascript:alert(1)"/></body></opml>"""
    for encoding in ("utf-8", "utf-16"):
        assert [(outline.title, outline.feed) for outline in read_opml(text.encode(encoding))] == [
            ("R&D – news", "https://a.example/rss?x=1&y=2"),
            ("Bé", "https://b.example/feed"),
        ]


@pytest.mark.parametrize(
    "body", [b"", b"a,b\n1,2", b'<!DOCTYPE opml [<!ENTITY a "b">]><opml/>', b"<opml>" * 1_000_000, b"<opml>" * 101]
)
def test_other_files_are_refused(body):
    with pytest.raises(UserError, match="OPML"):
        read_opml(body)


@pytest.mark.parametrize(
    ("signal", "head", "body"),
    [
        ("declared", '<link rel="blogroll" href="/friends.opml">', ""),
        (
            "xfn",
            "",
            '<a rel="friend met" href="https://friend.example/">F</a><a rel="me" href="https://me.example/">I</a>',
        ),
        ("widget", "", '<div class="widget BlogList"><a href="https://friend.example/">F</a></div>'),
        (
            "widget",
            "",
            '<h3>Blogs I read</h3><a href="https://friend.example/">F</a><h3>Ads</h3><a href="//ad.example">A</a>',
        ),
        ("page", "", '<a href="/roll">Blogroll</a>'),
    ],
)
def test_each_sign_of_a_blogroll(web, blog, signal, head, body):
    blog.add("/friends.opml", OPML)
    blog.add("/roll", page("Roll", '<main><a href="https://friend.example/">F</a></main>'))
    found = find_blogroll(web, blog.add("/", page("B", body, head)))
    assert (found.signal, found.urls) == (signal, ("https://friend.example/",))


def test_a_blogroll_in_a_header_a_feed_or_at_the_usual_address(web, blog):
    listed = blog.add("/friends.opml", OPML)
    assert find_blogroll(web, blog.url, listed).signal == "feed"
    blog.add("/blogroll.opml", OPML)
    assert find_blogroll(web, blog.url).signal == "guess"
    assert (
        find_blogroll(web, blog.add("/", Reply("", headers={"Link": f'<{listed}>; rel="blogroll"'}))).signal
        == "declared"
    )


def test_menus_profiles_and_platforms_are_no_blogroll(web, blog):
    blog.blogroll = [f"{blog.url}/about", "https://twitter.com/ada", "https://wordpress.org/", "mailto:a@b.example"]
    assert find_blogroll(web, blog.url).urls == ()
