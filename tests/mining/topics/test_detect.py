import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.inference.static import encode_words
from socialminer.mining.topics import grouping
from socialminer.mining.topics.detect import METHODS, describe_groups, find_topics
from socialminer.mining.topics.types import Document, TopicSettings
from tests.mining.topics import headlines
from tests.mining.topics.headlines import ALL, COMET, LONE, RECALL, STRIKE, documents, grouped

DEFAULT = TopicSettings()
STORIES = [set(RECALL), set(STRIKE), set(COMET)]


def groups_in(window, **changes):
    return grouped(find_topics(window, replace(DEFAULT, **changes)), window)


def test_stories_are_found_largest_first_and_lone_articles_have_no_topic():
    assert groups_in(documents(ALL)) == STORIES


def test_terms_are_written_words_with_all_their_forms():
    recall = find_topics(documents(ALL), DEFAULT)[0]
    terms = {term.word: term for term in recall.terms}
    assert set(list(terms)[:3]) <= {"brewmatic", "recall", "kettle", "kettles"}
    assert terms["recall"].forms == ("recall", "recalls")
    assert "40,000" not in terms
    assert recall.terms[0].relevance == 1


def test_neither_order_nor_threads_change_the_result():
    def found(seed):
        window = documents(random.Random(seed).sample(ALL, len(ALL)))
        topics = find_topics(window, DEFAULT)
        return [(t.name, t.terms, {window[m].title: f for m, f in zip(t.members, t.fits, strict=True)}) for t in topics]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(found, range(8))
    assert others == [first] * 7


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("titles", [[], ["Kettle recall"], ["", "", ""], ["the", "of the", "?!", "and"]])
def test_a_window_with_nothing_to_group_has_no_topics(titles, method):
    assert groups_in(documents(titles), method=method) == []


@pytest.mark.filterwarnings("ignore:Maximum number of iterations")
@pytest.mark.parametrize("method", METHODS)
def test_identical_titles_are_one_topic(method):
    (topic,) = find_topics(documents([RECALL[0]] * 40), TopicSettings(method))
    assert (topic.name, len(topic.members)) == (RECALL[0], 40)


@pytest.mark.parametrize("titles", [RECALL[:3], STRIKE, COMET, [f"{RECALL[0]}, batch {n}" for n in range(200)]])
def test_a_window_of_one_story_is_one_topic(titles):
    assert groups_in(documents(titles)) == [set(titles)]


@pytest.mark.parametrize("keywords", [(), ("Larkwheel",)])
def test_sharing_the_domains_keyword_makes_no_topic(keywords):
    assert groups_in(documents(f"Larkwheel: {title}" for title in LONE), keywords=keywords) == []


def test_an_outlets_suffix_makes_no_topic():
    window = [Document(f"{title} - Harbour Courier", outlet="Harbour Courier") for title in LONE]
    assert groups_in(window + documents(RECALL + STRIKE)) == STORIES[:2]


def test_many_copies_of_one_headline_stay_with_their_story():
    assert groups_in(documents(ALL + [COMET[0]] * 200)) == [set(COMET), set(RECALL), set(STRIKE)]


def test_stop_words_leave_the_terms_and_the_name():
    recall = find_topics(documents(ALL), replace(DEFAULT, stop_words=("Kettles",)))[0]
    assert "kettle" not in " ".join([recall.name, *(term.word for term in recall.terms)]).lower()


def test_a_keyword_is_never_a_stop_word():
    window = documents([*(title.replace("Brewmatic", "Yet") for title in RECALL), *LONE])
    assert "yet" not in [term.word for term in find_topics(window, DEFAULT)[0].terms]
    assert "yet" in [term.word for term in find_topics(window, replace(DEFAULT, keywords=("yet",)))[0].terms]


def test_the_text_is_read_where_a_title_says_little_or_is_missing():
    extra = [Document("Oh no", "Brewmatic has recalled its kettles."), Document("", "The green comet is so bright")]
    recall, *others = find_topics(documents(ALL) + extra, DEFAULT)
    assert len(ALL) in recall.members
    assert [len(ALL) + 1 in topic.members for topic in others if "comet" in topic.name] == [True]


def test_the_text_is_not_read_where_the_title_is_enough():
    window = documents(RECALL) + documents(LONE, lead="Subscribe to our newsletter for daily offers and prizes.")
    assert groups_in(window) == [set(RECALL)]


def test_citing_one_source_makes_a_topic_and_its_source_joins():
    citing = [Document(title, outlet=f"Blog {n}", links=(7,)) for n, title in enumerate(LONE[:3])]
    window = [*documents(RECALL + STRIKE + LONE[4:]), *citing, Document(LONE[3], address=7)]
    assert groups_in(window) == [set(RECALL), set(STRIKE), set(LONE[:4])]


def test_a_link_in_an_outlets_template_or_in_every_article_is_no_evidence():
    templated = documents(RECALL + STRIKE + COMET) + documents(LONE, outlet="One blog", links=(7,))
    assert groups_in(templated) == STORIES
    assert groups_in([Document(title, outlet=title, links=(7,)) for title in ALL]) == STORIES


def test_a_page_that_many_unrelated_articles_cite_is_no_evidence():
    window = [Document(title, outlet=title, links=(7,) if n % 3 else ()) for n, title in enumerate(ALL)]
    assert groups_in(window) == STORIES


def test_finer_granularity_parts_what_broader_joins():
    lawsuit = [f"Brewmatic {words}" for words in ("sued by burned customers", "customers sued", "sued: burned buyers")]
    window = documents(ALL + lawsuit)
    assert set(RECALL + lawsuit) in groups_in(window, granularity=1)
    assert set(lawsuit) in groups_in(window, granularity=5)


@pytest.mark.parametrize(
    ("language", "story", "lone", "term"),
    [
        ("fr", headlines.FRENCH, headlines.FRENCH_LONE, "cheminots"),
        ("zh", headlines.CHINESE, headlines.CHINESE_LONE, "台风"),
    ],
)
@pytest.mark.parametrize("english", [[], LONE * 2])
def test_other_languages_form_topics_by_subject_not_by_language(language, story, lone, term, english):
    window = documents(story + lone, language=language) + documents(english, language="en")
    found = find_topics(window, DEFAULT)
    assert grouped(found, window) == [set(story)]
    assert term in found[0].name
    assert term in [each.word for each in found[0].terms[:4]]


def test_a_window_worked_on_in_blocks_gives_the_same_stories(monkeypatch):
    monkeypatch.setattr(grouping, "BLOCK", 16)
    assert groups_in(documents(ALL)) == STORIES


def test_given_groups_are_described_in_their_order():
    comet, recall = describe_groups(documents(ALL), [range(11, 15), range(6)], DEFAULT, encode_words)
    assert "comet" in comet.name
    assert "Brewmatic" in recall.name
    assert sorted(recall.members) == list(range(6))


def test_the_default_method_loads_no_scikit_learn():
    code = (
        "import sys; from socialminer.mining.topics.detect import *;"
        "assert find_topics([Document('Kettle recall')] * 3, TopicSettings()); sys.exit('sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


texts = st.one_of(st.sampled_from(ALL + headlines.CHINESE + ["2024", "March 3", "the", "..."]), st.text(max_size=30))
any_document = st.builds(
    Document,
    title=texts,
    lead=texts,
    language=st.sampled_from(["", "en", "fr", "zh", "xx"]),
    address=st.none() | st.integers(0, 3),
    links=st.lists(st.integers(0, 3), max_size=2, unique=True).map(tuple),
)


@given(st.lists(st.tuples(any_document, st.integers(1, 3)), max_size=10), st.integers(1, 5))
@settings(derandomize=True, deadline=None, max_examples=100)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_window_gives_well_formed_topics(repeated, granularity):
    window = [document for document, times in repeated for _ in range(times)]
    found = find_topics(window, TopicSettings(granularity=granularity))
    members = [member for topic in found for member in topic.members]
    assert len(members) == len(set(members))
    assert len({topic.name.casefold() for topic in found}) == len(found)
    for topic in [*found, *describe_groups(window, [[n] for n in range(len(window))], DEFAULT, encode_words)]:
        assert topic.name.strip()
        assert list(topic.fits) == sorted(topic.fits, reverse=True)
        assert all(0 < fit <= 1 for fit in topic.fits)
    assert all(len(topic.members) >= 3 and 1 <= len(topic.terms) <= 10 for topic in found)
