"""The report of any selection, and of a saved layout."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from socialminer.corpus.models import Domain
from socialminer.corpus.select.labels import filter_labels
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.reports import layouts
from socialminer.reports.contents import LiveContents, waits_for_study
from socialminer.reports.design import MOST_FINDINGS, SECTIONS, STUDIED, Design
from socialminer.reports.downloads import is_being_analysed
from socialminer.reports.formats.html import paper_context
from socialminer.reports.formats.registry import FORMATS
from socialminer.reports.frozen.freezing import frozen_reports
from socialminer.reports.layouts import FindingsChanged, SetAside, periods_with_findings, set_aside, write_findings
from socialminer.reports.models import Layout
from socialminer.reports.periods import month_of, period_name, period_noun, stepped
from socialminer.reports.style import MOST_TEMPLATE_BYTES
from socialminer.web.routing import domain_page, user_of
from socialminer.wording import counted, listed

MONTHS_OFFERED = 24


def subject_of(request: HttpRequest, domain: Domain) -> tuple[Selection, Layout | None]:
    """What the address asks for. With `layout`, only the dates count; the filters are the layout's."""
    selection = Selection.from_params(domain, request.GET)
    pk = request.GET.get("layout", "")
    if not pk:
        return selection, None
    layout = get_object_or_404(domain.report_layouts, pk=pk if pk.isdecimal() and len(pk) < 18 else 0)
    return layouts.selection_of(layout).but(start=selection.start, end=selection.end), layout


def query_for(selection: Selection, layout: Layout | None) -> str:
    if layout is None:
        return selection.query_string()
    return f"layout={layout.pk}&{Selection(layout.domain, selection.start, selection.end).query_string()}".rstrip("&")


def report_url(selection: Selection, layout: Layout | None) -> str:
    return f"{reverse('reports', args=[selection.domain.slug])}?{query_for(selection, layout)}".rstrip("?")


def reports(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection, layout = subject_of(request, domain)
    held = domain.days.filter(mentions__gt=0).dates("date", "month", "DESC")[:MONTHS_OFFERED]
    labels = (label for _, label in filter_labels(selection, user_of(request)))
    context: dict[str, Any] = {
        "selection": selection,
        "layout": layout,
        "query": query_for(selection, layout),
        "is_being_analysed": is_being_analysed(domain),
        "formats": FORMATS.values(),
        "months": [_choice(selection, layout, month_of(day)) for day in held],
        "before": _step(selection, layout, -1),
        "after": _step(selection, layout, 1),
        "filters": [label for label in (*labels, selection.query) if label],
        "frozen": (frozen_reports(domain).filter(layout=layout) if layout else frozen_reports(domain)),
    }
    if layout:
        keys = dict.fromkeys([*(key for key in layout.sections if key in SECTIONS), *SECTIONS])
        context["sections"] = [(key, SECTIONS[key][0], key in layout.sections) for key in keys]
        written = periods_with_findings(layout)
        context["written"] = [(one, count, report_url(one, layout)) for one, count in written.items()]
        context["finding_count"] = count = sum(written.values())
        lost = f", with {counted(count, 'finding')} written for {counted(len(written), 'period')}" if count else ""
        context["deletion"] = f"Delete this layout{lost}? Its frozen reports stay."
        names = dict(domain.report_assets.values_list("pk", "name"))
        context["logo"], context["template"] = (names.get(pk or 0) for pk in (layout.logo_id, layout.template_id))
    else:
        saved = ((one, layouts.selection_of(one)) for one in domain.report_layouts.all())
        context["layouts"] = [(one, last, report_url(last, one), _step(last, one, 1)) for one, last in saved]
    return render(request, "reports/reports.html", context)


def preview(request: HttpRequest, domain: Domain) -> HttpResponse:
    """Loaded into the page, which therefore never waits for it."""
    selection, layout = subject_of(request, domain)
    design = layouts.design_of(layout, selection) if layout else Design()
    if is_waiting := waits_for_study(selection, design):
        design = design.without(STUDIED)
    contents = LiveContents(selection, design)
    unplaced = set_aside(domain, design, contents.report)
    context = paper_context(contents) | {
        "explore": reverse("explore", args=[domain.slug]),
        "is_waiting": is_waiting,
        "query": query_for(selection, layout),
        "writable": bool(layout),
        "most_findings": MOST_FINDINGS,
        "set_aside": [one for one in unplaced if not (is_waiting and one.key in STUDIED)],
        "draft_box": SetAside("", "A part that has left the report", []),
    }
    return render(request, "reports/preview.html", context)


def study_state(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection, layout = subject_of(request, domain)
    context = {"is_waiting": waits_for_study(selection, Design()), "query": query_for(selection, layout)}
    return render(request, "reports/study.html", context)


@require_POST
def create(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection, _ = subject_of(request, domain)
    return redirect(report_url(selection, layouts.create_layout(selection, request.POST.get("title", ""))))


@require_POST
def save(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection, layout = _with_layout(request, domain)
    fields = {name: request.POST.get(name, "") for name in ("title", "accent", "second")}
    uploads = {name: _upload(request, name) for name in ("logo", "template")}
    try:
        layouts.update_layout(layout, sections=request.POST.getlist("sections"), **fields, **uploads)  # type: ignore[arg-type]
    except UserError as error:
        # A browser lets no page choose a file, so a good one cannot be put back like the rest of the form.
        if others := [name for name in request.FILES if name != error.field]:
            raise UserError(f"{error} Then choose the {listed(others)} again.", field=error.field) from None
        raise
    layouts.remember_period(layout, selection)
    messages.success(request, "The layout is saved.")
    return redirect(report_url(selection, layout))


@require_POST
def findings(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection, layout = _with_layout(request, domain)
    panel, text = request.POST.get("panel", ""), request.POST.get("text", "")
    try:
        write_findings(layout, selection, panel, text, user_of(request), request.POST.getlist("seen"))
    except FindingsChanged as change:
        return JsonResponse({"problem": str(change), "theirs": "\n".join(change.lines)}, status=409)
    layouts.remember_period(layout, selection)
    return HttpResponse("Saved", "text/plain")


@require_POST
def delete(request: HttpRequest, domain: Domain) -> HttpResponse:
    _, layout = _with_layout(request, domain)
    # Findings are saved without reloading the page, so its question may have counted too few.
    count, asked = sum(periods_with_findings(layout).values()), request.POST.get("findings_asked")
    if asked not in (None, str(count)):
        raise UserError(f"Nothing was deleted: the layout now has {counted(count, 'finding')}. Press Delete again.")
    layouts.delete_layout(layout)
    messages.success(request, f"The layout “{layout}” was deleted.")
    return redirect("reports", domain.slug)


def _with_layout(request: HttpRequest, domain: Domain) -> tuple[Selection, Layout]:
    selection, layout = subject_of(request, domain)
    if layout is None:
        raise UserError("Save this report as a layout first.")
    return selection, layout


def _upload(request: HttpRequest, name: str) -> layouts.AssetUpload | None:
    for file in request.FILES.getlist(name):
        if not file.size:
            raise UserError(f"“{file.name}” is empty.", field=name)
        return layouts.AssetUpload(file.name or name, file.read(MOST_TEMPLATE_BYTES + 1))
    return layouts.AssetUpload("", b"") if request.POST.get(f"remove_{name}") else None


def _choice(selection: Selection, layout: Layout | None, period: Period) -> dict[str, Any]:
    other = selection.but(start=period.start, end=period.end)
    return {
        "name": period_name(period),
        "noun": period_noun(period),
        "url": report_url(other, layout),
        "is_current": other == selection,
    }


def _step(selection: Selection, layout: Layout | None, steps: int) -> dict[str, Any] | None:
    period = stepped(Period(selection.start, selection.end), steps) if selection.start and selection.end else None
    return _choice(selection, layout, period) if period else None


urlpatterns = [
    domain_page("reports/", reports, "reports"),
    domain_page("reports/preview/", preview, "report-preview"),
    domain_page("reports/preview/study/", study_state, "report-study"),
    domain_page("reports/layout/new/", create, "layout-create"),
    domain_page("reports/layout/save/", save, "layout-save"),
    domain_page("reports/layout/findings/", findings, "layout-findings"),
    domain_page("reports/layout/delete/", delete, "layout-delete"),
]
