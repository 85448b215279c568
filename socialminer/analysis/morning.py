"""A domain at a glance: yesterday against a normal day, the stories on the move, and what to read first."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import dropwhile

from django.utils import timezone

from socialminer.accounts.models import User
from socialminer.analysis.stories.listing import StoryCount, StoryTally
from socialminer.analysis.topics.reading_lists import READING_FIELDS, ReadingList
from socialminer.analysis.volume.timeline import TimeBar, build_timeline
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Article, Domain, Sighting, Source
from socialminer.corpus.select.columns import ColumnTable
from socialminer.corpus.select.facets import Part
from socialminer.corpus.select.paging import in_order
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection

DAY = timedelta(days=1)
TREND_DAYS = 28
UNREAD_DAYS = 3
STORIES_SHOWN, FADING_SHOWN, ARTICLES_SHOWN = 5, 2, 5
SMALLEST_STEADY = 3
UNDATED_SHOWN = 2  # Where dated articles could fill the list.
_NEWEST_UNDATED = 500


@dataclass(frozen=True)
class Glance:
    yesterday: TimeBar
    yesterday_selection: Selection
    today: Part
    is_today_collected: bool
    latest: date | None  # The last day with a mention.
    trend: list[int | None]  # It ends with yesterday.
    recent: Selection  # The days that the stories are counted on.
    stories: list[StoryCount]
    unread: Part
    undated: Part | None  # Where some have arrived lately, since no day's count shows them.
    picks: list[Article]

    @property
    def ratio(self) -> float | None:
        count, usual = self.yesterday.count, self.yesterday.usual
        return count / usual if count is not None and usual and usual >= 1 else None

    @property
    def is_quiet(self) -> bool:
        return self.ratio is not None and self.ratio <= 0.5 and not self.yesterday.capped


def glance_at(domain: Domain, user: User) -> Glance:
    """Stories and articles come from the latest days that have any, so that a pause in collection hides none."""
    today, everything = domain.today(), Selection(domain)
    days = domain.days.filter(mentions__gt=0, date__lte=today).order_by("date")
    latest = days.values_list("date", flat=True).last()
    end = latest or today
    recent = everything.but(start=end - (domain.window_days - 1) * DAY, end=end)
    muted = tuple(domain.stories.filter(muted=True).values_list("pk", flat=True))
    unread = everything.but(start=end - (UNREAD_DAYS - 1) * DAY, end=end, unread=user.pk, other_than=muted)
    shown = Period(today - TREND_DAYS * DAY, today)
    *past, this_day = build_timeline(everything.but(start=shown.start, end=today), shown, with_usual=True).bars
    so_far, undated = everything.but(start=today, end=today), everything.but(undated=True)
    dated_picks, undated_picks = _picks(unread), in_order(_lately_arrived(undated.but(unread=user.pk)))
    undated_picks = undated_picks[: max(ARTICLES_SHOWN - len(dated_picks), UNDATED_SHOWN)]
    return Glance(
        yesterday=past[-1],
        yesterday_selection=everything.but(start=today - DAY, end=today - DAY),
        today=Part("today", so_far.count(), so_far),
        is_today_collected=this_day.count is not None,
        latest=latest,
        trend=list(dropwhile(lambda count: count is None, (bar.count for bar in past))),
        recent=recent,
        stories=_moving_stories(recent),
        # With nothing to pick, all that is left unread is copies of what was read.
        unread=Part("unread", unread.count() if dated_picks else 0, unread),
        undated=Part("undated", undated.count(), undated) if _lately_arrived(undated) else None,
        picks=dated_picks[: ARTICLES_SHOWN - len(undated_picks)] + undated_picks,
    )


def _moving_stories(recent: Selection) -> list[StoryCount]:
    """New and rising ones, then the largest steady ones while there is room, then fading ones."""
    tally = StoryTally(recent)
    steady = [story for story in tally.ranked(states=("steady",)) if tally.sizes[story] >= SMALLEST_STEADY]
    living = tally.ranked(states=("new", "rising")) + steady
    return tally.counts(living[:STORIES_SHOWN] + tally.ranked(states=("fading",))[:FADING_SHOWN])


def _lately_arrived(undated: Selection) -> list[int]:
    """The ids of the latest few that a poll or a push brought in the last days, newest first."""
    newest = id_list(undated.table("day").ids[-_NEWEST_UNDATED:].tolist())
    lately = Sighting.objects.filter(article__in=newest, batch__created_at__gt=timezone.now() - UNREAD_DAYS * DAY)
    ids = lately.exclude(source__kind=Source.FILE).values_list("article", flat=True)
    return list(ids.distinct().order_by("-article")[:ARTICLES_SHOWN])


def _picks(unread: Selection) -> list[Article]:
    """The best article of each of the largest stories, then the best of the rest. Reading one copy is reading all."""
    domain = unread.domain
    recent = unread.without("unread").table("story", *READING_FIELDS)
    read = recent["family"][~recent.holding(unread.table("day").ids)]
    table = recent.take(~recent.among("family", read))
    if not table["in_thread"].all():  # Replies wait until all else is read.
        table = table.take(table["in_thread"] == 0)

    def best(articles: ColumnTable, count: int) -> list[Article]:
        return [reading.article for reading in ReadingList(domain, articles)[:count]]

    groups = (table.take(table["story"] == story) for story, _ in table.largest("story", ARTICLES_SHOWN))
    chosen = [article for group in groups for article in best(group, 1)]
    if len(chosen) < ARTICLES_SHOWN:
        rest = best(table, 10 * ARTICLES_SHOWN)
        taken = {article.copy_key for article in chosen} - {None}
        others = [article for article in rest if article not in chosen and article.copy_key not in taken]
        chosen += sorted(others, key=lambda article: article.story_id is not None)[: ARTICLES_SHOWN - len(chosen)]
    return chosen
