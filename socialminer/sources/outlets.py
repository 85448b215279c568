"""Which blog, paper, forum or account an address belongs to.

An outlet is a whole host, so the blogs of blogspot.com, substack.com and any other service that hands out subdomains
stay apart without being listed. Only hosts that share out their paths need a rule.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from socialminer.sources.urls import split_url, usable_url


@dataclass(frozen=True, slots=True)
class OutletRef:
    key: str
    name: str
    host: str = ""
    url: str = ""
    channel: str = ""


_ACCOUNT_PATHS = {
    host: re.compile(pattern, re.IGNORECASE)
    for hosts, pattern in {
        "x.com": r"/(?!(?:i|search|hashtag|intent|share|home)(?:/|$))\w+",
        "facebook.com": r"/groups/[^/]+|/(?!(?:watch|share|photo|reel|events|pages|\w+\.php)(?:/|$))[^/]+",
        "instagram.com": r"/(?!(?:p|reels?|tv|explore|stories)(?:/|$))[^/]+",
        "youtube.com": r"/@[^/]+|/(?:channel|user|c)/[^/]+",
        "linkedin.com": r"/(?:in|company)/[^/]+",
        "reddit.com": r"/(?:r|user)/[^/]+",
        "bsky.app": r"/profile/[^/]+",
        "medium.com": r"/(?!(?:p|m|tag)(?:/|$))[^/]+",
        "sites.google.com": r"/(?:site|view)/[^/]+",
        "livejournal.com": r"/(?:users|community)/[^/]+|/~[^/]+",
        "dev.to github.com gitlab.com t.me write.as note.com ameblo.jp blog.naver.com blog.csdn.net cnblogs.com "
        "world.hey.com buttondown.com buttondown.email radio.weblogs.com blogs.salon.com": r"/[^/]+",
    }.items()
    for host in hosts.split()
}
# On any host: Mastodon, TikTok and Threads accounts, and personal pages.
_PERSONAL_PATH = re.compile(r"/[@~][^/]+")
# Believed only where a source says that this is the outlet's page: elsewhere it may be a mere category.
_COMMUNITY_PATH = re.compile(r"/[@~][^/]+|/[cu]/[^/]+$")
_SUBSTACK_READER = re.compile(r"/pub/([\w-]+)")
_MOBILE_PREFIX = re.compile(r"^(?:m|mobile|www[0-9])\.(?=.+\.)")

_CHANNELS = {
    host: channel
    for channel, hosts in {
        "x": "x.com",
        "facebook": "facebook.com",
        "instagram": "instagram.com",
        "threads": "threads.com",
        "youtube": "youtube.com youtu.be",
        "tiktok": "tiktok.com",
        "linkedin": "linkedin.com",
        "reddit": "reddit.com",
        "bluesky": "bsky.app",
        "telegram": "t.me",
        "mastodon": "mastodon.social mastodon.online mstdn.social fosstodon.org hachyderm.io",
        "forum": "news.ycombinator.com stackexchange.com stackoverflow.com quora.com lobste.rs",
        "review": "trustpilot.com yelp.com tripadvisor.com g2.com capterra.com",
        "blog": "blogspot.com wordpress.com substack.com medium.com tumblr.com typepad.com livejournal.com ghost.io "
        "dev.to hashnode.dev bearblog.dev micro.blog write.as github.io",
    }.items()
    for host in hosts.split()
}
_PLATFORM_NAMES = {*_CHANNELS.values(), "twitter", "x (twitter)", "medium", "github"}


def outlet_of(url: str = "", site: str = "", outlet_url: str = "") -> OutletRef | None:
    """The outlet of an article, from the best evidence: the outlet's own page, the article's address, its `site`."""
    for address, fallback in ((outlet_url, _COMMUNITY_PATH), (url, _PERSONAL_PATH)):
        if address and (place := _place(address, fallback)):
            return _outlet_at(*place, site, address.lstrip()[:5].lower() == "http:")
    return _outlet_called(site)


def _place(url: str, fallback: re.Pattern[str]) -> tuple[str, str] | None:
    """The host, and the part of the path that names an account on it."""
    host, path, _, _ = split_url(url)
    if not host:
        return None
    if host == "open.substack.com" and (match := _SUBSTACK_READER.match(path)):
        return f"{match[1].lower()}.substack.com", ""
    if host.endswith(".medium.com"):
        return "medium.com", "/@" + host.removesuffix(".medium.com")
    match = _ACCOUNT_PATHS.get(host, fallback).match(path)
    return host, match[0] if match else ""


@lru_cache(maxsize=65536)
def _outlet_at(host: str, account: str, site: str, insecure: bool) -> OutletRef:
    host = _MOBILE_PREFIX.sub("", host)
    name = " ".join(site.split())
    if not name or _is_address(name) or (account and name.lower() in _PLATFORM_NAMES):
        name = host + account
    labels = host.split(".")
    channel = next(filter(None, (_CHANNELS.get(".".join(labels[start:])) for start in range(len(labels)))), "")
    url = f"{'http' if insecure else 'https'}://{host}{account or '/'}"
    return OutletRef(key=host + account.lower(), name=name, host=host, url=url, channel=channel)


@lru_cache(maxsize=65536)
def _outlet_called(site: str) -> OutletRef | None:
    name = " ".join(site.split())
    if place := _place(usable_url(name), _PERSONAL_PATH):
        return _outlet_at(*place, "", False)
    return OutletRef(key=f"name:{name.casefold()}", name=name) if name else None


def _is_address(site: str) -> bool:
    """Whether `site` merely repeats an address. "Fool.com", with its capital, is a name."""
    return (site.islower() or "/" in site) and bool(usable_url(site))
