"""The headline figures, and the leading sentence of each other section that was chosen."""

from collections.abc import Iterator

from socialminer.corpus.select.periods import Period
from socialminer.reports.model import Figure, Figures, Panel, Sentences
from socialminer.reports.periods import period_name
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.opinion import is_rated, sentiment_in_words, sentiment_shares
from socialminer.reports.sections.parts import capital, quoted
from socialminer.reports.sections.shares import channel_in_words, has_channel_mix, voice_in_words
from socialminer.reports.sections.stories import leader_in_words
from socialminer.reports.sections.volume import change_in_words, peak_in_words
from socialminer.wording import counted, day, listed, percent

MOST_FIGURES = 5


def summary(facts: Facts) -> Iterator[Panel]:
    if not facts.count:
        yield _nothing(facts)
        return
    figures = list(_figures(facts))[:MOST_FIGURES]
    sentences = [f"{sentence}." for sentence in _sentences(facts)]
    headline = capital(facts.mentions(facts.count))
    if facts.design.shows("volume") and (change := change_in_words(facts)):
        headline += f": volume was {change}"
    elif facts.daily:
        name = facts.period_name
        headline += (
            f" from {name.replace('–', 'to')}" if "–" in name else f" {'on' if name[0].isdigit() else 'in'} {name}"
        )
    yield Panel(
        "summary",
        "Summary",
        headline,
        [Figures(figures), Sentences(sentences)] if sentences else [Figures(figures)],
        note=f"Narrowed to: {facts.narrowing}." if facts.narrowing else "",
    )


def _nothing(facts: Facts) -> Panel:
    """A quiet period and one that nobody watched must not read alike."""
    if facts.collected_days:
        outcome = "no mention is dated in it" if facts.undated else "nothing matched"
        text = f"Sources were read on {counted(facts.collected_days, 'day')} of this period, and {outcome}."
        if facts.undated:
            text += f" {counted(facts.undated, 'mention')} without a date cannot be placed in any period."
        return Panel("summary", "Summary", "No mentions", [Sentences([text])])
    if any(day and facts.is_expired(day) for day in (facts.selection.start, facts.selection.end)):
        text = "The articles of this period were deleted for their age."
        return Panel("summary", "Summary", "No longer kept", [Sentences([text])])
    text = "No source covers this period, so it is not known what was said."
    return Panel("summary", "Summary", "Nothing was collected", [Sentences([text])])


def _figures(facts: Facts) -> Iterator[Figure]:
    link, days, shows = facts.selection.query_string(), facts.collected_days, facts.design.shows
    rate = sum(facts.daily.values()) / days if days > 1 else 0
    note = f"{rate:,.{0 if rate >= 10 else 1}f} a day" if rate >= 0.05 else ""
    yield Figure("Mentions", facts.amount(facts.count), facts.count, note, link)
    if shows("volume") and facts.earlier and (change := facts.earlier.change) is not None:
        before, now = facts.earlier.counts[-2:]
        note = f"{'a day, on' if before.days != now.days else 'on'} {period_name(before.period)}"
        yield Figure("Change", f"{change:+,.0%}".replace("-", "−") if abs(change) >= 0.005 else "0%", change, note)
    if shows("voice") and facts.brands and (share := facts.brands.voices[0].percent) is not None:
        yield Figure("Share of voice", f"{share:.1f}%", share / 100, f"among {len(facts.brands.voices)} brands")
    if shows("sentiment") and (shares := sentiment_shares(facts)):
        yield Figure(
            "Positive",
            percent(shares["positive"]),
            shares["positive"],
            f"against {percent(shares['negative'])} negative",
        )
    if shows("volume") and len(facts.daily) > 1:
        top = max(facts.daily, key=facts.daily.__getitem__)
        link = facts.selection.but(start=top, end=top).query_string()
        yield Figure("Busiest day", facts.amount(facts.daily[top], Period(top, top)), facts.daily[top], day(top), link)
    if shows("outlets") and (count := len(facts.outlet_ids)):
        yield Figure("Outlets", facts.amount(count), count, "with a mention")


def _sentences(facts: Facts) -> Iterator[str]:
    shows = facts.design.shows
    if shows("stories") and facts.stories:
        yield leader_in_words(facts)
        if runners_up := [f"{quoted(one.story.name, 60)} ({one.count:,})" for one in facts.stories[1:3]]:
            yield f"Next came {listed(runners_up)}"
    if shows("peaks") and facts.peaks:
        yield peak_in_words(facts, facts.peaks[0], with_story=shows("stories"))
    if shows("voice") and facts.brands and facts.brands.voices[0].percent is not None:
        yield voice_in_words(facts.brands)
    if shows("sentiment") and is_rated(facts):
        yield sentiment_in_words(facts)
    if shows("channels") and has_channel_mix(facts):
        yield channel_in_words(facts)
    if facts.blank and facts.period:
        days = f"{len(facts.blank):,} of the {len(facts.period):,} days"
        yield f"Nothing was collected on {days}; averages leave those out"
    if facts.expired:
        days = counted(len(facts.expired), "day")
        yield f"The articles of {days} were deleted for their age; averages leave those out"
