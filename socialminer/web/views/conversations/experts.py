"""The experts of a study, a person's page, and the shortlist."""

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from socialminer.analysis.conversations.export import LISTED, SHORTLIST_HEADER, shortlist_rows
from socialminer.analysis.conversations.models import Person, Study
from socialminer.analysis.conversations.results import experts_among, leading_by, outsiders, people_of
from socialminer.analysis.conversations.scope import Scope
from socialminer.analysis.conversations.work import request_study
from socialminer.corpus.models import Article, Domain
from socialminer.jobs.models import Job
from socialminer.jobs.requests import retry, wake
from socialminer.web.downloads import csv_response
from socialminer.web.forms import go_back
from socialminer.web.routing import domain_page
from socialminer.web.views.conversations.frame import PAGE_SIZE, Frame, study_view

COMPARED = 10


@study_view("experts")
def experts(frame: Frame, study: Study) -> HttpResponse:
    page = Paginator(outsiders(study), PAGE_SIZE).get_page(frame.request.GET.get("page"))
    ticked = list(_ticked(frame, study))
    vocal, hubs, authorities = (list(leading_by(study, by)[:COMPARED]) for by in ("messages", "hub", "authority"))
    return frame.render(
        "experts",
        tab="experts",
        page=page,
        experts=experts_among(study, page),
        vocal=vocal,
        hubs=hubs,
        authorities=authorities,
        drift=any(person.telling_divergence is not None for person in [*page, *vocal, *hubs, *authorities]),
        listed=LISTED,
        ticked=ticked,
        ticked_elsewhere=[person for person in ticked if person not in page],
    )


def _ticked(frame: Frame, study: Study) -> QuerySet[Person]:
    """The address holds the ticks, so they last from page to page, and through a new analysis."""
    return people_of(study).filter(handle__in=[one for one in frame.request.GET.getlist("who") if one.isalnum()])


@study_view("experts")
def shortlist(frame: Frame, study: Study) -> HttpResponseBase:
    def link(article: Article) -> str:
        return frame.request.build_absolute_uri(reverse("article", args=[study.domain.slug, article.pk]))

    people = _ticked(frame, study) if "who" in frame.request.GET else outsiders(study)[:LISTED]
    return csv_response(f"{study.domain.slug}-shortlist", SHORTLIST_HEADER, list(shortlist_rows(study, people, link)))


@study_view("experts")
def person_page(frame: Frame, study: Study, handle: str) -> HttpResponse:
    person = get_object_or_404(study.people, handle=handle)
    tab = "received" if frame.request.GET.get("tab") == "received" else "written"
    return frame.render(
        "person",
        expert=experts_among(study, [person])[0],
        person=person,
        community=study.communities.defer("threads").filter(number=person.community or 0).first(),
        tab=tab,
        page=frame.articles(person.received if tab == "received" else person.written),
    )


@require_POST
def mark_own(request: HttpRequest, domain: Domain, handle: str) -> HttpResponse:
    scope = Scope.from_params(domain, request.GET)
    person = get_object_or_404(Person, study__key=scope.key, handle=handle)
    accounts = domain.outlets if person.is_outlet else domain.authors
    accounts.filter(pk=person.corpus_id).update(own=bool(request.POST.get("own")))
    return redirect(Frame(request, scope, None, "experts").url("person", handle))


@require_POST
def study_again(request: HttpRequest, domain: Domain) -> HttpResponse:
    retry(Job.objects.filter(pk=request_study(Scope.from_params(domain, request.GET)).pk))
    wake()
    return go_back(request, domain, "experts")


urlpatterns = [
    domain_page("conversations/again/", study_again, "study-again"),
    domain_page("experts/", experts, "experts"),
    domain_page("experts/shortlist.csv", shortlist, "shortlist"),
    domain_page("experts/<slug:handle>/", person_page, "person"),
    domain_page("experts/<slug:handle>/own/", mark_own, "person-own"),
]
