"""Background work, with retry and cancel. A member sees their own domains' jobs, and an administrator all."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Max, Min, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role, User
from socialminer.corpus.access import domains_of
from socialminer.corpus.models import Domain
from socialminer.jobs.kinds import all_kinds
from socialminer.jobs.models import Job
from socialminer.jobs.requests import cancel, retry, wake
from socialminer.operations.health import health
from socialminer.web.activity import log_as
from socialminer.web.routing import page, user_of

PAGE_SIZE = 50
_TABS = {"open": Job.UNFINISHED, "failed": (Job.State.FAILED,), "done": (Job.State.DONE,)}


def jobs(request: HttpRequest) -> HttpResponse:
    """One row for each domain, kind and outcome: an analysis is dozens of jobs, and a poll hundreds."""
    user = user_of(request)
    tab = request.GET["tab"] if request.GET.get("tab") in _TABS else "open"
    visible = _jobs_of(user, Role.VIEWER)
    groups: Any = visible.filter(state__in=_TABS[tab]).values("domain_id", "kind", "state", "error")
    groups = groups.annotate(
        job=Min("pk"),
        count=Count("pk"),
        due=Min("not_before"),
        ended=Max("finished_at"),
        part=Sum("done"),
        whole=Sum("total"),
    )
    ordered = groups.order_by("state", "due", "job") if tab == "open" else groups.order_by("-ended", "job")
    shown: Any = Paginator(ordered, PAGE_SIZE).get_page(request.GET.get("page"))
    mine = {domain.pk: domain for domain in domains_of(user)}
    names = dict(Domain.objects.filter(pk__in=[row["domain_id"] for row in shown]).values_list("pk", "name"))
    for row in shown:
        domain = mine.get(row["domain_id"])
        may_change = user.is_superuser or getattr(domain, "role", 0) >= Role.ANALYST
        row |= {
            "label": _label(row["kind"]),
            "domain": domain,
            "name": names.get(row["domain_id"]),
            "may_change": may_change,
        }
    context = {
        "page": shown,
        "tab": tab,
        "failed": visible.filter(state=Job.State.FAILED).count(),
        "health": health() if user.is_superuser else None,
    }
    return render(request, "jobs.html", context)


@require_POST
def change_jobs(request: HttpRequest, pk: int) -> HttpResponse:
    """Retries or cancels the row that this job stands for."""
    job = get_object_or_404(_jobs_of(user_of(request), Role.VIEWER), pk=pk)
    if not _jobs_of(user_of(request), Role.ANALYST).contains(job):
        raise PermissionDenied("This needs the role of analyst.")
    alike = Job.objects.filter(domain_id=job.domain_id, kind=job.kind)
    domain = Domain.objects.filter(pk=job.domain_id or 0).first()
    if "retry" in request.POST:
        retry(alike.filter(error=job.error))
        wake()
        log_as(request, f"Retried “{_label(job.kind)}”", domain)
        return redirect("jobs")
    cancel(alike)
    log_as(request, f"Cancelled “{_label(job.kind)}”", domain)
    return redirect(f"{reverse('jobs')}?tab=failed")


def _jobs_of(user: User, role: Role) -> QuerySet[Job]:
    if user.is_superuser:
        return Job.objects.all()
    return Job.objects.filter(domain_id__in=domains_of(user).filter(role__gte=role).values("pk"))  # type: ignore[misc]


def _label(kind: str) -> str:
    return all_kinds()[kind].label if kind in all_kinds() else kind


urlpatterns = [page("jobs/", jobs, "jobs"), page("jobs/<int:pk>/", change_jobs, "change-jobs")]
