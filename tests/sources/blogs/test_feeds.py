import json
from datetime import UTC, datetime
from html import escape

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from socialminer.sources.blogs.feeds import comments_in, read_feed
from socialminer.sources.http.errors import FetchError
from socialminer.sources.http.response import Response
from socialminer.sources.records import DateOrigin
from tests.fakes.blogs import alert, rss

HOME = "https://blog.example/"


def read(body, url="https://blog.example/feed.xml", headers=None):
    return read_feed(
        Response(200, "blog.example", url, headers or {}, body.encode() if isinstance(body, str) else body)
    )


def only(item):
    (entry,) = read(rss([f"<item>{item}</item>"], home=HOME)).entries
    return entry


def atom(entry):
    return (
        f'<feed xmlns="http://www.w3.org/2005/Atom" xmlns:thr="http://purl.org/syndication/thread/1.0"><title>B</title>'
        f'<link href="{HOME}"/><author><name>Bo</name><email>bo@blog.example</email></author>'
        f"<entry>{entry}</entry></feed>"
    )


def test_an_rss_item_becomes_a_plain_record():
    entry = only(
        "<title>Fish &amp;amp; chips</title><link>/2026/fish</link><author>ada@blog.example (Ada)</author>"
        "<pubDate>Tue, 03 Mar 2026 10:00:00 +0100</pubDate><description>Short</description>"
        "<content:encoded><![CDATA[<p>Long <a href='chips'>text</a><script>x()</script></p>]]></content:encoded>"
        "<wfw:commentRss>/2026/fish/feed</wfw:commentRss><slash:comments>3</slash:comments>"
    )
    record = entry.record
    assert (record.title, record.text, record.author) == ("Fish & chips", "Long text", "Ada")
    assert (record.url, record.links) == (f"{HOME}2026/fish", (f"{HOME}2026/chips",))
    assert (record.published, record.date_origin) == (datetime(2026, 3, 3, 9, tzinfo=UTC), DateOrigin.FEED)
    assert (entry.full, entry.comments, entry.comment_count) == (True, f"{HOME}2026/fish/feed", 3)


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("2020/1/10 14:33:00", datetime(2020, 1, 10, 14, 33, tzinfo=UTC)),
        ("Sat, Dec 16 2023 02:02:33 PM", datetime(2023, 12, 16, 14, 2, 33, tzinfo=UTC)),
        ("gio, 17 nov 2022 10:00:00 +0100", datetime(2022, 11, 17, 9, tzinfo=UTC)),
        ("soon", None),
    ],
)
def test_dates_that_feedparser_misreads(stated, expected):
    assert only(f"<title>T</title><link>/t</link><pubDate>{stated}</pubDate>").record.published == expected


def test_a_link_blog_keeps_its_own_address_and_cites_the_other():
    links = f'<link href="https://other.example/news"/><link rel="related" href="{HOME}linked/1"/>'
    (entry,) = read(atom(f"<title>T</title>{links}<updated>2026-01-02T03:04:05Z</updated>")).entries
    assert (entry.record.url, entry.record.links) == (f"{HOME}linked/1", ("https://other.example/news",))
    assert (entry.own, entry.record.author, entry.record.published.day) == (True, "Bo", 2)


def test_an_atom_entry_names_its_comment_feed_and_not_its_comment_page():
    links = '<link rel="replies" type="text/html" href="/1#c"/><link rel="replies" href="/1.atom" thr:count="2"/>'
    (entry,) = read(atom(f'<title>T</title><link href="/1"/>{links}')).entries
    assert (entry.comments, entry.comment_count) == (f"{HOME}1.atom", 2)


def test_an_entry_on_another_site_is_not_credited_to_the_feed():
    entry = only("<title>T</title><link>https://other.example/news</link>")
    assert (entry.own, entry.record.site, entry.record.date_origin) == (False, "", DateOrigin.SERVICE)


def test_an_alert_gives_the_real_address_and_never_its_own():
    secret = "https://www.google.com/alerts/feeds/123/456"
    feed = read(alert([("https://paper.example/a", "New <b>Voltra</b>", "The <b>Voltra</b> ...")]), secret)
    record = feed.entries[0].record
    assert (feed.is_alert, record.url, record.title) == (True, "https://paper.example/a", "New Voltra")
    assert (record.date_origin, record.matched_by_source) == (DateOrigin.SEEN, True)
    assert "456" not in repr(feed)


def test_a_secret_feed_address_reaches_no_record():
    url = "https://blog.example/private.rss?token=s3cret"
    feed = read(rss(["<item><title>A</title></item><item><title>B</title><link>#b</link></item>"], home=url), url)
    assert len(feed.entries) == 2
    assert "s3cret" not in repr(feed)


def test_entries_without_an_address_of_their_own_stay_apart_and_keep_their_ids():
    items = [
        "<item><title>One</title><guid>opaque</guid></item>",
        "<item><title>Two</title><link>/changes</link></item>",
        "<item><title>Three</title><link>/changes</link></item>",
        "<item><title>Three</title><link>/changes</link></item>",
        "<item></item>",
    ]
    feed = read(rss(items, home=HOME))
    ids = [entry.record.vendor_id for entry in feed.entries]
    assert (len(set(ids)), len(ids), feed.unreadable) == (3, 3, 1)
    assert [entry.record.url for entry in feed.entries] == ["", f"{HOME}changes", f"{HOME}changes"]
    assert {entry.page for entry in feed.entries} == {""}
    assert read(rss(items[:1], home=HOME)).entries[0].record.vendor_id == ids[0]


def test_json_feed_survives_bad_items():
    items = [
        {"id": 1, "url": "/a", "external_url": "https://o.example/x", "content_text": "Hi", "authors": [{"name": "A"}]},
        {"id": "2", "title": False, "content_html": "<p>Yo</p>", "url": [], "author": []},
        None,
    ]
    feed = read(json.dumps({"version": "https://jsonfeed.org/version/1.1", "home_page_url": HOME, "items": items}))
    first, second = (entry.record for entry in feed.entries)
    assert (first.url, first.author, first.links) == (f"{HOME}a", "A", ("https://o.example/x",))
    assert (second.text, feed.unreadable) == ("Yo", 1)


def test_feeds_as_they_are_really_served():
    item = "<item><title>Café&nbsp;noir</title><link>/a?x=1&y=2</link></item>"
    body = f"\n<rss version='2.0'><channel>{item}</channel></rss>"
    (entry,) = read(body.encode("latin-1")).entries
    assert (entry.record.title, entry.record.url) == ("Café noir", f"{HOME}a?x=1&y=2")


@pytest.mark.parametrize("cut", [b"\xc3", b"\xe2\x80", b"\xf0\x9f\x98"])
def test_a_letter_cut_in_one_entry_spoils_no_other(cut):
    items = ["<item><title>L’été</title><link>/a</link></item>", "<item><title>Les fCUT...</title></item>"]
    whole, spoilt = read(rss(items, home=HOME).encode().replace(b"CUT", cut)).entries
    assert (whole.record.title, spoilt.record.title) == ("L’été", "Les f\ufffd...")


@pytest.mark.parametrize(
    ("title", "declared", "encoding"),
    [
        ("Новый чайник & крышка", "windows-1251", "cp1251"),
        ("小米发布新款水壶 & 联通", "gb2312", "gbk"),
        ("Théière B&Q", "utf-16", "utf-16"),
        ("Théière B&Q", "utf-8", "cp1252"),
    ],
)
def test_a_feed_in_another_encoding_is_read_even_if_its_server_says_otherwise(title, declared, encoding):
    body = rss([f"<item><title>{title}</title></item>"]).replace("utf-8", declared).encode(encoding)
    for headers in ({}, {"content-type": "text/xml; charset=utf-8"}):
        assert read(body, headers=headers).entries[0].record.title == title


@pytest.mark.parametrize("elsewhere", ["", "&nbsp;"], ids=["otherwise well-formed", "with an undefined entity"])
def test_a_bare_ampersand_is_an_ampersand(elsewhere):
    record = only(
        "<title>B&Q and M&amp;S stock it &#8211; R&D</title><link>/story?id=7&copy=1&amp;reg=2</link>"
        f"<description><![CDATA[<p>Q&A &amp; more</p>]]></description><category>{elsewhere}</category>"
    ).record
    assert (record.title, record.text) == ("B&Q and M&S stock it – R&D", "Q&A & more")
    assert record.url == f"{HOME}story?id=7&copy=1&reg=2"


def test_the_first_of_two_authors_is_credited():
    authors = "<dc:creator>Ann Lee</dc:creator><dc:creator>Bob Ray</dc:creator>"
    assert only(f"<title>T</title>{authors}").record.author == "Ann Lee"
    authors = "<author><name>Ann Lee</name></author><author><name>Bob Ray</name></author>"
    assert read(atom(f"<title>T</title>{authors}")).entries[0].record.author == "Ann Lee"


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<html><body>Parked</body></html>",
        '{"error": "no"}',
        __file__,
        '<rss version="2.0"><chan',
        f'<!DOCTYPE rss [<!ENTITY a "{"x" * 5000}">]>' + rss(["<item><title>&a;&a;</title></item>"]),
    ],
)
def test_what_is_no_feed_is_a_failure_and_not_a_quiet_day(body):
    with pytest.raises(FetchError, match="not a feed"):
        read(body)


def test_comments_keep_their_parents():
    items = [
        "<item><guid>b</guid><link>/p#comment-2</link><description>No</description><thr:in-reply-to ref='a'/></item>",
        "<item><guid>a</guid><link>/p</link><title>By Al</title><description>Yes</description></item>",
    ]
    answer, first = comments_in(read(rss(items, home=f"{HOME}p")), f"{HOME}p")
    assert (first.url, first.title, first.parent, first.thread) == ("", "", f"{HOME}p", f"{HOME}p")
    assert answer.parent == first.vendor_id != ""


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.integers(0, 400), st.integers(0, 40), st.binary(max_size=8))
@example(219, 40, b"")
def test_a_damaged_feed_is_read_or_refused(at, length, junk):
    body = atom('<title>T</title><link href="/1"/><content type="html">&lt;p&gt;x&lt;/p&gt;</content>').encode()
    try:
        feed = read(body[:at] + junk + body[at + length :])
    except FetchError:
        return
    assert all("\0" not in entry.record.title + entry.record.text + entry.record.url for entry in feed.entries)


WORDS = st.text("ab é中&<>\"' ", max_size=12).map("x{}x".format)
TEXT = WORDS.map(escape).map(escape)
RSS_PARTS = [
    st.builds("<title>{}</title>".format, TEXT),
    st.sampled_from(["<link>/a</link>", "<link> https://other.example/b?c=1&amp;d=2 </link>"]),
    st.sampled_from(["<guid>opaque</guid>", f"<guid>{HOME}g</guid>", f'<guid isPermaLink="false">{HOME}?p=1</guid>']),
    st.sampled_from(["<author>a@b.example (Al)</author>", "<dc:creator><![CDATA[Al & Bo]]></dc:creator>"]),
    st.builds("<content:encoded>&lt;p&gt;{} &lt;a href='c'&gt;d&lt;/a&gt;&lt;/p&gt;</content:encoded>".format, TEXT),
    st.just("<wfw:commentRss>/a/feed</wfw:commentRss><slash:comments>2</slash:comments>"),
    st.just("<thr:in-reply-to ref='r'/>"),
]
ATOM_PARTS = [
    st.builds("<title type='html'>{}</title>".format, TEXT),
    st.sampled_from(['<link href="/a"/>', '<link rel="alternate" type="text/html" href="https://other.example/b"/>']),
    st.just('<link rel="related" href="/linked/1"/><link rel="enclosure" type="audio/mpeg" href="/a.mp3"/>'),
    st.just('<link rel="replies" type="application/atom+xml" href="/a/c" thr:count="3"/>'),
    st.just("<id>tag:blog.example,2026:1</id>"),
    st.just("<author><name>Al</name></author>"),
    st.just("<published>2026-01-01T00:00:00Z</published>"),
    st.builds("<content type='html'>&lt;a href='c'&gt;{}&lt;/a&gt;</content>".format, TEXT),
]


def in_two_orders(parts, *always):
    chosen = st.tuples(*(st.just("") | part for part in parts), *map(st.just, always))
    return chosen.flatmap(lambda some: st.tuples(st.just(some), st.permutations(some)))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    in_two_orders(RSS_PARTS, "<description>Short</description>", "<pubDate>Tue, 03 Mar 2026 10:00:00 GMT</pubDate>"),
    in_two_orders(ATOM_PARTS, "<summary>Short</summary>", "<updated>2026-01-02T03:04:05Z</updated>"),
)
def test_the_order_of_an_entrys_elements_changes_nothing(items, entries):
    assert only("".join(items[0])) == only("".join(items[1]))
    assert read(atom("".join(entries[0]))) == read(atom("".join(entries[1])))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(WORDS)
def test_escaped_text_comes_out_as_it_was_written(words):
    stated = escape(escape(words))
    item = only(f"<title>{stated}</title><content:encoded>{stated}</content:encoded>")
    (entry,) = read(atom(f"<title type='html'>{stated}</title><content type='html'>{stated}</content>")).entries
    for said in (item.record.title, item.record.text, entry.record.title, entry.record.text):
        assert said.split() == words.split()
