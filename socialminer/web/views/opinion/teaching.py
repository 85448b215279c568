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
from socialminer.analysis.tone import corrections, trust
from socialminer.analysis.tone.passages import passages_of
from socialminer.analysis.tone.verdicts import articles_about
from socialminer.corpus.brands import Brand, brand_of, brands_of
from socialminer.corpus.models import Domain
from socialminer.corpus.select.facets import SENTIMENTS
from socialminer.corpus.select.paging import in_order
from socialminer.corpus.select.selection import UNKNOWN, Selection
from socialminer.errors import UserError, about_field
from socialminer.jobs.worker import plan
from socialminer.web.forms import go_back, is_htmx, read_ids
from socialminer.web.routing import domain_page, user_of
from socialminer.web.templatetags.opinion import opinion_card

SAMPLE_PAGE = 10
PAGE_SIZE = 25


@require_POST
def judge(request: HttpRequest, domain: Domain) -> HttpResponse:
    """One article from its page, or those ticked in a list, or all of that list."""
    selection, label = Selection.from_params(domain, request.GET), request.POST.get("label", "?")
    brand = brand_of(domain, request.POST.get("towards") or selection.brand)
    if request.POST.get("everything"):
        ids = selection.table().ids.tolist()
    elif not (ids := read_ids(request.POST, "ids")):
        raise UserError("Tick at least one article first.")
    done = _withdraw(domain, brand, ids) if label == "withdraw" else _correct(request, domain, brand, ids, label)
    if is_htmx(request):
        return render(request, "opinion/article.html", opinion_card(get_object_or_404(domain.articles, pk=ids[0])))
    messages.success(request, done)
    return go_back(request, domain, "opinion-rater")


def _correct(request: HttpRequest, domain: Domain, brand: Brand, ids: list[int], label: str) -> str:
    about = articles_about(domain, brand, ids)
    if not about:
        raise UserError(f"Nothing was corrected, because none of these articles is about {brand.name}.")
    corrections.judge(domain, brand.key, about, "" if label == UNKNOWN else label, user_of(request))
    done = f"Set {wording.counted(len(about), 'article')} to {SENTIMENTS.get(label, '').lower()}{_towards(brand)}."
    if others := len(set(ids) - about):
        return f"{done} Left {wording.counted(others, 'other')} alone, for not being about {brand.name}."
    return done


def _withdraw(domain: Domain, brand: Brand, ids: list[int]) -> str:
    if count := corrections.withdraw(domain, brand.key, ids):
        return f"Withdrew {wording.counted(count, 'correction')}{_towards(brand)}."
    return "There was no correction to withdraw."


def _towards(brand: Brand) -> str:
    return f" for {brand.name}" if brand.is_named else ""


def check(request: HttpRequest, domain: Domain) -> HttpResponse:
    brand, brands = brand_of(domain, request.GET.get("brand", "")), brands_of(domain)
    if request.method == "POST":
        drawn = read_ids(request.POST, "drawn")
        with transaction.atomic():
            for label in SENTIMENTS:
                if ids := [pk for pk in drawn if request.POST.get(f"article-{pk}") == label]:
                    verdict = "" if label == UNKNOWN else label
                    corrections.judge(domain, brand.key, ids, verdict, user_of(request), sampled=True)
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
        "selection": Selection(domain, brand=brand.key),
    }
    return render(request, "opinion/check.html", context)


def rater(request: HttpRequest, domain: Domain) -> HttpResponse:
    if request.method == "POST":
        if not user_of(request).is_superuser:
            raise PermissionDenied("Only an administrator of this server may choose a model, since it runs here.")
        with about_field("model"):
            corrections.choose_rater(domain, request.POST.get("model", "").strip(), request.POST.get("languages", ""))
        plan()
        return redirect("opinion-rater", domain.slug)
    names, chosen = {brand.key: brand.name for brand in brands_of(domain)}, trust.rater_of(domain)
    judgements = domain.judgements.filter(brand__in=names).select_related("article", "judged_by")
    page = Paginator(judgements.order_by("-judged_at", "-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "rater": chosen,
        "rater_name": trust.rater_name(chosen),
        "page": page,
        "judgements": [(judgement, names.get(judgement.brand)) for judgement in page],
        "has_rivals": len(names) > 1,
    }
    return render(request, "opinion/rater.html", context)


urlpatterns = [
    domain_page("opinion/judge/", judge, "opinion-judge"),
    domain_page("opinion/check/", check, "opinion-check", needs=Role.ANALYST),
    domain_page("opinion/rater/", rater, "opinion-rater"),
]
