"""Peaks, each one's page, and notes pinned to days."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from socialminer import wording
from socialminer.analysis.stories.listing import StoryTally
from socialminer.analysis.topics.reading_lists import ReadingItem, reading_list_of
from socialminer.analysis.volume.coverage import reach_of
from socialminer.analysis.volume.notes import change_note, notes_in, pin_note
from socialminer.analysis.volume.peaks import PeakPart, peaks_in, period_as_peak
from socialminer.analysis.volume.timeline import timeline_of
from socialminer.corpus.models import Domain
from socialminer.corpus.select import facets
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.web.forms import go_back, read_day
from socialminer.web.routing import domain_page, user_of
from socialminer.web.volume import stacked_chart

AROUND = timedelta(days=14)
STORIES_READ = 4
OUTLETS_SHOWN = 8
GUESSED_SHARE = 0.5


def peaks(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    found, timeline = peaks_in(selection), timeline_of(selection, with_usual=True)
    context = {
        "selection": selection,
        "peaks": found[::-1],
        "chart": timeline and stacked_chart(timeline, picked_out=found, height=180),
        "notes": notes_in(selection).reverse(),
        "note_day": timeline.whole.end if timeline else domain.today(),
    }
    return render(request, "stories/peaks.html", context)


def peak_page(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    peak = period_as_peak(selection)
    if peak is None:
        return render(request, "stories/peak.html", {"selection": selection})
    parts = peak.by_story()
    around = selection.but(start=peak.start - AROUND, end=peak.end + AROUND)
    timeline = timeline_of(around, with_usual=True)
    stories = StoryTally(around).counts([part.story.pk for part in parts if part.story])
    leading = parts[0].selection.articles().select_related("outlet", "author")
    guessed = peak.selection.articles().filter(date_origin="seen").count() / peak.count
    context = {
        "selection": peak.selection,
        "peak": peak,
        "parts": parts,
        "channels": facets.by_property(peak.selection)["channel"],
        "outlets": facets.by_outlet(peak.selection, OUTLETS_SHOWN),
        "chart": timeline and stacked_chart(timeline, stories, flagged=[peak], height=220),
        "readings": [item for part in parts[:STORIES_READ] for item in _best_of(part)],
        "earliest": leading.order_by("published", "pk").first(),
        "guessed_dates": guessed if guessed >= GUESSED_SHARE else None,
        "most_cited": leading.filter(cited_by__gt=0).order_by("-cited_by", "published", "pk").first(),
        "notes": notes_in(peak.selection),
    }
    return render(request, "stories/peak.html", context)


def _best_of(part: PeakPart) -> list[ReadingItem]:
    return reading_list_of(part.selection)[:2] if part.story else []


@require_POST
def save_note(request: HttpRequest, domain: Domain, pk: int | None = None) -> HttpResponse:
    day, text, in_reports = read_day(request, "day"), request.POST.get("text", ""), "in_reports" in request.POST
    if day is None:
        raise UserError("A note needs a day.", field="day")
    if pk is None:
        pin_note(domain, day, text, user_of(request), in_reports=in_reports)
    else:
        change_note(get_object_or_404(domain.day_notes, pk=pk), day, text, in_reports=in_reports)
    charted = reach_of(Selection(domain)).period
    if charted and day in charted:
        messages.success(request, f"The note is pinned to {wording.day(day)}.")
    else:
        extent = f"Charts cover {wording.until(charted.start, charted.end)}" if charted else "The charts are empty"
        sentence = '{}, so the note for {} is on none of them. You can change its day under <a href="{}">Peaks</a>.'
        messages.warning(request, format_html(sentence, extent, wording.day(day), reverse("peaks", args=[domain.slug])))
    return go_back(request, domain, "peaks")


@require_POST
def remove_note(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    get_object_or_404(domain.day_notes, pk=pk).delete()
    return go_back(request, domain, "peaks")


urlpatterns = [
    domain_page("peaks/", peaks, "peaks"),
    domain_page("peaks/explain/", peak_page, "peak"),
    domain_page("peaks/notes/", save_note, "pin-note"),
    domain_page("peaks/notes/<int:pk>/", save_note, "change-note"),
    domain_page("peaks/notes/<int:pk>/remove/", remove_note, "unpin-note"),
]
