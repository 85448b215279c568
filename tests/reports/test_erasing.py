"""Erasure takes one person's material out of a frozen report, and nothing else."""

import json
from dataclasses import asdict, replace

from socialminer.corpus.select.selection import Selection
from socialminer.reports.frozen.erasing import erase_author
from socialminer.reports.frozen.freezing import FrozenContents, freeze, read_document
from socialminer.reports.frozen.traces import ERASED
from socialminer.reports.rows import KINDS
from tests.factories import add, analyse, record
from tests.reports.examples import items_of, panel
from tests.reports.scene import FINDING, GOSSIP
from tests.story_examples import about, story_of


def state(frozen):
    frozen.refresh_from_db()
    return read_document(frozen), {kind: list(FrozenContents(frozen).rows(kind)) for kind in KINDS}


def all_text(frozen):
    report, rows = state(frozen)
    return json.dumps([asdict(report), rows], ensure_ascii=False).lower()


def changed_panels(before, after):
    return {old.key.partition("-")[0] for old, new in zip(before.panels, after.panels, strict=True) if old != new}


def erase(frozen, **which):
    return erase_author(frozen.domain.authors.get(**which))


def test_a_name_that_is_also_a_word_is_left_wherever_it_is_a_word(frozen_may):
    before, rows = state(frozen_may)
    for name in ("May", "TIME", "Volume"):
        assert erase(frozen_may, name=name) == 1
    after, rows_after = state(frozen_may)
    assert changed_panels(before, after) <= {"quotes", "story", "outlets"}
    assert (after.period, panel(after, "summary").findings) == ("May 2024", [FINDING])
    for old, new in zip(before.panels, after.panels, strict=True):
        assert old.headline == new.headline and old.note == new.note
        assert not old.key.startswith("story-") or old.main[0] == new.main[0]
    emptied = [old["author"] for old, new in zip(rows["table"], rows_after["table"], strict=True) if old != new]
    assert emptied == ["May", "TIME"]
    assert "glimmerfast" not in all_text(frozen_may) and "lids.example/may" not in all_text(frozen_may)


def test_somebody_who_is_not_in_a_report_leaves_it_as_it_is(frozen_may):
    before = state(frozen_may)
    names = ("Brewlux", "Aria", "Mentions", "2024", "Reporter")
    add(
        frozen_may.domain,
        [record("Brewlux recalls Aria kettle", 300, author=name, url=f"https://{name}.example") for name in names],
        source="later.csv",
    )
    assert [erase(frozen_may, name=name) for name in names] == [0] * len(names)
    assert (state(frozen_may), frozen_may.erasures) == (before, 0)


def test_a_story_keeps_the_name_that_others_share(frozen_may):
    before, rows = state(frozen_may)
    name = panel(before, "story-").headline
    writer = next(row["author"] for row in rows["table"] if row["title"] == name)
    erase(frozen_may, name=writer)
    after, rows_after = state(frozen_may)
    assert changed_panels(before, after) <= {"story", "experts"}
    assert panel(after, "story-").headline == name
    assert (rows_after["stories"], rows_after["peaks"]) == (rows["stories"], rows["peaks"])


def test_a_namesake_on_another_blog_stays(frozen_may):
    erase(frozen_may, key__contains="north.example", name="Sam")
    text = all_text(frozen_may)
    assert "quuxmalady" not in text and "north.example/sam" not in text and "kind norther" in text
    quotes = [item.title for item in items_of(panel(state(frozen_may)[0], "quotes"))]
    assert sorted(quotes) == [ERASED, "“Brewlux glimmerfast lids”", "“My snorkelitis and Brewlux”"]
    assert [row.text for row, *_ in panel(state(frozen_may)[0], "experts").main[0].rows].count("Sam") == 1

    erase(frozen_may, key__contains="south.example", name="Sam")
    assert all_text(frozen_may).count("sam") == FINDING.lower().count("sam") + all_text(frozen_may).count("sample")


def test_a_story_and_an_account_that_are_one_persons_go_with_them_and_every_count_stays(frozen_may):
    before, rows = state(frozen_may)
    assert GOSSIP.lower() in all_text(frozen_may)
    assert erase(frozen_may, name="Quillon Ash") == 1
    assert [word for word in ("zorblax", "sprocket", "quillon", "qn77") if word in all_text(frozen_may)] == []
    after, rows_after = state(frozen_may)
    bars = [[(bar.label, bar.count) for bar in panel(one, "stories").main[0].bars] for one in (before, after)]
    assert bars[1] == [(ERASED if label == GOSSIP else label, count) for label, count in bars[0]]
    assert [len(rows_after[kind]) for kind in KINDS] == [len(rows[kind]) for kind in KINDS]
    assert erase(frozen_may, name="Quillon Ash") == 0


def test_a_shared_story_that_was_named_in_their_words_takes_another_headline(domain):
    private = "Aria kettle recall… and my quuxmalady, which is a headline too long for any label or sentence to hold"
    rows = about("recall", [1] * 8)
    add(domain, [replace(rows[0], title=private, author="Ann Lee"), *rows[1:], *about("strike", [2] * 6)])
    analyse(domain)
    domain.stories.filter(pk=story_of(domain, "recall").pk).update(name=private)
    frozen = freeze(Selection(domain))
    erase(frozen, name="Ann Lee")
    assert "quuxmalady" not in all_text(frozen)
    name = panel(state(frozen)[0], "story-").headline
    assert name in [row.title for row in rows[1:]]
    assert panel(state(frozen)[0], "summary").main[1].sentences[0].startswith(f"The leading story was “{name}”, with")
