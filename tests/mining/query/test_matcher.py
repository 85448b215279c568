import pytest

from socialminer.mining.query.matcher import Candidate, matches, spans
from socialminer.mining.query.parser import parse


@pytest.mark.parametrize(
    ("query", "found", "missed"),
    [
        ("cafe", "CAFÉ open", "cafeteria"),
        ("C++", "learn c++17", "learn C# or C"),
        ("C", "learn C", "learn C++"),
        ("AT&T", "AT&T's price", "at T-Mobile"),
        ("#xbox", "new #Xbox", "new xbox"),
        ('"xbox one"', "#Xbox One", "one xbox"),
        ("disney+", "on Disney+", "at Disney"),
        ("小米", "我买了小米手机", "米小"),
        ("삼성", "삼성이 발표", "성삼"),
        ("covid-19", "COVID 19", "19 covid"),
        ("charg*", "charging", "recharge"),
        ('"fast charg* cable"', "fast charging cable", "fast cable"),
        ("organi?ation", "organisation", "organiation"),
        ("{US}", "the #US market", "call us"),
        ("a NEAR/1 b", "b x a", "a x x b"),
        ("a NEAR/1 a", "a x a", "a"),
        ("a ONEAR/1 b", "a x b", "b a"),
        ("a ONEAR/3 b ONEAR/3 c", "a b c", "a c b"),
        ('(a OR "b c") NEAR/0 d', "b c d", "b d c"),
        ('"a b c"~1', "c x a b", "c x a x b"),
        ("a OR b -c", "a", "a c"),
    ],
)
def test_finds_and_misses(query, found, missed):
    assert matches(parse(query), Candidate(text=found))
    assert not matches(parse(query), Candidate(text=missed))


def test_fields():
    article = Candidate("Xbox", "One price", host="blog.example.com", author="@Zoë Ray", language="en-GB")
    assert matches(parse('title:xbox site:example.com author:"zoe ray" language:en'), article)
    for query in ["title:price", "site:ample.com", "author:ray", "language:de", '"xbox one"', "xbox NEAR/5 one"]:
        assert not matches(parse(query), article), query


def test_only_the_words_that_count_are_marked():
    text = "Æon… the Café™ price, far far far from another price. 小米 spam"
    query = parse("(cafe NEAR/1 price) OR 小米 OR title:aeon OR (far -spam -the) -spam")
    marked = [text[start:end] for start, end in spans(query, text)]
    assert marked == ["Café", "price", "far", "far", "far", "小米"]
