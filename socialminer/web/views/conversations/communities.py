"""The map of a study's communities, and each one's page."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from socialminer.analysis.conversations.models import Study
from socialminer.web.routing import domain_page
from socialminer.web.views.conversations.community_map import color_of, draw_map
from socialminer.web.views.conversations.frame import Frame, study_view

BRIDGES = 12


@study_view("communities")
def communities(frame: Frame, study: Study) -> HttpResponse:
    found = list(study.communities.defer("threads"))
    for community in found:
        community.color = color_of(community)  # type: ignore[attr-defined]
    bridges = [
        bridge | {"ends": [found[bridge["first"] - 1], found[bridge["second"] - 1]]}
        for bridge in study.bridges[:BRIDGES]
    ]
    drawing = draw_map(found, study.bridges) if len(found) > 1 else None
    return frame.render("communities", tab="communities", communities=found, bridges=bridges, map=drawing)


@study_view("communities")
def community_page(frame: Frame, study: Study, number: int) -> HttpResponse:
    community = get_object_or_404(study.communities, number=number)
    alone = frame.scope.but(community=community.anchor)
    return frame.render(
        "community",
        community=community,
        page=frame.articles(community.threads),
        alone="" if frame.scope.community else frame.url("conversations", scope=alone),
    )


urlpatterns = [
    domain_page("conversations/communities/", communities, "communities"),
    domain_page("conversations/communities/<int:number>/", community_page, "community"),
]
