"""The ids by which exports name articles: the file's own where that is unique, else one made from the article itself.

Neither depends on the order of arrival, or on which articles are selected.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, QuerySet

from socialminer.corpus.keys import hashed
from socialminer.corpus.models import Article, Domain

ID_COLUMNS = ("pk", "external_id", "address", "title", "lead", "published")
_CONTENT = ("external_id", "title", "lead", "published")


class PublicIds:
    """Holds only the exceptions, so that an export of any length can stream."""

    def __init__(self, domain: Domain) -> None:
        self._articles = domain.articles.filter(merged_into=None).order_by()
        uses = self._articles.values_list("external_id").annotate(uses=Count("pk"))
        self._repeated = {"", *uses.filter(uses__gt=1).values_list("external_id", flat=True)}
        self._twins: dict[int, int] | None = None

    def of(self, row: Sequence[Any]) -> str:
        """`row` begins with the values of ID_COLUMNS."""
        pk, own, address = row[:3]
        if own not in self._repeated:
            return own
        if address is not None:
            return f"article:{address % 2**64:016x}"
        if self._twins is None:
            self._twins = self._number_twins()
        place = self._twins.get(pk, 1)
        return f"article:{_content_key(own, *row[3:6]) % 2**64:016x}" + (f"-{place}" if place > 1 else "")

    def _number_twins(self) -> dict[int, int]:
        """Articles without an address that begin alike, such as two replies of "Thanks", are numbered by the rest."""
        unaddressed = self._articles.filter(address=None)
        alike = unaddressed.values_list(*_CONTENT).annotate(uses=Count("pk")).filter(uses__gt=1)
        shared = {_content_key(*content) for *content, _ in alike}
        if not shared:
            return {}
        rest = ("author__key", "outlet__key", "url", "body__text", "thread__title", "parent__lead")
        twins = sorted(
            (key, [value or "" for value in row[5:]], row[0])
            for row in unaddressed.values_list("pk", *_CONTENT, *rest).iterator()
            if (key := _content_key(*row[1:5])) in shared
        )
        seen: Counter[int] = Counter()
        places = {}
        for key, _, pk in twins:
            seen[key] += 1
            places[pk] = seen[key]
        return places


def public_ids(domain: Domain, articles: QuerySet[Article]) -> dict[int, str]:
    """By primary key."""
    ids = PublicIds(domain)
    return {row[0]: ids.of(row) for row in articles.values_list(*ID_COLUMNS).iterator()}


def _content_key(own: str, title: str, lead: str, published: Any) -> int:
    return hashed(own, title, lead, published.isoformat() if published else "")
