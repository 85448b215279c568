import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.mining.query.explain import reading
from socialminer.mining.query.matcher import Candidate, matches
from socialminer.mining.query.parser import QueryError, parse


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("a NOT b", "a AND NOT b"),
        ("a -b", "a AND NOT b"),
        ("a and not b", "a AND NOT b"),
        ("a\n  b", "a AND b"),
        ("“xbox one” OR „ps 4“ OR ‘wii u’", '"xbox one" OR "ps 4" OR "wii u"'),
        ("a NEAR b", "a NEAR/4 b"),
        ("a NEAR/5f b", "a ONEAR/5 b"),
        ('++"ABC"', "{ABC}"),
        ("raw:(ABC OR Abc)", "{ABC} OR {Abc}"),
        ('+"p&t"', "p&t"),
        ("a^9 <<< the (old) name >>> OR b", "a OR b"),
        ("title:(a OR b)", "title:a OR title:b"),
        ("site:(https://www.Example.com/ OR b.org)", "site:example.com OR site:b.org"),
        ("lang:en-GB", "language:en"),
        ("Marks & Spencer", "marks spencer"),
        ("(or) near me", '"or" "near" me'),
        ("a OR b NOT c -d", "(a OR b) NOT (c OR d)"),
        ("a b OR c", "(a AND b) OR c"),
        ("(a NOT b) OR c", "(a -b) OR c"),
    ],
)
def test_spellings_of_other_tools(pasted, plain):
    assert parse(pasted) == parse(plain)


@pytest.mark.parametrize(
    ("text", "position", "hint"),
    [
        ("", 0, "missing"),
        ("a AND", 5, "missing"),
        ("a OR OR b", 5, "missing"),
        ("a (b OR c", 2, "never closed"),
        ("a b)", 3, "never opened"),
        ('a "b c', 2, "never closed"),
        ("a <<< note", 2, "comment"),
        ("a url:example.com", 2, "url: is not supported"),
        ("a city: paris", 2, "city: is not supported"),
        ("a *box", 2, "wildcard"),
        ("a x*x", 2, "wildcard"),
        ("a xbox?", 2, "one letter"),
        ("a xbox~1", 6, "fuzzy"),
        ("a [1 TO 5]", 2, "not supported"),
        ("a NEAR/x b", 2, "number"),
        ("(a AND b) NEAR/3 c", 10, "each side"),
        ("a !b", 2, "not supported"),
        ("a W/5 b", 2, "not supported"),
        ("a - b", 2, "minus"),
        ("site:example.com/news", 5, "host"),
        ("language:english", 9, "code"),
        ("(" * 5000, 12, "nested"),
        ("a " * 2001, 4000, "terms"),
        ("a" * 30_001, 30_000, "characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refused_at_its_position(text, position, hint):
    with pytest.raises(QueryError, match=hint) as refusal:
        parse(text)
    assert refusal.value.position == position


@pytest.mark.parametrize("text", ["a OR b c", "a OR b NOT c", "a or b", "a OR NOT b", "a, b"])
def test_doubtful_readings_are_pointed_out(text):
    assert len(parse(text).warnings) == 1


def test_brackets_leave_no_doubt():
    assert parse("(a OR b) AND c NOT (d OR e)").warnings == ()


def test_reading():
    assert reading(parse('(xbox OR "x box") title:pric* -site:spam.com')) == (
        "Articles that mention (“xbox” or “x box”) and a word starting with “pric” in the title, "
        "except those that come from spam.com."
    )


PIECES = [*'()"{}-*?~+:#& ', " OR ", " AND ", "NOT ", " NEAR/2 ", "title:", "site:", "author:", "ab", "Ü", "小", "~2"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_run_or_refused(text):
    try:
        query = parse(text)
    except QueryError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert reading(query).endswith(".")
        assert matches(query, Candidate("ab Ü", "小 ab")) in (True, False)
