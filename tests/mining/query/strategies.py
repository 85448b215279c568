"""Random texts and queries over a small, awkward vocabulary, so that most queries match something."""

from hypothesis import strategies as st

WORDS = [
    "xbox", "Xbox", "XBOX", "#xbox", "@Xbox", "one", "price", "prices", "pricey", "café", "Cafe", "C++", "c#", "C",
    "AT&T", "at", "Disney+", "disney", "小米", "米饭", "snake_case", "covid-19", "19", "👍",
]  # fmt: skip
PATTERNS = ["pri*", "pr?ce", "caf*", "#xb*", "di*"]
FIELDS = ["site:example.com", "site:blog.example.com", 'author:"Zoë Ray"', "author:bo", "language:en", "lang:de"]

texts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
_words = st.sampled_from(WORDS + PATTERNS)
_phrases = st.lists(_words, min_size=2, max_size=3).map(lambda words: f'"{" ".join(words)}"')
_terms = st.one_of(_words, _words, _phrases, _words.map("title:{}".format), _words.map("{{{}}}".format))
_leaves = st.one_of(
    _terms,
    _terms,
    st.sampled_from(FIELDS),
    _phrases.map("{}~2".format),
    st.builds("({} {} {})".format, _terms, st.sampled_from(["NEAR/0", "NEAR/3", "ONEAR/2"]), _terms),
    st.builds("(({} OR {}) NEAR/2 {})".format, _terms, _terms, _terms),
)
queries = st.recursive(
    _leaves,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(["AND", "OR", "OR", "NOT", "OR NOT"]), inner),
        inner.map("(NOT {})".format),
    ),
    max_leaves=5,
)

_plain = st.sampled_from(["xbox", "one", "price", "disney", "c++", "at&t", "小米", "covid-19", "19", "pri*", "di*"])
_sides = st.one_of(_plain, _plain, _plain.map("title:{}".format), st.builds("({} OR {})".format, _plain, _plain))
near_queries = st.builds("{} {}/{} {}".format, _sides, st.sampled_from(["NEAR", "ONEAR"]), st.integers(0, 4), _sides)
