import random
from pathlib import Path

import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings

from socialminer.accounts.teams import first_team
from socialminer.corpus.domains import create_domain
from socialminer.corpus.select import index
from socialminer.corpus.select.index.search import bound
from socialminer.corpus.select.selection import Selection
from socialminer.mining.query.matcher import Candidate, matches
from socialminer.mining.query.parser import MAX_DEPTH, MAX_TERMS, parse
from tests.factories import add, record
from tests.mining.query.strategies import WORDS, near_queries, queries


def found(domain, query):
    selection = Selection(domain, query=query)
    listed = dict(selection.articles().values_list("pk", "external_id"))
    assert selection.table().ids.tolist() == sorted(listed)
    return set(listed.values())


@pytest.fixture
def candidates(domain):
    chance = random.Random(1)
    made = {
        str(number): Candidate(
            title=" ".join(chance.choices(WORDS, k=chance.randint(1, 4))),
            text=" ".join(chance.choices(WORDS, k=chance.randint(0, 15))),
            host=chance.choice(["example.com", "blog.example.com", "notexample.com", ""]),
            author=chance.choice(["ZOE RAY", "@bo", "Bob", ""]),
            language=chance.choice(["en", "de", "fr"]),
        )
        for number in range(150)
    }
    rows = [
        record(
            one.title,
            text=one.text,
            url=one.host and f"https://{one.host}/{key}",
            local_id=key,
            author=one.author,
            language=one.language,
        )
        for key, one in made.items()
    ]
    add(domain, rows)
    add(create_domain(first_team(), "Another"), rows[:20])
    return made


@settings(derandomize=True, max_examples=250, deadline=None, suppress_health_check=list(HealthCheck))
@given(text=queries)
def test_the_index_agrees_with_the_matcher(domain, candidates, text):
    assert found(domain, text) == {key for key, one in candidates.items() if matches(parse(text), one)}


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(text=near_queries)
def test_the_index_agrees_with_the_matcher_on_distances(domain, candidates, text):
    query = parse(text)
    assert found(domain, text) == {pk for pk, candidate in candidates.items() if matches(query, candidate)}


def test_phrases_are_found_anywhere_in_a_very_long_text(domain):
    repeats = "the kettle " * 9000 + "the end"
    vast = " ".join(f"w{number}" for number in range(140_000)) + " the end " + "x" * 3000
    add(domain, [record("A", text=repeats, local_id="repeats"), record("B", text=vast, local_id="vast")])
    assert found(domain, '"the end"') == {"repeats", "vast"}
    assert found(domain, "kettle") == {"repeats"}
    assert found(domain, "xxx* -kettle") == {"vast"}


def test_the_largest_queries_run(domain):
    add(domain, [record("w7 kettle", local_id="1", url="https://example.com/1")])
    assert found(domain, " OR ".join(f'"w{number} ke*"' for number in range(MAX_TERMS - 50))) == {"1"}
    assert found(domain, "kettle " + " ".join(f"-site:s{number}.org" for number in range(1500))) == {"1"}
    for leaf in ("x{}", "site:x{}.org"):
        nested = "kettle"
        for depth in range(MAX_DEPTH):
            nested = f"{leaf.format(depth)} OR w7 -y{depth} -({nested})"
        assert found(domain, nested) == {"1"}


def test_kept_verdicts_follow_changed_articles(domain, django_capture_on_commit_callbacks):
    add(domain, [record("US prices", local_id="1", url="https://example.com/1"), record("Call us", local_id="2")])
    with django_capture_on_commit_callbacks(execute=True):
        assert found(domain, "{US} -{Off}") == {"1"}
    add(domain, [record("US prices", text="Off again", local_id="1", url="https://example.com/1")])
    add(domain, [record("The US", local_id="3")])
    assert found(domain, "{US} -{Off}") == {"3"}


def test_the_index_alone_answers_near_between_plain_words():
    root = parse('(price OR "list price") NEAR/5 (cut OR drop)').root
    assert bound(root, upper=True) == bound(root, upper=False)


def stored_bytes():
    """SQLite's file and log, or the file of PostgreSQL's index of words."""
    if connection.vendor == "sqlite":
        store = Path(connection.settings_dict["NAME"])
        return b"".join(path.read_bytes() for path in store.parent.glob(f"{store.name}*"))
    with connection.cursor() as cursor:
        cursor.execute("CHECKPOINT")
        cursor.execute("SELECT pg_read_binary_file(pg_relation_filepath('corpus_index_words'))")
        return bytes(cursor.fetchone()[0])


def test_purging_leaves_no_trace_of_a_removed_entry(transactional_db):
    index.write(900_000, [(pk, f"Kettle {pk}", "The lid leaks") for pk in range(900_001, 900_200)])
    index.write(900_000, [(900_200, "", "my private quuxmalady")])
    index.remove([900_200])
    assert b"quuxmalady" in stored_bytes()
    index.purge()
    assert b"quuxmalady" not in stored_bytes()
    with connection.cursor() as cursor:
        leaking = index.storage.backend().matching_ids(900_000, parse("leaks").root)
        cursor.execute(leaking.sql, leaking.params)
        assert len(cursor.fetchall()) == 199
    index.remove(range(900_001, 900_200))
