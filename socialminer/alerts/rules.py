"""What is worth an alert. Each rule yields what holds today; `watching` leaves out what was reported before."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import F, QuerySet

from socialminer.alerts.models import Kind, SearchWatch
from socialminer.alerts.work import NEWS
from socialminer.analysis.stories.listing import stories_in
from socialminer.analysis.tone.tallies import tally
from socialminer.analysis.volume.peaks import peaks_in
from socialminer.corpus.annotations.searches import selection_of
from socialminer.corpus.models import Article, Domain, Story
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.mining.curves import StoryState
from socialminer.reports.client_wording import notice_text, peak_explanation
from socialminer.wording import counted, percent

QUIET_PERIOD = timedelta(days=7)  # A story or a turn that goes on is the same event.
STORY_MENTIONS, STORY_SHARE, STORY_GROWTH = 5, 0.1, 3
BASELINE = timedelta(days=28)
TURN, TURN_SIGMAS = 0.15, 3
HEADLINES_SHOWN, MOST_LINKED = 5, 300


@dataclass(frozen=True)
class AlertFinding:
    kind: Kind
    subject: str
    same_since: date | None  # An alert on this subject that held on or after this day is the same event.
    title: str
    lines: Sequence[str]
    selection: Selection
    day: date
    stories: Sequence[Story] = ()
    article_ids: Sequence[int] = ()


def peaks(domain: Domain, today: date) -> Iterator[AlertFinding]:
    for peak in peaks_in(Selection(domain, today - BASELINE, today)):
        if peak.end >= today - NEWS:
            lines = [peak_explanation(peak), *(notice_text(domain, notice) for notice in peak.notices)]
            named = [part.story for part in peak.by_story() if part.story]
            title = f"Peak: {counted(peak.count, 'mention')}"
            yield AlertFinding(Kind.PEAK, "", peak.start, title, lines, peak.selection, peak.end, named)


def stories(domain: Domain, today: date) -> Iterator[AlertFinding]:
    lately = Selection(domain, today - NEWS, today)
    span = NEWS + timedelta(days=1)
    # While a domain's first days come in, every story is new.
    if not domain.days.filter(date__lt=today - 2 * span, mentions__gt=0).exists():
        return
    least = max(STORY_MENTIONS, STORY_SHARE * lately.count())
    for one in stories_in(lately, states=(StoryState.NEW, StoryState.RISING)):
        if one.count < least:
            break
        before = one.selection.but(start=today - NEWS - span, end=today - span).count()
        if one.count >= STORY_GROWTH * before:
            title = f"{'New' if one.state == StoryState.NEW else 'Fast-rising'} story: {one.story.name}"
            line = f"{counted(one.count, 'mention')} in {span.days} days, against {before:,} in the {span.days} before."
            subject, since = str(one.story.pk), today - QUIET_PERIOD
            yield AlertFinding(Kind.STORY, subject, since, title, [line], one.selection, today, [one.story])


def sentiment(domain: Domain, today: date) -> Iterator[AlertFinding]:
    """Copies count once, or one syndicated article would make a turn."""
    lately = Selection(domain, today - NEWS, today, copies="originals")
    earlier = lately.but(start=today - NEWS - BASELINE, end=today - NEWS - timedelta(days=1))
    now, before = tally(lately), tally(earlier)
    if now.net is None or before.net is None:  # Too few are rated for a share.
        return
    for label in ("negative", "positive"):
        share, usual = now.counts[label] / now.rated, before.counts[label] / before.rated
        pooled = (now.counts[label] + before.counts[label]) / (now.rated + before.rated)
        chance = math.sqrt(pooled * (1 - pooled) * (1 / now.rated + 1 / before.rated))
        if share - usual >= max(TURN, TURN_SIGMAS * chance):
            line = (
                f"{now.counts[label]:,} of {now.rated:,} rated mentions in the last {NEWS.days + 1} days are {label} "
                f"({percent(share)}), against {percent(usual)} in the {BASELINE.days} days before."
            )
            title, behind = f"Sentiment has turned {label}", now.selection.but(sentiment=label)
            yield AlertFinding(Kind.SENTIMENT, label, today - QUIET_PERIOD, title, [line], behind, today)


def searches(domain: Domain, today: date) -> Iterator[AlertFinding]:
    for watch in SearchWatch.objects.filter(search__domain=domain).select_related("search__domain"):
        subject = str(watch.pk)
        lately = selection_of(watch.search).but(start=today - NEWS, end=None)
        reported = domain.alerts.filter(kind=Kind.SEARCH, subject=subject, day__gte=today - 2 * NEWS)
        try:
            fresh = lately.articles().filter(pk__gt=watch.after_article).exclude(alerts__in=reported)
        except UserError as error:  # It names a rival that has been removed. The other alerts must go on.
            title = f"{watch.search.name} can no longer be watched"
            yield AlertFinding(
                Kind.SEARCH, f"{subject}:broken", date.min, title, [str(error)], Selection(domain), today
            )
            continue
        if ids := newest_first(fresh):
            title, lines = matches_in_words(watch.search.name, ids)
            behind = lately.but(start=None, ids=tuple(ids)) if len(ids) <= MOST_LINKED else lately
            yield AlertFinding(Kind.SEARCH, subject, None, title, lines, behind, today, article_ids=ids)


RULES = {Kind.PEAK: peaks, Kind.STORY: stories, Kind.SENTIMENT: sentiment, Kind.SEARCH: searches}


def newest_first(articles: QuerySet[Article]) -> list[int]:
    return list(articles.order_by(F("published").desc(nulls_last=True), "-pk").values_list("pk", flat=True))


def matches_in_words(name: str, ids: list[int]) -> tuple[str, list[str]]:
    """The title and lines of a saved search's alert."""
    shown = Article.objects.in_bulk(ids[:HEADLINES_SHOWN])
    return f"{name}: {counted(len(ids), 'new match,new matches')}", [shown[pk].headline for pk in ids[:HEADLINES_SHOWN]]
