"""The Opinion page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from socialminer.analysis.opinion import trust
from socialminer.analysis.opinion.judging import brand_of
from socialminer.analysis.opinion.tallies import by_story, tally
from socialminer.analysis.opinion.voices import voices
from socialminer.corpus.brands import brands_of
from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.web.routing import domain_page
from socialminer.web.views.opinion.charts import FEWEST_FOR_NET, over_time

SHOWN_STORIES = 10


def opinion(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = _selection(request, domain)
    brand, brands = brand_of(domain, selection.brand), brands_of(domain)
    by_brand = [tally(selection.but(brand=one.collection_key), one.name) for one in brands]
    as_net = request.GET.get("show") == "net"
    context = {
        "selection": selection,
        "brand": brand,
        "brands": brands,
        "tally": by_brand[brands.index(brand)],
        "by_brand": by_brand,
        "by_story": by_story(selection, SHOWN_STORIES),
        "over_time": over_time(selection, request.GET.get("unit", ""), as_net=as_net),
        "as_net": as_net,
        "fewest_for_net": FEWEST_FOR_NET,
        "accuracy": trust.accuracy(domain, brand),
        "note": trust.rating_note(selection),
        "is_past_behind": trust.is_past_behind(domain),
        "is_narrowed": selection.without("start", "end", "brand") != Selection(domain),
    }
    return render(request, "opinion/opinion.html", context)


def praise_and_complaint(request: HttpRequest, domain: Domain) -> HttpResponse:
    praise, complaint = voices(_selection(request, domain))
    return render(request, "opinion/voices.html", {"voices": [("Praise", praise), ("Complaint", complaint)]})


def _selection(request: HttpRequest, domain: Domain) -> Selection:
    selection = Selection.from_params(domain, request.GET).without("sentiment")
    return selection if selection.rival else selection.without("brand")


urlpatterns = [
    domain_page("opinion/", opinion, "opinion"),
    domain_page("opinion/voices/", praise_and_complaint, "opinion-voices"),
]
