"""Finding the topics of one window."""

from collections.abc import Callable, Sequence

import numpy as np

from socialminer.mining.text.embedding import Encoder, Encoders
from socialminer.mining.topics.names import Namer
from socialminer.mining.topics.seeded import given_factors, seeded_factors
from socialminer.mining.topics.terms import Vocabulary
from socialminer.mining.topics.tuning import TUNED, TopicTuning
from socialminer.mining.topics.types import Document, FoundTopic, TopicSettings
from socialminer.mining.topics.window import Factor, Window, read_window

_FIT_DIGITS = 4  # Further ones depend on the order in which the processor adds.


def _classic_factors(window: Window, settings: TopicSettings, *_: object) -> list[Factor]:
    from socialminer.mining.topics.classic import classic_factors  # scikit-learn is slow to import.

    return classic_factors(window, settings)


METHODS: dict[str, Callable[[Window, TopicSettings, Encoders, TopicTuning], list[Factor]]] = {
    "seeded": seeded_factors,
    "classic": _classic_factors,
}


def find_topics(
    documents: Sequence[Document],
    settings: TopicSettings,
    encoders: Encoders | None = None,
    tuning: TopicTuning = TUNED,
) -> list[FoundTopic]:
    """The window's topics, largest first. A document is in one topic or in none."""
    encoders = encoders or _built_in_encoders(settings)
    window = read_window(documents, settings, with_leads=settings.method != "classic")  # The paper reads titles only.
    if not window.stems:
        return []
    factors = METHODS[settings.method](window, settings, encoders, tuning)
    return _put_into_words(window, sorted(factors, key=lambda factor: -len(factor.members)), tuning)


def describe_groups(
    documents: Sequence[Document],
    groups: Sequence[Sequence[int]],
    settings: TopicSettings,
    encode: Encoder,
    tuning: TopicTuning = TUNED,
) -> list[FoundTopic]:
    """Name, terms and fits for each given group of positions. Groups are disjoint; other documents are background."""
    if not groups:
        return []
    window = read_window(documents, settings)
    return _put_into_words(
        window, given_factors(window, [np.array(sorted(group)) for group in groups], encode, tuning), tuning
    )


def _built_in_encoders(settings: TopicSettings) -> Encoders:
    """For scripts, which call `find_topics` with documents and settings alone. Nothing is downloaded for them."""
    from socialminer.inference.static import encode_words

    if settings.sentence_model:
        raise ValueError("A sentence model needs encoders: see socialminer.inference.encoders.load_encoders.")
    return Encoders(encode_words)


def _put_into_words(window: Window, factors: Sequence[Factor], tuning: TopicTuning) -> list[FoundTopic]:
    vocabulary = Vocabulary(window)
    namer = Namer(window, vocabulary, tuning.naming, tuning.phrasing)
    topics = []
    for factor in factors:
        fits = factor.fits.astype(float).round(_FIT_DIGITS)
        order = np.argsort(-fits, kind="stable")
        members, terms = tuple(factor.members[order].tolist()), vocabulary.terms(factor)
        topics.append(FoundTopic(namer.name(members, terms), terms, members, tuple(fits[order].tolist())))
    return topics
