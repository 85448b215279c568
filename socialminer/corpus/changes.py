"""Every change to how articles count passes through here, so that counts and derived results follow it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from socialminer.corpus.db import chunks, insert_rows, update_rows
from socialminer.corpus.models import Article, Day, Domain, Outlet, Standing
from socialminer.corpus.select import columns
from socialminer.corpus.select.request_cache import clear_request_cache
from socialminer.jobs.requests import wake

STANDING = Case(
    When(merged_into__isnull=False, then=Standing.MERGED),
    When(withdrawn=True, then=Standing.WITHDRAWN),
    When(Q(hidden=True) | Exists(Outlet.objects.filter(pk=OuterRef("outlet_id"), hidden=True)), then=Standing.HIDDEN),
    When(overruled=True, then=Standing.MENTION),
    When(~Q(rejected=""), then=Standing.REJECTED),
    When(mention=False, then=Standing.CONTEXT),
    default=Standing.MENTION,
)


class Change:
    """One revision of a domain. Call `include` before altering or deleting articles; give new ones `revision`."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.revision = domain.revision + 1
        self.happened = False  # Set it for a change that touches no article.
        self._before: Counter[date] = Counter()
        self._touched: set[int] = set()

    @property
    def articles(self) -> QuerySet[Article]:
        return Article.objects.filter(domain=self.domain, revision=self.revision)

    def include(self, articles: QuerySet[Article]) -> None:
        untouched = articles.filter(domain=self.domain).exclude(revision=self.revision)
        self._before.update(self._mentions_by_day(untouched))
        self.happened |= untouched.update(revision=self.revision) > 0

    def include_ids(self, ids: Iterable[int]) -> None:
        for chunk in chunks(ids):
            self.include(Article.objects.filter(pk__in=chunk))

    def _finish(self) -> None:
        if not (self.happened or self.articles.exists()):
            return
        self.articles.exclude(standing=STANDING).update(standing=STANDING)
        self._count_days(self._mentions_by_day(self.articles))
        columns.refresh(self.domain.pk, self._touched)
        clear_request_cache()
        Domain.objects.filter(pk=self.domain.pk).update(revision=self.revision)
        self.domain.revision = self.revision
        wake()

    def _mentions_by_day(self, articles: QuerySet[Article]) -> Counter[date]:
        """It also notes their ids, which are gone by the end if the articles are deleted."""
        # Standing is tested here and not in SQL, where it would tempt the planner to walk all of the domain's mentions.
        rows = set(articles.order_by().values_list("pk", "standing", "day"))
        self._touched.update(pk for pk, _, _ in rows)
        return Counter(day for _, standing, day in rows if day and standing == Standing.MENTION)

    def _count_days(self, after: Counter[date]) -> None:
        for dates in chunks(sorted({*after, *self._before})):
            growth = {day: after[day] - self._before[day] for day in dates}
            known = Day.objects.filter(domain=self.domain, date__in=dates).values_list("pk", "date", "mentions")
            moved = [(mentions + growth.pop(day), self.revision, pk) for pk, day, mentions in known]
            update_rows(Day, ["mentions", "revision"], moved)
            new = [(self.domain.pk, day, count, self.revision) for day, count in growth.items()]
            insert_rows(Day, ["domain", "date", "mentions", "revision"], new)


@contextmanager
def locked(domain: Domain) -> Iterator[Domain]:
    """A transaction that holds the domain's lock, with a fresh copy of it. Unlike a change, it may hold changes."""
    with transaction.atomic():
        yield Domain.objects.select_for_update(no_key=True).get(pk=domain.pk)


@contextmanager
def changing(domain: Domain) -> Iterator[Change]:
    """A transaction that holds the domain's lock. `change.domain` is a fresh copy of the domain."""
    with locked(domain) as fresh:
        change = Change(fresh)
        yield change
        change._finish()
    domain.revision = change.domain.revision


def flag_articles(domain: Domain, articles: QuerySet[Article], **flags: Any) -> None:
    """Set `hidden`, `overruled`, `rejected` or `mention`."""
    with changing(domain) as change:
        change.include(articles.exclude(**flags))
        change.articles.update(**flags)


def hide_outlets(domain: Domain, outlet_ids: Iterable[int], *, hidden: bool = True) -> None:
    with changing(domain) as change:
        outlets = Outlet.objects.filter(domain=domain, pk__in=list(outlet_ids)).exclude(hidden=hidden)
        change.include(Article.objects.filter(outlet__in=outlets))
        change.happened |= outlets.update(hidden=hidden) > 0
