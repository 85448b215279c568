"""Erasing a person from frozen reports: the one change that they allow.

The person's rows stay, emptied of all that they wrote and that names them, so that every figure still adds up.
"""

import re
from dataclasses import replace
from typing import Any

from django.db import transaction

from socialminer.corpus.models import Author
from socialminer.corpus.names import author_key
from socialminer.reports.downloads import discard_downloads
from socialminer.reports.freezing import as_document, packed, read_document, unpacked
from socialminer.reports.model import Block, Item, Items, Panel, map_text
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
        self.aliases = {self.name}  # Also the person's own outlets, and stories that are named by their headline.
        self.pattern = _any_of(self.aliases)

    def erase(self, frozen: FrozenReport) -> bool:
        pks = list(frozen.chunks.order_by("pk").values_list("pk", flat=True))
        for pk in pks:
            for row in unpacked(FrozenRows.objects.get(pk=pk).content):
                self._learn(row)
        self.pattern = _any_of(self.aliases)
        # An id may be the address of a post, so it goes too. Its stand-in must differ from those of earlier erasures.
        self.stand_ins = {name: f"erased:{frozen.erasures}-{number}" for number, name in enumerate(sorted(self.ids))}
        report = read_document(frozen)
        cleared = map_text(replace(report, panels=list(map(self._panel, report.panels))), self.scrubbed)
        changed = cleared != report
        with transaction.atomic():
            for pk in pks:
                rows = unpacked(FrozenRows.objects.get(pk=pk).content)
                if (after := list(map(self._row, rows))) != rows:
                    changed = bool(FrozenRows.objects.filter(pk=pk).update(content=packed(after)))
            if changed:
                frozen.title, frozen.document = cleared.title[:100], as_document(cleared)
                frozen.erasures += 1
                frozen.save(update_fields=["title", "document", "erasures"])
        return changed

    def scrubbed(self, text: str) -> str:
        return self.pattern.sub(ERASED, text)

    def _learn(self, row: Row) -> None:
        """Articles come before the topics and stories that may be named after them."""
        if row.get("author") and author_key(row["author"], row["channel"] or "") == self.key:
            self.ids.add(row["id"])
            self.titles.update(row[name] for name in (*_NAMING, "text") if row.get(name))
            outlets = (row[name] for name in _OUTLET if row.get(name))
            self.aliases.update(outlet for outlet in outlets if self.pattern.search(outlet))
        for named in (row, *row.get("topics", ())):
            if " " in (name := named.get("name", "")) and any(name in title for title in self.titles):
                self.aliases.add(name)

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
        if "topics" in row:
            row["topics"] = list(map(self._row, row["topics"]))
        return row

    def _renamed(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._renamed, value))
        return self.stand_ins.get(value, value)

    def _panel(self, panel: Panel) -> Panel:
        return replace(panel, main=list(map(self._block, panel.main)), aside=list(map(self._block, panel.aside)))

    def _block(self, block: Block) -> Block:
        if not isinstance(block, Items):
            return block
        return replace(block, items=[Item(ERASED) if item.author == self.key else item for item in block.items])


def _any_of(names: set[str]) -> re.Pattern[str]:
    """As whole words, in full or as a report shortens them."""
    whole = [re.escape(name) for name in sorted(names, key=len, reverse=True)]
    cut = [f"{re.escape(name[:_KEPT_WHEN_CLIPPED])}[^…”]*…" for name in names if len(name) > _KEPT_WHEN_CLIPPED]
    return re.compile(f"(?<![A-Za-z0-9])(?:{'|'.join(whole + cut)})(?![A-Za-z0-9])", re.IGNORECASE)
