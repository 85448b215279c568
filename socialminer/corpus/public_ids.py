"""The ids by which exports name articles: the file's own where that is unique, else one made from the article itself.

Neither depends on the order of arrival, or on which articles are selected.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from functools import lru_cache
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, QuerySet, When

from socialminer.corpus.keys import hashed
from socialminer.corpus.models import Article, Domain, Standing
from socialminer.corpus.models.articles import external_key
from socialminer.corpus.sql import id_list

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


def public_ids(domain: Domain, articles: QuerySet[Article]) -> dict[int, str]:
    """By primary key."""
    return {pk: name for name, pk, _ in PublicIds(domain).rows(articles)}


def _content_id(own: str, title: str, lead: str, published: datetime | None, day_only: bool) -> str:
    # A date is not its midnight, which may lie on another of the domain's days, where no twin is looked for.
    when = (published.date() if day_only else published).isoformat() if published else ""
    return _hashed_id(hashed(own, title, lead, when))


def _hashed_id(key: int) -> str:
    return f"article:{key % 2**64:016x}"
