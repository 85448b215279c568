"""One period against another, for every brand, and the milestones to compare around."""

from datetime import date, timedelta

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer import wording
from socialminer.analysis.compare.shares import BeforeAfter, around, before_and_after, latest_period, whole_days
from socialminer.corpus.models import Domain
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError, about_field
from socialminer.web.downloads import csv_response
from socialminer.web.links import selection_url
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.explore.chips import chips_of

STILL_ARRIVING = timedelta(days=31)


class MilestoneForm(forms.Form):
    name = forms.CharField(max_length=100)
    day = forms.DateField()


def compare_periods(request: HttpRequest, domain: Domain) -> HttpResponseBase:
    selection = Selection.from_params(domain, request.GET)
    after = Period(selection.start, selection.end) if selection.start and selection.end else latest_period(domain)
    table = before_and_after(selection, _earlier(request, domain, after), after)
    if request.GET.get("format") == "csv":
        return _download(domain, table)
    milestones = domain.milestones.order_by("-day")
    context = {
        "selection": selection.but(start=after.start, end=after.end),
        "chips": chips_of(selection, user_of(request), for_each_brand=len(table.rows) > 1),
        "table": table,
        "milestones": [(one, _around(selection, one.day)) for one in milestones],
    }
    return render(request, "compare/periods.html", context)


@require_POST
def add_milestone(request: HttpRequest, domain: Domain) -> HttpResponse:
    form = MilestoneForm(request.POST)
    if not form.is_valid():
        raise UserError("A milestone needs a day and a name of up to 100 characters.", field=next(iter(form.errors)))
    name, day = form.cleaned_data["name"], form.cleaned_data["day"]
    held, today = whole_days(domain), domain.today()
    # A day to come is a launch that is planned, provided that articles are still arriving.
    is_planned = day > held.end >= today - STILL_ARRIVING
    after = _around(Selection(domain), day)
    if after is None and not is_planned:
        covered = f" They cover {wording.until(held.start, held.end)}." if domain.days.exists() else ""
        raise UserError(f"Choose a day with articles both before it and from it on.{covered}", field="day")
    if not domain.milestones.filter(name=name, day=day).exists():
        domain.milestones.create(name=name, day=day)
    if after is None:
        messages.info(request, f"Marked “{name}”. It can be compared once {wording.day(day)} has passed.")
    return redirect(selection_url("compare-periods", after or Selection(domain)))


@require_POST
def remove_milestone(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    get_object_or_404(domain.milestones, pk=pk).delete()
    return redirect("compare-periods", domain.slug)


def _around(selection: Selection, day: date) -> Selection | None:
    after = around(selection.domain, day)
    return selection.but(start=after.start, end=after.end) if after else None


def _earlier(request: HttpRequest, domain: Domain, after: Period) -> Period:
    """A period of the same length, from the day given as `against`, or else the one just before."""
    with about_field("against"):
        start = Selection.from_params(domain, {"from": request.GET.get("against")}).start
    if start is None:
        return after.before()
    if (after.start - start).days < len(after):
        latest = wording.day(after.before().start)
        raise UserError(f"The two periods would overlap. Start the earlier one on {latest} or before.", field="against")
    return Period(start, start + timedelta(len(after) - 1))


def _download(domain: Domain, table: BeforeAfter) -> HttpResponseBase:
    sources = "; ".join(sorted(table.basis.used.values())) or "not comparable"
    rows = [
        [row.name, one.period.start, one.period.end, one.count, one.days, share, sources]
        for row in table.rows
        for one, share in zip(row.comparison.counts, row.percents, strict=True)
    ]
    header = ["brand", "from", "to", "mentions", "days_collected", "share_percent", "sources"]
    return csv_response(f"{domain.slug}-periods", header, rows)


urlpatterns = [
    domain_page("compare/periods/", compare_periods, "compare-periods"),
    domain_page("compare/milestones/new/", add_milestone, "add-milestone"),
    domain_page("compare/milestones/<int:pk>/remove/", remove_milestone, "remove-milestone"),
]
