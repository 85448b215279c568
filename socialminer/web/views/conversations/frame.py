"""What all the pages of a study share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from socialminer.analysis.conversations.models import Study
from socialminer.analysis.conversations.results import articles_in, stored_study, with_reply_counts
from socialminer.analysis.conversations.scope import Scope
from socialminer.analysis.conversations.work import request_study
from socialminer.corpus.models import Domain
from socialminer.jobs.models import Job
from socialminer.mining.conversations.types import MAX_RANK
from socialminer.web.routing import View, user_of
from socialminer.web.views.explore.chips import chips_of

PAGE_SIZE = 25
STORIES = 200


@dataclass(frozen=True)
class Frame:
    request: HttpRequest
    scope: Scope
    study: Study | None
    home: str  # The route that a change of scope leads to.
    failed: Job | None = None  # The job that should have made the study, or brought it up to date.

    def url(self, name: str, *arguments: object, scope: Scope | None = None) -> str:
        address = reverse(name, args=[self.scope.domain.slug, *arguments])
        return f"{address}?{(scope or self.scope).query_string()}".removesuffix("?")

    def articles(self, ids: Sequence[int]) -> Page:
        page: Page[Any] = Paginator(ids, PAGE_SIZE).get_page(self.request.GET.get("page"))
        page.object_list = with_reply_counts(articles_in(list(page)))
        return page

    def render(self, template: str, **context: Any) -> HttpResponse:
        scope = self.scope
        shared = {
            "scope": scope,
            "selection": scope.selection,
            "study": self.study,
            "home": self.home,
            "failed": self.failed,
            "here": f"?{scope.query_string()}".removesuffix("?"),
            "chips": self._chips(),
            "stories": scope.domain.stories.filter(merged_into=None, muted=False).order_by("-pk")[:STORIES],
            "story_name": lambda: str(scope.domain.stories.filter(pk=scope.selection.story or 0).first() or "No story"),
            "kept": {k: v for k, v in scope.params().items() if k not in ("q", "story", "method", "rank", "community")},
            "max_rank": MAX_RANK,
        }
        return render(self.request, f"conversations/{template}.html", shared | context)

    def _chips(self) -> list[tuple[str, str]]:
        """Each narrowing in words, with the address without it."""
        scope = self.scope
        wider = [(c.label, scope.but(selection=c.without)) for c in chips_of(scope.selection, user_of(self.request))]
        if scope.community:
            wider.append((f"Community: {(self.study and self.study.community_name) or '…'}", scope.but(community=None)))
        if scope.method == "classic":
            wider.append(("The paper's method", scope.but(method="default")))
        if scope.rank:
            wider.append((f"Rank {scope.rank}", scope.but(rank=None)))
        return [(label, self.url(self.home, scope=without)) for label, without in wider]


def study_view(home: str) -> Callable[[Callable[..., HttpResponseBase]], View]:
    """Calls a view as `view(frame, study, ...)`. Until there is a study, the page shows its progress."""

    def decorate(view: Callable[..., HttpResponseBase]) -> View:
        @wraps(view)
        def framed(request: HttpRequest, domain: Domain, **arguments: Any) -> HttpResponseBase:
            scope = Scope.from_params(domain, request.GET)
            job = request_study(scope)
            frame = Frame(request, scope, stored_study(scope), home, job if job.state == Job.State.FAILED else None)
            if request.headers.get("HX-Trigger") == "waiting":
                return HttpResponseClientRefresh() if frame.study or frame.failed else HttpResponse(status=204)
            if frame.study is None or not frame.study.messages:
                return frame.render("waiting")
            return view(frame, frame.study, **arguments)

        return framed

    return decorate
