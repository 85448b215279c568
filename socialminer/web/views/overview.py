"""A domain's front page."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from socialminer.analysis.stories.listing import StoryTally, state_day
from socialminer.analysis.topics.reading_lists import reading_list_of
from socialminer.analysis.topics.window_size import advise_window
from socialminer.analysis.volume.coverage import reach_of
from socialminer.analysis.volume.peaks import peaks_in
from socialminer.analysis.volume.timeline import bar_on, timeline_of
from socialminer.corpus.models import Domain
from socialminer.corpus.select.periods import main_period
from socialminer.corpus.select.selection import Selection
from socialminer.mining.curves import StoryState
from socialminer.web.charts import PALETTE_SIZE
from socialminer.web.routing import domain_page
from socialminer.web.volume import stacked_chart

OPENING_DAYS = 30
MOVING_SHOWN = 4
STORIES_READ = 3
SLIVER = 0.2


def overview(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    all_time, is_monitored = None, hasattr(domain, "poll_schedule")
    if not (selection.start or selection.end):
        last = state_day(selection)
        if is_monitored:  # Days without mentions are news here: the sources may have stopped.
            last = max(last, domain.today())
        selection = selection.but(start=last - timedelta(OPENING_DAYS - 1), end=last)
        if (all_time := _all_time(domain, selection.count())) and not is_monitored:
            selection, all_time = selection.but(start=all_time.start, end=all_time.end), None
    timeline, tally = timeline_of(selection, with_usual=True), StoryTally(selection)
    ranked, moving = tally.ranked(), tally.ranked(states=(StoryState.NEW, StoryState.RISING))
    leading, peaks = tally.counts(ranked[:PALETTE_SIZE]), peaks_in(selection)
    context: dict[str, Any] = {
        "selection": selection,
        "unmatched": _unmatched(domain),
        "is_monitored": is_monitored,
        "is_expired": not timeline and selection.end and reach_of(selection).is_expired(selection.end),
        "leading": leading,
        "readings": [best for row in leading[:STORIES_READ] for best in reading_list_of(row.selection)[:1]],
        "story_count": len(ranked),
        "moving": tally.counts(moving[:MOVING_SHOWN]),
        "moving_count": len(moving),
        "peak_count": len(peaks),
        "undated": Selection(domain, undated=True),
        "all_time": all_time,
        "advice": advise_window(domain),
    }
    if timeline:
        period = timeline.whole
        context |= {
            "period": period,
            "count": selection.count() if timeline.collected else None,
            "blank_days": len(period) - len(timeline.collected),
            "at_least": period.capped,
            "last_day": bar_on(selection, period.end),
            "last_day_selection": selection.but(start=period.end, end=period.end),
            "chart": stacked_chart(timeline, leading, flagged=peaks),
        }
    return render(request, "domains/overview.html", context)


def _unmatched(domain: Domain) -> Selection | None:
    """While the domain has no mention: what was read, and would count if there were no query."""
    return None if Selection(domain).articles().exists() else Selection(domain, moves="arriving")


def _all_time(domain: Domain, shown: int) -> Selection | None:
    """The whole period, where the opening days hold only a sliver of what as many days do on average."""
    counts = Selection(domain).daily_counts()
    whole = main_period(counts)
    if whole is None or shown >= SLIVER * sum(counts.values()) * min(OPENING_DAYS / len(whole), 1):
        return None
    return Selection(domain, whole.start, whole.end)


urlpatterns = [domain_page("", overview, "overview")]
