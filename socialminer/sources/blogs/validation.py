"""The rules that tell an article from what else search services return. Nothing here fetches."""

import re
from enum import StrEnum
from urllib.parse import parse_qs

from socialminer.sources.blogs.pages import WebPage
from socialminer.sources.outlets import outlet_of
from socialminer.sources.urls import canonical_url, is_home_page, split_url


class Reason(StrEnum):
    GONE = "The page is gone"
    UNREACHABLE = "The site could not be reached"
    HOME = "A home page"
    LISTING = "A tag, category or archive page"
    SEARCH = "A search page"
    LINK_FARM = "A link farm"
    NOT_AN_ARTICLE = "Not an article"


_PAGED = r"(?:/page/[0-9]+)?$"
_LISTING_PATH = re.compile(
    rf"/(?:tags?|tagged|category|categories|search/label|authors?)(?:/[^/]+)?{_PAGED}"
    rf"|(?:^|/blog|/archives?)/(?:19|20)[0-9]{{2}}/[01][0-9](?:/[0-3][0-9])?{_PAGED}"
    r"|/archives?$|/page/[0-9]{1,3}$",
    re.IGNORECASE,
)
_SEARCH_PATH = re.compile(r"^(?:/[^/]+)?/search(?:\.\w+)?$|^/search/[^/]+$", re.IGNORECASE)
_OTHER_PATH = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|mp[34]|zip|gz|exe|dmg|css|js|pdf|rss|atom)$"
    r"|^/(?:login|signin|signup|register|cart|privacy|privacy-policy|terms|contact|about|wp-login\.php)$",
    re.IGNORECASE,
)
_POST_ADDRESS = re.compile(
    r"^(?!.*/(?:products?|shop|store|docs?|wiki|support|help|dp|jobs?)/)"
    r"(?:.*(?:[-_][^-_/?]+){3}|.*[/=][0-9]{3}|.*/(?:blog|posts?|articles?|news|story|stories|archives?|p)/[^?]|\?p=)",
    re.IGNORECASE,
)
_ARTICLE_TYPE = re.compile(r"\w*(?:Article|Posting)|Review")
_ARTICLE_CLASSES = frozenset({"single", "single-post", "post-template", "item-view"})
_LISTING_CLASSES = frozenset({"archive", "tag-template", "author-template"})
_MISSING = re.compile(
    r"^(?:error )?404\b(?! \w+ \w+ \w+ \w+)|\b(?:page|post|article|blog|file) (?:not found|does ?n.t exist)"
    r"|^(?:not|nothing) found|\b(?:page|post|article|blog|site) (?:has been|was) (?:removed|deleted|suspended)"
    r"|\b(?:page|post|article|blog|site) is no longer available|domain (?:name )?(?:is|may be) for sale"
    r"|seite nicht gefunden|page introuvable|página no encontrada",
    re.IGNORECASE,
)
_WALL = re.compile(
    r"just a moment\.\.\.|checking your browser|verify (?:that )?you are (?:a )?human|are you a robot|access denied"
    r"|(?:complete|solve) the captcha|attention required|(?:enable|requires|turn on) (?:javascript|js|cookies)"
    r"|before you continue|we value your privacy|accept (?:all )?cookies|cookie (?:consent|settings|preferences)"
    r"|(?:subscribe|sign in|log in|register)(?: \w+)? to (?:continue|read|keep reading|unlock)"
    r"|(?:for|to) (?:paid |paying )?(?:subscribers|members) only|is for (?:paid|paying) subscribers"
    r"|already a subscriber",
    re.IGNORECASE,
)
_CONSENT_ADDRESS = re.compile(
    r"^(?:consent|guce|myprivacy|login|accounts)\.|^[^/]+/(?:consent|zustimmung|login|signin|subscribe|paywall)(?:[/?]|$)"
)
NOTICE_LENGTH = 600  # A longer text that has the words of an error page or a wall is an article about them.
_FARM_LINKS = 15
_PROSE_PER_LINK = 20  # Letters. A list of links with a sentence on each stays far above it.
_TEASERS = 3
_INTRODUCTION = 200  # Characters that a list of teasers may have above it.


def judge_address(url: str) -> Reason | None:
    """What the address alone gives away, which saves a request."""
    _, path, query, _ = split_url(url)
    key, outlet = canonical_url(url), outlet_of(url)
    if is_home_page(url) or (outlet and key.lower() == outlet.key and not _may_be_article(path)):
        return Reason.HOME
    if "#" in key:  # A post that is an anchor on a day's page, or a comment.
        return None
    names = set() if path else parse_qs(query).keys()
    if (names & {"tag", "cat", "author", "paged"} and not names & {"p", "id"}) or _LISTING_PATH.search(path):
        return Reason.LISTING
    if "s" in names or _SEARCH_PATH.search(path):
        return Reason.SEARCH
    return Reason.NOT_AN_ARTICLE if _OTHER_PATH.search(path) else None


def is_wall_address(url: str) -> bool:
    """Whether a redirect to this address is a request for consent or a login."""
    return bool(_CONSENT_ADDRESS.search(canonical_url(url)))


def is_wall(page: WebPage) -> bool:
    """Whether a paywall, a consent form, a bot check or a need for scripts hides the text."""
    if len(page.own_text) > NOTICE_LENGTH:
        return False
    return page.paid or not page.record.text or bool(_WALL.search(f"{page.heading}\n{page.own_text}"))


def judge_page(page: WebPage, *, in_feed: bool) -> Reason | None:
    """Why a page is no article. Being listed in its site's feed clears it of all but being a link farm."""
    if _is_link_farm(page, in_feed or declares_article(page)):
        return Reason.LINK_FARM
    if in_feed:
        return None
    if "SearchResultsPage" in page.types or "search-results" in page.classes:
        return Reason.SEARCH
    if page.classes & _LISTING_CLASSES or ("CollectionPage" in page.types and not declares_article(page)):
        return Reason.LISTING
    if declares_article(page):
        return None
    notices = (page.heading, page.record.title, page.record.text)
    if "error404" in page.classes or (page.prose < NOTICE_LENGTH and any(map(_MISSING.search, notices))):
        return Reason.GONE
    if page.teasers >= _TEASERS and len(page.own_text) < _INTRODUCTION and not is_wall(page):
        return Reason.LISTING
    return None


def declares_article(page: WebPage) -> bool:
    return bool(page.classes & _ARTICLE_CLASSES) or any(map(_ARTICLE_TYPE.fullmatch, page.types))


def is_post_address(url: str) -> bool:
    """Whether the address names one piece, by a slug, a number or its folder."""
    _, path, query, _ = split_url(url)
    return bool(_POST_ADDRESS.search(f"{path}?{query}")) and not judge_address(url) and not is_wall_address(url)


def reads_as_article(page: WebPage) -> bool:
    """For a page that no service or feed has offered as one. Most links lead to shops, manuals and reference works."""
    if declares_article(page):
        return True
    return "Product" not in page.types and (bool(page.record.published) or is_post_address(page.record.url))


def _is_link_farm(page: WebPage, vouched: bool) -> bool:
    # An extract may leave a farm's links out, so where there is hardly any text, those of the whole page count.
    bare = page.prose < _INTRODUCTION and not (vouched or page.paid or _WALL.search(page.record.text))
    links = max(page.text_links, page.outward_links if bare else 0)
    return links >= _FARM_LINKS and page.prose < links * _PROSE_PER_LINK


def _may_be_article(path: str) -> bool:
    """On hosts that share out their paths, a long slug at the top is a post and not an account."""
    return path.count("-") >= 3
