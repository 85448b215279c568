"""Every article of a Selection as a row. It is for reading, not a backup: links and threads are left out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC
from typing import Any

from django.db.models import F

from socialminer.corpus.bulk import chunks
from socialminer.corpus.models import AUTHORITY, Article, Sighting
from socialminer.corpus.public_ids import ID_COLUMNS, PublicIds
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_list
from socialminer.corpus.workbench.models import Note, RivalSentiment, Star, Tagging

COLUMNS = (
    *("id", "title", "text", "url", "site", "author", "published", "engagement", "channel", "language", "country"),
    *("day", "date_origin", "sentiment", "story", "authority", "cited_by", "sources", "tags", "starred", "notes"),
)
_READ: dict[str, Any] = {
    **{name: name for name in ID_COLUMNS},
    "text": "body__text",
    "site": "outlet__name",
    "author": "author__name",
    "story": "story__name",
    "authority": AUTHORITY,
    **{name: name for name in ("title", "url", "published", "day_only", "engagement", "channel", "language")},
    **{name: name for name in ("country", "day", "date_origin", "sentiment", "cited_by")},
}
_CHUNK = 2000


def rows(selection: Selection) -> Iterator[dict[str, Any]]:
    """Oldest first. The ids are fixed by this call, so articles that arrive during a download do not change it."""
    ordered = selection.articles().order_by(F("day").asc(nulls_last=True), "published", "pk")
    ids = list(ordered.values_list("pk", flat=True))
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
    towards_rival = dict(
        RivalSentiment.objects.filter(**among, rival=selection.rival or 0).values_list("article", "sentiment")
    )
    stored = Article.objects.filter(pk__in=id_list(ids)).values_list(*_READ.values())
    by_id = {row["pk"]: row for row in (dict(zip(_READ, values, strict=True)) for values in stored)}
    for row in filter(None, map(by_id.get, ids)):
        pk, when = row["pk"], row["published"]
        moment = when.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z") if when else ""
        row["id"], row["day"] = names.of([row[name] for name in ID_COLUMNS]), str(row["day"] or "")
        row["published"] = moment[:10] if row.pop("day_only") else moment
        if selection.rival is not None:
            row["sentiment"] = towards_rival.get(pk, "")
        marks = {"tags": tags.get(pk, ""), "notes": notes.get(pk, ""), "starred": "yes" if pk in starred else ""}
        row |= marks | {"sources": sources.get(pk, ""), "authority": round(row["authority"], 4)}
        yield {name: row[name] for name in COLUMNS}


def _joined(pairs: Iterable[tuple[int, str]]) -> dict[int, str]:
    texts = defaultdict(set)
    for pk, text in pairs:
        texts[pk].add(text)
    return {pk: "; ".join(sorted(found)) for pk, found in texts.items()}
