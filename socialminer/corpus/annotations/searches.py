"""Saved searches, and the fixed categories that they keep by tagging what they find."""

from dataclasses import fields

from django.db import transaction
from django.utils import timezone

from socialminer.corpus.annotations.marks import add_rows, clean_name, tag_called
from socialminer.corpus.annotations.models import SavedSearch, Tagging
from socialminer.corpus.changes import locked
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.requests import wake

# What an article says of itself. The other filters change without the article changing, and a tag would lag them.
_FIXED = {"domain", "query", "outlet", "author", "source", "channel", "language", "country", "link"}


class NameTaken(UserError):
    def __init__(self, search: SavedSearch) -> None:
        super().__init__(f"Another search is already saved as “{search.name}”.", field="name")
        self.search = search


def save_search(selection: Selection, name: str, *, tagging: bool = False, replace: bool = False) -> SavedSearch:
    """A category has no period: it holds for old articles and new.

    With `replace`, a search of that name is changed in place, so its alert and its links stay.
    """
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
        namesakes = (one for one in domain.saved_searches.all() if one.name.casefold() == name.casefold())
        search = next(namesakes, SavedSearch(domain=domain))
        if search.pk and not replace and (search.params, bool(search.tag_id)) != (selection.params(), tagging):
            raise NameTaken(search)
        if not tagging:
            _take_back_tags(search)
        search.name, search.params = name, selection.params()
        search.tag = tag_called(domain, name, reported=True) if tagging else None
        search.tagged_revision, search.saved_at = -1, timezone.now()
        search.save()
        wake()
    return search


@transaction.atomic
def delete_search(search: SavedSearch) -> None:
    """The tags that it gave go with it. Those given by hand stay."""
    _take_back_tags(search)
    search.delete()


def selection_of(search: SavedSearch) -> Selection:
    return Selection.from_params(search.domain, search.params)


def keep_up(assignment: Assignment) -> None:
    """Bring the tags that saved searches give in line with the domain's articles."""
    domain = Domain.objects.get(pk=assignment.domain_id)
    for search in domain.saved_searches.exclude(tag=None).filter(tagged_revision__lt=domain.revision):
        changed = domain.articles.filter(revision__gt=search.tagged_revision).values_list("pk", flat=True)
        found = list(selection_of(search).articles(list(changed)).values_list("pk", flat=True))
        with assignment.publishing():
            unchanged = SavedSearch.objects.filter(pk=search.pk, saved_at=search.saved_at).exclude(tag=None)
            if unchanged.update(tagged_revision=domain.revision):
                given = Tagging.objects.filter(tag=search.tag_id or 0, automatic=True)
                given.filter(article__in=changed).exclude(article__in=id_list(found)).delete()
                add_rows(Tagging, found, tag_id=search.tag_id, automatic=True, removed=False)


def _take_back_tags(search: SavedSearch) -> None:
    Tagging.objects.filter(tag=search.tag_id or 0, automatic=True).delete()
