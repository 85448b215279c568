"""Read marks, stars, tags and notes, for one article or a million."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from socialminer.accounts.models import User
from socialminer.corpus.annotations.models import Note, ReadMark, Star, Tag, Tagging
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Article, Domain
from socialminer.errors import UserError

LONGEST_NAME = 60
LONGEST_NOTE = 5000
MOST_NOTED_AT_ONCE = 1000


@dataclass(frozen=True)
class Marks:
    read: bool
    starred: bool
    tags: list[Tag]
    notes: list[Note]


def marks_of(ids: Sequence[int], user: User) -> dict[int, Marks]:
    read = set(ReadMark.objects.filter(user=user, article__in=ids).values_list("article", flat=True))
    starred = set(Star.objects.filter(article__in=ids).values_list("article", flat=True))
    tags, notes = defaultdict(list), defaultdict(list)
    for tagging in Tagging.objects.filter(article__in=ids, removed=False).select_related("tag").order_by("tag__name"):
        tags[tagging.article_id].append(tagging.tag)
    for note in Note.objects.filter(article__in=ids).select_related("created_by").order_by("pk"):
        notes[note.article_id].append(note)
    return {pk: Marks(pk in read, pk in starred, tags[pk], notes[pk]) for pk in ids}


def set_read(ids: Sequence[int], user: User, read: bool = True) -> None:
    if read:
        add_rows(ReadMark, ids, user_id=user.pk)
    else:
        ReadMark.objects.filter(user=user, article__in=id_list(ids)).delete()


def set_starred(ids: Sequence[int], starred: bool = True) -> int:
    """Returns how many of the articles have a star now, or had the one that was taken off."""
    if not starred:
        return Star.objects.filter(article__in=id_list(ids)).delete()[0]
    add_rows(Star, ids)
    return len(ids)


@transaction.atomic
def add_tag(domain: Domain, ids: Sequence[int], name: str) -> Tag:
    tag = tag_called(domain, name)
    tag.taggings.filter(article__in=id_list(ids)).update(automatic=False, removed=False)
    add_rows(Tagging, ids, tag_id=tag.pk, automatic=False, removed=False)
    return tag


def remove_tag(domain: Domain, ids: Sequence[int], name: str) -> int:
    """Returns how many of the articles had it."""
    tag = _find_tag(domain, clean_name(name, "tag"))
    if tag is None:
        raise UserError(f"There is no tag called “{name}”.", field="tag")
    return tag.taggings.filter(article__in=id_list(ids), removed=False).update(automatic=False, removed=True)


def tag_called(domain: Domain, name: str, *, reported: bool = False) -> Tag:
    """Made if there is none of that name in any letter case. `reported` is only for one that is made."""
    name = clean_name(name, "tag")
    return _find_tag(domain, name) or Tag.objects.get_or_create({"reported": reported}, domain=domain, name=name)[0]


def add_note(ids: Sequence[int], text: str, by: User) -> None:
    text = text.replace("\0", "").strip()
    if not 0 < len(text) <= LONGEST_NOTE:
        raise UserError(f"A note needs 1 to {LONGEST_NOTE:,} characters.", field="note")
    if len(ids) > MOST_NOTED_AT_ONCE:
        raise UserError(f"A note can go on at most {MOST_NOTED_AT_ONCE:,} articles at once. Use a tag for more.")
    now = timezone.now()
    Note.objects.bulk_create(Note(article_id=pk, text=text, created_by=by, created_at=now) for pk in ids)


def clean_name(name: str, of: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or "\0" in name:
        raise UserError(
            f"A {of} needs a name of 1 to {LONGEST_NAME} characters.", field="tag" if of == "tag" else "name"
        )
    return name


def add_rows(model: type[Model], ids: Sequence[int], **values: Any) -> None:
    """A row with these column values for each article that has none yet, in one statement."""
    articles = id_list(ids)
    columns, places = "".join(f", {name}" for name in values), ", %s" * len(values)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {model._meta.db_table} (article_id{columns}) SELECT id{places} "
            f"FROM {Article._meta.db_table} WHERE id IN ({articles.sql}) ON CONFLICT DO NOTHING",
            [*values.values(), *articles.params],
        )


def _find_tag(domain: Domain, name: str) -> Tag | None:
    return next((tag for tag in domain.tags.all() if tag.name.casefold() == name.casefold()), None)
