"""Erasing a person from frozen reports: the one change that they allow.

The person's rows stay, emptied of all that they wrote and that names them, so that every figure still adds up. Only
the places that show people's words are touched. Dates, our own sentences and the analyst's findings never are.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction

from socialminer.corpus.models import Author
from socialminer.reports.downloads import discard_downloads
from socialminer.reports.frozen.freezing import FrozenContents, as_document, packed, read_document, unpacked
from socialminer.reports.frozen.traces import ERASED, KnownAuthor, Traces
from socialminer.reports.model import Bars, Block, Cell, Item, Items, Panel, ReportTable, Sentences, Terms, TimeChart
from socialminer.reports.models import FrozenReport, FrozenRows
from socialminer.reports.rows import Row
from socialminer.reports.text import clipped, one_line

_NAMING = ("title", "label")
_PERSONAL = ("text", "url", "author", "country", "notes")
_OUTLET = ("site", "outlet")
_REFERENCES = ("id", "source", "target", "articles", "reading_list")
_PEOPLE_COLUMNS = ("Name", "Leading voices")
_TERM_COLUMNS = ("Theme", "Terms", "Mainly on")
_NAME_WIDTH = 70


def erase_author(author: Author) -> int:
    """Returns the number of frozen reports that changed. Call it while the author's articles are still stored."""
    person = KnownAuthor(author)
    changed = sum(_Eraser(person, frozen).erase() for frozen in author.domain.frozen_reports.all())
    discard_downloads(author.domain_id)
    return changed


class _Eraser:
    def __init__(self, person: KnownAuthor, frozen: FrozenReport) -> None:
        self.frozen, self.traces = frozen, Traces(person, FrozenContents(frozen))
        self.stories = self.traces.story_names
        self.outlets = dict.fromkeys(self.traces.outlets, ERASED)
        # An id may be the address of a post, so it goes too. Its stand-in must differ from those of earlier erasures.
        self.stand_ins = {one: f"erased:{frozen.erasures}-{n}" for n, one in enumerate(sorted(self.traces.ids))}

    def erase(self) -> bool:
        frozen, report = self.frozen, read_document(self.frozen)
        cleared = replace(report, panels=list(map(self._panel, report.panels)))
        rewritten = {}
        for pk, kind in list(frozen.chunks.values_list("pk", "kind")):
            rows = unpacked(FrozenRows.objects.get(pk=pk).content)
            if (after := [self._row(kind, row) for row in rows]) != rows:
                rewritten[pk] = packed(after)
        if cleared == report and not rewritten:
            return False
        frozen.document = as_document(cleared)
        frozen.erasures += 1
        with transaction.atomic():
            for pk, content in rewritten.items():
                FrozenRows.objects.filter(pk=pk).update(content=content)
            frozen.save(update_fields=["document", "erasures"])
        return True

    def _row(self, kind: str, row: Row) -> Row:
        if kind == "stories":
            return row | {"name": self.stories.get(row["name"], row["name"])}
        if kind == "peaks":
            return row | {"sentence": self._quotations(row["sentence"])}
        if kind == "runs":
            return row | {"topics": list(map(self._topic, row["topics"]))}
        row = dict(row)
        if row.get("id") in self.stand_ins:
            row |= {name: ERASED for name in _NAMING if name in row} | {name: None for name in _PERSONAL if name in row}
            row |= {name: ERASED for name in _OUTLET if row.get(name) in self.outlets}
        if kind != "articles" and row.get("story") in self.stories:  # Those rows have the story's id.
            row["story"] = self.stories[row["story"]]
        return self._with_stand_ins(row)

    def _topic(self, topic: Row) -> Row:
        terms = [term for term in topic["terms"] if not self.traces.is_their_term(term["term"])]
        name: str = topic["name"]
        name = self.stories.get(name, name)
        if self.traces.ids.issuperset(topic["articles"]):
            name, terms = ERASED, []
        elif self.traces.is_their_term(name):
            name = ", ".join(term["term"] for term in terms[:3]) or ERASED
        return self._with_stand_ins(topic | {"name": name, "terms": terms})

    def _with_stand_ins(self, row: Row) -> Row:
        def renamed(value: Any) -> Any:
            return list(map(renamed, value)) if isinstance(value, list) else self.stand_ins.get(value, value)

        return row | {name: renamed(row[name]) for name in _REFERENCES if name in row}

    def _panel(self, panel: Panel) -> Panel:
        part, headline, note = panel.key.partition("-")[0], panel.headline, panel.note
        if part == "summary":
            note = self._filters(note)
        elif part in ("stories", "peaks"):
            headline = self._quotations(headline)
        elif part == "story":
            headline = _relabelled(headline, self.stories)
        elif part == "themes":
            headline = re.sub("(?<=“).*(?=”)", lambda name: self._without_their_terms(name[0]), headline)
        elif part == "outlets":
            leaders, verb, rest = headline.rpartition(" published the most")
            headline = _without_name(leaders, self.outlets, " and ") + verb + rest
        main, aside = ([self._block(part, block) for block in blocks] for blocks in (panel.main, panel.aside))
        return replace(panel, headline=headline, note=note, main=main, aside=aside)

    def _block(self, part: str, block: Block) -> Block:
        labels = {"stories": self.stories, "peaks": self.stories, "outlets": self.outlets}.get(part, {})
        match block:
            case Sentences():
                return replace(block, sentences=list(map(self._quotations, block.sentences)))
            case Terms():
                return replace(block, words=[w for w in block.words if not self.traces.is_their_term(w)] or [ERASED])
            case Bars():
                return replace(block, bars=[replace(bar, label=_relabelled(bar.label, labels)) for bar in block.bars])
            case TimeChart():
                return replace(block, series=[replace(one, name=_relabelled(one.name, labels)) for one in block.series])
            case Items() if part == "peaks":
                return replace(block, items=[replace(item, text=self._quotations(item.text)) for item in block.items])
            case Items():
                return replace(block, items=[Item(ERASED) if self.traces.is_their_item(i) else i for i in block.items])
            case ReportTable():
                return replace(block, rows=[self._cells(block, row) for row in block.rows])
        return block

    def _cells(self, table: ReportTable, row: list[Cell]) -> list[Cell]:
        if row[0].text == "Narrowed to" and not table.has_header:
            return [row[0], Cell(self._filters(row[1].text))]
        cells = []
        for column, cell in zip(table.columns, row, strict=True):
            if column.name in _PEOPLE_COLUMNS:
                authors = [key for key in cell.authors if key != self.traces.key]
                cell = replace(cell, text=_without_name(cell.text, self.traces.names_in(cell), ", "), authors=authors)
            elif column.name in _TERM_COLUMNS:
                cell = replace(cell, text=self._without_their_terms(cell.text))
            cells.append(cell)
        return cells

    def _without_their_terms(self, text: str) -> str:
        """For a theme's name and terms, which are separated by commas."""
        terms = [term for term in text.split(", ") if not self.traces.is_their_term(term)]
        return ", ".join(terms) if terms else ERASED

    def _quotations(self, sentence: str) -> str:
        """For our sentences about stories, which put each name in quotation marks."""
        return _renamed_after(sentence, "“", self.stories, "”")

    def _filters(self, text: str) -> str:
        authors = dict.fromkeys(self.traces.names, ERASED)
        for heading, names in (("Author: ", authors), ("Outlet: ", self.outlets), ("Story: ", self.stories)):
            text = _renamed_after(text, heading, names, r";|\.?$")
        return text


def _shown_length(text: str, name: str) -> int:
    """How much of the text's beginning is this name, whole or as `clipped` shortens it. 0 if it begins otherwise."""
    name = one_line(name)
    if text.startswith(name):
        return len(name)
    cuts = (dots.end() for dots in re.finditer("(?<=.)…", text) if name.startswith(text[: dots.start()]))
    return max(cuts, default=0)


def _relabelled(label: str, names: Mapping[str, str]) -> str:
    found = (new for old, new in names.items() if label and _shown_length(label, old) == len(label))
    return next((clipped(new, max(len(label), _NAME_WIDTH)) for new in found), label)


def _renamed_after(text: str, opening: str, names: Mapping[str, str], closing: str) -> str:
    """Only a name that fills the place between `opening` and the pattern `closing`, or runs to a shortened end."""
    for found in reversed(list(re.finditer(re.escape(opening), text))):
        before, rest = text[: found.end()], text[found.end() :]
        for old, new in names.items():
            if (length := _shown_length(rest, old)) and re.match(f"{closing}|…?$", rest[length:]):
                text = before + clipped(new, _NAME_WIDTH) + rest[length:]
                break
    return text


def _without_name(people: str, names: Iterable[str], separator: str) -> str:
    """A list with one entry erased. Another of the same name is somebody else."""
    padded = separator + people
    for found in re.finditer(separator, padded):
        rest = padded[found.end() :]
        for name in names:
            if (length := _shown_length(rest, name)) and re.match(f"{separator}|$", rest[length:]):
                return people[: found.start()] + ERASED + rest[length:]
    return people
