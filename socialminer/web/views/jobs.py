"""Background work, to retry, dismiss or cancel. A member sees their own domains' jobs, and an administrator all."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import BigIntegerField, Case, Count, Max, Min, Q, QuerySet, Sum, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from socialminer.accounts.models import Role, User
from socialminer.corpus.access import domains_of
from socialminer.corpus.models import Domain
from socialminer.errors import UserError
from socialminer.jobs.kinds import all_kinds
from socialminer.jobs.models import Job
from socialminer.jobs.progress import failures_of, progress_of
from socialminer.jobs.requests import cancel, dismiss, retry, wake
from socialminer.jobs.worker import plan
from socialminer.operations.health import health
from socialminer.web.activity import log_as
from socialminer.web.forms import go_back
from socialminer.web.routing import domain_page, page, user_of

PAGE_SIZE = 50
_TABS = {
    "open": Q(state__in=Job.UNFINISHED),
    "failed": Q(state=Job.State.FAILED, dismissed=False),
    "done": Q(state=Job.State.DONE) | Q(dismissed=True),
}
# The jobs that agree in these share a row: an analysis is dozens of jobs, and a poll hundreds.
_ROW = ("domain_id", "kind", "user_id", "alone", "state", "error", "dismissed")


def jobs(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    tab = request.GET["tab"] if request.GET.get("tab") in _TABS else "open"
    visible = _jobs_of(user)
    groups: Any = visible.filter(_TABS[tab]).values(*_ROW)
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
    names = dict(Domain.with_deleted.filter(pk__in=[row["domain_id"] for row in shown]).values_list("pk", "name"))
    people = User.objects.in_bulk([row["user_id"] for row in shown if row["user_id"]])
    for row in shown:
        domain = mine.get(row["domain_id"])
        row |= {
            "label": _label(row["kind"]),
            "domain": domain,
            "name": names.get(row["domain_id"], "A deleted domain" if row["domain_id"] else ""),
            "person": people.get(row["user_id"]),
            "may_change": _may_change(user, domain, row["user_id"]),
            "may_cancel": row["kind"] not in all_kinds() or not all_kinds()[row["kind"]].exclusive,
        }
    context = {
        "page": shown,
        "tab": tab,
        "failed": visible.filter(_TABS["failed"]).count(),
        "health": health() if user.is_superuser else None,
    }
    return render(request, "jobs.html", context)


@require_POST
def change_jobs(request: HttpRequest, pk: int) -> HttpResponse:
    """Retries, dismisses or cancels the row that this job stands for."""
    user = user_of(request)
    job: Any = get_object_or_404(_jobs_of(user), pk=pk)
    if not _may_change(user, domains_of(user).filter(pk=job.domain_id or 0).first(), job.user_id):
        raise PermissionDenied(f"This needs the role of {'owner' if job.user_id else 'analyst'}.")
    alike = Job.objects.filter(domain_id=job.domain_id, kind=job.kind, user_id=job.user_id)
    alike = alike.filter(pk=job.pk) if job.alone else alike
    if "retry" in request.POST:
        done, count, tab = "Retried", retry(alike.filter(error=job.error)), "open"
        wake()
    elif "dismiss" in request.POST:
        done, count, tab = "Dismissed", dismiss(alike.filter(error=job.error)), "failed"
    else:
        done, count, tab = "Cancelled", cancel(alike), "failed"
    if not count:
        raise UserError(f"Nothing was {done.lower()}: “{_label(job.kind)}” has moved on since that page was shown.")
    log_as(request, f"{done} “{_label(job.kind)}”", Domain.objects.filter(pk=job.domain_id or 0).first())
    return redirect(f"{reverse('jobs')}?tab={tab}")


def _jobs_of(user: User) -> QuerySet[Job]:
    """With `alone`: its id if it was asked for by itself and so shares no row, or else 0."""
    own_page = [name for name, kind in all_kinds().items() if kind.own_page]
    jobs = Job.objects.annotate(
        alone=Case(When(kind__in=own_page, then="pk"), default=0, output_field=BigIntegerField())
    )
    return jobs if user.is_superuser else jobs.filter(domain_id__in=domains_of(user).values("pk"))


def _may_change(user: User, domain: Domain | None, for_user: int | None) -> bool:
    """What somebody else waits for, only an owner may stop."""
    needs = Role.ANALYST if for_user is None else Role.VIEWER if for_user == user.pk else Role.OWNER
    return user.is_superuser or getattr(domain, "role", 0) >= needs


def _label(kind: str) -> str:
    return all_kinds()[kind].label if kind in all_kinds() else kind


def progress(request: HttpRequest, domain: Domain) -> HttpResponse:
    if not progress_of(domain.pk).busy:
        plan()  # Between two stages nothing is queued yet, which is not the end.
    state = progress_of(domain.pk)
    return render(request, "kit/progress.html", {"progress": state}) if state.busy else HttpResponseClientRefresh()


@require_POST
def settle_failures(request: HttpRequest, domain: Domain) -> HttpResponse:
    if "dismiss" in request.POST:
        dismiss(failures_of(domain.pk))
    else:
        retry(failures_of(domain.pk))
        wake()
    return go_back(request, domain, "overview")


urlpatterns = [
    page("jobs/", jobs, "jobs"),
    page("jobs/<int:pk>/", change_jobs, "change-jobs"),
    domain_page("progress/", progress, "progress"),
    domain_page("progress/retry/", settle_failures, "retry"),
]
