"""What the progress bar asks for while a domain is being analysed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from socialminer.corpus.models import Domain
from socialminer.jobs.models import Job
from socialminer.jobs.progress import progress_of
from socialminer.jobs.requests import retry, wake
from socialminer.jobs.worker import plan
from socialminer.web.routing import domain_page


def progress(request: HttpRequest, domain: Domain) -> HttpResponse:
    if not progress_of(domain.pk).busy:
        plan()  # Between two stages nothing is queued yet, which is not the end.
    state = progress_of(domain.pk)
    return render(request, "kit/progress.html", {"progress": state}) if state.busy else HttpResponseClientRefresh()


@require_POST
def try_again(request: HttpRequest, domain: Domain) -> HttpResponse:
    retry(Job.objects.filter(domain_id=domain.pk))
    wake()
    return redirect("overview", domain.slug)


urlpatterns = [domain_page("progress/", progress, "progress"), domain_page("progress/retry/", try_again, "retry")]
