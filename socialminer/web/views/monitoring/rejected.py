"""Search results that were dropped, with the reasons, and the analyst's last word on them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from socialminer.corpus.changes import flag_articles
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.monitoring.results import dropped_results, overruled_results
from socialminer.web.routing import domain_page
from socialminer.wording import counted

PAGE_SIZE = 50


def rejected(request: HttpRequest, domain: Domain) -> HttpResponse:
    if request.method == "POST":
        return _overrule(request, domain)
    source_id = Selection.from_params(domain, {"source": request.GET.get("source")}).source
    tab, reason = "kept" if request.GET.get("tab") == "kept" else "dropped", request.GET.get("reason", "")
    results = overruled_results(domain) if tab == "kept" else dropped_results(domain, source_id)
    reasons = list(results.values_list("reason").annotate(count=Count("pk")).order_by("-count", "reason"))  # type: ignore[misc]
    if reason:
        results = results.filter(reason=reason)  # type: ignore[misc]
    ordered = results.select_related("outlet", "author").order_by(F("published").desc(nulls_last=True), "-pk")
    context = {
        "page": Paginator(ordered, PAGE_SIZE).get_page(request.GET.get("page")),
        "tab": tab,
        "reason": reason,
        "reasons": reasons,
        "total": sum(count for _, count in reasons),
        "source": domain.sources.filter(pk=source_id).first() if source_id else None,
    }
    return render(request, "monitoring/rejected.html", context)


def _overrule(request: HttpRequest, domain: Domain) -> HttpResponse:
    ids = Selection.from_params(domain, {"ids": ",".join(request.POST.getlist("article"))}).ids
    ticked = domain.articles.filter(pk__in=ids)
    if not (count := ticked.count()):
        raise UserError("Tick at least one result.")
    keep = request.POST.get("action") == "keep"
    flag_articles(domain, ticked, overruled=keep)
    results = counted(count, "result counts,results count")
    messages.success(request, f"{results} {'from now on' if keep else 'no longer'}.")
    return redirect(request.get_full_path())


urlpatterns = [domain_page("sources/rejected/", rejected, "rejected")]
