"""The one way out. Every count, list, chart and export comes from a Selection."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import Field, dataclass, fields, replace
from datetime import date
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import Exact

from socialminer.corpus import brands, index
from socialminer.corpus.judging import kept_by
from socialminer.corpus.models import Article, Author, Domain, Link, Outlet, Sighting, Standing
from socialminer.corpus.workbench.models import Note, ReadMark, RivalSentiment, RivalStory, Star, Tagging
from socialminer.errors import UserError
from socialminer.mining.query import compose
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query, all_of

NO_STORY = 0
UNKNOWN = "none"  # As a channel, language, country or sentiment, it selects the articles that have none.
MOST_IDS = 1000

_PARAMETERS = {"start": "from", "end": "to", "query": "q"}
_CHOICES = {"own": ("without", "only"), "moves": ("leaving", "arriving"), "copies": ("copies", "originals")}

# The source of an article's earliest sighting. Counts by it add up, as counts by `source` do not.
FIRST_SOURCE = Subquery(Sighting.objects.filter(article=OuterRef("pk")).order_by("pk").values("source")[:1])

_EARLIER = Q(published__lt=OuterRef("published")) | Q(published=OuterRef("published"), pk__lt=OuterRef("pk"))
# The additions hide `domain` and `standing` from the planner, which would walk their index and not the copy key's.
_IS_COPY = Q(
    Exists(
        Article.objects.alias(home=F("domain") + 0, counted=F("standing") + 0).filter(
            _EARLIER, copy_key=OuterRef("copy_key"), home=OuterRef("domain"), counted=Standing.MENTION
        )
    )
)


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
    sentiment: str = ""  # Towards the selected rival, or else the own brand.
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
    copies: str = ""  # "copies" of an earlier mention, or the rest: "originals".
    ids: tuple[int, ...] = ()

    # A rival's id, or one of the keys in `corpus.brands`. It selects by that brand's query, off-query articles too.
    brand: str = ""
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
                    raise UserError(f"“{text[:80]}” is no valid value for “{parameter}”.") from None
        if values.get("start", date.min) > values.get("end", date.max):
            raise UserError("The period ends before it starts.")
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

    def articles(self) -> QuerySet[Article]:
        conditions = (*self._scope(), *self._facts(), *self._marks())
        return Article.objects.filter(*conditions, domain=self.domain, **self._within("day"))

    def count(self) -> int:
        return self.articles().count()

    def daily_counts(self) -> dict[date, int]:
        """Days without mentions, and undated articles, are left out."""
        if self == Selection(self.domain, self.start, self.end):
            days = self.domain.days.filter(mentions__gt=0, **self._within("date"))
            return dict(days.order_by("date").values_list("date", "mentions"))
        counts = self.articles().order_by("day").values_list("day").annotate(Count("pk"))
        return {day: count for day, count in counts if day}

    def daily_story_counts(self) -> list[tuple[date, int | None, int]]:
        counts = self.articles().order_by("day", "story").values_list("day", "story").annotate(Count("pk"))
        return [(day, story, count) for day, story, count in counts if day]

    def _within(self, column: str) -> dict[str, date]:
        bounds = {f"{column}__gte": self.start, f"{column}__lte": self.end}
        return {lookup: day for lookup, day in bounds.items() if day}

    def _scope(self) -> Iterator[Q]:
        if self.moves:
            yield self._moving()
        else:
            yield Q(standing__in=[Standing.MENTION, Standing.CONTEXT]) if self.brand else Q(standing=Standing.MENTION)
        # As one query, the index intersects the two without listing all of a large brand's articles.
        required = [brands.brand_query(self.domain, self.brand).root] if self.brand else []
        required += [parse(self.query).root] if self.query else []
        if required:
            yield index.condition(self.domain.pk, Query(all_of(required)))

    def _moving(self) -> Q:
        exempt = Q(imported=True)
        if self.filtering or self.unfiltering:
            whole = self.domain.sources.filter(Q(filtered=False) | Q(pk__in=self.unfiltering))
            exempt = _supplied_by(whole.exclude(pk__in=self.filtering))
        stays = exempt | kept_by(self.domain.pk, self.draft)
        if self.moves == "arriving":
            return Q(standing=Standing.CONTEXT) & stays
        return Q(standing=Standing.MENTION, overruled=False) & ~stays

    def _facts(self) -> Iterator[Q]:
        for name in ("channel", "language", "country"):
            if value := getattr(self, name):
                yield Q(**{name: "" if value == UNKNOWN else value})
        for column, number in (("outlet", self.outlet), ("author", self.author), ("story", self.story)):
            if number is not None:
                yield Q(**{column: number or None})
        if self.sentiment:
            yield self._sentiment()
        if self.source is not None:
            yield _supplied_by([self.source])
        if self.sources:
            yield _supplied_by(self.sources)
        if self.link is not None:
            citations = Link.objects.filter(domain=self.domain, kind=Link.Kind.CITES, target_key=self.link)
            yield Q(pk__in=citations.values("source"))
        if self.rival_story is not None:
            title = RivalStory.objects.filter(pk=self.rival_story).values("name")
            namesakes = RivalStory.objects.filter(rival=self.rival or 0, name__in=title)
            yield _having(RivalStory.articles.through.objects.filter(rivalstory__in=namesakes))
        if self.first_source is not None:
            yield _supplied_by([self.first_source]) & Q(Exact(FIRST_SOURCE, self.first_source))
        if self.other_than:
            yield ~Q(story__in=self.other_than)
        if self.copy_key is not None:
            yield Q(copy_key=self.copy_key)
        if self.copies:
            yield _IS_COPY if self.copies == "copies" else ~_IS_COPY
        if self.undated:
            yield Q(day=None)
        if self.ids:
            yield Q(pk__in=self.ids)

    def _sentiment(self) -> Q:
        if self.rival is None:
            return Q(sentiment="" if self.sentiment == UNKNOWN else self.sentiment)
        rated = RivalSentiment.objects.filter(rival=self.rival).exclude(sentiment="")
        return ~_having(rated) if self.sentiment == UNKNOWN else _having(rated.filter(sentiment=self.sentiment))

    def _marks(self) -> Iterator[Q]:
        if self.tag is not None:
            yield _having(Tagging.objects.filter(tag=self.tag, removed=False))
        if self.starred:
            yield _having(Star.objects.all())
        if self.noted:
            yield _having(Note.objects.all())
        if self.unread is not None:
            yield Q(~Exists(ReadMark.objects.filter(user=self.unread, article=OuterRef("pk"))))
        if self.own:
            outlets, authors = (model.objects.filter(domain=self.domain, own=True) for model in (Outlet, Author))
            own = Q(outlet__in=outlets) | Q(author__in=authors)
            yield own if self.own == "only" else ~own


def _having(rows: QuerySet[Any]) -> Q:
    return Q(pk__in=rows.values("article"))


def _supplied_by(sources: Any) -> Q:
    return _having(Sighting.objects.filter(source__in=sources))


def _read(field: Field, text: str) -> Any:
    if "\x00" in text or text not in _CHOICES.get(field.name, (text,)):
        raise ValueError(text)
    return _READERS[field.type](text)


def _written(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else "1" if value is True else str(value)


def _number(text: str) -> int:
    if not -(2**63) <= int(text) < 2**63:
        raise ValueError(text)
    return int(text)


def _numbers(text: str) -> tuple[int, ...]:
    if text.count(",") >= MOST_IDS:
        raise ValueError(text)
    return tuple(map(_number, text.split(",")))


_READERS: dict[Any, Callable[[str], Any]] = {
    str: str,
    bool: lambda text: text.lower() not in ("0", "false", "no"),
    int | None: _number,
    date | None: date.fromisoformat,
    tuple[int, ...]: _numbers,
}
