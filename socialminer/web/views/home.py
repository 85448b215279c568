"""The first pages: the morning's glance at all domains, and the ways to begin one."""

from django.db.models import Max, Min, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.accounts.teams import teams_of
from socialminer.analysis.morning import glance_at
from socialminer.corpus.access import domains_of
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.progress import progress_of
from socialminer.jobs.worker import plan
from socialminer.monitoring.health import health_of
from socialminer.web.example.install import install_example
from socialminer.web.routing import domain_page, page, team_of, user_of
from socialminer.web.views.explore.listing import with_copies, with_marks
from socialminer.web.views.imports.forms import UploadForm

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


def start(request: HttpRequest) -> HttpResponse:
    """It is also where the morning page leads whoever has no domain."""
    user = user_of(request)
    if teams_of(user, Role.ANALYST).exists():
        context = {"team": team_of(request), "upload_form": UploadForm(auto_id="file_%s")}
        return render(request, "domains/start.html", context)
    if domains_of(user).exists():
        return redirect("home")
    return render(request, "domains/waiting.html", {"teams": teams_of(user)})


@require_POST
def example(request: HttpRequest) -> HttpResponse:
    domain = install_example(team_of(request))
    plan()  # So that the overview opens with its progress bar.
    return redirect("overview", domain.slug)


urlpatterns = [
    page("", home, "home"),
    domain_page("glance/", glance, "glance"),
    page("new/", start, "start"),
    page("new/example/", example, "example"),
]
