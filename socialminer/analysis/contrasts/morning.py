"""A domain at a glance: yesterday against a normal day, the stories on the move, and what to read first."""

from dataclasses import dataclass
from datetime import date, timedelta

from socialminer.accounts.models import User
from socialminer.analysis.reading import READING_FIELDS, ReadingList
from socialminer.analysis.stories.levels import DayLevel, level_on, volume_of
from socialminer.analysis.stories.listing import StoryCount, Tally
from socialminer.corpus.columns import Table
from socialminer.corpus.facets import Part
from socialminer.corpus.models import Article, Domain
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_array

DAY = timedelta(days=1)
TREND_DAYS = 28
UNREAD_DAYS = 3
STORIES_SHOWN, FADING_SHOWN, ARTICLES_SHOWN = 5, 2, 5
SMALLEST_STEADY = 3


@dataclass(frozen=True)
class Glance:
    yesterday: DayLevel
    yesterday_selection: Selection
    today: Part
    latest: date | None  # The last day with a mention.
    trend: list[int | None]
    recent: Selection  # The days that the stories are counted on.
    stories: list[StoryCount]
    unread: Part
    picks: list[Article]

    @property
    def ratio(self) -> float | None:
        count, usual = self.yesterday.count, self.yesterday.usual
        return count / usual if count is not None and usual and usual >= 1 else None


def glance_at(domain: Domain, user: User) -> Glance:
    """Stories and articles come from the latest days that have any, so that a pause in collection hides none."""
    today, everything = domain.today(), Selection(domain)
    days = domain.days.filter(mentions__gt=0, date__lte=today).order_by("date")
    latest = days.values_list("date", flat=True).last()
    end = latest or today
    recent = everything.but(start=end - (domain.window_days - 1) * DAY, end=end)
    unread = everything.but(start=end - (UNREAD_DAYS - 1) * DAY, end=end, unread=user.pk)
    trend = volume_of(everything.but(start=end - TREND_DAYS * DAY, end=end)).days
    so_far = everything.but(start=today, end=today)
    return Glance(
        yesterday=level_on(everything, today - DAY),
        yesterday_selection=everything.but(start=today - DAY, end=today - DAY),
        today=Part("today", so_far.count(), so_far),
        latest=latest,
        trend=[level.count for level in trend if not level.incomplete],
        recent=recent,
        stories=_moving_stories(recent),
        unread=Part("unread", unread.count(), unread),
        picks=_picks(unread, user),
    )


def _moving_stories(recent: Selection) -> list[StoryCount]:
    """New and rising ones, then the largest steady ones while there is room, then fading ones."""
    tally = Tally(recent)
    steady = [story for story in tally.ranked(states=("steady",)) if tally.sizes[story] >= SMALLEST_STEADY]
    living = tally.ranked(states=("new", "rising")) + steady
    return tally.counts(living[:STORIES_SHOWN] + tally.ranked(states=("fading",))[:FADING_SHOWN])


def _picks(unread: Selection, user: User) -> list[Article]:
    """The best article of each of the largest stories, then the best of the rest. Reading one copy is reading all."""
    domain = unread.domain
    recent = unread.without("unread").table("story", *READING_FIELDS)
    read = recent["family"][~recent.holding(unread.table("day").ids)]
    muted = id_array(domain.stories.filter(muted=True).values("pk"))
    table = recent.take((recent["in_thread"] == 0) & ~recent.among("story", muted) & ~recent.among("family", read))

    def best(articles: Table, count: int) -> list[Article]:
        return [reading.article for reading in ReadingList(domain, articles)[:count]]

    groups = (table.take(table["story"] == story) for story, _ in table.largest("story", ARTICLES_SHOWN))
    chosen = [article for group in groups for article in best(group, 1)]
    if len(chosen) < ARTICLES_SHOWN:
        rest = best(table, 10 * ARTICLES_SHOWN)
        taken = {article.copy_key for article in chosen} - {None}
        others = [article for article in rest if article not in chosen and article.copy_key not in taken]
        chosen += sorted(others, key=lambda article: article.story_id is not None)[: ARTICLES_SHOWN - len(chosen)]
    return chosen
