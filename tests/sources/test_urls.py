import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.provisional import urls

from socialminer.sources.outlets import outlet_of
from socialminer.sources.urls import canonical_url, is_home_page, unwrap, usable_url

STORY = "https://news.example/2026/heat-pumps"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (STORY, "HTTP://WWW.News.Example:80/2026/heat-pumps/#top"),
        (STORY, f"{STORY}?utm_source=x&fbclid=1&ref=blog.example"),
        (STORY, f"{STORY}/amp/"),
        (STORY, "https://news-example.cdn.ampproject.org/c/s/amp.news.example/2026/heat-pumps?amp=1"),
        (STORY, "https://www.google.com/url?rct=j&url=https%3A%2F%2Fnews.example%2F2026%2Fheat-pumps&ct=ga"),
        (STORY, f"http://www.bing.com/news/apiclick.aspx?ref=FexRss&url={STORY}"),
        ("https://a.example/?b=2&a=1", "https://a.example?a=1&amp;b=2"),
        ("https://bücher.example/café au lait", "https://xn--bcher-kva.example/caf%c3%a9%20au%20lait"),
        ("https://twitter.com/Ann/status/12?s=20", "https://x.com/i/web/status/12"),
        ("https://old.reddit.com/r/a/comments/xy/slug/", "https://www.reddit.com/comments/xy"),
        ("https://youtu.be/aB-1", "https://m.youtube.com/watch?v=aB-1"),
        ("https://ann.blogspot.co.uk/p.html?m=1", "https://ann.blogspot.com/p.html"),
    ],
)
def test_spellings_of_one_page_share_a_key(one, other):
    assert canonical_url(one) == canonical_url(other) != ""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://a.example/?p=1", "https://a.example/?p=2"),
        ("https://a.example/Post", "https://a.example/post"),
        ("https://a.example/a%2Fb", "https://a.example/a/b"),
        ("https://a.example/tag/amp", "https://a.example/tag"),
        ("https://a.example/view?ref=1234", "https://a.example/view?ref=1235"),
        ("https://a.example:8001/x", "https://a.example:8002/x"),
        (STORY, f"{STORY}#comment-7"),
        ("http://day.example/02.html#a101500", "http://day.example/02.html#a113000"),
        ("https://reddit.com/r/a/comments/xy/slug/", "https://reddit.com/r/a/comments/xy/slug/c1/"),
    ],
)
def test_different_pages_keep_different_keys(one, other):
    assert canonical_url(one) != canonical_url(other)


@pytest.mark.parametrize(
    "text", ["", "javascript:alert(1)", "ftp://a.example/x", "mailto:a@b.example", "http://", "http://a b/", "n/a"]
)
def test_only_web_addresses_are_usable(text):
    assert usable_url(text) == canonical_url(text) == ""


def test_a_missing_scheme_is_supplied():
    assert usable_url(" www.a.example/x ") == "https://www.a.example/x"


def test_a_redirector_never_unwraps_to_a_script():
    wrapped = "https://www.google.com/url?q=javascript:alert(1)"
    assert unwrap(wrapped) == wrapped


def test_home_pages():
    assert all(map(is_home_page, ["https://a.example", "http://a.example/index.html", "https://a.example/?utm_id=1"]))
    assert not any(map(is_home_page, ["https://a.example/?p=7", "https://a.example/about", "nonsense"]))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.one_of(urls(), st.text().map("https://a.example/".__add__), st.text().map("http://".__add__)))
def test_a_key_is_ascii_and_is_its_own_key(url):
    key = canonical_url(url)
    assert key.isascii()
    if key:
        assert canonical_url(f"https://{key}") == key
        assert outlet_of(url).key


@pytest.mark.parametrize(
    ("home", "article", "neighbour"),
    [
        ("http://www.ann.example/", "https://m.ann.example/2026/a", "https://bob.example/2026/a"),
        ("https://ann.substack.com", "https://open.substack.com/pub/ann/p/a", "https://bob.substack.com/p/a"),
        ("https://ann.wordpress.com/", "https://ann.wordpress.com/a", "https://bob.wordpress.com/a"),
        ("https://ann.medium.com/", "https://medium.com/@ann/a-1", "https://medium.com/@bob/a-1"),
        ("https://twitter.com/Ann", "https://x.com/ann/status/1", "https://x.com/bob/status/2"),
        ("https://toots.example/@ann", "https://toots.example/@ann/1", "https://toots.example/@bob/2"),
    ],
)
def test_a_blog_is_one_outlet_and_its_neighbour_another(home, article, neighbour):
    assert outlet_of(home).key == outlet_of(article).key == outlet_of(outlet_url=home).key != outlet_of(neighbour).key


def test_without_an_address_the_site_makes_the_outlet():
    assert outlet_of(site="www.news.example").key == outlet_of(STORY).key
    assert outlet_of(site="Example  Daily").key == outlet_of(site="EXAMPLE DAILY").key
    assert outlet_of() is None


def test_an_account_is_not_named_after_its_network():
    account = outlet_of("https://twitter.com/Ann/status/1", site="Twitter")
    assert (account.name, account.channel, account.url) == ("x.com/Ann", "x", "https://x.com/Ann")
    assert outlet_of(STORY, site="Example News").name == "Example News"
