"""The Opinion page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from socialminer.analysis.tone import trust
from socialminer.analysis.tone.tallies import FEWEST_RATED, by_brand, by_period, by_story, curves_of, leading_brand
from socialminer.analysis.tone.trust import rater_changes
from socialminer.analysis.tone.voices import voices
from socialminer.analysis.volume.timeline import timeline_of
from socialminer.corpus.brands import ANY, OWN, brands_of, own_sources
from socialminer.corpus.models import Domain
from socialminer.corpus.select.facets import SENTIMENTS, Part
from socialminer.corpus.select.periods import units_for
from socialminer.corpus.select.selection import UNKNOWN, Selection
from socialminer.web.charts import OTHER, Mark, Series
from socialminer.web.links import explore_url, links_for
from socialminer.web.routing import domain_page
from socialminer.web.volume import VolumeChart, draw, draw_volume

SHOWN_STORIES = 10

_STACKED = ("negative", "positive", "neutral", UNKNOWN)


def opinion(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = _selection(request, domain)
    brand, brands, tallies = selection.towards, brands_of(domain), by_brand(selection)
    tally = tallies[brands.index(brand)]
    # With rivals, a mention that is about none of the brands is the one that somebody may miss here.
    others = selection.without("brand", "rival_story").but(not_about=ANY if len(brands) > 1 else OWN)
    as_net = request.GET.get("show") == "net"
    context = {
        "selection": selection,
        "brand": brand,
        "brands": brands,
        "tally": tally,
        "why_unrated": trust.why_unrated(tally),
        "others": Part("about no brand", others.count(), others),
        "own_files": domain.sources.filter(pk__in=own_sources(domain, brand)).order_by("name"),
        "by_brand": tallies,
        "by_story": by_story(selection, SHOWN_STORIES),
        "over_time": over_time(selection, request.GET.get("unit", ""), as_net=as_net),
        "as_net": as_net,
        "fewest_rated": FEWEST_RATED,
        "accuracy": trust.accuracy(domain, brand),
        "note": trust.rating_note(selection),
        "is_narrowed": selection.without("start", "end", "brand") != Selection(domain),
    }
    return render(request, "opinion/opinion.html", context)


def praise_and_complaint(request: HttpRequest, domain: Domain) -> HttpResponse:
    praise, complaint = voices(_selection(request, domain))
    return render(request, "opinion/voices.html", {"voices": [("Praise", praise), ("Complaint", complaint)]})


def _selection(request: HttpRequest, domain: Domain) -> Selection:
    """With no brand chosen it is the own one's, unless a search or a filter has found another brand's articles."""
    selection = Selection.from_params(domain, request.GET).without("sentiment")
    is_narrowed = selection.without("start", "end") != Selection(domain)
    brand = leading_brand(selection) if is_narrowed else selection.towards
    return selection.but(brand=brand.key) if brand.is_named else selection.without("brand")


urlpatterns = [
    domain_page("opinion/", opinion, "opinion"),
    domain_page("opinion/voices/", praise_and_complaint, "opinion-voices"),
]


def over_time(selection: Selection, unit: str, *, as_net: bool, finest: str = "") -> VolumeChart | None:
    """Unless a unit is chosen, the net is drawn in the finest one in which most bars have enough ratings."""
    timeline = timeline_of(selection, unit or finest)
    if timeline is None:
        return None
    bars, tallies, units = timeline.bars, by_period(selection, timeline.bars), units_for(timeline.whole)
    coarser = units[units.index(timeline.unit) + 1 :]
    if as_net and not unit and coarser and 2 * sum(tally.net is None for tally in tallies) > len(bars):
        return over_time(selection, "", as_net=True, finest=coarser[0])
    changes = rater_changes(selection, bars, [tally.rated for tally in tallies])
    marks = [Mark(day, text, "warn") for day, text in changes]
    if as_net:
        nets = [None if tally.net is None else round(100 * tally.net, 1) for tally in tallies]
        net = Series("Net sentiment", nets, links_for(selection, bars), "var(--accent)")
        return draw("Net sentiment over time", timeline, [net], marks)
    series, curves = [], curves_of(selection)
    for key in _STACKED:
        if any(values := timeline.values(curves[key])):
            part, color = selection.but(sentiment=key), OTHER if key == UNKNOWN else f"var(--{key})"
            series.append(Series(SENTIMENTS[key], values, links_for(part, bars), color, explore_url(part)))
    if not series:
        return draw_volume("Mentions", {"Mentions": selection}, unit=unit)
    return draw("Mentions by sentiment", timeline, series, marks)
