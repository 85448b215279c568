"""Every article of a Selection as a row. It is for reading, not a backup: links and threads are left out.

Neither depends on the order of arrival, or on which articles are selected.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from functools import lru_cache
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from socialminer.corpus.annotations.models import Note, Star, Tagging
from socialminer.corpus.db import chunks, id_list
from socialminer.corpus.ingest.keys import hashed
from socialminer.corpus.models import AUTHORITY, Article, Domain, Sighting, Standing, Tone
from socialminer.corpus.models.articles import external_key
from socialminer.corpus.select.selection import Selection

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

OLDEST_FIRST = (F("day").asc(nulls_last=True), "published")

_NAMESAKES = (
    Article.objects.alias(key=external_key("domain", "external_id"))
    .filter(key=external_key(OuterRef("domain"), OuterRef("external_id")), external_id=OuterRef("external_id"))
    .exclude(pk=OuterRef("pk"))
    .exclude(standing__in=[Standing.MERGED, Standing.WITHDRAWN])
)
_OWN_ID = Case(When(external_id="", then=None), When(Exists(_NAMESAKES), then=None), default="external_id")
_SUPPLIED = [standing for standing in Standing if standing not in (Standing.MERGED, Standing.WITHDRAWN)]
_TELLING_TWINS_APART = ("author__key", "outlet__key", "url", "body__text", "thread__title", "parent__lead")


class PublicIds:
    """Remembers one day at a time, so that an export of any length can stream."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._by_content = lru_cache(maxsize=1)(self._name_by_content)

    def rows(self, articles: QuerySet[Article], *columns: Any) -> Iterator[tuple[Any, ...]]:
        """Oldest first, each article's public id, primary key, day and the values of `columns`."""
        rows = articles.order_by(*OLDEST_FIRST, "pk").values_list("address", _OWN_ID, "pk", "day", *columns)
        for row in rows.iterator():
            address, own, pk, day = row[:4]
            if own:
                yield row[1:]
            elif address is not None:
                yield _hashed_id(address), *row[2:]
            elif name := self._by_content(day).get(pk) or self._after_a_change(day).get(pk):
                yield name, *row[2:]

    def _after_a_change(self, day: date | None) -> dict[int, str]:
        """Outside a snapshot, an article can join a day that has been read, or be deleted."""
        self._by_content.cache_clear()
        return self._by_content(day)

    def _name_by_content(self, day: date | None) -> dict[int, str]:
        """Articles without an address that begin alike, such as two replies of "Thanks", are numbered by the rest."""
        unaddressed = self._domain.articles.filter(standing__in=_SUPPLIED, day=day, address=None)
        alike = defaultdict(list)
        for row in unaddressed.values_list("pk", "external_id", "title", "lead", "published", "day_only"):
            alike[_content_id(*row[1:])].append(row[0])
        ids = {pk: name for name, pks in alike.items() for pk in pks}
        if twins := [pk for pks in alike.values() if len(pks) > 1 for pk in pks]:
            rest = Article.objects.filter(pk__in=id_list(twins)).values_list(*_TELLING_TWINS_APART, "pk")
            seen: Counter[str] = Counter()
            for *_, pk in sorted(rest, key=lambda row: [value or "" for value in row]):
                seen[name := ids[pk]] += 1
                ids[pk] = f"{name}-{seen[name]}" if seen[name] > 1 else name
        return ids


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


def public_ids(domain: Domain, articles: QuerySet[Article]) -> dict[int, str]:
    """By primary key."""
    return {pk: name for name, pk, _ in PublicIds(domain).rows(articles)}


def _content_id(own: str, title: str, lead: str, published: datetime | None, day_only: bool) -> str:
    # A date is not its midnight, which may lie on another of the domain's days, where no twin is looked for.
    when = (published.date() if day_only else published).isoformat() if published else ""
    return _hashed_id(hashed(own, title, lead, when))


def _hashed_id(key: int) -> str:
    return f"article:{key % 2**64:016x}"
