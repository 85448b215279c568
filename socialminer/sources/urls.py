"""Web addresses: which ones are usable, and when two of them name the same page."""

import re
import string
from functools import lru_cache
from urllib.parse import parse_qs, quote, unquote

MAX_URL_LENGTH = 4096

_URL = re.compile(
    r"https?://(?:[^/?#@\s\\]*@)?(?P<host>[^/?#:@\s\\]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{0,5}))?"
    r"(?P<path>/[^?#\x00-\x1f]*)?(?:\?(?P<query>[^#\x00-\x1f]*))?(?:#(?P<fragment>[^\x00-\x1f]*))?",
    re.IGNORECASE,
)
_HOST = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\]")
_WITHOUT_SCHEME = re.compile(r"(?://)?((?:[\w-]+\.)+[^\W\d_]{2,24}(?::[0-9]+)?(?:[/?#]\S*)?)")
_BLOGSPOT_COUNTRY = re.compile(r"\.blogspot\.(?:com?\.)?[a-z]{2}$")
_HOST_ALIASES = {
    "twitter.com": "x.com",
    "mobile.twitter.com": "x.com",
    "mobile.x.com": "x.com",
    "m.facebook.com": "facebook.com",
    "web.facebook.com": "facebook.com",
    "m.youtube.com": "youtube.com",
    "old.reddit.com": "reddit.com",
    "new.reddit.com": "reddit.com",
    "np.reddit.com": "reddit.com",
    "threads.net": "threads.com",
}

_REDIRECTOR = re.compile(
    r"https?://(?:[\w-]+\.)?(?:google\.(?:com?\.)?[a-z]{2,3}/(?:news/)?url|bing\.com/news/apiclick\.aspx"
    r"|facebook\.com/l\.php)\?([^#]*)",
    re.IGNORECASE,
)
_AMP_CACHE = re.compile(
    r"https?://(?:[\w.-]+\.ampproject\.org/[cv]|(?:www\.)?google\.(?:com?\.)?[a-z]{2,3}/amp)/(s/)?(.+)", re.IGNORECASE
)
# Only after a slug or a number: /tag/amp is a page about amplifiers.
_AMP_PATH = re.compile(r"(/[^/]*[-0-9][^/]*)/amp$|\.amp(\.html)$")
_AMP_HINT = ("/amp", ".amp.html")
_INDEX_PAGES = ("/index.html", "/index.htm", "/index.php")

_TRACKING = re.compile(
    r"(?:(?:utm|mtm|itm)_[^=]*|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|twclid|srsltid|igshid|mc_cid|mc_eid"
    r"|mkt_tok|_hsenc|_hsmi|_ga|_bhlid|ref_src)(?:=.*)?"
    r"|ref=(?:[\w-]+\.)+(?!html?$|php$)[a-z]{2,}|ref=(?:rss|feed)|source=rss.*|amp(?:=1|=true)?|outputType=amp",
    re.IGNORECASE,
)
# Comments, forum posts, posts that are anchors on a day's page, and routes of single-page sites.
_IDENTIFYING_FRAGMENT = re.compile(
    r"[a-z-]*(?:comment|post|msg|message|reply|answer|entry)s?[-_]?[0-9][\w-]*|[a-z]?[0-9]{4,}|!?/.+|!.+/.+", re.I
)
# Vendors spell the address of one post in many ways; its number is what they share.
_POST_KEYS = {
    "x.com": (re.compile(r"/(?:\w+|i/web)/status(?:es)?/([0-9]+)"), r"x.com/i/status/\1"),
    "reddit.com": (re.compile(r"(?:/(?:r|user)/[^/]+)?/comments/(\w+)(?:/[^/]*(/\w+))?"), r"reddit.com/comments/\1\2"),
    "youtu.be": (re.compile(r"/([\w-]+)"), r"youtube.com/watch?v=\1"),
}

_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~'()!*,@:")


def is_url(text: str) -> bool:
    """Whether `text` is meant as an address, as opposed to an id."""
    return text[:8].lower().startswith(("http://", "https://"))


def usable_url(text: str) -> str:
    """`text` as an http(s) address that is safe to show as a link, or "". A missing scheme is supplied."""
    text = text.strip()
    if len(text) > MAX_URL_LENGTH:
        return ""
    if match := _URL.fullmatch(text):
        return text if _canonical_host(match["host"]) else ""
    if match := _WITHOUT_SCHEME.fullmatch(text):
        return usable_url(f"https://{match[1]}")
    return ""


def unwrap(url: str) -> str:
    """The address that a known redirector or AMP cache carries inside `url`; any other address as it is."""
    if match := _REDIRECTOR.match(url):
        parameters = parse_qs(match[1])
        targets = (value for name in ("url", "q", "u") for value in parameters.get(name, ()))
        return next((target for target in targets if _URL.fullmatch(target)), url)
    if "amp" in url and (match := _AMP_CACHE.match(url)):
        return f"http{'s' if match[1] else ''}://{match[2]}"
    return url


def canonical_url(url: str) -> str:
    """The key that all spellings of one address share, or "" if `url` is no usable http(s) address.

    The key has no scheme and is for comparing only: show and fetch the original.
    """
    host, path, query, fragment = split_url(url)
    if not host:
        return ""
    if host in _POST_KEYS:
        pattern, key = _POST_KEYS[host]
        if match := pattern.match(path):
            return match.expand(key)
    if path.endswith(_AMP_HINT):
        path = _AMP_PATH.sub(r"\1\2", path)
    key = host + path
    if query and (query := _canonical_query(query, host)):
        key += f"?{query}"
    if fragment and _IDENTIFYING_FRAGMENT.fullmatch(fragment):
        key += f"#{fragment}"
    return key if key.isascii() and "%" not in key and " " not in key else _canonical_escapes(key)


def is_home_page(url: str) -> bool:
    """Whether `url` is a bare host, which names an outlet and is no article's identity."""
    host, path, query, fragment = split_url(url)
    if not host or (path and path not in _INDEX_PAGES):
        return False
    return not (query or fragment) or canonical_url(url) == host + path


def split_url(url: str) -> tuple[str, str, str, str]:
    """The unwrapped address as canonical host (with any unusual port), path without closing slash, query, fragment."""
    match = _URL.fullmatch(unwrap(url.strip())) if len(url) <= MAX_URL_LENGTH else None
    if not match:
        return "", "", "", ""
    host, port, path, query, fragment = match.groups("")
    host = _canonical_host(host)
    if host and port not in ("", "80", "443"):
        host += f":{port}"
    return host, path.rstrip("/"), query, fragment


@lru_cache(maxsize=65536)
def _canonical_host(host: str) -> str:
    try:
        host = host.lower().rstrip(".").encode("idna").decode("ascii")
    except UnicodeError:
        return ""
    for prefix in ("www.", "amp."):
        if host.startswith(prefix) and host.count(".") > 1:
            host = host.removeprefix(prefix)
    if not _HOST.fullmatch(host):
        return ""
    return _HOST_ALIASES.get(host) or _BLOGSPOT_COUNTRY.sub(".blogspot.com", host)


def _canonical_query(query: str, host: str) -> str:
    pairs = [pair for pair in query.replace("&amp;", "&").split("&") if pair and not _TRACKING.fullmatch(pair)]
    if host.endswith(".blogspot.com"):
        pairs = [pair for pair in pairs if pair not in ("m=0", "m=1")]
    elif f".{host}".endswith(".medium.com"):
        pairs = [pair for pair in pairs if not pair.startswith("source=")]
    return "&".join(sorted(pairs))


def _canonical_escapes(key: str) -> str:
    def settle(escape: re.Match[str]) -> str:
        character = unquote(escape[0])
        return character if character in _UNRESERVED else escape[0].upper()

    return quote(_ESCAPE.sub(settle, key), safe=string.punctuation, errors="replace")
