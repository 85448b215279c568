"""What the analysis found."""

from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Status

from socialminer.analysis.conversations.export import expert_json
from socialminer.analysis.conversations.results import experts_among, latest_study, outsiders
from socialminer.analysis.conversations.scope import Scope
from socialminer.analysis.tone.tallies import by_brand
from socialminer.analysis.tone.trust import rating_note
from socialminer.analysis.topics.runs import runs_of
from socialminer.reports.rows import Rows
from socialminer.web.api import shapes
from socialminer.web.api.lists import FILTERS, Page, Paging, paged, selection_of

router = Router(tags=["Results"])


@router.get("/domains/{slug}/runs", response=Page[shapes.Run], openapi_extra=FILTERS)
def runs(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Each window's topics, with their terms, articles and reading list; oldest first."""
    selection = selection_of(request, slug)
    page = paged(request, paging, runs_of(selection))
    if shown := page["items"]:
        # Only the articles of this page's days are read.
        start, end = (
            max(shown[0].start, selection.start or shown[0].start),
            min(shown[-1].end, selection.end or shown[-1].end),
        )
        starts = {str(run.start) for run in shown}
        page["items"] = [run for run in Rows(selection.but(start=start, end=end)).runs() if run["start"] in starts]
    return page


@router.get("/domains/{slug}/stories", response=Page[shapes.Story], openapi_extra=FILTERS)
def stories(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Largest first."""
    rows = Rows(selection_of(request, slug))
    page = paged(request, paging, rows.story_ids())
    return page | {"items": list(rows.stories(page["items"]))}


@router.get("/domains/{slug}/peaks", response=Page[shapes.Peak], openapi_extra=FILTERS)
def peaks(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Days that stand out, each split into stories."""
    return paged(request, paging, list(Rows(selection_of(request, slug)).peaks()))


@router.get("/domains/{slug}/opinion", response=Page[shapes.Opinion], openapi_extra=FILTERS)
def opinion(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """The sentiment towards each brand, in the articles about it. The own brand comes first."""
    selection = selection_of(request, slug)
    rows = [
        {
            "brand": one.selection.towards.key,
            "name": one.name,
            "articles": one.total,
            "counts": {part.selection.sentiment: part.count for part in one.parts},
            "shares": one.shares,
            "net": one.net,
            "note": rating_note(one.selection),
        }
        for one in by_brand(selection)
        if not selection.brand or one.selection.towards == selection.towards
    ]
    return paged(request, paging, rows)


@router.get("/domains/{slug}/experts", response={200: shapes.Experts, 202: shapes.Problem}, openapi_extra=FILTERS)
def experts(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Who leads the discussion. The first request for a selection starts a job and answers 202: ask again."""
    study = latest_study(Scope(selection_of(request, slug)))
    if study is None:
        return Status(202, {"detail": "The experts are being worked out. Ask again in a few seconds."})
    page = paged(request, paging, outsiders(study))
    return page | {"items": list(map(expert_json, experts_among(study, page["items"]))), "caveat": study.caveat or None}
