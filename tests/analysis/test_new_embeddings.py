"""What was computed with the first release's embeddings is redone, and the analyst's work stays."""

import numpy as np

from socialminer.analysis.stories import edits
from socialminer.analysis.stories.models import Checkpoint
from socialminer.analysis.tone import corrections
from socialminer.analysis.tone.models import Rater
from socialminer.corpus.brands import OWN
from socialminer.inference.static import encode_words
from tests.analysis.test_opinion import LIMESCALE, THINGS, english, ids, labels, rate
from tests.factories import add, analyse
from tests.story_examples import about, chatter, story_of

RELEASED = {
    "topics.work.ALGORITHM_VERSION": 3,
    "stories.work.LINKER_VERSION": 2,
    "stories.linking.LINKER_VERSION": 2,
    "tone.work.FEATURES_VERSION": 1,
    "tone.rating.FEATURES_VERSION": 1,
}


def other_embeddings(texts):
    """As good as ours, but useless with anything that was made from ours."""
    return -np.roll(encode_words(texts), 1, axis=1)


def as_released(patch):
    for name, version in RELEASED.items():
        patch.setattr(f"socialminer.analysis.{name}", version)
    for module in ("stories.linking", "tone.rating"):
        patch.setattr(f"socialminer.analysis.{module}.encode_words", other_embeddings)


def test_runs_and_checkpoints_are_redone_and_stories_keep_their_ids_names_and_edits(domain, monkeypatch):
    with monkeypatch.context() as patch:
        as_released(patch)
        add(domain, [*about("recall", [2] * 10), *about("strike", [*range(20)] * 2), *chatter(range(20), 2)])
        analyse(domain)
        edits.rename_story(story_of(domain, "strike"), "Pay dispute")
        analyse(domain)
    before = [(story.pk, story.name) for story in (story_of(domain, "recall"), story_of(domain, "strike"))]
    profile, states = domain.profiles.get(), {bytes(saved.state) for saved in Checkpoint.objects.all()}
    assert states

    analyse(domain)
    assert domain.profiles.get() != profile
    assert {saved.profile for saved in Checkpoint.objects.all()} == {domain.profiles.get()}
    assert [(story.pk, story.name) for story in (story_of(domain, "recall"), story_of(domain, "strike"))] == before
    assert before[1][1] == "Pay dispute"


def test_a_taught_rater_learns_again_by_itself(domain, monkeypatch):
    with monkeypatch.context() as patch:
        as_released(patch)
        add(domain, [*map(english, LIMESCALE), *(english(f"The {thing} ships in May") for thing in THINGS)])
        corrections.judge(domain, OWN, ids(domain, *LIMESCALE), "negative")
        rate(domain)
    weights = Rater.objects.get().weights

    rate(domain)
    assert Rater.objects.get().weights != weights
    add(domain, [english("The urn has limescale")], source="later.csv")
    assert labels(domain)["The urn has limescale"] == "negative"
