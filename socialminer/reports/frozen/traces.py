"""What in a frozen report is one person's.

Their articles are found by their key. Everything else follows from those: an outlet is theirs if it is their personal
one, a term if nobody else used it, and a story's name if it has such a term or is mostly foreign to the story's
other articles.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from django.db.models import QuerySet

from socialminer.analysis.stories.forgetting import stems_of
from socialminer.corpus.db import chunks, id_list
from socialminer.corpus.ingest.authors_and_outlets import author_key, in_any_file, outlet_key, unscoped
from socialminer.corpus.models import Article, Author, Domain, Outlet
from socialminer.corpus.select.export import public_ids
from socialminer.reports.frozen.freezing import FrozenContents, frozen_reports
from socialminer.reports.model import Cell, Item
from socialminer.reports.network import node_id
from socialminer.reports.rows import Row
from socialminer.reports.sections.parts import item_url
from socialminer.reports.text import clipped
from socialminer.sources.outlets import outlet_of

ERASED = "(erased)"
# An outlet's key that is a path on a shared host, and no group's.
_ACCOUNT = re.compile(r"[^/:]+/(?!(?:r|c|groups|community|company)/).+")


class KnownAuthor:
    """What the store knows of an author, who need not have any article left."""

    def __init__(self, author: Author) -> None:
        self.author, self.key = author, author.key
        self.articles = Article.objects.filter(author=author)
        self.ids = set(public_ids(author.domain, self.articles).values())
        self.outlets = list(Outlet.objects.filter(pk__in=self.articles.values("outlet")))
        # A row has only its outlet's name and its own address, which may be on another host.
        named_alike = author.domain.outlets.filter(name__in=[outlet.name for outlet in self.outlets])
        unclear = set(named_alike.exclude(pk__in=[one.pk for one in self.outlets]).values_list("name", flat=True))
        self._outlet_keys = {outlet.name: outlet.key for outlet in self.outlets if outlet.name not in unclear}

    def has_name_of(self, row: Row) -> bool:
        return author_key(row["author"] or "", row["channel"] or "") == unscoped(self.key)

    def wrote(self, row: Row) -> bool:
        return self.has_name_of(row) and (
            row["id"] in self.ids or _author_key_of(row, self._outlet_keys.get(_site_of(row))) == self.key
        )

    def owns(self, name: str, key: str) -> bool:
        """Whether an outlet is their account or bears their name, and nobody else is stored as writing there."""
        words = r"\W*".join(map(re.escape, self.author.name.removeprefix("@").split()))  # A host has no spaces.
        bears_name = re.search(rf"(?<!\w){words}(?!\w)", name, re.IGNORECASE)
        others = self.author.domain.articles.filter(outlet__key=key).exclude(author=self.author)
        return bool(bears_name or _ACCOUNT.fullmatch(key)) and not others.exists()


class Traces:
    def __init__(self, person: KnownAuthor, contents: FrozenContents) -> None:
        self._person, self._contents, self.key = person, contents, person.key
        # Format 1 knew an author by name alone.
        self._has_keys = contents.frozen.format_version > 1
        self._rows: list[Row] = []
        self._has_namesake = False
        self._others_sites: set[str] = set()
        for row in _articles_in(self._contents):
            if person.wrote(row):
                self._rows.append(row)
            else:
                self._has_namesake |= person.has_name_of(row)
                self._others_sites.add(_site_of(row))
        self.names = {person.author.name, *(row["author"] for row in self._rows)} if self._rows else set()
        self.outlets = self._own_outlets()  # Keys by name.
        self.ids = {row["id"] for row in self._rows} | {node_id("outlet", key) for key in self.outlets.values()}
        if self._has_keys:
            self.ids.add(node_id("author", person.key))
        elif self._rows and not self._has_namesake:
            self.ids.add(node_id("author", unscoped(person.key)))
        self._private_stems, self.story_names = self._read_words()  # A new name for each old one.

    def is_their_term(self, words: str) -> bool:
        return not self._private_stems.isdisjoint(stems_of(words))

    def is_their_item(self, item: Item) -> bool:
        if self._has_keys:
            # Once their articles have left the store, the rows no longer tell which file they came in.
            return item.author == self.key or (not self._person.ids and item.author.startswith(in_any_file(self.key)))
        return item.author == unscoped(self._person.key) and any(
            item.url == item_url(row["url"] or "") and clipped(_site_of(row), 40) in item.byline for row in self._rows
        )

    def names_in(self, cell: Cell) -> set[str]:
        """Those by which a list of people means this one."""
        if self._has_keys:
            is_named = self._person.key in cell.authors
            return {self._person.author.name, *self.names, *self.outlets} if is_named else set(self.outlets)
        return set() if self._has_namesake else {*self.names, *self.outlets}

    def _own_outlets(self) -> dict[str, str]:
        keys = {_site_of(row): _outlet_key_of(row) for row in self._rows if _site_of(row)}
        keys |= {outlet.name: outlet.key for outlet in self._person.outlets}
        return {
            name: key for name, key in keys.items() if name not in self._others_sites and self._person.owns(name, key)
        }

    @cached_property
    def _stored_stories(self) -> dict[int, str]:
        """The report's names of the stories that they wrote in, perhaps outside its period."""
        theirs = set(self._person.articles.values_list("story", flat=True))
        return {int(row["id"]): row["name"] for row in self._contents.rows("stories") if int(row["id"]) in theirs}

    def _read_words(self) -> tuple[set[str], dict[str, str]]:
        stored = Article.objects.filter(story__in=id_list(self._stored_stories))
        by_story: dict[str, set[str]] = defaultdict(set)
        for story, _, text in chain(map(_said, self._rows), self._stored(stored.filter(author=self._person.author))):
            by_story[story] |= stems_of(text)
        private = set().union(*by_story.values())
        by_story.pop("", None)
        # For each name that has words of theirs, those that no other article of the story has shown so far.
        unshared = {name: found for name, stems in by_story.items() if (found := stems_of(name) & stems)}
        others = chain(
            (_said(row) for row in _articles_in(self._contents) if row["id"] not in self.ids),
            ((story, "", text) for story, _, text in self._stored(stored.exclude(author=self._person.author))),
        )
        nearest: dict[str, tuple[int, str]] = {}
        for story, title, text in others if private else ():
            stems = stems_of(text)
            private -= stems
            if story in unshared:
                unshared[story] -= stems
                likeness = len(stems_of(title) & stems_of(story)) if title else -1
                nearest[story] = max(nearest.get(story, (-1, "")), (likeness, title))
        typed = set(self._person.author.domain.edits.values_list("text", flat=True))
        names = [
            name
            for name, stems in unshared.items()
            if name not in typed and (stems & private or 2 * len(stems) > len(stems_of(name)))
        ]
        return private, {name: clipped(nearest.get(name, (0, ""))[1], 110) or ERASED for name in names}

    def _stored(self, articles: QuerySet[Article]) -> Iterator[tuple[str, str, str]]:
        for story, title, text in articles.values_list("story", "title", "body__text").iterator():
            yield self._stored_stories[story], title, f"{title} {text or ''}"


@dataclass
class FrozenAuthor:
    key: str
    name: str
    outlets: set[str] = field(default_factory=set)
    reports: set[int] = field(default_factory=set)


def frozen_authors(domain: Domain, part_of_name: str) -> list[FrozenAuthor]:
    """Those whom only frozen reports hold, as after retention. It reads every frozen row."""
    found: dict[str, FrozenAuthor] = {}
    for frozen in frozen_reports(domain):
        for row in _articles_in(FrozenContents(frozen)):
            if part_of_name.casefold() in (row["author"] or "").casefold() and (key := _author_key_of(row)):
                author = found.setdefault(key, FrozenAuthor(key, row["author"]))
                author.outlets.update(filter(None, [_site_of(row)]))
                author.reports.add(frozen.pk)
    stored = {
        key for keys in chunks(found) for key in domain.authors.filter(key__in=keys).values_list("key", flat=True)
    }
    in_files = domain.authors.filter(key__contains=in_any_file(""), name__icontains=part_of_name)
    stored |= set(map(unscoped, in_files.values_list("key", flat=True)))
    return [found[key] for key in sorted(found.keys() - stored)]


def _articles_in(contents: FrozenContents) -> Iterator[Row]:
    """The rows that name an author."""
    return (row for kind in ("table", "compared", "nodes") for row in contents.rows(kind) if "channel" in row)


def _site_of(row: Row) -> str:
    return row.get("site") or row.get("outlet") or ""


def _author_key_of(row: Row, outlet: str | None = None) -> str:
    return author_key(row["author"] or "", row["channel"] or "", outlet or _outlet_key_of(row))


def _outlet_key_of(row: Row) -> str:
    outlet = outlet_of(row["url"] or "", _site_of(row))
    return outlet_key(outlet) if outlet else ""


def _said(row: Row) -> tuple[str, str, str]:
    """Its story's name, its title, and all its words."""
    title = (row.get("title") or row.get("label") or "").removeprefix(ERASED)
    return row.get("story") or "", title, f"{title} {row.get('text') or ''}"
