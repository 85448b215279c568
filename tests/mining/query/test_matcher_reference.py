"""The matcher against a plain reading of the query language, which tries every pair of hits."""

from fnmatch import fnmatchcase
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.mining.query.matcher import Candidate, matches, needs_spelling, spans
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tokens import offsets, tokens
from socialminer.mining.query.tree import Near, Or, Term
from tests.mining.query import strategies

WORDS = ["aa", "ab", "abc", "ba", "bb", "cc"]


def hits(node, words, end="both"):
    """Pairs of a first word and the word after the last."""
    if isinstance(node, Term):
        size = len(node.words)
        starts = range(len(words) - size + 1)
        return {(at, at + size) for at in starts if all(map(fnmatchcase, words[at : at + size], node.words))}
    if isinstance(node, Or):
        return set().union(*(hits(part, words, end) for part in node.parts))
    if isinstance(node, Near):
        left = hits(node.left, words, "last" if node.ordered else "both")
        right = hits(node.right, words, "first" if node.ordered else "both")
        pairs = [*product(left, right), *([] if node.ordered else product(right, left))]
        near = [(earlier, later) for earlier, later in pairs if 0 <= later[0] - earlier[1] <= node.distance]
        kept = {"first": [0], "last": [1], "both": [0, 1]}[end if node.ordered else "both"]
        return {pair[side] for pair in near for side in kept}
    width = node.distance + sum(len(part.words) for part in node.parts)
    choices = product(*(hits(part, words) for part in node.parts))
    return {hit for one in choices if max(h[1] for h in one) - min(h[0] for h in one) <= width for hit in one}


_words = st.sampled_from([*WORDS, "ab*", "a?c", "aa-bb"])
_distances = st.sampled_from([0, 1, 2, 3, 4, 5, 7, 8, 9, 200])
_leaves = st.one_of(
    _words,
    st.builds('"{} {}"'.format, _words, _words),
    st.builds('"{} {} {}"~{}'.format, _words, _words, _words, _distances),
)
_queries = st.recursive(
    _leaves,
    lambda inner: st.one_of(
        st.builds("({} {}/{} {})".format, inner, st.sampled_from(["NEAR", "ONEAR"]), _distances, inner),
        st.builds("({} OR {})".format, inner, inner),
    ),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(text=_queries, words=st.lists(st.sampled_from([*WORDS, "x", "y", "z"]), min_size=8, max_size=40))
def test_it_finds_and_marks_what_the_plain_reading_does(text, words):
    query, article = parse(text), " ".join(words)
    expected = hits(query.root, words)
    assert matches(query, Candidate(text=article)) == bool(expected)
    stretches = spans(query, article)
    marked = {at for at, (start, _) in enumerate(offsets(article)) if any(a <= start < b for a, b in stretches)}
    assert marked == {at for first, after in expected for at in range(first, after)}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(text=strategies.queries, title=strategies.texts, body=strategies.texts)
def test_tokens_alone_give_the_same_answer_unless_spelling_matters(text, title, body):
    query = parse(text)
    tokenized = Candidate(" ".join(tokens(title)), " ".join(tokens(body)), tokenized=True)
    assert needs_spelling(query) or matches(query, tokenized) == matches(query, Candidate(title, body))
