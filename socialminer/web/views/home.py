"""The morning page: all domains at a glance. Each card loads by itself, so that many domains do not slow the page."""

from django.db.models import Max, Min, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from socialminer.analysis.contrasts.morning import glance_at
from socialminer.corpus.access import domains_of
from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.jobs.progress import progress_of
from socialminer.monitoring.health import health_of
from socialminer.web.routing import domain_page, page, user_of
from socialminer.web.views.explore.listing import with_copies, with_marks

CURRENT_DAYS = 14  # A domain that is not monitored and has nothing newer has no morning news.


def home(request: HttpRequest) -> HttpResponse:
    held = Q(days__mentions__gt=0)
    totals = {
        "dated": Sum("days__mentions"),
        "first": Min("days__date", filter=held),
        "last": Max("days__date", filter=held),
    }
    domains = list(domains_of(user_of(request)).annotate(**totals))
    if not domains:
        return redirect("start")
    health = health_of(domains)
    live, archives = [], []
    for domain in domains:
        last = vars(domain)["last"]
        if domain.pk in health or (last and (domain.today() - last).days <= CURRENT_DAYS):
            live.append((domain, health.get(domain.pk)))
        else:
            archives.append(domain)
    live.sort(key=lambda row: (not (row[1] and row[1].trouble), row[1] is None))
    return render(request, "domains/home.html", {"rows": live, "archives": archives})


def glance(request: HttpRequest, domain: Domain) -> HttpResponse:
    seen = glance_at(domain, user_of(request))
    with_copies(with_marks(request, seen.picks), Selection(domain))
    context = {"glance": seen, "is_monitored": bool(health_of([domain])), "progress": progress_of(domain.pk)}
    return render(request, "domains/glance.html", context)


urlpatterns = [page("", home, "home"), domain_page("glance/", glance, "glance")]
