"""People's work on articles, which no machine step may lose."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, ManyToManyRel, OuterRef, Q, QuerySet

from socialminer.corpus.db import either
from socialminer.corpus.models import Article, Story
from socialminer.wording import counted, listed

# By an article's relation: what one is called, and which of its rows people made. Later packages define the models.
WORK = {
    "notes": ("note", Q()),
    "judgements": ("tone correction", Q()),
    "taggings": ("tag", Q(automatic=False)),
    "stars": ("star", Q()),
    "edits": ("story edit", Q(edit__undone_at=None)),
    "read_marks": ("read mark", Q()),
}
_FLAGS = {"hidden": "hidden article", "overruled": "article kept by hand,articles kept by hand"}


def count_work(articles: QuerySet[Article]) -> str:
    """As in "3 notes and 1 star". Empty if nobody has worked on these articles."""
    ids = articles.order_by().values("pk")
    with_aliases = Article.objects.filter(either(Article, Q(pk__in=ids), Q(merged_into__in=ids))).values("pk")
    counts = {noun: rows.filter(article__in=with_aliases).count() for noun, rows in _tables()}
    counts |= {noun: Article.objects.filter(pk__in=ids, **{flag: True}).count() for flag, noun in _FLAGS.items()}
    return listed([counted(count, noun) for noun, count in counts.items() if count])


def worked_on(articles: QuerySet[Article]) -> set[int]:
    """The ids of those that carry any work."""
    found = set(articles.filter(Q(hidden=True) | Q(overruled=True)).values_list("pk", flat=True))
    ids = articles.order_by().values("pk")
    for _, rows in _tables():
        found.update(rows.filter(article__in=ids).values_list("article", flat=True))
        found.update(rows.filter(article__merged_into__in=ids).values_list("article__merged_into", flat=True))
    # A renamed, merged or muted story is known again by its articles.
    edited = Story.objects.filter(
        Q(edits__isnull=False, edits__undone_at=None) | Q(edits_into__isnull=False, edits_into__undone_at=None)
    )
    return found.union(articles.filter(placement__story__in=edited).values_list("pk", flat=True))


def move_work(others: set[int], survivor: int) -> None:
    """For articles that turn out to be one. Of two marks that cannot stand together, the survivor keeps its own."""
    for flag in _FLAGS:
        if Article.objects.filter(pk__in=others, **{flag: True}).exists():
            Article.objects.filter(pk=survivor).update(**{flag: True})
    for _, rows in _tables():
        rivals = _beside_article(rows.model)
        for other in sorted(others):
            moving = rows.filter(article=other)
            if rivals is not None:
                same = {"article": survivor} | {name: OuterRef(name) for name in rivals}
                machine_made = rows.model._base_manager.filter(article=survivor).exclude(pk__in=rows.values("pk"))
                machine_made.filter(Exists(rows.filter(**same | {"article": other}))).delete()
                moving = moving.exclude(Exists(rows.filter(**same)))
            moving.update(article=survivor)


def _tables() -> Iterator[tuple[str, QuerySet[Any]]]:
    for name, (noun, by_people) in WORK.items():
        relation: Any = Article._meta.get_field(name)
        model: Any = relation.through if isinstance(relation, ManyToManyRel) else relation.related_model
        yield noun, model._base_manager.filter(by_people)


def _beside_article(model: Any) -> list[str] | None:
    """The other fields that are unique together with the article. None if an article may have any number of rows."""
    unique = [*model._meta.unique_together, *(one.fields for one in model._meta.total_unique_constraints)]
    return next(([name for name in fields if name != "article"] for fields in unique if "article" in fields), None)
