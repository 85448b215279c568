"""Each kind of damage is found and repaired, and a sound store raises no alarm."""

import random
import sqlite3
import string
import threading
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F

from socialminer.accounts.teams import first_team
from socialminer.analysis.stories import edits
from socialminer.analysis.tone.corrections import judge
from socialminer.analysis.topics.reading_lists import reading_list_of
from socialminer.corpus import audit as auditing
from socialminer.corpus.annotations import marks
from socialminer.corpus.annotations.models import Star, Tagging
from socialminer.corpus.audit import DataProblem, audit, repair
from socialminer.corpus.domains import create_domain, update_domain
from socialminer.corpus.ingest.removal import remove_source
from socialminer.corpus.models import Article, Column, Day, Standing, Tone
from socialminer.corpus.select import columns, index
from socialminer.corpus.select.selection import Selection
from tests.factories import add, analyse, record
from tests.story_examples import about


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(columns.storage, "BLOCK_SIZE", 8)
    monkeypatch.setattr(auditing, "STRETCH", 13)


@pytest.fixture
def ids(domain):
    """Of 24 analysed articles, on which an analyst has worked. Another domain's lie among them."""
    update_domain(domain, time_zone="America/Lima")
    add(domain, about("recall", [0, 0, 0, 1, 1, 1] * 2))
    add(create_domain(first_team(), "Next door"), [record(f"Teapot {number}") for number in range(5)])
    add(domain, about("strike", [1, 1, 1, 2, 2, 2] * 2), source="second.csv")
    analyse(domain)
    ids = sorted(domain.articles.values_list("pk", flat=True))
    edits.hide_articles(domain, ids[-1:])
    edits.move_articles(domain, ids[:2], "By hand")
    judge(domain, "own", ids[:3], "positive")
    marks.set_starred(ids[:4])
    marks.add_tag(domain, ids[:5], "Handles")
    analyse(domain)
    return ids


def shown(domain):
    """What an analyst sees."""
    whole = Selection(domain)
    return {
        "days": whole.daily_counts(),
        "articles": sorted(whole.table(*columns.NAMES).rows(*columns.NAMES)),
        "searches": [sorted(whole.but(query=query).table().ids) for query in ("recall", "strike", "zebra")],
        "reading": [reading.article.pk for reading in reading_list_of(whole)],
        "work": [sorted(model.objects.values_list()) for model in (Star, Tagging)],
    }


def execute(sql, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)


def column(ids, name):
    """Of the first block, which holds eight articles."""
    return Column.objects.filter(block=ids[0], name=name)


def wrong_in_columns_only(ids, **values):
    article = Article.objects.filter(pk=ids[5])
    true, domain_id = article.values(*values).get(), article.get().domain_id
    article.update(**values)
    columns.refresh(domain_id, ids[5:6])
    article.update(**true)


def tone_in_columns_only(ids):
    tones = list(Tone.objects.filter(article=ids[0]))
    columns.set_derived(tones[0].article.domain_id, ["tones"], [([("own", "negative", "rater")], ids[0])])
    Tone.objects.filter(article=ids[0]).delete()
    Tone.objects.bulk_create(tones)


def leave_a_deleted_article(ids):
    ghost = Article.objects.create(domain=Article.objects.get(pk=ids[0]).domain, revision=1)
    columns.refresh(ghost.domain_id, [ghost.pk])
    ghost.delete()


def lose_the_words():
    if connection.vendor == "sqlite":
        execute("DELETE FROM corpus_index_data WHERE id > 10")  # Up to there, it describes itself.
    else:
        execute("UPDATE corpus_index SET words = ''")


def entry(ids, pk, title):
    index.write(Article.objects.get(pk=ids[0]).domain_id, [(pk, title, "")])


DAMAGE = {
    "a day's count": (lambda ids: Day.objects.filter(mentions=5).update(mentions=0), {DataProblem.DAY_COUNT: 2}),
    "no day counts": (lambda ids: Day.objects.all().delete(), {DataProblem.DAY_COUNT: 4}),
    "no columns": (lambda ids: Column.objects.all().delete(), {DataProblem.COLUMNS: 29}),
    "a lost column": (lambda ids: column(ids, "story").delete(), {DataProblem.BLOCK: 1, DataProblem.COLUMNS: 8}),
    "lost ids": (lambda ids: column(ids, "id").delete(), {DataProblem.BLOCK: 1, DataProblem.COLUMNS: 8}),
    "a cut column": (
        lambda ids: column(ids, "day").update(data=b"\0\1"),
        {DataProblem.BLOCK: 1, DataProblem.COLUMNS: 8},
    ),
    "lost labels": (
        lambda ids: column(ids, "tones").update(labels="["),
        {DataProblem.BLOCK: 1, DataProblem.COLUMNS: 8},
    ),
    "a wrong span": (
        lambda ids: column(ids, "day").update(high=F("low")),
        {DataProblem.BLOCK: 1, DataProblem.COLUMNS: 8},
    ),
    "a story": (lambda ids: wrong_in_columns_only(ids, story=None), {DataProblem.COLUMNS: 1}),
    "a fit": (lambda ids: wrong_in_columns_only(ids, fit=7), {DataProblem.COLUMNS: 1}),
    "an authority": (lambda ids: wrong_in_columns_only(ids, link_authority=0.5), {DataProblem.COLUMNS: 1}),
    "a tone": (tone_in_columns_only, {DataProblem.COLUMNS: 1}),
    "a deleted article": (leave_a_deleted_article, {DataProblem.COLUMNS: 1}),
    "a standing": (
        lambda ids: Article.objects.filter(pk=ids[-1]).update(standing=Standing.MENTION),
        {DataProblem.STANDING: 1, DataProblem.DAY_COUNT: 1, DataProblem.COLUMNS: 1},
    ),
    "a day": (
        lambda ids: Article.objects.filter(pk=ids[0]).update(day=F("day") - timedelta(9)),
        {DataProblem.DAY: 1, DataProblem.DAY_COUNT: 2, DataProblem.COLUMNS: 1},
    ),
    "lost entries": (lambda ids: index.remove(ids[3:20]), {DataProblem.INDEX: 17}),
    "an old entry": (lambda ids: entry(ids, ids[2], "zebra"), {DataProblem.INDEX: 1}),
    "a stray entry": (lambda ids: entry(ids, 2**40, "zebra"), {DataProblem.STRAY_ENTRY: 1}),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_found_and_repaired_and_nothing_is_lost(domain, ids, kind):
    before, (damage, problems) = shown(domain), DAMAGE[kind]
    damage(ids)
    assert audit() == problems
    repair(audit())
    assert audit() == {}
    assert shown(domain) == before
    analyse(domain)
    assert shown(domain) == before


def test_an_index_that_holds_the_entries_but_cannot_find_them_is_repaired(domain, ids):
    before = shown(domain)
    lose_the_words()
    assert audit().keys() == {DataProblem.WORDS if connection.vendor == "sqlite" else DataProblem.INDEX}
    repair(audit())
    assert audit() == {} and shown(domain) == before


def test_odd_texts_raise_no_alarm(domain):
    chance = random.Random(0)
    letters = [*string.printable, *"  ##@@$&_éßİﬁ½™℀。小米ж’\u0301\u200b\u00a0😀"]
    texts = ["".join(chance.choices(letters, k=chance.randrange(1, 40))) for _ in range(600)]
    add(domain, [record(title, text=text) for title, text in zip(texts[::2], texts[1::2], strict=True)])
    assert domain.articles.count() > 250 and audit() == {}


def test_a_withdrawn_article_belongs_in_no_index(domain, ids):
    remove_source(domain.sources.get(key="file.csv"))
    assert domain.articles.get(pk=ids[0]).withdrawn and audit() == {}
    entry(ids, ids[0], "zebra")
    assert audit() == {DataProblem.STRAY_ENTRY: 1}
    repair(audit())
    assert audit() == {}


def test_the_columns_can_be_built_anew_without_loss(domain, ids):
    before = shown(domain)
    assert Selection(domain).table("fit")["fit"].any()
    columns.rebuild(domain.pk)
    assert shown(domain) == before


def test_every_article_is_read_a_stretch_at_a_time(domain, ids):
    steps = []
    audit(progress=steps.append)
    assert sum(steps) == 29 and max(steps) <= auditing.STRETCH + 1


def test_writers_meanwhile_raise_no_alarm(transactional_db):
    domain = create_domain(first_team(), "Kettles")

    def write():
        for turn in range(12):
            rows = [record(f"Kettle {number} {turn}", number % 3) for number in range(20)]
            batch = add(domain, rows, source=f"{turn}.csv")
            edits.hide_articles(domain, list(domain.articles.filter(hidden=False).values_list("pk", flat=True)[:9]))
            if turn % 2:
                remove_source(batch.source, keep_work=False)
        connection.close()

    writer, found = threading.Thread(target=write), []
    writer.start()
    while writer.is_alive():
        found.append(audit())
    assert len(found) > 1 and not any(found)
    assert domain.articles.count() == 120


@pytest.mark.processes
def test_the_command_says_what_is_wrong_and_fails_until_it_is_repaired(program):
    (program.folder / "news.csv").write_text("title,published\nKettle recalled,2024-01-02\nKettle sold,2024-01-03\n")
    program.run("import", "news.csv", "--domain", "Kettles")
    assert program.run("check", "--data").stdout == "No problems found.\n"
    with closing(sqlite3.connect(program.folder / "data" / "socialminer.sqlite3")) as store, store:
        store.execute("DELETE FROM corpus_day")
        store.execute("DELETE FROM corpus_index WHERE rowid = 1")
    sentences = [
        "The count of mentions is wrong for 2 days.",
        "The search index is missing or out of date for 1 article.",
    ]
    failed = program.run("check", "--data", check=False)
    assert failed.returncode == 1 and failed.stdout.splitlines()[:2] == sentences and "--repair" in failed.stdout
    repaired = program.run("check", "--data", "--repair").stdout.splitlines()
    assert repaired == [f"Repaired: {sentence}" for sentence in sentences]
    assert program.run("check", "--data").stdout == "No problems found.\n"
