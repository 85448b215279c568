"""What the progress bar asks for while a domain is being analysed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from socialminer.corpus.models import Domain
from socialminer.jobs.progress import failures_of, progress_of
from socialminer.jobs.requests import dismiss, retry, wake
from socialminer.jobs.worker import plan
from socialminer.web.params import go_back
from socialminer.web.routing import domain_page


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


urlpatterns = [domain_page("progress/", progress, "progress"), domain_page("progress/retry/", settle_failures, "retry")]
