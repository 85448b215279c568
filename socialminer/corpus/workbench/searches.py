"""Saved searches, and the fixed categories that they keep by tagging what they find."""

from dataclasses import fields

from django.db import transaction
from django.db.models import Q

from socialminer.corpus.changes import locked
from socialminer.corpus.models import Article, Domain, Standing
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_list
from socialminer.corpus.workbench.marks import add_rows, clean_name, tag_called
from socialminer.corpus.workbench.models import Note, ReadMark, SavedSearch, Star, Tagging
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.requests import wake

# What an article says of itself. The other filters change without the article changing, and a tag would lag them.
_FIXED = {"domain", "query", "outlet", "author", "source", "channel", "language", "country", "link"}


def save_search(selection: Selection, name: str, *, tagging: bool = False) -> SavedSearch:
    """A category has no period: it holds for old articles and new. Saving under a name in use replaces that search."""
    domain, name = selection.domain, clean_name(name, "saved search")
    if tagging:
        selection = selection.without("start", "end")
        if selection != selection.without(*{field.name for field in fields(selection)} - _FIXED):
            raise UserError(
                "A category can filter by words, outlet, author, source, channel, language and country only."
            )
        if selection == Selection(domain):
            raise UserError("A category needs words or a filter, or it would tag every article.")
    selection.articles()  # Refuses a query that cannot run.
    with locked(domain):
        for earlier in domain.saved_searches.all():
            if earlier.name.casefold() == name.casefold():
                delete_search(earlier)
        tag = tag_called(domain, name) if tagging else None
        search = SavedSearch.objects.create(domain=domain, name=name, params=selection.params(), tag=tag)
        wake()
    return search


@transaction.atomic
def delete_search(search: SavedSearch) -> None:
    """The tags that it gave go with it. Those given by hand stay."""
    Tagging.objects.filter(tag=search.tag_id or 0, automatic=True).delete()
    search.delete()


def selection_of(search: SavedSearch) -> Selection:
    return Selection.from_params(search.domain, search.params)


def keep_up(assignment: Assignment) -> None:
    """Bring a domain's marks in line with its articles."""
    domain = Domain.objects.get(pk=assignment.domain_id)
    with assignment.publishing():
        _follow_merges(domain)
    for search in domain.saved_searches.exclude(tag=None).filter(tagged_revision__lt=domain.revision):
        changed = Q(revision__gt=search.tagged_revision)
        found = list(selection_of(search).articles().filter(changed).values_list("pk", flat=True))
        with assignment.publishing():
            if SavedSearch.objects.filter(pk=search.pk).exclude(tag=None).update(tagged_revision=domain.revision):
                given = Tagging.objects.filter(tag=search.tag_id or 0, automatic=True)
                given.filter(article__in=domain.articles.filter(changed)).exclude(article__in=id_list(found)).delete()
                add_rows(Tagging, found, tag_id=search.tag_id, automatic=True, removed=False)


def _follow_merges(domain: Domain) -> None:
    """When two rows turn out to be one article, what was marked on the one that goes moves to the one that stays."""
    merged = Article.objects.filter(domain=domain, standing=Standing.MERGED)
    for model, columns in ((Star, ()), (ReadMark, ("user_id",)), (Tagging, ("tag_id", "automatic", "removed"))):
        stranded = model.objects.filter(article__in=merged)
        for row in list(stranded.values(*columns, "article__merged_into")):
            add_rows(model, [row.pop("article__merged_into")], **row)
        stranded.delete()
    for pk, target in list(Note.objects.filter(article__in=merged).values_list("pk", "article__merged_into")):
        Note.objects.filter(pk=pk).update(article=target)
