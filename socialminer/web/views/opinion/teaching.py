"""Correcting articles, checking a random sample, and choosing the rater."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer import wording
from socialminer.accounts.models import Role
from socialminer.analysis.opinion import judging, trust
from socialminer.analysis.opinion.passages import passages_of
from socialminer.corpus.brands import brands_of
from socialminer.corpus.facets import SENTIMENTS
from socialminer.corpus.models import Domain
from socialminer.corpus.paging import in_order
from socialminer.corpus.selection import UNKNOWN, Selection
from socialminer.errors import UserError
from socialminer.jobs.worker import plan
from socialminer.web.params import go_back, is_htmx, read_ids
from socialminer.web.routing import domain_page, user_of
from socialminer.web.templatetags.opinion import opinion_card

SAMPLE_PAGE = 10
PAGE_SIZE = 25


@require_POST
def judge(request: HttpRequest, domain: Domain) -> HttpResponse:
    """One article from its page, or those ticked in a list, or all of that list."""
    selection, label = Selection.from_params(domain, request.GET), request.POST.get("label", "?")
    if request.POST.get("everything"):
        ids = list(selection.articles().values_list("pk", flat=True)[: judging.MOST_AT_ONCE + 1])
    elif not (ids := read_ids(request.POST, "ids")):
        raise UserError("Tick at least one article first.")
    if label == "withdraw":
        judging.withdraw(domain, selection.brand, ids)
    else:
        judging.judge(domain, selection.brand, ids, "" if label == UNKNOWN else label, user_of(request))
    if is_htmx(request):
        return render(request, "opinion/article.html", opinion_card(get_object_or_404(domain.articles, pk=ids[0])))
    done = "Withdrew the correction of" if label == "withdraw" else "Corrected the sentiment of"
    messages.success(request, f"{done} {wording.counted(len(ids), 'article')}.")
    return go_back(request, domain, "opinion-rater")


def check(request: HttpRequest, domain: Domain) -> HttpResponse:
    brand, brands = judging.brand_of(domain, request.GET.get("brand", "")), brands_of(domain)
    if request.method == "POST":
        drawn = read_ids(request.POST, "drawn")
        with transaction.atomic():
            for label in SENTIMENTS:
                if ids := [pk for pk in drawn if request.POST.get(f"article-{pk}") == label]:
                    verdict = "" if label == UNKNOWN else label
                    judging.judge(domain, brand.key, ids, verdict, user_of(request), sampled=True)
        return redirect(request.get_full_path())
    ids = trust.draw_sample(domain, brand, SAMPLE_PAGE)
    passages = {passage.article: passage.text for passage in passages_of(ids, brand, brands)}
    context = {
        "brand": brand,
        "brands": brands,
        "sample": [(article, passages.get(article.pk) or article.headline) for article in in_order(ids)],
        "choices": SENTIMENTS | {UNKNOWN: "Can’t tell"},
        "accuracy": trust.accuracy(domain, brand),
        "smallest_sample": trust.SMALLEST_SAMPLE,
        "selection": Selection(domain, brand=brand.collection_key),
    }
    return render(request, "opinion/check.html", context)


def rater(request: HttpRequest, domain: Domain) -> HttpResponse:
    if request.method == "POST":
        if not user_of(request).is_superuser:
            raise PermissionDenied("Only an administrator of this server may choose a model, since it runs here.")
        posted = request.POST
        judging.choose_rater(
            domain, posted.get("model", "").strip(), posted.get("languages", ""), past="past" in posted
        )
        plan()
        return redirect("opinion-rater", domain.slug)
    raters = trust.raters_of(domain)
    judgements = domain.judgements.select_related("article", "judged_by").order_by("-judged_at", "-pk")
    page = Paginator(judgements, PAGE_SIZE).get_page(request.GET.get("page"))
    names = {brand.key: brand.name for brand in brands_of(domain)}
    context = {
        "raters": [(one.since, trust.rater_name(one), one.languages) for one in raters],
        "newest": raters[-1] if raters else None,
        "is_past_behind": trust.is_past_behind(domain),
        "page": page,
        "judgements": [(judgement, names.get(judgement.brand)) for judgement in page],
        "has_rivals": len(names) > 1,
    }
    return render(request, "opinion/rater.html", context)


@require_POST
def rate_past_again(request: HttpRequest, domain: Domain) -> HttpResponse:
    judging.rate_past_again(domain)
    plan()
    return go_back(request, domain, "opinion")


urlpatterns = [
    domain_page("opinion/judge/", judge, "opinion-judge"),
    domain_page("opinion/check/", check, "opinion-check", needs=Role.ANALYST),
    domain_page("opinion/rater/", rater, "opinion-rater"),
    domain_page("opinion/rate-again/", rate_past_again, "opinion-rate-again"),
]
