import math

import pytest

from socialminer.inference.static import encode_words
from socialminer.mining.stories.linker import Linker
from socialminer.mining.stories.tuning import Linking, Memory, StoryTuning
from socialminer.mining.stories.types import RunResult
from socialminer.mining.topics.detect import find_topics
from socialminer.mining.topics.tuning import Grouping, Naming, Similarity, TopicTuning
from socialminer.mining.topics.types import TopicSettings
from tests.mining.topics.headlines import ALL, RECALL, documents


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (Similarity, "meaning_share", 1.2),
        (Grouping, "cut", math.nan),
        (Naming, "missed_terms", (0.2, -0.1)),
        (Memory, "max_lone", 0),
    ],
)
def test_a_value_outside_its_range_is_refused_by_name(kind, name, value):
    with pytest.raises(ValueError, match=f"{kind.__name__}.{name} must be from"):
        kind(**{name: value})


def test_topics_are_found_with_the_tuning_that_is_given():
    assert find_topics(documents(ALL), TopicSettings())
    assert not find_topics(documents(ALL), TopicSettings(), tuning=TopicTuning(grouping=Grouping(cut=1)))


@pytest.mark.parametrize(("tuning", "stories"), [(StoryTuning(), 1), (StoryTuning(linking=Linking(cut=1)), 0)])
def test_stories_are_linked_with_the_tuning_that_is_given(tuning, stories):
    texts, linker = dict(enumerate(documents(RECALL), 1)), Linker(TopicSettings(), tuning=tuning)
    linker.link(RunResult(dict.fromkeys(texts, 1), []), lambda _: texts, encode_words)
    assert len(linker.remembered()) == stories
