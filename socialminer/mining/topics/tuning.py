"""The tuned numbers of the default method. Raise ALGORITHM_VERSION with any change to a default."""

from dataclasses import dataclass

from socialminer.mining.bounds import Bounded, share, within


@dataclass(frozen=True)
class Similarity(Bounded):
    """How alike two documents are."""

    meaning_share: float = share(0.5)  # Of a similarity; the rest comes from shared words.
    link_bonus: float = share(0.35)  # Added for two documents with the same links.
    centring: float = share(0.5)  # Taking away the whole mean would split a story that fills most of its window.
    idf_power: float = share(0.8)
    specificity_power: float = share(0.25)
    unshared: float = share(0.8)  # A word that no other document has only dilutes the similarities.
    number: float = share(0.4)
    ubiquity_power: int = within(10, 1)
    # A small window says little about what is common, so its counts are padded with this many unrelated documents.
    padding: int = within(10, 1)

    # A page that many cite is either the source of a story or a home page. The first figure of each pair is where
    # doubt begins, and the second where the link stops counting unless its citers' words agree.
    many_citers: tuple[float, float] = within((8, 25), 1)
    large_share: tuple[float, float] = share((0.25, 0.6))
    agreement: float = share(0.15)  # Citers this much more alike in meaning than the window are beyond doubt.


@dataclass(frozen=True)
class Grouping(Bounded):
    """How alike they must be to share a topic, and how well each then fits."""

    cut: float = share(0.062)
    # Where all articles are alike, as in the news of one brand, two must be more alike to share a topic.
    cut_per_crowding: float = share(0.5)
    max_crowding: float = share(0.25)
    # Likewise in a large window, where any article has near neighbours by chance.
    small_window: int = within(400, 1)
    max_doublings: int = within(3, 1)
    cut_per_doubling: float = share(0.03)
    membership: float = share(0.6)
    membership_per_doubling: float = share(0.07)
    granularity: tuple[float, ...] = within((0.5, 0.7, 1.0, 1.5, 2.4))  # Multiples of the cut, for granularity 1 to 5.
    nmf_steps: int = within(3, 1)
    rivalry: float = share(0.6)
    least_fit: float = share(0.01)


@dataclass(frozen=True)
class Refining(Bounded):
    """What moves a document from one group to another."""

    passes: int = within(3, 0)
    # The weight of a log-likelihood ratio, beside a closeness of about 1 for a typical member.
    word_evidence: float = share(0.08)
    size_evidence: float = share(0.07)  # Likewise for the log of the group's size: large stories draw more articles.
    link_evidence: float = share(0.35)  # Likewise for shared links, from 0 to 1.
    unseen_words: int = within(10, 1)  # Added to a group's word count, so that a small group's words are trusted less.
    unseen_background: int = within(1000, 1)  # Likewise for the window, or in a small one every word would seem common.
    typical_length: int = within(8, 1)
    # Or anything would be close to a loose group, which would grow looser with every pass.
    min_cohesion: float = share(0.25)


@dataclass(frozen=True)
class Naming(Bounded):
    """Which phrase names a topic."""

    headlines: int = within(6, 1)  # The best-fitting ones, that phrases are taken from.
    key_stems: int = within(5, 1)  # A name that holds this many of the topic's strongest stems scores 1.
    core_share: float = share(0.4)
    set_phrase: int = within(4, 1)
    # A group of this many different headlines, which no phrase sums up this well, is named by its subject.
    broad: int = within(8, 1)
    least_score: float = share(0.2)
    # So is a group of this many that shares a subject and little else. One headline would pass off its news as theirs.
    varied: int = within(5, 1)
    least_news: float = share(0.45)  # The summed shares of a phrase's other words.
    # Headlines of the same few days tell one piece of news in different words.
    least_news_of_event: float = share(0.15)
    least_lasting: float = share(0.2)  # Over months, every word of the phrase must keep coming up.
    # A syndicated report that is this much of a group names it, whatever was swept up with it.
    one_report: float = share(2 / 3)
    sample: int = within(60, 1)
    aspects: int = within(2, 1)
    aspect_share: float = share(0.08)
    # What spoils a name, where a perfect one scores 1.
    stray_word: float = share(0.035)  # One that the other members lack; it counts again each time their number doubles.
    stray_in_post: float = share(0.1)  # Unlike a headline, a post was not written to sum anything up.
    missed_terms: tuple[float, float] = share((0.2, 0.1))  # The topic's strongest, and the next.
    repeated_word: float = share(0.2)
    long: float = share(0.03)  # For each word past `easy_length`.
    easy_length: int = within(6, 1)
    short: tuple[float, float] = share((0.35, 0.15))  # For one content word, and for two.
    title_case: float = share(0.08)
    dated: float = share(0.25)
    chatty: float = share(0.15)
    loose: float = share(0.4)


@dataclass(frozen=True)
class Phrasing(Bounded):
    """Where a headline may be cut."""

    max_words: int = within(11, 1)
    max_length: int = within(68, 1)
    # How much each kind of edge spoils a phrase. A whole clause costs nothing.
    after_comma: float = share(0.2)
    before_comma: float = share(0.05)
    before_stop_word: float = share(0.2)
    question: float = share(0.1)
    fragment: float = share(0.3)
    shortened: float = share(0.45)


@dataclass(frozen=True)
class TopicTuning:
    similarity: Similarity = Similarity()
    grouping: Grouping = Grouping()
    refining: Refining = Refining()
    naming: Naming = Naming()
    phrasing: Phrasing = Phrasing()


TUNED = TopicTuning()
