"""The whole split into parts: by brand, channel, category and outlet."""

from collections.abc import Iterator

from socialminer.analysis.compare.shares import OVERLAP_RULE, BrandComparison
from socialminer.analysis.volume.timeline import build_timeline
from socialminer.corpus.db import by_code_point, id_list
from socialminer.corpus.select import facets
from socialminer.corpus.select.selection import UNKNOWN
from socialminer.reports.model import Bar, Bars, Block, Panel, Series
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.parts import quoted, share_bar, time_chart
from socialminer.reports.style import PALETTE_SIZE, series_color
from socialminer.reports.text import clipped
from socialminer.wording import counted, listed, number, percent

MOST_BARS = 10


def share_of_voice(facts: Facts) -> Iterator[Panel]:
    brands = facts.brands
    if not brands or not brands.denominator:
        return
    timelines = [build_timeline(voice.selection, facts.period or brands.period) for voice in brands.voices]
    series, bars = [], []
    for position, voice in enumerate(brands.voices):
        name, color = clipped(voice.brand.name, 30), series_color(position)
        count = f"at least {voice.count:,}" if brands.basis.is_lower_bound else number(voice.count)
        text = count if voice.percent is None else f"{count} ({voice.percent:.1f}%)"
        series.append(Series(name, timelines[position].values(), color))
        bars.append(Bar(name, voice.count, text, color, voice.selection.query_string()))
    title = "Share of voice" if brands.basis.is_comparable else "Mentions, not comparable"
    main: list[Block] = [time_chart("Brand mentions", timelines[0], series)]
    yield Panel(
        "voice",
        "Share of voice",
        voice_in_words(brands),
        main,
        [Bars(title, bars)],
        note=_voice_note(brands, facts),
    )


def voice_in_words(brands: BrandComparison) -> str:
    own, *rivals = brands.voices
    if own.percent is None:
        return "The brands cannot be compared, because no source covered them all"
    best = max(rivals, key=lambda voice: voice.count)
    relation = "ahead of" if own.count > best.count else "behind" if own.count < best.count else "level with"
    names = [clipped(voice.brand.name, 30) for voice in (own, best)]
    return f"{names[0]} had a {own.percent:.1f}% share of voice, {relation} {names[1]} at {best.percent:.1f}%"


def channels(facts: Facts) -> Iterator[Panel]:
    parts = facts.properties["channel"]
    if not has_channel_mix(facts):
        return
    shown = [part for part in parts if part.selection.channel != UNKNOWN][:PALETTE_SIZE]
    bars = [share_bar(part, facts.count, series_color(position)) for position, part in enumerate(shown)]
    curves = [part.selection.daily_counts() for part in shown]
    if rest := facts.count - sum(part.count for part in shown):
        label = "Unknown" if len(parts) == len(shown) + 1 and len(shown) < PALETTE_SIZE else "All others"
        bars.append(Bar(label, rest, f"{number(rest)} ({percent(rest / facts.count)})", "other"))
    blocks: list[Block] = [Bars("Mentions by channel", bars)]
    if timeline := facts.timeline:
        series = [Series(bar.label, timeline.values(its), bar.color) for bar, its in zip(bars, curves, strict=False)]
        if rest:
            series.append(Series(bars[-1].label, timeline.values_without(curves), "other"))
        blocks.insert(0, time_chart("Mentions", timeline, series))
    note = f"Shares are of all {counted(facts.count, 'mention')}."
    yield Panel("channels", "Channels", channel_in_words(facts), blocks[:1], blocks[1:], note=note)


def has_channel_mix(facts: Facts) -> bool:
    """One channel is no mix, and nor is a majority of unknowns."""
    parts = facts.properties["channel"]
    return len(parts) > 1 and parts[0].selection.channel != UNKNOWN


def channel_in_words(facts: Facts) -> str:
    first = facts.properties["channel"][0]
    return f"The largest channel was {clipped(first.label, 40)}, with {percent(first.count / facts.count)} of mentions"


def categories(facts: Facts) -> Iterator[Panel]:
    if parts := facets.by_category(facts.selection, MOST_BARS):
        share = percent(parts[0].count / facts.count)
        headline = f"The largest category was {quoted(parts[0].label)}, with {share} of mentions"
        bars = Bars("Mentions by category", [share_bar(part, facts.count) for part in parts])
        note = (
            f"Shares are of all {counted(facts.count, 'mention')}. A mention can be in several categories, or in none."
        )
        yield Panel("categories", "Categories", headline, [bars], note=note)


def outlets(facts: Facts) -> Iterator[Panel]:
    parts = facets.by_outlet(facts.selection, MOST_BARS)
    if len(parts) < 2:
        return
    leaders = [clipped(part.label, 36) for part in parts if part.count == parts[0].count]
    if len(leaders) > 2:
        headline = f"No outlet had more than {counted(parts[0].count, 'mention')}"
    else:
        each = " each" if len(leaders) > 1 else ""
        headline = f"{listed(leaders)} published the most: {counted(parts[0].count, 'mention')}{each}"
    share = percent(sum(part.count for part in parts) / facts.count)
    note = f"These {len(parts)} outlets make up {share} of all {counted(facts.count, 'mention')}."
    bars = Bars("Mentions by outlet", [share_bar(part, facts.count) for part in parts])
    yield Panel("outlets", "Outlets", headline, [bars], _most_cited(facts), 0.5, note)


def _most_cited(facts: Facts) -> list[Block]:
    cited = facts.domain.outlets.filter(cited_by__gt=0, pk__in=id_list(facts.outlet_ids))
    rows = cited.order_by("-cited_by", by_code_point("name")).values_list("name", "cited_by")[:MOST_BARS]
    bars = [Bar(clipped(name, 80), count, number(count), "2") for name, count in rows]
    return [Bars("Links from other outlets, over all time", bars, "Links")] if len(bars) > 1 else []


def _voice_note(brands: BrandComparison, facts: Facts) -> str:
    left_out, count = facts.left_out(brands.basis), facts.count
    if not brands.basis.is_comparable:
        return f"Counts rest on different sources: {left_out or 'none covered the whole period'}."
    total = counted(brands.denominator, "brand mention")
    note = f"Shares are of {total}. {OVERLAP_RULE}"
    if (own := brands.voices[0].count) != count:
        note += f" Only articles about a brand count here, hence {own:,} and not the report’s {count:,}."
    if brands.basis.left_out:
        note += f" Only sources that covered every brand count. Left out: {left_out}."
    return note
