"""Themes and experts."""

from collections.abc import Iterator

from socialminer.reports.model import Cell, Panel, ReportColumn, ReportTable
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.parts import quoted
from socialminer.reports.text import clipped
from socialminer.wording import number

_HEADLINES = {
    "expertise": "The voices that others answer and cite",
    "engagement": "The voices that drew the most engagement",
    "pickups": "The voices that others picked up most",
    "originals": "The voices with the most original articles",
}


def themes(facts: Facts) -> Iterator[Panel]:
    found = sorted(facts.leaders.themes, key=lambda theme: -theme.size)
    if not (found and (study := facts.leaders.study)):
        return
    columns = [
        ReportColumn("Theme", 3),
        ReportColumn("Terms", 4),
        ReportColumn("Leading voices", 3.2),
        ReportColumn("Messages", 1.2, numeric=True),
    ]
    rows = [
        [
            Cell(clipped(theme.name, 60)),
            Cell(", ".join(clipped(term["name"], 20) for term in theme.terms[:6])),
            _people(facts, {author["handle"]: author["name"] for author in theme.authors[:3]}),
            Cell(number(theme.size), theme.size),
        ]
        for theme in found
    ]
    headline = f"The largest theme in conversation was {quoted(found[0].name, 60)}"
    note = "A theme is words, people and days that go together. Messages include replies that do not name the subject."
    yield Panel("themes", "Themes", headline, [ReportTable(columns, rows)], note=f"{note} {study.cut_off}".strip())


def experts(facts: Facts) -> Iterator[Panel]:
    leaders = facts.leaders
    if not (leaders.experts and (study := leaders.study)):
        return
    has_subjects = any(expert.subject for expert in leaders.experts)
    columns = [
        ReportColumn("Name", 2.4),
        *([ReportColumn("Mainly on", 3)] if has_subjects else []),
        ReportColumn("Evidence", 5.6),
    ]
    rows = [
        [
            _people(facts, {one.person.handle: one.person.name}),
            *([Cell(clipped(one.subject, 50))] if has_subjects else []),
            Cell(one.reason),
        ]
        for one in leaders.experts
    ]
    note = " ".join(filter(None, [study.caveat, study.ranking, "Own accounts are left out.", study.cut_off]))
    yield Panel("experts", "Experts", _HEADLINES[study.ranked_by], [ReportTable(columns, rows)], note=note)


def _people(facts: Facts, names: dict[str, str]) -> Cell:
    """`names` are by handle, and may include outlets."""
    ids = [int(handle[1:]) for handle in names if handle.startswith("a")]
    keys = facts.domain.authors.filter(pk__in=ids).order_by("key").values_list("key", flat=True)
    return Cell(", ".join(clipped(name, 40) for name in names.values()), authors=list(keys))
