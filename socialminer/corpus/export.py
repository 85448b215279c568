"""Every article of a Selection as a row. It is for reading, not a backup: links and threads are left out."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django.db.models import OuterRef, Subquery, Value
from django.db.models.functions import Coalesce

from socialminer.corpus.bulk import chunks
from socialminer.corpus.models import AUTHORITY, Article, Sighting
from socialminer.corpus.public_ids import OLDEST_FIRST, PublicIds
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_list
from socialminer.corpus.workbench.models import Note, Star, Tagging, Tone

COLUMNS = (
    *("id", "title", "text", "url", "site", "author", "published", "engagement", "channel", "language", "country"),
    *("day", "date_origin", "sentiment", "story", "authority", "cited_by", "sources", "tags", "starred", "notes"),
    "rating",
)
_READ: dict[str, Any] = {
    "text": "body__text",
    "site": "outlet__name",
    "author": "author__name",
    "story": "story__name",
    "authority": AUTHORITY,
    **{name: name for name in ("title", "url", "published", "day_only", "engagement", "channel", "language")},
    **{name: name for name in ("country", "date_origin", "cited_by", "rating")},
}
_NAMES = ("id", "pk", "day", *_READ, "sentiment")
_CHUNK = 2000


def rows(selection: Selection) -> Iterator[dict[str, Any]]:
    """Oldest first. The ids are fixed by this call, so articles that arrive during a download do not change it."""
    ids = array("q", selection.articles().order_by(*OLDEST_FIRST, "pk").values_list("pk", flat=True).iterator())
    names = PublicIds(selection.domain)
    return (row for chunk in chunks(ids, _CHUNK) for row in rows_of(selection, chunk, names))


def table(selection: Selection) -> Iterator[list[Any]]:
    """The rows as cells, in the order of COLUMNS."""
    return (list(row.values()) for row in rows(selection))


def rows_of(selection: Selection, ids: list[int], names: PublicIds | None = None) -> Iterator[dict[str, Any]]:
    """These articles of the selection, in this order."""
    names = names or PublicIds(selection.domain)
    among = {"article__in": id_list(ids)}
    sources = _joined(Sighting.objects.filter(**among).values_list("article", "source__name"))
    tags = _joined(Tagging.objects.filter(**among, removed=False).values_list("article", "tag__name"))
    notes = _joined(Note.objects.filter(**among).values_list("article", "text"))
    starred = set(Star.objects.filter(**among).values_list("article", flat=True))
    stored = names.rows(Article.objects.filter(pk__in=id_list(ids)), *_READ.values(), sentiment_column(selection))
    by_id = {values[1]: values for values in stored}
    blank = dict.fromkeys(COLUMNS, "")  # It gives the keys their order.
    for values in filter(None, map(by_id.get, ids)):
        row: dict[str, Any] = blank.copy()
        row.update(zip(_NAMES, values, strict=True))
        pk, when = row.pop("pk"), moment(row["published"]) or ""
        row["published"], row["day"] = when[:10] if row.pop("day_only") else when, str(row["day"] or "")
        row["sources"], row["authority"] = sources.get(pk, ""), round(row["authority"], 4)
        row["tags"], row["notes"], row["starred"] = tags.get(pk, ""), notes.get(pk, ""), "yes" if pk in starred else ""
        yield row


def sentiment_column(selection: Selection) -> Any:
    """Towards the selection's brand."""
    tones = Tone.objects.filter(article=OuterRef("pk"), brand=selection.towards.key)
    return Coalesce(Subquery(tones.values("label")), Value(""))


def moment(published: datetime | None) -> str | None:
    """The store gives times in UTC."""
    return f"{published.isoformat()[:19]}Z" if published else None


def _joined(pairs: Iterable[tuple[int, str]]) -> dict[int, str]:
    texts = defaultdict(set)
    for pk, text in pairs:
        texts[pk].add(text)
    return {pk: "; ".join(sorted(found)) for pk, found in texts.items()}
