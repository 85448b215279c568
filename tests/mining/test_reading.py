from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.mining.reading_order import ReadingCandidate, reading_order
from tests.mining.topics.headlines import LONE


def candidate(number, day=1, **fields):
    return ReadingCandidate(
        number, **{"headline": LONE[number], "published": datetime(2024, 1, day, tzinfo=UTC), **fields}
    )


def ids(order):
    return [pick.candidate.id for pick in order.picks]


def test_authority_comes_before_fit():
    order = reading_order(
        [candidate(0, fit=0.9), candidate(1, fit=0.1, authority=0.5, cited_by=4, listed_by=1), candidate(2, fit=0.4)]
    )
    assert ids(order) == [1, 0, 2]
    assert order.basis == "Ranked by authority from links, then by fit to the topic."
    assert [pick.reason for pick in order.picks] == [
        "Cited by 4 articles; its outlet is on 1 blogroll.",
        "The closest fit to the topic.",
        "On the topic.",
    ]


def test_without_links_copies_and_engagement_lift_an_article_and_the_list_says_so():
    copies = [candidate(n, fit=0.48, copy_key=9, headline="Wire story") for n in (2, 3, 4)]
    order = reading_order([candidate(0, fit=0.5), candidate(1, fit=0.45, engagement=1200), *copies])
    assert ids(order) == [1, 2, 0]
    assert order.basis.endswith("so they are ranked by fit to the topic, copies and engagement.")
    assert order.picks[0].reason == "Close to the topic's core; 1,200 interactions."
    assert order.picks[1].reason == "Close to the topic's core; published 3 times."


def test_copies_appear_once_as_the_most_cited_or_else_the_first():
    family = [candidate(0, day=3, copy_key=1), candidate(1, day=1, copy_key=1), candidate(2, day=2, copy_key=1)]
    assert [(pick.candidate.id, pick.copies) for pick in reading_order(family).picks] == [(1, (2, 0))]
    order = reading_order([family[0]._replace(authority=0.3), *family[1:]])
    assert (ids(order), order.total) == ([0], 3)


def test_a_reworded_headline_moves_to_the_end_unless_it_is_cited():
    first = candidate(0, fit=0.9, headline="Brewmatic recalls kettles over fire risk")
    reworded = candidate(1, fit=0.8, headline="Kettles recalled by Brewmatic over fire risk")
    order = reading_order([first, reworded, candidate(2, fit=0.3)])
    assert ids(order) == [0, 2, 1]
    assert order.picks[-1].reason == "Worded much like a headline above."
    cited = [first._replace(authority=0.9), reworded._replace(authority=0.5), candidate(2, fit=0.3)]
    assert ids(reading_order(cited)) == [0, 1, 2]


def test_an_empty_or_undated_list_has_no_earliest():
    assert reading_order([]).picks == []
    assert ids(reading_order([candidate(0, published=None)])) == [0]


rows = st.tuples(
    st.text("ab ", max_size=12), st.none() | st.integers(0, 3), st.sampled_from([0, 0, 0.2, 1]), st.floats(0, 1)
)


@given(st.lists(rows, max_size=40))
@settings(derandomize=True, max_examples=60)
def test_each_article_is_counted_once_in_order_of_authority(drawn):
    given = [ReadingCandidate(n, text, key, authority=rank, fit=fit) for n, (text, key, rank, fit) in enumerate(drawn)]
    order = reading_order(given)
    assert sorted(n for pick in order.picks for n in (pick.candidate.id, *pick.copies)) == list(range(len(given)))
    ranks = [pick.candidate.authority for pick in order.picks]
    assert ranks == sorted(ranks, reverse=True)
    assert reading_order(reversed(given)) == order


def test_a_short_title_is_listed_once_although_it_has_no_copy_key():
    order = reading_order([candidate(0, headline="Kettles: a buy?"), candidate(1, day=2, headline="Kettles: A Buy?")])
    assert [(pick.candidate.id, pick.copies) for pick in order.picks] == [(0, (1,))]
