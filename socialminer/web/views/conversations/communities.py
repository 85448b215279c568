"""The map of a study's communities, and each one's page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from socialminer.analysis.conversations.models import Community, Study
from socialminer.web.charts import OTHER, PALETTE_SIZE, series_color
from socialminer.web.routing import domain_page
from socialminer.web.views.conversations.frame import Frame, study_view

BRIDGES = 12

WIDTH, HEIGHT = 1000, 500
MOST_NODES, MOST_LINES, MOST_CONNECTORS = 14, 16, 7
_RING = (250, 170)
_LARGEST = 44
_LETTER = 6.6  # About the width of one, to size a label without measuring it.


@dataclass(frozen=True)
class Node:
    community: Community
    x: int
    y: int
    radius: int
    label_x: int
    label_y: int
    anchor: str


@dataclass(frozen=True)
class MapLine:
    one: Node
    other: Node
    people: int
    width: float


@dataclass(frozen=True)
class NameTag:
    """The name of a connector, on the line that they carry."""

    handle: str
    name: str
    x: int
    y: int
    width: int

    @property
    def left(self) -> int:
        return self.x - self.width // 2

    def touches(self, x: float, y: float, width: float, height: float) -> bool:
        return abs(self.x - x) < (self.width + width) / 2 + 4 and abs(self.y - y) < height / 2 + 13


@dataclass(frozen=True)
class Map:
    nodes: list[Node]
    lines: list[MapLine]
    tags: list[NameTag]

    @property
    def view_box(self) -> str:
        """Only as high as the drawing: two communities make a row, not a ring."""
        top = min(min(node.y - node.radius, node.label_y - 14) for node in self.nodes) - 6
        bottom = max(max(node.y + node.radius, node.label_y + 20) for node in self.nodes) + 6
        return f"0 {top} {WIDTH} {bottom - top}"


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


def color_of(community: Community) -> str:
    return series_color(community.number - 1) if community.number <= PALETTE_SIZE else OTHER


def draw_map(communities: Sequence[Community], bridges: Sequence[dict[str, Any]]) -> Map:
    """Both come largest first."""
    shown = {community.number: community for community in communities[:MOST_NODES]}
    bridges = [bridge for bridge in bridges if {bridge["first"], bridge["second"]} <= shown.keys()][:MOST_LINES]
    ring = _ring_order(list(shown), bridges)
    nodes = {number: _node(shown[number], place / len(ring), communities[0].size) for place, number in enumerate(ring)}
    lines: list[MapLine] = []
    tags: list[NameTag] = []
    for bridge in bridges:
        width = round(1 + 8 * bridge["people"] / bridges[0]["people"], 1)
        lines.append(MapLine(nodes[bridge["first"]], nodes[bridge["second"]], bridge["people"], width))
        if len(tags) < MOST_CONNECTORS and (tag := _free_tag(lines[-1], bridge["connectors"][0], tags, nodes)):
            tags.append(tag)
    return Map(list(nodes.values()), lines, tags)


def _ring_order(numbers: list[int], bridges: Sequence[dict[str, Any]]) -> list[int]:
    """Join chains end to end along the widest bridges."""
    chains = {number: [number] for number in numbers}
    for bridge in bridges:
        first, second = bridge["first"], bridge["second"]
        one, other = chains[first], chains[second]
        if one is not other and first in (one[0], one[-1]) and second in (other[0], other[-1]):
            joined = (one if one[-1] == first else one[::-1]) + (other if other[0] == second else other[::-1])
            chains |= dict.fromkeys(joined, joined)
    return list(dict.fromkeys(number for chain in chains.values() for number in chain))


def _node(community: Community, turn: float, largest: int) -> Node:
    across, down = -math.cos(2 * math.pi * turn), -math.sin(2 * math.pi * turn)
    x, y = WIDTH / 2 + _RING[0] * across, HEIGHT / 2 + _RING[1] * down
    radius = max(9, _LARGEST * math.sqrt(community.size / largest))
    anchor = "middle" if abs(across) < 0.1 else "start" if across > 0 else "end"
    label = x + (radius + 8) * across, y + (radius + 20) * down - 2
    return Node(community, round(x), round(y), round(radius), round(label[0]), round(label[1]), anchor)


def _free_tag(line: MapLine, person: dict[str, Any], tags: Sequence[NameTag], nodes: dict[int, Node]) -> NameTag | None:
    """At the middle of the line or near it, if there is room."""
    name = person["name"] if len(person["name"]) <= 20 else person["name"][:19] + "…"
    taken = [(tag.x, tag.y, tag.width, 20) for tag in tags]
    taken += [(node.x, node.y, 2 * node.radius, 2 * node.radius) for node in nodes.values()]
    for share in (0.5, 0.6, 0.4, 0.7, 0.3):
        x, y = line.one.x + share * (line.other.x - line.one.x), line.one.y + share * (line.other.y - line.one.y)
        tag = NameTag(person["handle"], name, round(x), round(y), round(_LETTER * len(name)) + 14)
        if not any(tag.touches(*box) for box in taken):
            return tag
    return None
