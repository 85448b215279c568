"""The leading stories, and for each of the first few its terms, trend and reading list."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from socialminer.analysis.stories.listing import StoryCount, phases_of
from socialminer.analysis.topics.reading_lists import reading_list_of
from socialminer.analysis.topics.runs import runs_of
from socialminer.analysis.volume.timeline import build_timeline
from socialminer.corpus.select.facets import Part
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.reports.model import Bars, Block, Items, Panel, Series, Terms
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.parts import article_item, capital, quoted, share_bar, time_chart
from socialminer.reports.text import clipped
from socialminer.wording import counted, percent, until

IN_DETAIL, READINGS, TERMS = 5, 5, 8
_SMALLEST_IN_DETAIL = 5
_WEAKEST_TERM = 0.15  # As a share of the strongest.
_SHORT_PERIOD, _MARGIN = 45, timedelta(7)


def stories(facts: Facts) -> Iterator[Panel]:
    if len(facts.stories) > 1:
        bars = [share_bar(Part(one.story.name, one.count, one.selection), facts.count) for one in facts.stories]
        rest = facts.count - sum(one.count for one in facts.stories)
        note = f"Shares are of all {counted(facts.count, 'mention')}; {rest:,} are in other stories or in none."
        yield Panel("stories", "Stories", leader_in_words(facts), [Bars("Mentions by story", bars)], note=note)
    for place, one in _in_detail(facts):
        if one.daily and facts.period:
            yield _story(facts, facts.period, one, place)


def story_key(story_id: int | str) -> str:
    return f"story-{story_id}"


def _in_detail(facts: Facts) -> Iterator[tuple[int, StoryCount]]:
    """The leading stories with their places, and any other story that an analyst has written findings on."""
    leading = [one.story.pk for one in facts.stories[:IN_DETAIL] if one.count >= _SMALLEST_IN_DETAIL]
    chosen = {*leading, *(one.story.pk for one in facts.stories[:1])}
    places = {
        pk: place
        for place, pk in enumerate(facts.tally.ranked(), 1)
        if pk in chosen or story_key(pk) in facts.design.findings
    }
    return zip(places.values(), facts.tally.counts(list(places)), strict=True)


def leader_in_words(facts: Facts) -> str:
    first = facts.stories[0]
    return f"The leading story was {quoted(first.story.name)}, with {percent(first.count / facts.count)} of mentions"


def _story(facts: Facts, period: Period, story: StoryCount, place: int) -> Panel:
    first, last = min(story.daily), max(story.daily)
    if len(period) > _SHORT_PERIOD and first in period and last in period:
        # Within a long period, a story of a few days would be a sliver.
        period = Period(first - min(_MARGIN, first - period.start), last + min(_MARGIN, period.end - last))
    timeline = build_timeline(facts.selection, period)
    main: list[Block] = [time_chart("Mentions", timeline, [Series("Mentions", timeline.values(story.daily))])]
    if words := _terms(story):
        main.append(Terms("Terms", words))
    readings = reading_list_of(story.selection)
    items = [
        article_item(one.article, remarks=_remarks(one.article.cited_by, len(one.copies)))
        for one in readings[:READINGS]
    ]
    note = f"{facts.mentions(story.count)} ({percent(story.count / facts.count)} of all), {until(first, last)}."
    return Panel(
        story_key(story.story.pk),
        f"Stories · {place}",
        clipped(story.story.name, 110),
        main,
        [Items("Read first", items)],
        0.43,
        " ".join([capital(note), *facts.missing_days(period), readings.basis]),
    )


def _terms(story: StoryCount) -> list[str]:
    """Those of its topics. A story that has none, or is seen through a filter, is described by its own articles."""
    selection = story.selection
    weights: dict[str, float] = defaultdict(float)
    if selection.without("start", "end", "story") == Selection(selection.domain):
        for topic in story.story.topics.filter(run__in=runs_of(selection)).order_by("run__start", "number"):
            for term in topic.terms:
                weights[term.word] += topic.size * term.relevance
    for phase in () if weights else phases_of(selection, story.daily):
        for rank, found in enumerate(phase.terms):
            weights[found.word] += phase.count / (rank + 3)
    variants: dict[str, str] = {}
    for word in sorted(weights, key=lambda word: -weights[word]):
        if weights[word] >= _WEAKEST_TERM * max(weights.values()):
            variants.setdefault(word.casefold().removesuffix("s"), clipped(word, 30))
    return list(variants.values())[:TERMS]


def _remarks(cited_by: int, copies: int) -> Iterator[str]:
    if cited_by:
        yield f"cited by {cited_by:,}"
    if copies:
        yield "published twice" if copies == 1 else f"published {copies + 1:,} times"
