"""The list of domains."""

from django.db.models import Max, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from socialminer.corpus.access import domains_of
from socialminer.web.routing import page, user_of


def home(request: HttpRequest) -> HttpResponse:
    totals = {"dated": Sum("days__mentions"), "first": Min("days__date"), "last": Max("days__date")}
    domains = list(domains_of(user_of(request)).annotate(**totals))
    return render(request, "domains/home.html", {"domains": domains}) if domains else redirect("start")


urlpatterns = [page("", home, "home")]
