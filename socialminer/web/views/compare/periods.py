"""One period against another, for every brand, and the milestones to compare around."""

from datetime import date, timedelta

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.analysis.contrasts.before_after import BeforeAfter, around, before_and_after, latest_period
from socialminer.corpus.models import Domain
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.web.downloads import csv_response
from socialminer.web.links import selection_url
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.compare.brands import selection_from
from socialminer.web.views.explore.chips import chips_of


class MilestoneForm(forms.Form):
    name = forms.CharField(max_length=100)
    day = forms.DateField()


def compare_periods(request: HttpRequest, domain: Domain) -> HttpResponseBase:
    selection = selection_from(request, domain)
    after = Period(selection.start, selection.end) if selection.start and selection.end else latest_period(domain)
    table = before_and_after(selection, _earlier(request, domain, after), after)
    if request.GET.get("format") == "csv":
        return _download(domain, table)
    milestones = domain.milestones.order_by("-day")
    context = {
        "selection": selection.but(start=after.start, end=after.end),
        "chips": chips_of(selection, user_of(request)),
        "table": table,
        "milestones": [(one, _around(selection, one.day)) for one in milestones],
    }
    return render(request, "compare/periods.html", context)


@require_POST
def add_milestone(request: HttpRequest, domain: Domain) -> HttpResponse:
    form = MilestoneForm(request.POST)
    if not form.is_valid():
        raise UserError("A milestone needs a day and a name of up to 100 characters.")
    milestone = domain.milestones.create(**form.cleaned_data)
    return redirect(selection_url("compare-periods", _around(Selection(domain), milestone.day) or Selection(domain)))


@require_POST
def remove_milestone(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    get_object_or_404(domain.milestones, pk=pk).delete()
    return redirect("compare-periods", domain.slug)


def _around(selection: Selection, day: date) -> Selection | None:
    after = around(selection.domain, day)
    return selection.but(start=after.start, end=after.end) if after else None


def _earlier(request: HttpRequest, domain: Domain, after: Period) -> Period:
    """A period of the same length, from the day given as `against`, or else the one just before."""
    start = Selection.from_params(domain, {"from": request.GET.get("against")}).start
    if start is None:
        return after.before()
    if start >= after.start:
        raise UserError("The period to compare with must start before the other one.")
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
