"""The Opinion page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from socialminer.analysis.opinion import trust
from socialminer.analysis.opinion.tallies import FEWEST_RATED, by_brand, by_story, leading_brand
from socialminer.analysis.opinion.voices import voices
from socialminer.corpus.brands import ANY, OWN, brands_of, own_sources
from socialminer.corpus.facets import Part
from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.web.routing import domain_page
from socialminer.web.views.opinion.charts import over_time

SHOWN_STORIES = 10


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
