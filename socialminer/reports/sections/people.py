"""Themes and experts."""

from collections.abc import Iterator

from socialminer.reports.model import Cell, Column, Panel, Table
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.parts import quoted
from socialminer.reports.text import clipped
from socialminer.wording import number


def themes(facts: Facts) -> Iterator[Panel]:
    found = sorted(facts.leaders.themes, key=lambda theme: -theme.size)
    if not found:
        return
    columns = [
        Column("Theme", 3),
        Column("Terms", 4),
        Column("Leading voices", 3.2),
        Column("Messages", 1.2, numeric=True),
    ]
    rows = [
        [
            Cell(clipped(theme.name, 60)),
            Cell(", ".join(clipped(term["name"], 20) for term in theme.terms[:6])),
            Cell(", ".join(clipped(author["name"], 40) for author in theme.authors[:3])),
            Cell(number(theme.size), theme.size),
        ]
        for theme in found
    ]
    headline = f"The largest theme in conversation was {quoted(found[0].name, 60)}"
    note = "A theme is words, people and days that go together. Messages include replies that do not name the subject."
    yield Panel("themes", "Themes", headline, [Table(columns, rows)], note=note)


def experts(facts: Facts) -> Iterator[Panel]:
    leaders = facts.leaders
    if not leaders.experts:
        return
    has_subjects = any(expert.subject for expert in leaders.experts)
    columns = [Column("Name", 2.4), *[Column("Mainly on", 3)] * has_subjects, Column("Evidence", 5.6)]
    rows = [
        [Cell(clipped(one.person.name, 40)), *[Cell(clipped(one.subject, 50))] * has_subjects, Cell(one.reason)]
        for one in leaders.experts
    ]
    headline = (
        "The voices that drew the most engagement" if leaders.caveat else "The voices that others answer and cite"
    )
    note = (
        leaders.caveat or "Ranked by their part in the themes and by the response of others. Own accounts are left out."
    )
    yield Panel("experts", "Experts", headline, [Table(columns, rows)], note=note)
