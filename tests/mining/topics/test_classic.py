import pytest

from socialminer.mining.topics.choice import choose_terms
from socialminer.mining.topics.classic import elbows
from socialminer.mining.topics.detect import find_topics
from socialminer.mining.topics.types import TopicSettings, TopicTerm
from tests.mining.topics.headlines import COMET, RECALL, STRIKE, documents, grouped

WINDOW = documents(RECALL + STRIKE + COMET)


def test_an_elbow_is_the_k_after_which_the_fall_slows():
    assert elbows({2: 100, 3: 80, 4: 60, 5: 55, 6: 50, 7: 49, 8: 48}) == [4, 6]
    assert elbows({k: 100 - k for k in range(2, 21)}) == []
    assert elbows({k: 0.5**k for k in range(2, 21)}) == [3, 4, 5, 6, 7]


@pytest.mark.parametrize("lsa_dimensions", [0, 4])
def test_the_broadest_granularity_finds_the_planted_stories(lsa_dimensions):
    settings = TopicSettings("classic", granularity=1, max_topics=6, restarts=3, lsa_dimensions=lsa_dimensions)
    assert grouped(find_topics(WINDOW, settings), WINDOW) == [set(RECALL), set(STRIKE), set(COMET)]


def test_k_stays_in_its_range_and_every_article_gets_a_topic():
    found = find_topics(WINDOW, TopicSettings("classic", min_topics=2, max_topics=2, restarts=1))
    assert len(found) == 2
    assert sum(len(topic.members) for topic in found) == len(WINDOW)


def test_the_top_terms_are_chosen_unless_under_half_as_relevant_as_the_first():
    terms = [TopicTerm(str(relevance), relevance, ()) for relevance in (1, 0.9, 0.7, 0.5, 0.49, 0.2)]
    assert [len(choose_terms(terms, top)) for top in (3, 5, 10)] == [3, 4, 4]
    assert choose_terms([], 3) == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lsa_dimensions", [0, 2])
def test_copies_never_ask_k_means_for_more_clusters_than_there_are_points(lsa_dimensions):
    settings = TopicSettings("classic", max_topics=12, restarts=2, lsa_dimensions=lsa_dimensions)
    assert find_topics(documents([*RECALL[:2], *STRIKE[:2], *COMET[:2]] * 5), settings)
