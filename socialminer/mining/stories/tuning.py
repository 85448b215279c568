"""The tuned numbers of the linker. Raise LINKER_VERSION with any change to a default."""

from dataclasses import dataclass

from socialminer.mining.bounds import Bounded, share, within


@dataclass(frozen=True)
class Likeness(Bounded):
    """How alike two groups of articles are."""

    meaning_share: float = share(0.35)
    name_boost: float = within(1.3)
    # 0 compares groups by their members' mean likeness, which starves broad stories; 1 by centroids, which bloats them.
    breadth_allowance: float = share(0.55)
    half_life_days: int = within(180, 1)


@dataclass(frozen=True)
class Linking(Bounded):
    """How alike they must be to share a story."""

    cut: float = share(0.27)
    cut_per_granularity: float = share(0.03)
    # Of a window's size: the busier it is, the more of its likenesses are by chance.
    cut_per_doubling: float = share(0.02)
    quiet_window: int = within(60, 1)
    most_doublings: int = within(4, 1)
    topic_margin: float = share(0.1)  # A topic can stand as a story by itself, so it needs more to join another.
    # A thin window knows little about what is ordinary. A small topic that history finds loose is taken as lone
    # articles.
    min_cohesion: float = share(0.42)
    cohesion_per_member: float = share(0.022)
    # Documents read for one topic, and for all topics of a run.
    sample: int = within(12, 1)
    min_sample: int = within(4, 1)
    sample_budget: int = within(800, 1)
    long_history: int = within(3, 1)  # In windows' worth of documents.

    size_bonus: float = share(0.01)  # For each factor of e in a story's size, up to ten articles.
    silence_penalty: float = share(0.005)  # Likewise, in the weeks since its last article.
    overlap_bonus: float = share(0.12)  # For a topic whose already placed articles are all in one story.
    most_growth: int = within(30, 1)  # Beyond this, a story that starts from lone articles takes more by adoption.


@dataclass(frozen=True)
class Memory(Bounded):
    """What the linker keeps, and for how long."""

    # A story's past counts as at most this many articles, so its profile can follow it.
    max_weight: int = within(60, 1)
    min_word_share: float = share(0.015)
    lone_days: int = within(180, 1)
    max_lone: int = within(2500, 1)
    story_days: int = within(400, 1)
    max_stories: int = within(2000, 1)


@dataclass(frozen=True)
class StoryTuning:
    likeness: Likeness = Likeness()
    linking: Linking = Linking()
    memory: Memory = Memory()


TUNED = StoryTuning()
