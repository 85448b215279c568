"""Checking what is derived from the articles' rows against them, and deriving it again where it is wrong.

A writer changes the rows and all of this in one transaction, so at any one moment they agree. The store is read a
stretch of ids at a time, each at one moment. A repair takes the domain's lock, and reads the rows again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, date
from enum import Enum

from django.db.models import Count, QuerySet

from socialminer.corpus.changes import STANDING, changing
from socialminer.corpus.db import id_list, snapshot, update_rows
from socialminer.corpus.ingest.sightings import day_of
from socialminer.corpus.models import Article, Column, Day, Domain, Standing
from socialminer.corpus.select import columns, index
from socialminer.wording import counted

STRETCH = 2000  # Articles or index entries.
_BLOCKS_A_STRETCH = 8
_LAST_ID = 2**63 - 1


class DataProblem(Enum):
    DAY_COUNT = "The count of mentions is wrong for {}.", "day"
    BLOCK = "The copy that charts and filters count from is unreadable in {}.", "place"
    COLUMNS = "The copy that charts and filters count from is wrong for {}.", "article"
    STANDING = "The record of what counts as a mention is wrong for {}.", "article"
    DAY = "The day does not follow from the time of publication for {}.", "article"
    INDEX = "The search index is missing or out of date for {}.", "article"
    WORDS = "The search index has lost track of {}.", "word"
    STRAY_ENTRY = "The search index still holds {}.", "removed article"

    def sentence(self, count: int) -> str:
        return self.value[0].format(counted(count, self.value[1]))


Progress = Callable[[int], object]  # It is told how many more articles have been read.
Wrong = dict[DataProblem, set[int]]  # The ids of the articles that have each problem.


def audit(progress: Progress = lambda _: None) -> Counter[DataProblem]:
    """How often each problem occurs. Deleted domains are left out: they are taken apart without keeping counts."""
    found: Counter[DataProblem] = Counter()
    for domain in Domain.objects.all():
        with snapshot():
            if Domain.objects.filter(pk=domain.pk).exists():
                found[DataProblem.DAY_COUNT] += len(_wrong_day_counts(domain))
                found[DataProblem.BLOCK] += len(_unreadable_blocks(domain))
    with snapshot():
        found[DataProblem.WORDS] = index.lost_words()
    for by_domain, stray in _stretches(progress):
        found[DataProblem.STRAY_ENTRY] += len(stray)
        for wrong in by_domain.values():
            found.update({problem: len(ids) for problem, ids in wrong.items()})
    return +found


def repair(found: Counter[DataProblem], progress: Progress = lambda _: None) -> None:
    """After an audit that found these problems. It is safe to repeat."""
    # Days and blocks come first, because any change to an article builds on them.
    for domain in Domain.objects.all() if found[DataProblem.DAY_COUNT] or found[DataProblem.BLOCK] else ():
        with changing(domain) as change:
            for day, mentions in _wrong_day_counts(domain).items():
                Day.objects.update_or_create(
                    {"mentions": mentions, "revision": change.revision}, domain=domain, date=day
                )
                change.happened = True
            # Their articles are then found to be missing, and are added.
            Column.objects.filter(domain=domain, block__in=_unreadable_blocks(domain)).delete()
    if found[DataProblem.WORDS] or found[DataProblem.INDEX] or found[DataProblem.STRAY_ENTRY]:
        index.rebuild_words()
    for by_domain, stray in _stretches(progress):
        if stray:
            index.remove(stray)
        for domain, wrong in by_domain.items():
            if any(wrong.values()):
                _repair_articles(domain, wrong)
    if found[DataProblem.STRAY_ENTRY]:
        index.purge()  # They may be of articles that were erased.


def _wrong_day_counts(domain: Domain) -> dict[date, int]:
    """With what each should be."""
    true = dict(domain.articles.filter(standing=Standing.MENTION).values_list("day").annotate(Count("pk")))
    stored = dict(domain.days.filter(mentions__gt=0).values_list("date", "mentions"))
    return {day: true.get(day, 0) for day, _ in true.items() ^ stored.items() if day}


def _unreadable_blocks(domain: Domain) -> list[int]:
    starts = Column.objects.filter(domain=domain).values_list("block", flat=True).distinct()
    return [start for start in starts if columns.read_block(domain.pk, start) is None]


def _stretches(progress: Progress) -> Iterator[tuple[dict[Domain, Wrong], set[int]]]:
    """For each stretch, what is wrong in each domain, and the index entries that have no article."""
    low = 0
    while low < _LAST_ID:
        with snapshot():
            high = _end_of_stretch(low)
            held = defaultdict(list)
            for pk, domain_id in Article.objects.filter(pk__gt=low, pk__lte=high).values_list("pk", "domain"):
                held[domain_id].append(pk)
            blocks = Column.objects.filter(name="id", low__lte=high, high__gt=low)
            entries = index.entries(low, high)
            by_domain = {
                domain: _wrong_articles(domain, held[domain.pk], entries)
                | {DataProblem.COLUMNS: _wrong_in_columns(domain, held[domain.pk], blocks, range(low + 1, high + 1))}
                for domain in Domain.objects.filter(pk__in=id_list({*held, *blocks.values_list("domain", flat=True)}))
            }
        yield by_domain, entries.keys() - {pk for ids in held.values() for pk in ids}
        progress(sum(map(len, held.values())))
        low = high


def _end_of_stretch(low: int) -> int:
    """Whichever of the rows, the index and the columns holds most ids here decides, so that memory has a bound."""
    articles = Article.objects.filter(pk__gt=low).order_by("pk").values_list("pk", flat=True)
    blocks = Column.objects.filter(name="id", block__gt=low).order_by("block").values_list("block", flat=True)
    return min([*articles[STRETCH:][:1], *index.id_after(low, STRETCH), *blocks[_BLOCKS_A_STRETCH:][:1], _LAST_ID])


def _wrong_articles(domain: Domain, ids: list[int], entries: Mapping[int, index.Entry | None]) -> Wrong:
    articles, wanted = Article.objects.filter(pk__in=id_list(ids)), index.entries_for(ids)
    return {
        DataProblem.STANDING: set(articles.exclude(standing=STANDING).values_list("pk", flat=True)),
        DataProblem.DAY: {pk for _, pk in _wrong_days(domain, articles)},
        DataProblem.INDEX: {pk for pk, entry in wanted.items() if entries.get(pk) != entry},
        DataProblem.STRAY_ENTRY: {pk for pk in ids if pk in entries and pk not in wanted},
    }


def _wrong_days(domain: Domain, articles: QuerySet[Article]) -> list[tuple[date | None, int]]:
    """What the day should be, and the article's id."""
    rows, zone = articles.values_list("pk", "published", "day_only", "day"), domain.zone
    days = ((day_of(published, UTC if day_only else zone), day, pk) for pk, published, day_only, day in rows)
    return [(true, pk) for true, stored, pk in days if true != stored]


def _wrong_in_columns(domain: Domain, ids: list[int], blocks: QuerySet[Column], stretch: range) -> set[int]:
    """Articles that the columns lack, hold with other values or hold twice, and ids there that no article has."""
    balance = Counter(columns.from_articles(domain.pk, ids, set(columns.NAMES)).rows(*columns.NAMES))
    for start in blocks.filter(domain=domain).values_list("block", flat=True):
        if table := columns.read_block(domain.pk, start):
            balance.subtract(table.take((table.ids >= stretch[0]) & (table.ids <= stretch[-1])).rows(*columns.NAMES))
    return {row[0] for row, excess in balance.items() if excess}


def _repair_articles(domain: Domain, wrong: Wrong) -> None:
    """As a change, which settles their standing, and after which whatever was made from them is made again."""
    with changing(domain) as change:
        change.include_ids(set().union(*wrong.values()))
        change.happened = True
        update_rows(Article, ["day"], _wrong_days(change.domain, change.articles))
        index.refresh(wrong[DataProblem.INDEX] | wrong[DataProblem.STRAY_ENTRY])
        columns.refresh(domain.pk, wrong[DataProblem.COLUMNS])
