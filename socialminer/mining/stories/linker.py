"""Giving articles their stories, one run after another, from the past alone."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from socialminer.mining.stories.features import Background, Floats, Profiles, Vectors
from socialminer.mining.stories.memory import MIN_STORY, ROW, Groups
from socialminer.mining.stories.types import RunResult, RunTopic
from socialminer.mining.topics.types import Document, TopicSettings

# The documents of these articles, in an order that depends on their content alone.
Reader = Callable[[Collection[int]], Mapping[int, Document]]

CUT = 0.28
CUT_PER_GRANULARITY = 0.03
CUT_PER_DOUBLING = 0.02
TOPIC_MARGIN = 0.05
OVERLAP_BONUS = 0.12
SIZE_BONUS = 0.015
AGE_PENALTY = 0.01
MIN_COHESION = 0.28
SAMPLE, MIN_SAMPLE, SAMPLE_BUDGET = 12, 4, 800  # Documents read for one topic, and for all topics of a run.
BATCH = 1500
NO_FIT = -1.0


@dataclass(slots=True)
class Linker:
    """Stories born here are numbered -1, -2, ... until `renumber` gives them their lasting ids."""

    settings: TopicSettings
    background: Background = field(default_factory=Background.empty)
    memory: Groups = field(default_factory=Groups.empty)
    today: int = 0
    # The last window's articles, which the next may overlap, each with the fit of its best topic so far.
    fits: dict[int, float] = field(default_factory=dict)
    # The verdict on every article that this linker has judged or could still change; 0 is no story.
    stories: dict[int, int] = field(default_factory=dict)
    born: int = 0
    strictness: float = 0.0

    def link(self, run: RunResult, read: Reader) -> dict[int, int]:
        """Take in the next run. Returns each topic's story by the topic's key."""
        today = max([self.today, *run.days.values()])
        self.background.age(today - self.today)
        self.today = today
        self.strictness = _strictness(len(run.days), self.settings.granularity)
        unseen = {article for article in run.days if article not in self.fits}
        self.fits = {article: self.fits.get(article, NO_FIT) for article in run.days}
        self.stories.update(dict.fromkeys(unseen, 0))

        in_topics = {article for topic in run.topics for article in topic.members}
        samples = _samples(run.topics)
        wanted = {*(unseen - in_topics), *(article for sample in samples for article in sample)}
        if not wanted:
            return {}
        texts = read(wanted)
        ids = list(texts)
        documents = self.background.read(list(texts.values()), [article in unseen for article in ids], self.settings)
        position = {article: n for n, article in enumerate(ids)}

        sizes = np.array([len(sample) for sample in samples], int)
        rows = np.array([position[article] for sample in samples for article in sample], int)
        profiles = documents.averaged(rows, np.repeat(np.arange(len(sizes)), sizes), np.ones(len(rows)), len(sizes))
        cohesion = (sizes * self.background.weigh(profiles).focus - 1) / np.maximum(sizes - 1, 1)
        firm = np.flatnonzero((cohesion >= MIN_COHESION) | (sizes < [len(topic.members) for topic in run.topics]))
        topics = [run.topics[n] for n in firm]
        taken = [article for topic in topics for article in topic.members]
        self.memory = self.memory.still_useful(today, taken)

        linked = self._link_topics(topics, profiles.take(firm), run.days)
        loose = unseen.difference(taken)
        lone = sorted((article for article in ids if article in loose), key=run.days.__getitem__)
        for start in range(0, len(lone), BATCH):
            batch = lone[start : start + BATCH]
            self._link_lone(batch, documents.take(np.array([position[article] for article in batch])), run.days)
        for topic in run.topics:
            if topic.key not in linked:
                story, votes = Counter(self.stories[article] for article in topic.members).most_common(1)[0]
                linked[topic.key] = story if 2 * votes > len(topic.members) else 0
        return linked

    def renumber(self, ids: Mapping[int, int]) -> None:
        """Give the stories born here their lasting ids. One that `ids` lacks is forgotten."""
        rows = self.memory.rows
        rows["story"] = [ids.get(story, story) for story in rows["story"].tolist()]
        self.memory = self.memory.take(np.flatnonzero(rows["story"] >= 0))
        self.stories = {article: max(ids.get(story, story), 0) for article, story in self.stories.items()}

    def forget_settled(self) -> None:
        """Drop the verdicts that no later run can change."""
        waiting = filter(None, self.memory.rows["articles"].ravel().tolist())
        self.stories = {article: self.stories.get(article, 0) for article in (*waiting, *self.fits)}

    def remembered(self) -> set[int]:
        return set(self.memory.rows["story"].tolist()) - {0}

    def _link_topics(self, topics: Sequence[RunTopic], profiles: Profiles, days: Mapping[int, int]) -> dict[int, int]:
        if not topics:
            return {}
        rows = np.zeros(len(topics), ROW)
        rows["day"] = [max(days[article] for article in topic.members) for topic in topics]
        known = np.flatnonzero(self.memory.rows["story"])
        vectors = self.background.weigh(self.memory.profiles.take(known))
        scores = self._scores(self.background.weigh(profiles), rows, vectors, self.memory.rows[known]) - TOPIC_MARGIN
        column = {story: n for n, story in enumerate(self.memory.rows["story"][known].tolist())}
        into = np.arange(len(self.memory) + len(topics))
        for n, topic in enumerate(topics):
            votes = Counter(story for article in topic.members if (story := self.stories[article]) in column)
            for story, shared in votes.items():
                scores[n, column[story]] += OVERLAP_BONUS * shared / max(votes.total(), MIN_STORY)
            if len(known) and scores[n].max() > 0:
                into[len(self.memory) + n] = target = known[scores[n].argmax()]
                story = int(self.memory.rows["story"][target])
            else:
                story = self._new_story()
            rows["story"][n], rows["weight"][n] = story, len(topic.members) - votes[story]
            for article, fit in zip(topic.members, topic.fits, strict=True):
                if fit > self.fits[article]:
                    self.fits[article], self.stories[article] = fit, story
        self._adopt_into(self._pool(self.memory.followed_by(Groups(rows, profiles)), into, len(self.memory)))
        return {topic.key: story for topic, story in zip(topics, rows["story"].tolist(), strict=True)}

    def _link_lone(self, articles: Sequence[int], profiles: Profiles, days: Mapping[int, int]) -> None:
        rows = np.zeros(len(articles), ROW)
        rows["weight"], rows["day"], rows["articles"][:, 0] = 1, [days[article] for article in articles], articles
        known = len(self.memory)
        both = self.memory.followed_by(Groups(rows, profiles))
        vectors = self.background.weigh(both.profiles)
        scores = self._scores(vectors.take(slice(known, None)), rows, vectors, both.rows)
        scores[:, known:][np.triu_indices(len(rows))] = -1  # Only those before it.
        into = np.arange(len(both))
        for n in np.flatnonzero(scores.max(axis=1) > 0):
            into[known + n] = into[scores[n].argmax()]
        self._adopt_into(self._pool(both, into, known))

    def _adopt_into(self, grown: NDArray[np.intp]) -> None:
        """Let the groups that have just grown take in earlier seeds that now fit them."""
        rows = self.memory.rows
        grown = grown[(rows["story"][grown] != 0) | (rows["weight"][grown] > 1)]
        seeds = np.setdiff1d(np.flatnonzero(rows["story"] == 0), grown)
        if not len(grown) or not len(seeds):
            return
        of_seeds, of_grown = (self.background.weigh(self.memory.profiles.take(each)) for each in (seeds, grown))
        scores = of_seeds.likeness(of_grown) - CUT - self.strictness
        adopted = scores.max(axis=1) > 0
        if adopted.any():
            into = np.arange(len(rows))
            into[seeds[adopted]] = grown[scores[adopted].argmax(axis=1)]
            self._pool(self.memory, into, len(rows))

    def _pool(self, groups: Groups, into: NDArray[np.intp], first_new: int) -> NDArray[np.intp]:
        """Make the pooled groups the memory, and settle the seeds' articles. Returns the rows that are new or grew."""
        moved = np.flatnonzero(into != np.arange(len(into)))
        rows = groups.rows.copy()
        gathered = defaultdict(list)
        for row in np.union1d(moved, into[moved]).tolist():
            gathered[into[row]] += filter(None, rows["articles"][row].tolist())
        for target, articles in gathered.items():
            if not rows["story"][target] and len(articles) >= MIN_STORY:
                rows["story"][target] = self._new_story()
            rows["articles"][target] = 0
            if story := int(rows["story"][target]):
                self.stories.update(dict.fromkeys(articles, story))
            else:
                rows["articles"][target, : len(articles)] = articles
        self.memory, remaining = Groups(rows, groups.profiles).pooled(into)
        return np.searchsorted(remaining, np.union1d(into[moved], into[first_new:]))

    def _scores(self, new: Vectors, new_rows: NDArray, known: Vectors, known_rows: NDArray) -> Floats:
        """By how much each new group is more like each known one than it needs to be, (new, known)."""
        silence = np.maximum(new_rows["day"][:, None] - known_rows["day"], 0).astype(np.float32)
        bonus = SIZE_BONUS * np.log(np.clip(known_rows["weight"], 1, 10)) - AGE_PENALTY * np.log1p(silence / 7)
        return new.likeness(known) + bonus - CUT - self.strictness

    def _new_story(self) -> int:
        self.born += 1
        return -self.born


def spread(items: Sequence[int], size: int) -> Sequence[int]:
    """At most `size` items, evenly spaced."""
    return items if len(items) <= size else [items[n * len(items) // size] for n in range(size)]


def _strictness(articles: int, granularity: int) -> float:
    """What is added to the cut. The busier a window, the more of its likenesses are by chance."""
    doublings = min(max(math.log2(max(articles, 1) / 60), 0), 4)
    return CUT_PER_GRANULARITY * (granularity - 3) + CUT_PER_DOUBLING * doublings


def _samples(topics: Sequence[RunTopic]) -> list[Sequence[int]]:
    """Some members of each topic, spread from its centre to near its edge."""
    size = min(SAMPLE, max(MIN_SAMPLE, SAMPLE_BUDGET // max(len(topics), 1)))
    return [spread(topic.members, size) for topic in topics]
