"""Share of voice: in all, over time and by channel, and what sets each brand apart."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from socialminer.analysis.compare.differences import what_sets_apart
from socialminer.analysis.compare.shares import OVERLAP_RULE, BrandComparison, compare_brands, shares_of
from socialminer.analysis.tone.tallies import tally
from socialminer.analysis.tone.trust import accuracy, rating_note
from socialminer.analysis.volume.timeline import build_timeline, days_to_draw
from socialminer.corpus.models import Domain
from socialminer.corpus.queries import one_sided_edits
from socialminer.corpus.select import facets
from socialminer.corpus.select.facets import LEAST_WITH_CHANNEL, Part
from socialminer.corpus.select.selection import UNKNOWN, Selection
from socialminer.corpus.source_brands import files_of
from socialminer.web.charts import Series
from socialminer.web.downloads import csv_response
from socialminer.web.links import explore_url, links_for
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.explore.chips import chips_of
from socialminer.web.volume import VolumeChart, draw, draw_volume


@dataclass(frozen=True)
class ChannelRow:
    label: str
    selection: Selection
    cells: list[tuple[Part | None, float | None]]  # For each brand, its articles and its share.


def compare(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = selection_from(request, domain)
    context: dict[str, Any] = {"selection": selection, "chips": chips_of(selection, user_of(request))}
    if not domain.rivals.exists():
        return render(request, "compare/brands.html", context)
    comparison = compare_brands(selection)
    sentiments = [tally(voice.selection).rated_parts for voice in comparison.voices]
    as_shares = request.GET.get("chart") == "share" and comparison.basis.is_comparable
    volume = (_share_chart if as_shares else _count_chart)(comparison, request.GET.get("unit", ""))
    context |= {
        "selection": selection.but(start=comparison.period.start, end=comparison.period.end),
        "comparison": comparison,
        "rows": list(zip(comparison.voices, sentiments, strict=True)),
        "is_rated": any(sentiments),
        "rating_notes": lambda: [(voice, rating_note(voice.selection)) for voice in comparison.voices],
        "accuracies": lambda: {str(accuracy(domain, voice.brand)) for voice in comparison.voices},
        "has_files": files_of(domain).exists(),
        "overlap_rule": OVERLAP_RULE,
        "channels": _channels(selection, comparison),
        "as_shares": as_shares,
        "volume": volume,
        "chart": volume and volume.chart,
        "edits": one_sided_edits(domain, comparison.period.start),
    }
    return render(request, "compare/brands.html", context)


def apart(request: HttpRequest, domain: Domain) -> HttpResponse:
    found = what_sets_apart(compare_brands(selection_from(request, domain)))
    return render(request, "compare/apart.html", {"brands": found})


def download(request: HttpRequest, domain: Domain) -> StreamingHttpResponse:
    comparison = compare_brands(selection_from(request, domain))
    period, basis = comparison.period, comparison.basis
    sources = "; ".join(sorted(basis.used.values())) or "not comparable"
    rows = []
    for voice in comparison.voices:
        figures = [voice.count, voice.percent, comparison.denominator]
        figures += [part.count for part in tally(voice.selection).parts]
        rows.append(
            [voice.brand.name, period.start, period.end, *figures, sources, voice.brand.query_text, OVERLAP_RULE]
        )
    header = ["brand", "from", "to", "mentions", "share_percent", "denominator", "positive", "neutral", "negative"]
    return csv_response(f"{domain.slug}-share-of-voice", [*header, "not_rated", "sources", "query", "overlaps"], rows)


def selection_from(request: HttpRequest, domain: Domain) -> Selection:
    """The table shows every brand and every sentiment."""
    return Selection.from_params(domain, request.GET).without("brand", "rival_story", "sentiment")


def _channels(selection: Selection, comparison: BrandComparison) -> list[ChannelRow]:
    by_brand = [facets.by_property(voice.selection)["channel"] for voice in comparison.voices]
    known = sum(part.count for parts in by_brand for part in parts if part.selection.channel != UNKNOWN)
    if known < LEAST_WITH_CHANNEL * comparison.denominator:
        return []
    keyed = [{part.selection.channel: part for part in parts} for parts in by_brand]
    rows = []
    for channel in {key for parts in keyed for key in parts}:
        parts = [found.get(channel) for found in keyed]
        counts = [part.count if part and comparison.basis.is_comparable else 0 for part in parts]
        cells = list(zip(parts, shares_of(comparison.brands, counts), strict=True))
        rows.append(ChannelRow(facets.property_label(channel), selection.but(channel=channel), cells))
    return sorted(rows, key=lambda row: (-sum(part.count for part, _ in row.cells if part), row.label))


def _count_chart(comparison: BrandComparison, unit: str) -> VolumeChart | None:
    brands = {voice.brand.name: voice.selection for voice in comparison.voices}
    return draw_volume("Mentions by brand", brands, unit=unit, line=True)


def _share_chart(comparison: BrandComparison, unit: str) -> VolumeChart | None:
    """A bar on which one brand is blank gives no brand a share."""
    selections = [voice.selection for voice in comparison.voices]
    period = days_to_draw(*selections)
    if period is None:
        return None
    timelines = [build_timeline(selection, period, unit) for selection in selections]
    by_bar = zip(*(timeline.values() for timeline in timelines), strict=True)
    columns = [shares_of(comparison.brands, [0] * len(counts) if None in counts else counts) for counts in by_bar]
    series = [
        Series(brand.name, shares, links_for(one.selection, one.bars), url=explore_url(one.selection))
        for brand, one, shares in zip(comparison.brands, timelines, zip(*columns, strict=True), strict=True)
    ]
    return draw("Share of voice", timelines[0], series, suffix="%")


urlpatterns = [
    domain_page("compare/", compare, "compare"),
    domain_page("compare/apart/", apart, "compare-apart"),
    domain_page("compare/brands.csv", download, "compare-csv"),
]
