"""Editing a domain's query: a preview while typing, terms that may mark noise, and the history."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from socialminer.analysis.terms import noise_terms
from socialminer.corpus import import_filters, queries
from socialminer.corpus.models import Domain
from socialminer.corpus.queries import Draft
from socialminer.corpus.select.paging import in_order, spread_ids
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.worker import plan
from socialminer.mining.query.parser import QueryError, parse
from socialminer.web.forms import is_htmx, read_number
from socialminer.web.marking import mark_matches, marking_query
from socialminer.web.routing import domain_page, user_of
from socialminer.wording import counted

EXAMPLES = 6
SAMPLE = 20


def query_page(request: HttpRequest, domain: Domain) -> HttpResponse:
    given = request.POST if request.method == "POST" else request.GET
    draft, refusal = _draft(domain, given), None
    if request.method == "POST":
        try:
            return _save(request, draft)
        except UserError as error:
            refusal = error  # Shown with the form, so that the draft is not lost.
    context = _preview(draft) | {"given": given, "refusal": refusal, "version": queries.version_number(domain)}
    if is_htmx(request):
        return render(request, "query/preview.html", context)
    imports = domain.sources.filter(pk__in=import_filters.filterable_imports(domain), brand_filter=None)
    return render(request, "query/query.html", context | {"versions": queries.versions(domain), "imports": imports})


def noise(request: HttpRequest, domain: Domain) -> HttpResponse:
    draft = _draft(domain, request.GET)
    return render(request, "query/noise.html", {"draft": draft, "suspects": noise_terms(draft)})


def _draft(domain: Domain, given: QueryDict) -> Draft:
    if (version := read_number(given.get("restore", ""))) is not None:
        return queries.draft_of_version(domain, version)
    if "draft" in given:
        return queries.draft_of(domain, given.get("draft", ""), with_imports=bool(given.get("imports")))
    return Draft(domain, domain.query_text, import_filters.filtered_imports(domain))


def _save(request: HttpRequest, draft: Draft) -> HttpResponse:
    posted = request.POST
    if posted.get("previewed") != draft.fingerprint:
        raise UserError("The query changed after its preview, here or by a colleague. Check this one, then save again.")
    before = draft.domain.query_text
    edit = queries.save_draft(draft, reason=posted.get("reason", ""), by=user_of(request), recount="recount" in posted)
    plan()
    outcome = (
        f"{counted(edit.left, 'article')} left and {edit.arrived:,} arrived."
        if edit.recounted
        else "It applies to new articles."
    )
    messages.success(request, f"Saved as version {edit.version.number}. {outcome}")
    if draft.domain.rivals.exists() and queries.changes_one_brand(before, draft.text):
        messages.warning(request, "Only the own brand’s words changed. Check that the rivals’ queries are as wide.")
    return redirect("query", draft.domain.slug)


def _preview(draft: Draft) -> dict[str, Any]:
    try:
        draft.check()
        return _effects(draft)
    except UserError as error:  # Also a search that was stopped for taking too long.
        return {"draft": draft, "error" if isinstance(error, QueryError) else "objection": error}


def _effects(draft: Draft) -> dict[str, Any]:
    everything = Selection(draft.domain)
    leaving, arriving = _examples(draft.leaving), _examples(draft.arriving)
    return {
        "draft": draft,
        "query": parse(draft.text) if draft.text else None,
        "now": {"count": everything.count(), "selection": everything},
        "leaving": leaving,
        "arriving": arriving,
        "spared": _leaving_with_imports(draft) - leaving["count"],
        "after": everything.count() - leaving["count"] + arriving["count"],
        "matching": _examples(everything.but(query=draft.text), SAMPLE) if draft.text else None,
    }


def _leaving_with_imports(draft: Draft) -> int:
    """Unless the preview tells of these, an exclusion seems to find nothing in a domain of imports."""
    strict = queries.draft_of(draft.domain, draft.text, with_imports=True)
    return 0 if strict.imports == draft.imports or draft.is_current else strict.leaving.count()


def _examples(selection: Selection, size: int = EXAMPLES) -> dict[str, Any]:
    count = selection.count()
    articles = in_order(spread_ids(selection, size)) if count else []
    mark_matches(articles, marking_query(selection))
    return {"count": count, "selection": selection, "articles": articles}


urlpatterns = [domain_page("query/", query_page, "query"), domain_page("query/noise/", noise, "query-noise")]
