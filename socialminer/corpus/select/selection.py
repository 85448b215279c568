"""The one way out. Every count, list, chart and export comes from a Selection."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import Field, dataclass, fields, replace
from datetime import date
from functools import reduce
from itertools import chain, groupby, islice
from operator import and_
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.db.models import Q, QuerySet, Window
from django.db.models.functions import RowNumber

from socialminer.corpus import brands
from socialminer.corpus.annotations.models import Note, ReadMark, Star, Tagging
from socialminer.corpus.db import id_array, id_list
from socialminer.corpus.models import Article, Author, Domain, Link, Outlet, RivalStory, Standing
from socialminer.corpus.select import filters
from socialminer.corpus.select.columns import ColumnTable, Numbers
from socialminer.corpus.select.filters import Clause
from socialminer.corpus.select.mentions import kept_by
from socialminer.corpus.select.request_cache import cached_per_request
from socialminer.errors import UserError
from socialminer.mining.query import compose
from socialminer.mining.query.parser import parse

NO_STORY = 0
UNKNOWN = "none"  # As a channel, language, country or sentiment, it selects the articles that have none.
MOST_IDS = 1000
# A longer list, such as thousands of feeds, is written in runs: 4..900,902.
_MOST_SINGLE, _MOST_IN_RUNS = 100, 10_100

_PARAMETERS = {"start": "from", "end": "to", "query": "q"}
_CHOICES = {"own": ("without", "only"), "moves": ("leaving", "arriving"), "copies": ("copies", "originals")}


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
    sentiment: str = ""  # Towards the selected brand, or else the own one.
    tag: int | None = None
    starred: bool = False
    noted: bool = False
    unread: int | None = None  # By this user.
    own: str = ""  # "without" or "only" the client's own outlets and authors.
    undated: bool = False
    sources: tuple[int, ...] = ()  # Supplied by any of these.
    link: int | None = None  # Citing the address with this key.
    first_source: int | None = None  # Supplied by this one before any other.
    other_than: tuple[int, ...] = ()  # In none of these stories.
    copy_key: int | None = None
    copies: str = ""  # "copies" of an earlier article of the same brand and sources, or the rest: "originals".
    ids: tuple[int, ...] = ()

    # A rival's id, or one of the keys in `corpus.brands`. It selects the articles about it, off-query ones too.
    brand: str = ""
    not_about: str = ""  # A key of the same kind.
    rival_story: int | None = None  # With those of the same name in other weeks.

    # The articles "leaving" or "arriving" if `draft` were the domain's query, and filtered these imported sources.
    moves: str = ""
    draft: str = ""
    filtering: tuple[int, ...] = ()
    unfiltering: tuple[int, ...] = ()

    @classmethod
    def from_params(cls, domain: Domain, params: Mapping[str, Any]) -> "Selection":
        values: dict[str, Any] = {}
        for field in fields(cls)[1:]:
            parameter = _PARAMETERS.get(field.name, field.name)
            if text := str(params.get(parameter) or "").strip():
                try:
                    values[field.name] = _read(field, text)
                except ValueError:
                    raise UserError(f"“{text[:80]}” is no valid value for “{parameter}”.", field=parameter) from None
        if values.get("start", date.min) > values.get("end", date.max):
            raise UserError("The period ends before it starts.", field="to")
        return cls(domain, **values)

    def params(self) -> dict[str, str]:
        chosen = ((field, getattr(self, field.name)) for field in fields(self)[1:])
        return {_PARAMETERS.get(f.name, f.name): _written(value) for f, value in chosen if value != f.default}

    def query_string(self) -> str:
        return urlencode(self.params())

    def but(self, **changes: Any) -> "Selection":
        return replace(self, **changes)

    def without(self, *names: str) -> "Selection":
        return replace(self, **{field.name: field.default for field in fields(self) if field.name in names})  # type: ignore[arg-type]

    def searching(self, query: str) -> "Selection":
        """Narrowed by a further query."""
        return replace(self, query=compose.every([self.query, query]))

    @property
    def rival(self) -> int | None:
        return int(self.brand) if self.brand.isdecimal() else None

    @property
    def towards(self) -> brands.Brand:
        """The brand that its sentiment is about."""
        return brands.brand_of(self.domain, self.brand)

    def about_brand(self) -> "Selection":
        """Only the articles that are about that brand, which is what any figure of opinion counts."""
        brand = self.towards
        return replace(self, brand=brand.key) if brand.is_named else self

    def articles(self, among: Iterable[int] | None = None) -> QuerySet[Article]:
        """All of its articles, or those `among` these ids. Any filter but dates is settled here, on the columns."""
        if self.has_only_dates():
            dates = {lookup: day for lookup, day in (("day__gte", self.start), ("day__lte", self.end)) if day}
            articles = Article.objects.filter(domain=self.domain, standing=Standing.MENTION, **dates)
            return articles if among is None else articles.filter(pk__in=id_list(among))
        table = self.table("day")  # The one that a page has already read for its count.
        ids = table.ids if among is None else table.ids[table.holding(np.fromiter(among, np.int64))]
        return Article.objects.filter(pk__in=id_list(ids.tolist()))

    @cached_per_request
    def table(self, *names: str) -> ColumnTable:
        """The same articles as columns, for counting: their ids and the named fields."""
        chosen = chain(self._dates(), self._scope(), self._facts(), self._marks())
        return filters.passing(self.domain.pk, chosen, *names)

    def count(self) -> int:
        if self.has_only_dates():
            undated = 0 if self.start or self.end else self.articles().filter(day=None).count()
            return sum(self.daily_counts().values()) + undated
        return len(self.table("day"))

    @cached_per_request
    def daily_counts(self) -> dict[date, int]:
        """Oldest first. Days without mentions, and undated articles, are left out."""
        if self.has_only_dates():
            days = self.domain.days.filter(mentions__gt=0, date__range=(self.start or date.min, self.end or date.max))
            return dict(days.order_by("date").values_list("date", "mentions"))
        return {day: count for day, count in self.table("day").counts("day") if day}

    def has_only_dates(self) -> bool:
        return self == Selection(self.domain, self.start, self.end)

    def _dates(self) -> Iterator[Clause]:
        if self.start or self.end:
            yield filters.dated(self.start, self.end)
        if self.undated:
            yield filters.equal("day", 0)

    def _scope(self) -> Iterator[Clause]:
        standings = [Standing.MENTION, Standing.CONTEXT] if self.brand else [Standing.MENTION]
        yield self._moving() if self.moves else filters.one_of("standing", standings)
        search = parse(self.query) if self.query else None
        if self.brand:
            yield from brands.about(self.domain, self.brand, search)
        elif search:
            yield filters.matching(self.domain.pk, search)
        if self.not_about:
            yield ~reduce(and_, brands.about(self.domain, self.not_about), filters.EVERYTHING)

    def _moving(self) -> Clause:
        whole = self.domain.sources.filter(Q(filtered=False) | Q(pk__in=self.unfiltering))
        exempt = filters.supplied_by(list(whole.exclude(pk__in=self.filtering).values_list("pk", flat=True)))
        stays = exempt | kept_by(self.domain.pk, self.draft)
        if self.moves == "arriving":
            return filters.one_of("standing", [Standing.CONTEXT]) & stays
        return filters.one_of("standing", [Standing.MENTION]) & ~filters.flagged("overruled") & ~stays

    def _facts(self) -> Iterator[Clause]:
        for name in ("channel", "language", "country"):
            if value := getattr(self, name):
                yield filters.labelled(name, ("" if value == UNKNOWN else value).__eq__)
        for column, number in (("outlet", self.outlet), ("author", self.author), ("story", self.story)):
            if number is not None:
                yield filters.equal(column, number)
        if self.sentiment:
            yield filters.toned(self.towards.key, "" if self.sentiment == UNKNOWN else self.sentiment)
        if self.source is not None:
            yield filters.supplied_by([self.source])
        if self.sources:
            yield filters.supplied_by(self.sources)
        if self.link is not None:
            citations = Link.objects.filter(domain=self.domain, kind=Link.Kind.CITES, target_key=self.link)
            yield filters.listed(citations, "source")
        if self.rival_story is not None:
            title = RivalStory.objects.filter(pk=self.rival_story).values("name")
            namesakes = RivalStory.objects.filter(rival=self.rival or 0, name__in=title)
            yield filters.listed(RivalStory.articles.through.objects.filter(rivalstory__in=namesakes))
        if self.first_source is not None:
            yield filters.supplied_by([self.first_source], first=True)
        if self.other_than:
            yield ~filters.one_of("story", self.other_than)
        if self.copy_key is not None:
            yield filters.listed(Article.objects.filter(copy_key=self.copy_key), "pk")
        if self.copies:
            yield filters.among(self._copies_or_originals())
        if self.ids:
            yield filters.one_of("id", self.ids)

    @cached_per_request
    def _copies_or_originals(self) -> Numbers:
        """An earlier copy that is not counted for this brand, or on these sources, cannot stand for the later ones."""
        chosen = self.without("copies").table("family")
        counted = Selection(self.domain, brand=self.brand, sources=self.sources).table("family")
        related = counted.take(np.isin(counted["family"], chosen["family"]))
        _, places, sizes = np.unique(related["family"], return_inverse=True, return_counts=True)
        repeated = Article.objects.filter(pk__in=id_list(related.ids[sizes[places] > 1].tolist()))
        turn = Window(RowNumber(), partition_by="copy_key", order_by=["published", "pk"])
        copies = repeated.exclude(copy_key=None).exclude(published=None).annotate(turn=turn).filter(turn__gt=1)
        is_copy = chosen.holding(id_array(copies.values("pk")))
        return chosen.ids[is_copy if self.copies == "copies" else ~is_copy]

    def _marks(self) -> Iterator[Clause]:
        if self.tag is not None:
            yield filters.listed(Tagging.objects.filter(tag=self.tag, removed=False))
        if self.starred:
            yield filters.listed(Star.objects.all())
        if self.noted:
            yield filters.listed(Note.objects.all())
        if self.unread is not None:
            yield ~filters.listed(ReadMark.objects.filter(user=self.unread))
        if self.own:
            outlets, authors = (model.objects.filter(domain=self.domain, own=True) for model in (Outlet, Author))
            own = filters.pointing_to("outlet", outlets) | filters.pointing_to("author", authors)
            yield own if self.own == "only" else ~own


def _read(field: Field, text: str) -> Any:
    if "\x00" in text or text not in _CHOICES.get(field.name, (text,)):
        raise ValueError(text)
    return _READERS[field.type](text)


def _written(value: Any) -> str:
    if not isinstance(value, tuple):
        return "1" if value is True else str(value)
    if len(value) <= _MOST_SINGLE:
        return ",".join(map(str, value))
    runs = ([pk for _, pk in run] for _, run in groupby(enumerate(value), lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _number(text: str) -> int:
    if not -(2**63) <= int(text) < 2**63:
        raise ValueError(text)
    return int(text)


def _numbers(text: str) -> tuple[int, ...]:
    if text.count(",") >= MOST_IDS:
        raise ValueError(text)
    ends = ([*map(_number, part.split("..", 1))] for part in text.split(","))
    numbers = tuple(islice(chain.from_iterable(range(run[0], run[-1] + 1) for run in ends), _MOST_IN_RUNS + 1))
    if not 0 < len(numbers) <= _MOST_IN_RUNS:
        raise ValueError(text)
    return numbers


_READERS: dict[Any, Callable[[str], Any]] = {
    str: str,
    bool: lambda text: text.lower() not in ("0", "false", "no"),
    int | None: _number,
    date | None: date.fromisoformat,
    tuple[int, ...]: _numbers,
}
