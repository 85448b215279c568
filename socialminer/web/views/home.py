"""The morning page: all domains at a glance. Each card loads by itself, so that many domains do not slow the page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from socialminer.analysis.contrasts.morning import glance_at
from socialminer.corpus.access import domains_of
from socialminer.corpus.models import Domain
from socialminer.monitoring.health import health_of
from socialminer.web.routing import domain_page, page, user_of
from socialminer.web.views.explore.listing import with_marks


def home(request: HttpRequest) -> HttpResponse:
    domains = list(domains_of(user_of(request)))
    if not domains:
        return redirect("start")
    health = health_of(domains)
    rows = [(domain, health.get(domain.pk)) for domain in domains]
    rows.sort(key=lambda row: (row[1] is None, not (row[1] and row[1].trouble)))
    return render(request, "domains/home.html", {"rows": rows})


def glance(request: HttpRequest, domain: Domain) -> HttpResponse:
    seen = glance_at(domain, user_of(request))
    with_marks(request, [pick.article for pick in seen.picks])
    return render(request, "domains/glance.html", {"glance": seen, "is_monitored": bool(health_of([domain]))})


urlpatterns = [page("", home, "home"), domain_page("glance/", glance, "glance")]
