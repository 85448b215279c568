"""The list of stories, and each one's page."""

from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from socialminer.analysis.stories.listing import StoryTally, phases_of
from socialminer.analysis.topics.reading_lists import reading_list_of, reading_table
from socialminer.analysis.volume.timeline import timeline_of
from socialminer.corpus.models import Domain, Outlet, Story
from socialminer.corpus.select import facets
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import NO_STORY, Selection
from socialminer.mining.curves import StoryState
from socialminer.web.links import story_url
from socialminer.web.routing import domain_page
from socialminer.web.volume import stacked_chart

PAGE_SIZE = 50
READING_PAGE_SIZE = 15
OUTLETS_SHOWN = 10
MARGIN = timedelta(days=5)  # Shown on either side of a story's curve.
TABS = {
    "": ("All", ()),
    "moving": ("New and rising", (StoryState.NEW, StoryState.RISING)),
    "steady": ("Steady", (StoryState.STEADY,)),
    "fading": ("Fading", (StoryState.FADING,)),
    "muted": ("Muted", ()),
}


def stories(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    tab = request.GET["show"] if request.GET.get("show") in TABS else ""
    kind = request.GET["kind"] if request.GET.get("kind") in Story.Kind.values else ""
    name = request.GET.get("name", "").replace("\0", "").strip()
    tally = StoryTally(selection)
    ranked = tally.ranked(muted=tab == "muted", states=TABS[tab][1], kind=kind, name=name, only_muted=tab == "muted")
    page = Paginator(ranked, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "selection": selection,
        "page": page,
        "rows": tally.counts(list(page)),
        "period": tally.period,
        "today": tally.today,
        "tabs": {key: label for key, (label, _) in TABS.items()},
        "tab": tab,
        "kind": kind,
        "name": name,
        "storyless": selection.but(story=NO_STORY),
    }
    return render(request, "stories/stories.html", context)


def story_page(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    story = get_object_or_404(domain.stories, pk=pk)
    wider = Selection.from_params(domain, request.GET).without("story")
    if story.merged_into_id:
        return redirect(story_url(wider, story.merged_into_id))
    selection = wider.but(story=pk)
    (row,) = StoryTally(selection).counts([pk])
    context = {"story": story, "row": row, "selection": selection, "wider": wider}
    if row.daily:
        life = Period(min(row.daily), max(row.daily))
        shown = selection.but(start=selection.start or life.start - MARGIN, end=selection.end or life.end + MARGIN)
        timeline, busiest = timeline_of(shown), max(row.daily, key=row.daily.__getitem__)
        context |= {
            "life": life,
            "busiest": selection.but(start=busiest, end=busiest),
            "busiest_count": row.daily[busiest],
            "chart": timeline and stacked_chart(timeline, height=200),
            "phases": phases_of(selection, row.daily),
        }
    reading = reading_list_of(selection)
    outlets = facets.named(
        selection, "outlet", Outlet.objects.all(), reading_table(selection).largest("outlet", OUTLETS_SHOWN)
    )
    context |= {
        "outlets": [(part.label, part.count, part.selection) for part in outlets],
        "reading": reading,
        "page": Paginator(reading, READING_PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "stories/story.html", context)


urlpatterns = [domain_page("stories/", stories, "stories"), domain_page("stories/<int:pk>/", story_page, "story")]
