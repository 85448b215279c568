import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.mining.query import compose
from socialminer.mining.query.broad import branches, is_covered
from socialminer.mining.query.matcher import Candidate, matches
from socialminer.mining.query.parser import parse
from tests.mining.query.strategies import queries, texts


def test_from_names():
    text = compose.from_names("Xbox One", ["xbone", "OR", " ", "!"], ["free gift", "win"])
    assert text == '("Xbox One" OR xbone OR "OR") NOT ("free gift" OR win)'
    assert compose.keywords(parse(text)) == ["Xbox One", "xbone", "OR"]


def test_an_added_exclusion_covers_every_alternative():
    query = parse(compose.excluding("a OR b", ["c"]))
    assert query == parse("(a OR b) NOT c")
    assert not query.warnings


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text() | st.text('ab"“*?():-{}~ '))
def test_quoted_words_find_themselves(words):
    if text := compose.quote(words):
        assert matches(parse(text), Candidate(text=words))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('(xbox OR "x box") price -free', [("xbox", "price"), ("x box", "price")]),
        ("xbox pric* site:a.com", [("xbox",)]),
        ("xbox OR (xbox one)", [("xbox",)]),
        ("xbox (a OR b OR c OR d OR e OR f OR g OR h OR i)", [("xbox",)]),
        ("-xbox", []),
    ],
)
def test_branches(text, expected):
    assert branches(parse(text)) == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(queries, st.lists(texts, min_size=5, max_size=5))
def test_branches_find_whatever_the_query_finds(text, samples):
    query = parse(text)
    if is_covered(query):
        broad = parse(" OR ".join(f"({compose.every(map(compose.quote, branch))})" for branch in branches(query)))
        for article in map(Candidate, samples):
            assert matches(broad, article) or not matches(query, article)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(queries)
def test_a_written_query_parses_to_itself(text):
    assert parse(compose.written(parse(text).root)) == parse(text)
