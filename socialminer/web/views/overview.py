"""A domain's front page."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.web.charts import Series, time_chart
from socialminer.web.routing import domain_page


def overview(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    counts = selection.daily_counts()
    days = [min(counts) + timedelta(n) for n in range((max(counts) - min(counts)).days + 1)] if counts else []
    trend = time_chart("Mentions by day", days, [Series("Mentions", [counts.get(day, 0) for day in days])])
    context = {"selection": selection, "count": selection.count(), "trend": trend if days else None}
    return render(request, "domains/overview.html", context)


urlpatterns = [domain_page("", overview, "overview")]
