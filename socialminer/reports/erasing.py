"""Erasing a person from frozen reports: the one change that they allow.

The person's rows stay, emptied of all that they wrote and that names them, so that every figure still adds up.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from django.db import transaction

from socialminer.corpus.models import Author
from socialminer.corpus.names import author_key
from socialminer.mining.text.words import all_words
from socialminer.reports.design import LONGEST_TITLE, STUDIED
from socialminer.reports.downloads import discard_downloads
from socialminer.reports.freezing import FrozenContents, as_document, packed, read_document, unpacked
from socialminer.reports.model import Block, Item, Items, Panel, Table, Terms, map_text
from socialminer.reports.models import Findings, FrozenReport, FrozenRows
from socialminer.reports.network import node_id
from socialminer.reports.rows import Row

ERASED = "(erased)"
_NAMING = ("title", "label")
_PERSONAL = ("text", "url", "author", "country", "notes")
_OUTLET = ("site", "outlet")
_REFERENCES = ("id", "source", "target", "articles", "reading_list")
_KEPT_WHEN_CLIPPED = 24  # However a report shortens a name, it keeps this many characters.


def erase_author(author: Author) -> int:
    """Returns the number of frozen reports that changed. The author need not be stored any longer."""
    changed = sum(_Eraser(author).erase(frozen) for frozen in author.domain.frozen_reports.all())
    eraser = _Eraser(author)
    for findings in Findings.objects.filter(layout__domain=author.domain):
        if (lines := map_text(findings.lines, eraser.scrubbed)) != findings.lines:
            Findings.objects.filter(pk=findings.pk).update(lines=lines)
    discard_downloads(author.domain.pk)
    return changed


class _Eraser:
    def __init__(self, author: Author) -> None:
        self.key, self.name = author.key, author.name.removeprefix("@")
        self.ids = {node_id("author", author.key)}
        self.titles: set[str] = set()
        self.aliases = {self.name}  # Also the person's own outlets, and stories that are named in their words.
        self.pattern = _any_of(self.aliases)
        # Stems that the person used and, once a report has been read, nobody else in it did.
        stored = author.articles.values_list("title", "body__text") if author.pk else ()
        self.stems = _stems(self.name).union(*(_stems(f"{title} {text or ''}") for title, text in stored))

    def erase(self, frozen: FrozenReport) -> bool:
        self._learn(FrozenContents(frozen))
        # An id may be the address of a post, so it goes too. Its stand-in must differ from those of earlier erasures.
        self.stand_ins = {name: f"erased:{frozen.erasures}-{number}" for number, name in enumerate(sorted(self.ids))}
        report = read_document(frozen)
        cleared = map_text(replace(report, panels=list(map(self._panel, report.panels))), self.scrubbed)
        rewritten = {}
        for pk in list(frozen.chunks.values_list("pk", flat=True)):
            rows = unpacked(FrozenRows.objects.get(pk=pk).content)
            if (after := list(map(self._row, rows))) != rows:
                rewritten[pk] = packed(after)
        if cleared == report and not rewritten:
            return False
        frozen.title, frozen.document = cleared.title[:LONGEST_TITLE], as_document(cleared)
        frozen.erasures += 1
        with transaction.atomic():
            for pk, content in rewritten.items():
                FrozenRows.objects.filter(pk=pk).update(content=content)
            frozen.save(update_fields=["title", "document", "erasures"])
        return True

    def scrubbed(self, text: str) -> str:
        return self.pattern.sub(ERASED, text)

    def _learn(self, contents: FrozenContents) -> None:
        def articles() -> Iterator[Row]:
            return (row for kind in ("table", "compared", "nodes") for row in contents.rows(kind) if "channel" in row)

        for row in articles():
            if row["author"] and author_key(row["author"], row["channel"] or "") == self.key:
                self.ids.add(row["id"])
                self.titles.add(_said(row))
                self.stems |= _stems(_said(row))
                self.aliases.update(row[name] for name in _OUTLET if self.pattern.search(row.get(name) or ""))
        for row in articles():
            if self.stems and row["id"] not in self.ids:
                self.stems -= _stems(_said(row))
        topics = (topic for run in contents.rows("runs") for topic in run["topics"])
        for name in {named["name"] for named in chain(topics, contents.rows("stories"))}:
            if self._is_theirs(name) or (" " in name and any(name in title for title in self.titles)):
                self.aliases.add(name)
        self.pattern = _any_of(self.aliases)

    def _is_theirs(self, words: str) -> bool:
        return not self.stems.isdisjoint(_stems(words))

    def _without_their_terms(self, text: str) -> str:
        """For a theme's name and terms, which are separated by commas."""
        return ", ".join(ERASED if self._is_theirs(term) else term for term in text.split(", "))

    def _row(self, row: Row) -> Row:
        row = dict(row)
        if row.get("id") in self.ids or (row.get("type") == "outlet" and row["label"] in self.aliases):
            row |= {name: ERASED for name in _NAMING if name in row} | {name: None for name in _PERSONAL if name in row}
            row |= {name: ERASED for name in _OUTLET if row.get(name) in self.aliases}
        if "kind" not in row:  # A story's id is no article's.
            row |= {name: self._renamed(row[name]) for name in _REFERENCES if name in row}
        row |= {name: self.scrubbed(row[name]) for name in ("name", "sentence") if name in row}
        if row.get("story") in self.aliases:
            row["story"] = ERASED
        if "terms" in row:
            row["terms"] = [term for term in row["terms"] if not self._is_theirs(term["term"])]
        if "topics" in row:
            row["topics"] = list(map(self._row, row["topics"]))
        return row

    def _renamed(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._renamed, value))
        return self.stand_ins.get(value, value)

    def _panel(self, panel: Panel) -> Panel:
        if panel.key in STUDIED:
            headline = re.sub("(?<=“).*(?=”)", lambda name: self._without_their_terms(name[0]), panel.headline)
            return replace(panel, headline=headline, main=list(map(self._people, panel.main)))
        return replace(panel, main=list(map(self._block, panel.main)), aside=list(map(self._block, panel.aside)))

    def _people(self, block: Block) -> Block:
        """The last column is a count, or the evidence in our own words."""
        if not isinstance(block, Table):
            return block
        return replace(block, rows=[[*map_text(row[:-1], self._without_their_terms), row[-1]] for row in block.rows])

    def _block(self, block: Block) -> Block:
        if isinstance(block, Terms):
            return replace(block, words=[word for word in block.words if not self._is_theirs(word)] or [ERASED])
        if isinstance(block, Items):
            return replace(block, items=[Item(ERASED) if item.author == self.key else item for item in block.items])
        return block


def _said(row: Row) -> str:
    return " ".join(row.get(name) or "" for name in (*_NAMING, "text"))


def _stems(text: str) -> set[str]:
    return {word.stem for word in all_words(text.replace(ERASED, "")) if word.stem}


def _any_of(names: set[str]) -> re.Pattern[str]:
    """As whole words, in full or as a report shortens them."""
    whole = [re.escape(name) for name in sorted(names, key=len, reverse=True)]
    cut = [f"{re.escape(name[:_KEPT_WHEN_CLIPPED])}[^…”]*…" for name in names if len(name) > _KEPT_WHEN_CLIPPED]
    return re.compile(f"(?<![A-Za-z0-9])(?:{'|'.join(whole + cut)})(?![A-Za-z0-9])", re.IGNORECASE)
