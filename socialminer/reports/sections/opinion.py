"""Sentiment, and the words behind praise and complaint."""

from collections.abc import Iterator

from socialminer.analysis.opinion import tallies
from socialminer.analysis.opinion.trust import rater_changes, rating_note
from socialminer.analysis.opinion.voices import Voice, voices
from socialminer.corpus.facets import SENTIMENTS, Part
from socialminer.corpus.selection import UNKNOWN
from socialminer.reports.model import Bars, Block, Items, Panel, Terms
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.parts import article_item, share_bar
from socialminer.reports.text import clipped
from socialminer.wording import counted, day, percent

_FEWEST_VOICES = 10  # On each side; fewer make no pattern.


def rated(facts: Facts) -> dict[str, Part]:
    parts = facts.properties["sentiment"]
    return {part.selection.sentiment: part for part in parts if part.selection.sentiment != UNKNOWN}


def sentiment_shares(facts: Facts) -> dict[str, float]:
    """Of the rated mentions."""
    parts = rated(facts)
    total = sum(part.count for part in parts.values())
    return {key: parts[key].count / total if key in parts else 0 for key in ("positive", "negative")} if total else {}


def sentiment_in_words(facts: Facts) -> str:
    positive, negative = map(percent, sentiment_shares(facts).values())
    which = "mentions" if len(rated(facts)) == len(facts.properties["sentiment"]) else "the rated mentions"
    return f"{positive} of {which} were positive, and {negative} negative"


def sentiment(facts: Facts) -> Iterator[Panel]:
    parts = rated(facts)
    if not parts:
        return
    total = sum(part.count for part in parts.values())
    bars: list[Block] = [Bars("Rated mentions", [share_bar(part, total, key) for key, part in parts.items()])]
    notes = [rating_note(facts.selection)]
    if total < facts.count:
        notes.append(f"Not rated: {counted(facts.count - total, 'mention')}.")
    trend: list[Block] = []
    if facts.period:
        axis, days = facts.axis(), tallies.by_day(facts.selection)
        series = [
            axis.series(SENTIMENTS[key], {one: counts[key] for one, counts in days.items() if one}, key)
            for key in ("negative", "neutral", "positive")
        ]
        trend.append(timeline := axis.timeline("Rated mentions", series))
        changes = rater_changes(facts.selection, axis.bars, [count or 0 for count in timeline.totals])
        notes += [text.replace("From here", f"From {day(when)}") for when, text in changes[:2]]
    yield Panel(
        "sentiment", "Sentiment", sentiment_in_words(facts), trend or bars, bars if trend else [], note=" ".join(notes)
    )


def praise_and_complaint(facts: Facts) -> Iterator[Panel]:
    """Only where a query says whom the opinions are about."""
    parts = rated(facts)
    if not (facts.domain.query_text or facts.selection.query or facts.selection.brand):
        return
    if facts.selection.sentiment or any(
        key not in parts or parts[key].count < _FEWEST_VOICES for key in ("positive", "negative")
    ):
        return
    praise, complaint = voices(facts.selection, terms=8, quotes=3)
    if praise.quotes and complaint.quotes:
        headline = "What was praised, and what was criticised"
        note = "The passages that were rated with most certainty, and the terms that set each side apart."
        yield Panel(
            "voices",
            "Praise and complaint",
            headline,
            _side("Positive", praise),
            _side("Negative", complaint),
            0.5,
            note,
        )


def _side(name: str, voice: Voice) -> list[Block]:
    items = [article_item(quote.article, f"“{clipped(quote.text, 150)}”") for quote in voice.quotes]
    terms = [Terms(f"{name} terms", [clipped(term.label, 30) for term in voice.terms])] if len(voice.terms) > 2 else []
    return [Items(f"{name} passages", items, quoted=True), *terms]
