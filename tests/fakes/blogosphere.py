"""An invented blogosphere with known articles, seen through three search services that each miss most of it."""

import json
import random
from contextlib import ExitStack
from dataclasses import dataclass, field
from html import escape

from socialminer.sources.urls import canonical_url
from tests.fakes import blogs, services
from tests.fakes.server import Reply, Server, redirect

SUBJECT = "Voltra"
_THINGS = [
    "battery",
    "charger",
    "frame",
    "motor",
    "warranty",
    "saddle",
    "display",
    "price",
    "firmware",
    "rack",
    "brakes",
]
_HEADLINES = ["A month with the {s} {t}", "Why the {s} {t} matters", "{s} changes its {t}", "Notes on a new {t}"]
_SENTENCES = [
    "The {t} held up through a wet week of commuting, which is more than I expected.",
    "A neighbour who repairs bicycles for a living was less impressed by the {t}.",
    "It took two evenings and a borrowed spanner to get the {t} the way I wanted it.",
    "Anyone who rides in the hills should think hard about the {t} before they buy.",
    "Support answered within a day, although they had little to say about the {t}.",
    "After four hundred miles the {t} shows some wear, but nothing that worries me.",
]
_PATHS = ["/2026/11/{slug}/", "/{slug}", "/posts/{slug}.html", "/archives/{n}", "/blog/{slug}/", "/story/{n}/{slug}"]
_THEMES = [
    '<main><article><h1>{title}</h1><time datetime="{when}"></time>{text}</article></main>{side}',
    '<div id="content"><div class="post"><h2 class="post-title">{title}</h2>'
    '<div class="entry">{text}</div></div></div>{side}',
    "<table><tr><td>{side}</td><td><b>{title}</b>{text}</td></tr></table>",
    '<article><h1>{title}</h1>{text}</article><section class="related">{cards}</section>',
]


@dataclass
class Site:
    server: Server
    name: str
    theme: str
    path: str
    feed: str  # "full", "summary" or none.
    marked_up: bool  # Its pages carry a canonical link and Open Graph tags.
    barrier: str  # "paywall", "bot check", "robots" or none.
    articles: list = field(default_factory=list)


class Blogosphere(ExitStack):
    def __init__(self, seed, sites=120, articles=500):
        super().__init__()
        self.random = random.Random(seed)
        self.sites = [self._site(number) for number in range(sites)]
        self.articles, self.site_of, self.article_at, self.invalid = [], {}, {}, {}
        for number in range(articles):
            self._article(number)
        self.results = {
            name: self._results(name, share) for name, share in (("wp", 0.36), ("gdelt", 0.33), ("alert", 0.3))
        }
        self.wordpress = self.enter_context(services.FakeWordPressCom(self.results["wp"], "127.0.2.1"))
        self.gdelt = self.enter_context(services.FakeGdelt(self.results["gdelt"], "127.0.2.2"))
        alert = blogs.alert([(post.url, post.title, post.text[:150]) for post in self.results["alert"]])
        self.alert_url = self.enter_context(Server("127.0.2.3")).add(
            "/alerts/feeds/1/2", Reply(alert, content_type="text/xml")
        )

    @property
    def services(self):
        return f"wordpress-com={self.wordpress.url} gdelt={self.gdelt.url}"

    def reachable(self):
        """What some service returns, and what open pages link to from there, however far."""
        found = {self.article_at.get(canonical_url(post.url)) for posts in self.results.values() for post in posts} - {
            None
        }
        waiting = list(found)
        while waiting:
            number = waiting.pop()
            if not self.site_of[number].barrier:
                cited = {self.article_at[canonical_url(url)] for url in self.articles[number].links}
                # Behind a barrier, only a service can tell that a page is about the subject.
                new = {other for other in cited - found if not self.site_of[other].barrier}
                found |= new
                waiting += new
        return found

    def score(self, urls):
        kept = [self.article_at.get(canonical_url(url)) for url in urls]
        valid = [number for number in kept if number is not None]
        reachable = self.reachable()
        return {
            "reachable": len(reachable),
            "collected": len(reachable & set(valid)) / len(reachable),
            "twice": len(valid) - len(set(valid)),
            "valid": len(valid) / len(kept),
            "wrongly kept": sorted(
                self.invalid.get(canonical_url(u), u) for u, n in zip(urls, kept, strict=True) if n is None
            ),
            "missed": sorted(self.articles[number].url for number in reachable - set(valid)),
        }

    def _site(self, number):
        pick = self.random.choice
        server = self.enter_context(Server(f"127.0.1.{number + 1}"))
        barrier = pick([""] * 17 + ["paywall", "bot check", "robots"])
        site = Site(
            server,
            f"Cycling notes {number}",
            pick(_THEMES),
            pick(_PATHS),
            pick(["full", "summary", ""]),
            pick([True, False]),
            barrier,
        )
        server.add("/", lambda _: self._listing(site, site.name))
        if barrier == "robots":
            server.add("/robots.txt", Reply("User-agent: *\nDisallow: /", content_type="text/plain"))
        if site.feed:
            server.add("/feed", lambda _: self._feed(site))
        return site

    def _prose(self, sentences):
        return " ".join(self.random.choice(_SENTENCES).format(t=self.random.choice(_THINGS)) for _ in range(sentences))

    def _article(self, number):
        rng = self.random
        site = self.site_of[number] = rng.choice(self.sites)
        title = rng.choice(_HEADLINES).format(s=SUBJECT, t=rng.choice(_THINGS)) + f", part {number}"
        text = f"I have been riding the {SUBJECT} since spring. {self._prose(rng.choice([2, 6, 12, 30]))}"
        cited = rng.sample(self.articles, min(len(self.articles), rng.choice([0, 0, 1, 1, 2, 6])))
        post = blogs.Post(
            "", title, text, blogs.ago(minutes=rng.randrange(60, 20 * 1440)), tuple(one.url for one in cited)
        )
        path = site.path.format(slug="-".join(title.lower().replace(",", "").split()), n=1000 + number)
        post.url = site.server.add(path, lambda _: self._page(site, post))
        moved = site.server.add(f"/go/{number}", redirect(post.url, 301))
        post.addresses = [post.url] * 6 + [
            f"{post.url}?utm_source=share",
            *([] if site.barrier == "robots" else [moved]),
        ]
        self.article_at |= {canonical_url(url): number for url in post.addresses}
        self.articles.append(post)
        site.articles.append(post)

    def _results(self, service, share):
        rng = self.random
        found = rng.sample(self.articles, int(share * len(self.articles)))
        results = [(rng.choice(post.addresses), post.title, post.text, post.published) for post in found]
        results += [self._invalid(f"{service}{number}") for number in range(len(found) // 9)]
        return [services.Post(n, when, text, title, url) for n, (url, title, text, when) in enumerate(results, 1)]

    def _invalid(self, name):
        """As a service's stale index shows it: with the subject in its text."""
        site = self.random.choice([site for site in self.sites if site.articles and not site.barrier])
        other = f"<article><h1>A week of soups</h1><p>{self._prose(8)}</p></article>"
        farm = "".join(f'<a href="/best-{name}-{n}">Best cheap {SUBJECT} deals {n}</a> ' for n in range(150))
        kind, path, title, reply = self.random.choice(
            [
                (
                    "gone",
                    f"/old-{name}-post",
                    f"My {SUBJECT} review",
                    Reply("Not found", self.random.choice([404, 410])),
                ),
                (
                    "soft 404",
                    f"/lost-{name}-post",
                    f"{SUBJECT} tips",
                    blogs.page("Page not found", "<h1>Nothing here</h1>"),
                ),
                ("sent home", f"/moved-{name}-post", f"{SUBJECT} news", redirect(f"{site.server.url}/")),
                ("home", "/", site.name, lambda _: self._listing(site, site.name)),
                ("tag", f"/tag/{name}/", f"{SUBJECT} archives", lambda _: self._listing(site, f"{SUBJECT} archives")),
                ("search", f"/search/{name}", f"Search results for {SUBJECT}", lambda _: self._listing(site, "Search")),
                ("unmarked list", f"/e-bikes-{name}", "E-bikes", lambda _: self._listing(site, "E-bikes")),
                (
                    "link farm",
                    f"/deals-{name}",
                    f"{SUBJECT} deals",
                    blogs.page(f"{SUBJECT} deals", f"<div>{farm}</div>"),
                ),
                (
                    "off the subject",
                    f"/soups-{name}",
                    "A week of soups",
                    blogs.page("A week of soups", other + self._side(site)),
                ),
            ]
        )
        url = site.server.add(path, reply)
        self.invalid[canonical_url(url)] = kind
        return url, title, f"More on the {SUBJECT} …", blogs.ago(days=self.random.randrange(1, 20))

    def _side(self, site):
        recent = "".join(f'<li><a href="{post.url}">{escape(post.title)}</a></li>' for post in site.articles[-5:])
        return f'<div class="sidebar"><h3>Recent posts</h3><ul>{recent}</ul></div>'

    def _cards(self, posts):
        return "".join(
            f'<article><h2><a href="{post.url}">{escape(post.title)}</a></h2>'
            f"<p>{escape(post.text[:160])}…</p></article>"
            for post in posts
        )

    def _listing(self, site, title):
        return blogs.page(
            title, f"<h1>{title}</h1>{self._cards((site.articles + self.articles)[:8])}", self._head(site)
        )

    def _head(self, site, post=None):
        head = '<link rel="alternate" type="application/rss+xml" href="/feed">' if site.feed else ""
        if post and site.marked_up:
            data = json.dumps(
                {"@type": "BlogPosting", "headline": post.title, "datePublished": post.published.isoformat()}
            )
            head += f'<link rel="canonical" href="{post.url}"><meta property="og:type" content="article">'
            head += f'<script type="application/ld+json">{data}</script>'
        return head

    def _page(self, site, post):
        if site.barrier == "bot check":
            return Reply("<title>Just a moment...</title>", 403, {"cf-mitigated": "challenge"})
        text = (
            "<p>Subscribe to keep reading. Already a subscriber? Sign in.</p>"
            if site.barrier == "paywall"
            else post.html
        )
        parts = {"title": escape(post.title), "when": post.published.isoformat(), "text": text}
        body = site.theme.format(**parts, side=self._side(site), cards=self._cards(site.articles[:3]))
        return blogs.page(f"{post.title} – {site.name}", body, self._head(site, post))

    def _feed(self, site):
        newest = sorted(site.articles, key=lambda post: post.published)[-3:]
        items = [blogs.item(post, full=site.feed == "full" and not site.barrier) for post in newest]
        return Reply(blogs.rss(items, site.name, site.server.url), content_type="application/rss+xml")
