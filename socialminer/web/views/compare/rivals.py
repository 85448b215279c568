"""Adding, changing and removing rivals, and saying which brand a file is for."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.corpus import brands, queries, source_brands
from socialminer.corpus.models import Domain, Rival
from socialminer.corpus.select.facets import Part
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.worker import plan
from socialminer.mining.query import compose
from socialminer.mining.query.parser import parse
from socialminer.monitoring.health import health_of
from socialminer.operations.swapping import make_own_brand
from socialminer.web.forms import go_back
from socialminer.web.routing import domain_page, user_of


class RivalForm(forms.Form):
    own = forms.CharField(
        label="Your own brand", max_length=100, help_text="It becomes the domain’s query. Imported articles all stay."
    )
    name = forms.CharField(label="Rival", max_length=100)
    spellings = forms.CharField(label="Other spellings", required=False, help_text="Separated by commas.")
    query = forms.CharField(
        label="Or a query",
        required=False,
        widget=forms.Textarea(attrs={"rows": 3, "class": "query-text", "spellcheck": "false"}),
        help_text="Used in place of the name and spellings.",
    )


def rivals(request: HttpRequest, domain: Domain, pk: int | None = None) -> HttpResponse:
    rival = get_object_or_404(domain.rivals, pk=pk) if pk is not None else None
    form = RivalForm(request.POST or None, initial={"name": rival.name, "query": rival.query} if rival else {})
    if domain.query_text:
        del form.fields["own"]
    if rival:
        del form.fields["spellings"]
        form.fields["query"].label, form.fields["query"].help_text = "Query", ""
    if form.is_valid():
        try:
            return _save(request, domain, form.cleaned_data, rival)
        except UserError as error:
            domain.refresh_from_db()
            form.add_error(error.field if error.field in form.fields else None, str(error))
    shown = brands.brands_of(domain)[0 if domain.query_text else 1 :]
    context = {
        "form": form,
        "rival": rival,
        "corrections": domain.judgements.filter(brand=str(rival.pk)).count() if rival else 0,
        "selection": Selection(domain),
        "brands": [(one, parse(one.query_text), Selection(domain, brand=one.key)) for one in shown],
        "exclusions": brands.exclusions_in(domain.query_text),
        "rivals_only": _mentions_of_rivals_alone(domain),
        "files": source_brands.files_of(domain).order_by("name", "pk") if shown else [],
        "is_monitored": bool(health_of([domain])),
    }
    return render(request, "compare/rivals.html", context)


@require_POST
def remove(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    rival = get_object_or_404(domain.rivals, pk=pk)
    brands.remove_rival(rival)
    messages.success(request, f"{rival.name} is no longer compared. Add it again under that name to bring it all back.")
    return redirect("rivals", domain.slug)


@require_POST
def make_own(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    rival = get_object_or_404(domain.rivals, pk=pk)
    # The same id stands for the other brand afterwards, so a second click would swap them back.
    if rival.name != request.POST.get("name"):
        messages.warning(request, "Nothing was changed, because the brands have changed since that page was shown.")
        return redirect("rivals", domain.slug)
    former = brands.brands_of(domain)[0].name
    edit = make_own_brand(rival, user_of(request))
    plan()
    outcome = f"{rival.name} is now the own brand, and {former} is a rival."
    messages.success(request, f"{outcome} The query was saved as version {edit.version.number}.")
    return redirect("rivals", domain.slug)


@require_POST
def declare(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    source = get_object_or_404(domain.sources, kind__in=source_brands.KINDS, pk=pk)
    source_brands.declare(source, request.POST.get("brand", ""))
    plan()
    messages.success(request, f"Saved which brand {source.name} is for.")
    return go_back(request, domain, "rivals")


def _mentions_of_rivals_alone(domain: Domain) -> Part | None:
    """Every row of a file counts as a mention, unless the file is known to be for others than the own brand."""
    if not domain.query_text or not domain.rivals.exists():
        return None
    leaving = queries.draft_of(domain, domain.query_text, with_imports=True).leaving
    selection = leaving.but(brand=brands.ANY, not_about=brands.OWN)
    return Part("imported articles", selection.count(), selection)


def _save(request: HttpRequest, domain: Domain, given: dict[str, str], rival: Rival | None) -> HttpResponse:
    query = given["query"] or compose.from_names(given["name"], given.get("spellings", "").split(","))
    edited_at = rival.edited_at if rival else None
    with transaction.atomic():
        if "own" in given:
            draft = queries.draft_of(domain, compose.quote(given["own"]), with_imports=False)
            queries.save_draft(draft, reason="Named the own brand", by=user_of(request), recount=False)
        saved = brands.save_rival(domain, given["name"], query, rival)
    plan()
    messages.success(request, f"Saved {saved.name}.")
    if saved.edited_at != edited_at:
        messages.warning(request, f"Only the query for {saved.name} changed. Check that the other brands’ are as wide.")
    return redirect("rivals", domain.slug)


urlpatterns = [
    domain_page("compare/rivals/", rivals, "rivals"),
    domain_page("compare/rivals/<int:pk>/", rivals, "rival"),
    domain_page("compare/rivals/<int:pk>/remove/", remove, "remove-rival"),
    domain_page("compare/rivals/<int:pk>/own/", make_own, "make-own-brand"),
    domain_page("compare/files/<int:pk>/", declare, "source-brand"),
]
