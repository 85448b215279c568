"""An article's page: its text, its thread, who cites it and where it belongs."""

from collections import defaultdict
from collections.abc import Iterator

from django.core.paginator import Page, Paginator
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from socialminer.analysis.authority import citing
from socialminer.analysis.topics.models import Topic
from socialminer.corpus.models import AUTHORITY, Article, Body, Domain, Link, Source, Standing
from socialminer.web.routing import domain_page

PAGE_SIZE = 50
THREAD_PAGE_SIZE = 200
_BY_TIME = (F("published").asc(nulls_last=True), "pk")


def article_page(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    article = get_object_or_404(domain.articles.select_related("outlet", "author", "story", "thread"), pk=pk)
    if article.merged_into_id:
        return redirect("article", domain.slug, article.merged_into_id)
    visible = domain.articles.filter(standing__lte=Standing.CONTEXT)
    cited = article.links_out.filter(kind=Link.Kind.CITES)
    copies = visible.filter(copy_key=article.copy_key).exclude(pk=pk) if article.copy_key else visible.none()
    topics = Topic.objects.filter(memberships__article=article, run__profile__active=True)
    context = {
        "article": article,
        "text": Body.objects.filter(article=article).values_list("text", flat=True).first() or article.lead,
        "citing": Paginator(_ranked(citing(article)), PAGE_SIZE).get_page(request.GET.get("page")),
        "cites": _ranked(visible.filter(pk__in=cited.values("target"))),
        "outside_links": cited.filter(target=None).exclude(url="").order_by("url").values_list("url", flat=True),
        "copies": copies.select_related("outlet").order_by(*_BY_TIME),
        "thread": _thread_page(article, request.GET.get("replies")),
        "topics": topics.select_related("run").order_by("run__start"),
        "sources": Source.objects.filter(pk__in=article.sightings.values("source")).order_by("name"),
        "Standing": Standing.__members__,
    }
    return render(request, "articles/article.html", context)


def _ranked(articles: QuerySet[Article]) -> QuerySet[Article]:
    return articles.select_related("outlet", "author").order_by(AUTHORITY.desc(), *_BY_TIME)


def _thread_page(article: Article, number: str | None) -> Page:
    """By default, the page of the thread on which the article itself stands."""
    opener = article.thread_id or article.pk
    replies = Article.objects.filter(thread=opener, standing__lte=Standing.CONTEXT).order_by(*_BY_TIME)
    order = list(_in_reading_order(dict(replies.values_list("pk", "parent"))))
    place = next((place for place, (pk, _) in enumerate(order) if pk == article.pk), 0)
    page: Page = Paginator(order, THREAD_PAGE_SIZE).get_page(number or place // THREAD_PAGE_SIZE + 1)
    shown = Article.objects.select_related("author", "body").in_bulk([pk for pk, _ in page])
    page.object_list = [(shown[pk], depth) for pk, depth in page]
    return page


def _in_reading_order(parents: dict[int, int | None]) -> Iterator[tuple[int, int]]:
    """Each reply's id and depth, under the one it answers. Replies that answer each other in a ring come last."""
    children = defaultdict(list)
    for pk, parent in parents.items():
        children[parent if parent in parents else None].append(pk)
    waiting = [(pk, 0) for pk in reversed([*children[None], *parents])]
    seen = set()
    while waiting:
        pk, depth = waiting.pop()
        if pk not in seen:
            seen.add(pk)
            yield pk, depth
            waiting += [(child, depth + 1) for child in reversed(children[pk])]


urlpatterns = [domain_page("articles/<int:pk>/", article_page, "article")]
