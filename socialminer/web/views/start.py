"""The first screen: the ways to begin a domain."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.accounts.teams import teams_of
from socialminer.corpus.access import domains_of
from socialminer.jobs.worker import plan
from socialminer.web.example.install import install_example
from socialminer.web.routing import page, team_of, user_of
from socialminer.web.views.imports.forms import UploadForm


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


urlpatterns = [page("new/", start, "start"), page("new/example/", example, "example")]
