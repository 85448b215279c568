"""The numbered flags on a chart stay readable at any width."""

from datetime import timedelta
from itertools import pairwise

from django.urls import reverse

from socialminer.analysis.stories.models import DayNote
from tests.factories import START, add, record

BOXES = "flags => flags.map((flag) => [flag.getBoundingClientRect().left, flag.getBoundingClientRect().right])"


def test_flags_join_where_they_would_overlap_and_part_again_where_there_is_room(domain, page):
    from playwright.sync_api import expect

    add(domain, [record(f"Item {day}", day) for day in range(30)])
    for day in (8, 9, 10, 12, 25):
        DayNote.objects.create(domain=domain, day=START.date() + timedelta(day), text=f"Note {day}")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(reverse("overview", args=[domain.slug]))
    flags = page.locator(".chart[data-drawn] .annotation")
    expect(flags).to_have_text(["1, 2, 3, 4", "5"])
    assert all(left[1] <= right[0] for left, right in pairwise(flags.evaluate_all(BOXES)))
    page.set_viewport_size({"width": 1400, "height": 800})
    expect(flags).to_have_text(["1", "2", "3", "4", "5"])
