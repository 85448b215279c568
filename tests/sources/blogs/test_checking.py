from datetime import UTC, date, datetime

import pytest

from socialminer.sources.blogs.checking import Checker, Listing
from socialminer.sources.blogs.validation import Reason, judge_address
from socialminer.sources.http.errors import FetchError
from socialminer.sources.records import DateOrigin, Record
from tests.fakes.blogs import FILLER, Blog, Post, ago, page
from tests.fakes.server import Reply, redirect

SEEN = ago(minutes=5)
ARTICLE = f"<article><h1>Voltra tested</h1><p>{FILLER * 4}</p></article>"


def result(url):
    return Record(title="Voltra tes...", url=url, published=SEEN, date_origin=DateOrigin.SEEN, matched_by_source=True)


@pytest.fixture
def check(web):
    checker = Checker(web)
    return lambda url: checker.check(result(url))


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("b.example/?utm_source=x", Reason.HOME),
        ("medium.com/@ada", Reason.HOME),
        ("b.example/tag/voltra/", Reason.LISTING),
        ("b.example/category/bikes/page/2", Reason.LISTING),
        ("b.example/2026/03/", Reason.LISTING),
        ("b.blogspot.com/search/label/Voltra", Reason.LISTING),
        ("b.example/?s=voltra", Reason.SEARCH),
        ("b.example/search?q=voltra", Reason.SEARCH),
        ("b.example/photo.jpg", Reason.NOT_AN_ARTICLE),
        ("b.example/?p=12", None),
        ("b.example/archives/2012", None),
        ("b.example/category/bikes/voltra-tested", None),
        ("b.example/2026/03/search-for-a-bike", None),
        ("b.example/2026/03/04#a101500", None),
        ("b.substack.com/p/voltra?s=r", None),
    ],
)
def test_what_an_address_gives_away(address, reason):
    assert judge_address(f"https://{address}") == reason


def test_the_feed_supplies_the_true_date_title_and_text_and_is_read_once(blog, check):
    post, other = blog.publish("a", "Voltra tested in full", links=("https://o.example/x",)), blog.publish("b", "B")
    finding = check(blog.add("/short", redirect("/a?utm_source=x")))
    record = finding.record
    assert (record.url, record.title, record.published) == (post.url, post.title, post.published)
    assert (record.date_origin, finding.listing, record.site) == (DateOrigin.FEED, Listing.CONFIRMED, "A blog")
    assert (record.links, record.aliases, record.matched_by_source) == (post.links, (f"{blog.url}/short",), False)
    assert check(other.url).listing == Listing.CONFIRMED
    assert blog.asked("/feed") == 1


def test_the_page_supplies_what_the_feed_lacks(check):
    with Blog(full=False, window=1) as blog:
        old, new = (
            blog.publish("a", "Old", published=ago(days=9)),
            blog.publish("b", "New", links=("https://o.example/",)),
        )
        summary, forgotten = check(new.url), check(old.url)
    assert summary.record.text.startswith(new.text.strip()) and "Copyright" not in summary.record.text
    assert (summary.record.published, summary.record.links) == (new.published, new.links)
    assert (forgotten.listing, forgotten.record.date_origin) == (Listing.OUTSIDE, DateOrigin.PAGE)
    assert (forgotten.record.title, forgotten.record.published) == ("Old", old.published.date())


@pytest.mark.parametrize(
    ("head", "published"),
    [
        (
            '<meta property="article:published_time" content="2026-03-04T23:30:00-05:00">',
            datetime(2026, 3, 5, 4, 30, tzinfo=UTC),
        ),
        (
            '<script type="application/ld+json">{"@type":"NewsArticle","datePublished":"2026-03-04"}</script>',
            date(2026, 3, 4),
        ),
        ("", SEEN),  # Not the year of the copyright line.
    ],
)
def test_the_date_of_a_page(blog, check, head, published):
    assert check(blog.add("/a", page("T", ARTICLE, head))).record.published == published


@pytest.mark.parametrize("marked", ['itemprop="dateModified"', 'class="modified"', ""])
def test_the_time_of_a_later_change_is_not_the_date_of_a_page(blog, check, marked):
    byline = (
        f'<p>Updated <time {marked} datetime="2026-12-01T10:00:00Z">today</time>, '
        'first published <time datetime="2019-03-04T10:00:00Z">long ago</time></p>'
    )
    found = check(blog.add("/a", page("T", f"<article><h1>T</h1>{byline}<p>{FILLER * 4}</p></article>")))
    assert found.record.published == datetime(2019, 3, 4, 10, tzinfo=UTC)


@pytest.mark.parametrize("canonical", ["/", "/news", "https://other.example/a"])
def test_a_canonical_address_that_would_merge_articles_is_ignored(blog, check, canonical):
    url = blog.add("/news/a", page("T", ARTICLE, f'<link rel="canonical" href="{canonical}">'))
    assert check(url).record.url == url


def test_a_page_in_a_legacy_encoding(blog, check):
    body = f"<html><body><article><h1>Тест</h1><p>{'Велосипед Вольтра едет. ' * 30}</p></article></body></html>"
    url = blog.add("/a", Reply(body.encode("cp1251"), content_type="text/html; charset=windows-1251"))
    assert "Вольтра" in check(url).record.text


def teasers(blog):
    return blog.teasers(Post(f"p{n}", f"Voltra {n}", f"Part {n}. {FILLER}", url=f"{blog.url}/p{n}") for n in range(5))


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (lambda blog: Reply(status=404), Reason.GONE),
        (lambda blog: Reply(status=410), Reason.GONE),
        (lambda blog: redirect("/"), Reason.GONE),
        (lambda blog: page("Page not found", "<p>Sorry, try the search.</p>"), Reason.GONE),
        (lambda blog: page("Voltra", f"<main><h1>Voltra</h1>{teasers(blog)}</main>"), Reason.LISTING),
        (lambda blog: page("Voltra", ARTICLE, body_class="search search-results"), Reason.SEARCH),
        (
            lambda blog: page("Deals", "".join(f'<p><a href="//s{n}.example">Voltra deal</a></p>' for n in range(40))),
            Reason.LINK_FARM,
        ),
        (lambda blog: Reply(b"%PDF", content_type="application/pdf"), Reason.NOT_AN_ARTICLE),
    ],
)
def test_what_is_rejected_and_why(blog, check, reply, reason):
    assert check(blog.add("/x", lambda _: reply(blog))).record.rejected == reason


@pytest.mark.parametrize(
    "body",
    [
        lambda blog: f"{ARTICLE}<section><h2>More</h2>{teasers(blog)}</section>",
        lambda blog: (
            f"<article><h1>Page not found: on errors</h1><p>Accept all cookies, it said. {FILLER * 4}</p></article>"
        ),
        lambda blog: (
            "<article>"
            + "".join(f'<p><a href="//s{n}.example">Link</a>: {n} {FILLER}</p>' for n in range(30))
            + "</article>"
        ),
    ],
)
def test_articles_that_resemble_rejects_are_kept(blog, check, body):
    record = check(blog.add("/x", page("T", body(blog)))).record
    assert (record.rejected, record.headline_only) == ("", False)


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=402),
        Reply(status=403, headers={"cf-mitigated": "challenge"}),
        redirect("/consent?next=/x"),
        page("Just a moment...", "<p>Checking your browser.</p>"),
        page("Members", "<p>Subscribe to continue reading.</p>"),
        None,
    ],
)
def test_a_wall_leaves_the_headline_as_the_service_gave_it(blog, check, reply):
    blog.add("/consent", page("Privacy", "<p>We ask first.</p>"))
    blog.add("/robots.txt", "User-agent: *\nDisallow: /x" if reply is None else "")
    url = blog.add("/x", reply or page("T", ARTICLE))
    record = check(url).record
    assert (record.rejected, record.headline_only, record.matched_by_source) == ("", True, True)
    assert (record.title, record.url, record.text) == ("Voltra tes...", url, "")


def test_a_site_that_is_down_gets_no_verdict(blog, check):
    with pytest.raises(FetchError):
        check(blog.add("/x", Reply(status=500)))


@pytest.mark.parametrize("reply", [Reply(status=403), page("Members", "<p>Subscribe to continue reading.</p>"), None])
def test_a_wall_behind_a_redirect_still_gives_the_article_s_address(blog, check, reply):
    blog.add("/robots.txt", "User-agent: *\nDisallow: /posts" if reply is None else "")
    url = blog.add("/posts/voltra", reply or ARTICLE)
    short = blog.add("/go", redirect(url))
    record = check(short).record
    assert (record.url, record.aliases, record.headline_only) == (url, (short,), True)


def test_articles_that_are_all_sent_to_one_page_stay_apart(blog, check):
    blog.add("/premium", Reply(status=402))
    url = blog.add("/posts/voltra", redirect("/premium"))
    assert (check(url).record.url, check(url).record.aliases) == (url, ())


def test_a_paywall_above_teasers_is_no_list(blog, check):
    body = f"<article><h1>Voltra</h1><p>Subscribe to keep reading.</p></article><section>{teasers(blog)}</section>"
    record = check(blog.add("/x", page("Voltra", body))).record
    assert (record.rejected, record.headline_only) == ("", True)


def test_a_line_that_is_only_a_link_is_a_citation_and_a_sidebar_is_not(blog, check):
    via, side = (
        '<p><a href="https://o.example/a">Via</a></p>',
        '<aside><p><a href="https://ad.example/a">Ad</a></p></aside>',
    )
    url = blog.add("/x", page("T", f"<article><h1>T</h1><p>{FILLER * 4}</p>{via}</article>{side}"))
    assert check(url).record.links == ("https://o.example/a",)


@pytest.mark.parametrize(
    ("path", "expected"), [("/posts/mine", True), ("/products/voltra-city-2", False), ("/team", False)]
)
def test_an_undated_page_passes_for_an_article_by_its_address(blog, check, path, expected):
    assert check(blog.add(path, page("T", ARTICLE))).is_article is expected
