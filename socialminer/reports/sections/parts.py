"""Small pieces that several sections are made of."""

from collections.abc import Iterable, Sequence

from django.utils.encoding import iri_to_uri

from socialminer.analysis.volume.timeline import Timeline
from socialminer.corpus.models import Article
from socialminer.corpus.select.facets import Part
from socialminer.mining.text.titles import bare_title
from socialminer.reports.model import Bar, Flag, Item, Series, TimeChart
from socialminer.reports.text import clipped
from socialminer.wording import day, number, percent, web_address

_LONGEST_URL = 2000  # Office refuses longer links.


def quoted(name: str, width: int = 70) -> str:
    return f"“{clipped(name, width)}”"


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def share_bar(part: Part, total: int | None, color: str = "1") -> Bar:
    """Without a total, the count stands alone."""
    text = f"{number(part.count)} ({percent(part.count / total)})" if total else number(part.count)
    return Bar(clipped(part.label, 80), part.count, text, color, part.selection.query_string())


def time_chart(title: str, timeline: Timeline, series: Sequence[Series], flags: Sequence[Flag] = ()) -> TimeChart:
    unit, starts = timeline.unit, [bar.start for bar in timeline.bars]
    if unit == "month":
        labels = [f"{start:%b} {start.year}" for start in starts]
    else:
        month = "%b %y" if len(timeline.whole) > 300 else "%b"
        labels = [f"{start.day} {start:{month}}" for start in starts]
    return TimeChart(f"{title} by {unit}", unit, list(map(str, starts)), labels, list(series), list(flags))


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
