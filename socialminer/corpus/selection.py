"""The one way out. Every count, list, chart and export comes from a Selection."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count, QuerySet

from socialminer.corpus import index
from socialminer.corpus.models import Article, Domain, Sighting, Standing
from socialminer.errors import UserError
from socialminer.mining.query.parser import parse

NO_STORY = 0
_PARAMETERS = {"start": "from", "end": "to", "query": "q"}
_EXACT = ("outlet", "author", "channel", "language", "country", "sentiment")


@dataclass(frozen=True)
class Selection:
    """A domain's mentions, narrowed by dates, a query and filters. It round-trips through a URL."""

    domain: Domain
    start: date | None = None
    end: date | None = None  # Inclusive.
    query: str = ""
    outlet: int | None = None
    author: int | None = None
    source: int | None = None
    story: int | None = None  # NO_STORY selects the articles that are in none.
    channel: str = ""
    language: str = ""
    country: str = ""
    sentiment: str = ""

    @classmethod
    def from_params(cls, domain: Domain, params: Mapping[str, Any]) -> "Selection":
        values: dict[str, Any] = {}
        for field in fields(cls)[1:]:
            parameter = _PARAMETERS.get(field.name, field.name)
            if text := str(params.get(parameter) or "").strip():
                try:
                    read: Any = date.fromisoformat if field.name in ("start", "end") else int
                    values[field.name] = text if field.type is str else read(text)
                except ValueError:
                    raise UserError(f"“{text}” is no valid value for “{parameter}”.") from None
        return cls(domain, **values)

    def params(self) -> dict[str, str]:
        chosen = ((field, getattr(self, field.name)) for field in fields(self)[1:])
        return {
            _PARAMETERS.get(field.name, field.name): str(value) for field, value in chosen if value != field.default
        }

    def query_string(self) -> str:
        return urlencode(self.params())

    def but(self, **changes: Any) -> "Selection":
        return replace(self, **changes)

    def articles(self) -> QuerySet[Article]:
        found = Article.objects.filter(domain=self.domain, standing=Standing.MENTION, **self._within("day"))
        found = found.filter(**{name: value for name in _EXACT if (value := getattr(self, name))})
        if self.story is not None:
            found = found.filter(story=self.story or None)
        if self.source is not None:
            found = found.filter(pk__in=Sighting.objects.filter(source=self.source).values("article"))
        return index.narrow(found, self.domain.pk, parse(self.query)) if self.query else found

    def count(self) -> int:
        return self.articles().count()

    def daily_counts(self) -> dict[date, int]:
        """Days without mentions, and undated articles, are left out."""
        if self == Selection(self.domain, self.start, self.end):
            days = self.domain.days.filter(mentions__gt=0, **self._within("date"))
            return dict(days.order_by("date").values_list("date", "mentions"))
        counts = self.articles().order_by("day").values_list("day").annotate(Count("pk"))
        return {day: count for day, count in counts if day}

    def _within(self, column: str) -> dict[str, date]:
        bounds = {f"{column}__gte": self.start, f"{column}__lte": self.end}
        return {lookup: day for lookup, day in bounds.items() if day}
