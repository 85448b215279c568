"""Sentiment, and the words behind praise and complaint."""

from collections.abc import Iterator

from socialminer.analysis.tone import tallies
from socialminer.analysis.tone.trust import rater_changes, rating_note
from socialminer.analysis.tone.voices import ToneVoice, voices
from socialminer.corpus.select.facets import SENTIMENTS
from socialminer.corpus.select.selection import Selection
from socialminer.reports.model import Bars, Block, Items, Panel, Series, Terms
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.parts import article_item, share_bar, time_chart
from socialminer.reports.text import clipped
from socialminer.wording import counted, day, percent

_FEWEST_VOICES = 10  # On each side; fewer make no pattern.


def is_rated(facts: Facts) -> bool:
    return _tally(facts).rated > 0


def sentiment_shares(facts: Facts) -> dict[str, float]:
    """Of the rated articles about the brand. Empty where they are too few for a percentage."""
    return _tally(facts).shares or {}


def sentiment_in_words(facts: Facts) -> str:
    tally, brand = _tally(facts), facts.selection.towards
    about = f" about {clipped(brand.name, 30)}" if brand.is_named else ""
    if tally.shares is None:
        positive, negative = tally.counts["positive"], tally.counts["negative"]
        rated, were = counted(tally.rated, "rated mention"), "was" if positive == 1 else "were"
        return f"Of {rated}{about}, {positive:,} {were} positive, and {negative:,} negative"
    which = "mentions" if tally.rated == tally.total else "the rated mentions"
    shares = tally.shares
    return f"{percent(shares['positive'])} of {which}{about} were positive, and {percent(shares['negative'])} negative"


def sentiment(facts: Facts) -> Iterator[Panel]:
    tally = _tally(facts)
    if not tally.rated:
        return
    total = tally.rated if tally.shares else None
    parts = [share_bar(part, total, part.selection.sentiment) for part in tally.rated_parts]
    bars: list[Block] = [Bars("Rated mentions", parts)]
    notes = [rating_note(facts.selection), *_gaps(tally, facts.selection)]
    trend: list[Block] = []
    if timeline := facts.timeline:
        curves = tallies.curves_of(facts.selection)
        series = [
            Series(SENTIMENTS[key], timeline.values(curves[key]), key) for key in ("negative", "neutral", "positive")
        ]
        trend.append(chart := time_chart("Rated mentions", timeline, series))
        changes = rater_changes(facts.selection, timeline.bars, [count or 0 for count in chart.totals])
        notes += [text.replace("From here", f"From {day(when)}") for when, text in changes[:2]]
    yield Panel(
        "sentiment", "Sentiment", sentiment_in_words(facts), trend or bars, bars if trend else [], note=" ".join(notes)
    )


def praise_and_complaint(facts: Facts) -> Iterator[Panel]:
    """Only where a query says whom the opinions are about."""
    counts = _tally(facts).counts
    if not (facts.selection.towards.is_named or facts.selection.query):
        return
    if min(counts["positive"], counts["negative"]) < _FEWEST_VOICES:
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


def _tally(facts: Facts) -> tallies.ToneTally:
    return tallies.tally(facts.selection)


def _gaps(tally: tallies.ToneTally, selection: Selection) -> Iterator[str]:
    brand = selection.towards
    if others := selection.but(not_about=brand.key).count():
        yield f"Left out, for not being about {clipped(brand.name, 30)}: {counted(others, 'mention')}."
    if tally.rated < tally.total:
        yield f"Not rated: {counted(tally.total - tally.rated, 'mention')}."
    if tally.shortfall:
        yield f"No percentages are given, because {tally.shortfall}."


def _side(name: str, voice: ToneVoice) -> list[Block]:
    items = [article_item(quote.article, f"“{clipped(quote.text, 150)}”") for quote in voice.quotes]
    terms = [Terms(f"{name} terms", [clipped(term.label, 30) for term in voice.terms])] if len(voice.terms) > 2 else []
    return [Items(f"{name} passages", items, quoted=True), *terms]
