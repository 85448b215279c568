"""Invented blogs on loopback: pages, a feed, comment feeds and a blogroll."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape

from tests.fakes.server import Reply, Server

FILLER = (
    "We spent the week comparing notes with readers, and their experience was much the same as ours. "
    "The details matter more than the headlines suggest, so here is what we found when we looked closely. "
)


def ago(**amount):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(**amount)


@dataclass
class Post:
    slug: str
    title: str
    text: str = FILLER * 4
    published: datetime | None = field(default_factory=lambda: ago(days=1))
    links: tuple[str, ...] = ()
    author: str = "Ada Quill"
    comments: list[tuple[str, str, int | None]] = field(default_factory=list)  # Author, text, index of the parent.
    url: str = ""

    @property
    def html(self):
        cited = "".join(f'<p>See also <a href="{escape(url)}">this piece</a> on the matter.</p>' for url in self.links)
        return f"<p>{escape(self.text)}</p>{cited}"


def page(title, body, head="", body_class=""):
    menu = '<nav><a href="/">Home</a> <a href="/about">About</a></nav>'
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head>'
        f'<body class="{body_class}">{menu}{body}<footer>Copyright 2019</footer></body></html>'
    )


def rss(items, title="A blog", home="", extra=""):
    return (
        '<?xml version="1.0" encoding="utf-8"?><rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:wfw="http://wellformedweb.org/CommentAPI/" '
        'xmlns:slash="http://purl.org/rss/1.0/modules/slash/" xmlns:thr="http://purl.org/syndication/thread/1.0" '
        f'xmlns:source="http://source.scripting.com/"><channel><title>{escape(title)}</title><link>{home}</link>'
        f"{extra}{''.join(items)}</channel></rss>"
    )


def item(post, *, full=True):
    date = f"<pubDate>{format_datetime(post.published)}</pubDate>" if post.published else ""
    text = f"<description>{escape(post.text[:60])} [&#8230;]</description>"
    text += f"<content:encoded>{escape(post.html)}</content:encoded>" if full else ""
    if post.comments:
        text += f"<wfw:commentRss>{post.url}/feed</wfw:commentRss><slash:comments>{len(post.comments)}</slash:comments>"
    return (
        f"<item><title>{escape(post.title)}</title><link>{escape(post.url)}</link><guid>{escape(post.url)}</guid>"
        f"<dc:creator>{post.author}</dc:creator>{date}{text}</item>"
    )


def alert(results):
    """A Google Alert of (address, title, snippet)."""
    entries = "".join(
        f'<entry><id>tag:google.com,2013:googlealerts/feed:{number}</id><title type="html">{escape(title)}</title>'
        f'<link href="https://www.google.com/url?rct=j&amp;url={url}&amp;ct=ga"/>'
        f'<published>{ago(hours=1).isoformat()}</published><content type="html">{escape(snippet)}</content>'
        "<author><name></name></author></entry>"
        for number, (url, title, snippet) in enumerate(results)
    )
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom"><id>tag:google.com,2005:reader/user/1/state/com.google/alerts/2</id>'
        f"<title>Google Alert - voltra</title>{entries}</feed>"
    )


class Blog(Server):
    def __init__(self, address="127.0.0.1", *, name="A blog", has_feed=True, full=True, window=10, delay=0.0):
        super().__init__(address)
        self.name, self.full, self.window, self.delay = name, full, window, delay
        self.posts, self.blogroll = [], []
        self.feed_url = self.add("/feed", self._feed) if has_feed else ""
        self.head = '<link rel="alternate" type="application/rss+xml" href="/feed">' if has_feed else ""
        self.add("/", self._home)

    def publish(self, slug, title, text=FILLER * 4, **details):
        post = Post(slug, title, text, **details)
        post.url = self.add(f"/{slug}", lambda _: self._post(post))
        self.add(f"/{slug}/feed", lambda _: self._comments(post))
        self.posts.append(post)
        return post

    def teasers(self, posts):
        return "".join(
            f'<article><h2><a href="{post.url}">{escape(post.title)}</a></h2><p>{escape(post.text[:300])}</p></article>'
            for post in posts
        )

    def asked(self, path):
        return sum(request.path == path for request in self.requests)

    def _home(self, _):
        listed = "".join(f'<li><a href="{url}">A friend</a></li>' for url in self.blogroll)
        roll = f'<aside><ul class="xoxo blogroll">{listed}</ul></aside>'
        return page(self.name, f"<main>{self.teasers(self.posts[-5:])}</main>{roll}", self.head)

    def _post(self, post):
        day = f'<time datetime="{post.published.date()}">Posted</time>' if post.published else ""
        body = f"<article><h1>{escape(post.title)}</h1>{day}{post.html}</article>"
        return page(f"{post.title} | {self.name}", body, f'{self.head}<link rel="canonical" href="{post.url}">')

    def _feed(self, request):
        newest = sorted(self.posts, key=lambda post: post.published or ago(), reverse=True)[: self.window]
        body = rss([item(post, full=self.full) for post in newest], self.name, self.url)
        etag = f'"{hashlib.sha256(body.encode()).hexdigest()[:16]}"'
        if request.headers.get("If-None-Match") == etag:
            return Reply(status=304, delay=self.delay)
        return Reply(body, headers={"ETag": etag}, content_type="application/rss+xml", delay=self.delay)

    def _comments(self, post):
        items = [
            f"<item><title>By {author}</title><link>{post.url}#comment-{number}</link><dc:creator>{author}</dc:creator>"
            f'<guid isPermaLink="false">c{number}</guid><description>{escape(text)}</description>'
            f"<pubDate>{format_datetime(post.published + timedelta(minutes=number + 1))}</pubDate>"
            + ("" if parent is None else f'<thr:in-reply-to ref="c{parent}"/>')
            + "</item>"
            for number, (author, text, parent) in enumerate(post.comments)
        ]
        return Reply(rss(items, f"Comments on {post.title}", post.url), content_type="application/rss+xml")
