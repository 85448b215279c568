"""Small pieces that several sections are made of."""

from collections.abc import Iterable

from django.utils.encoding import iri_to_uri

from socialminer.analysis.contrasts.basis import Basis
from socialminer.corpus.facets import Part
from socialminer.corpus.models import Article
from socialminer.mining.text.titles import bare_title
from socialminer.reports.model import Bar, Item
from socialminer.reports.text import clipped
from socialminer.wording import day, number, percent, web_address

_LONGEST_URL = 2000  # Office refuses longer links.


def quoted(name: str, width: int = 70) -> str:
    return f"“{clipped(name, width)}”"


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def share_bar(part: Part, total: int, color: str = "1") -> Bar:
    text = f"{number(part.count)} ({percent(part.count / total)})"
    return Bar(clipped(part.label, 80), part.count, text, color, part.selection.query_string())


def article_item(article: Article, title: str = "", *, text: str = "", remarks: Iterable[str] = ()) -> Item:
    outlet, author = (one.name if one else "" for one in (article.outlet, article.author))
    names = (clipped(name, 40) for name in dict.fromkeys([author, outlet]))
    return Item(
        title or clipped(bare_title(article.title, outlet) or article.headline, 125),
        text,
        " · ".join(filter(None, [*names, day(article.day), *remarks])),
        item_url(article.url),
        author=article.author.key if article.author else "",
    )


def item_url(address: str) -> str:
    url = iri_to_uri(web_address(address))
    return url if len(url) <= _LONGEST_URL else ""


def is_lower_bound(basis: Basis) -> bool:
    """A source that was read only in part is left out of a comparison, unless no comparison is possible."""
    return basis.is_capped and not (basis.is_comparable and basis.left_out)
