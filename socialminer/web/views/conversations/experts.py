"""The experts of a study, a person's page, and the shortlist."""

from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse

from socialminer.analysis.conversations.export import LISTED, SHORTLIST_HEADER, shortlist_rows
from socialminer.analysis.conversations.models import Study
from socialminer.analysis.conversations.reading import experts_among, leading_by, outsiders, people_of
from socialminer.corpus.models import Article
from socialminer.web.downloads import csv_response
from socialminer.web.routing import domain_page
from socialminer.web.views.conversations.frame import PAGE_SIZE, Frame, study_view

COMPARED = 10


@study_view("experts")
def experts(frame: Frame, study: Study) -> HttpResponse:
    ranked = people_of(study).filter(score__gt=0)
    page = Paginator(ranked, PAGE_SIZE).get_page(frame.request.GET.get("page"))
    return frame.render(
        "experts",
        tab="experts",
        page=page,
        experts=experts_among(study, page),
        vocal=leading_by(study, "messages")[:COMPARED],
        hubs=leading_by(study, "hub")[:COMPARED],
        authorities=leading_by(study, "authority")[:COMPARED],
        listed=LISTED,
    )


@study_view("experts")
def shortlist(frame: Frame, study: Study) -> HttpResponseBase:
    def link(article: Article) -> str:
        return frame.request.build_absolute_uri(reverse("article", args=[study.domain.slug, article.pk]))

    ticked = [handle for handle in frame.request.GET.getlist("who") if handle.isalnum()]
    people = people_of(study).filter(handle__in=ticked) if ticked else outsiders(study)[:LISTED]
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


urlpatterns = [
    domain_page("experts/", experts, "experts"),
    domain_page("experts/shortlist.csv", shortlist, "shortlist"),
    domain_page("experts/<slug:handle>/", person_page, "person"),
]
