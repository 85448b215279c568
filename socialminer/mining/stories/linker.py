"""Giving articles their stories, one run after another, from the past alone."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from socialminer.mining.sampling import spread
from socialminer.mining.stories.features import Background, Floats, Profiles, Vectors, allowance
from socialminer.mining.stories.memory import ROW, Groups
from socialminer.mining.stories.tuning import TUNED, Linking, StoryTuning
from socialminer.mining.stories.types import RunResult, RunTopic
from socialminer.mining.text.embedding import Encoder
from socialminer.mining.topics.types import Document, TopicSettings

# The documents of these articles, in an order that depends on their content alone.
Reader = Callable[[Collection[int]], Mapping[int, Document]]

BATCH = 1500
NO_FIT = -1.0

MIN_STORY = 3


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
    tuning: StoryTuning = TUNED

    def link(self, run: RunResult, read: Reader, encode: Encoder) -> dict[int, int]:
        """Take in the next run. Returns each topic's story by the topic's key."""
        unseen = self._advance(run)
        samples = _samples(run.topics, self.tuning.linking)
        in_topics = {article for topic in run.topics for article in topic.members}
        wanted = {*(unseen - in_topics), *(article for sample in samples for article in sample)}
        if not wanted:
            return {}
        texts = read(wanted)
        is_new = [article in unseen for article in texts]
        documents = self.background.read(list(texts.values()), is_new, self.settings, encode)
        position = {article: n for n, article in enumerate(texts)}

        profiles = documents.of_groups([[position[article] for article in sample] for sample in samples])
        is_firm = self._are_firm(run, samples, profiles)
        taken = [article for topic in compress(run.topics, is_firm) for article in topic.members]
        self.memory = self.memory.still_useful(self.today, taken, self.tuning.memory)
        cut = self._cut(len(run.days))
        linked = self._link_topics(run, np.flatnonzero(is_firm), profiles, cut)

        loose = unseen.difference(taken)
        lone = np.array([(0, article, 1, run.days[article]) for article in texts if article in loose], ROW)
        lone = lone[np.argsort(lone["day"], kind="stable")]
        for rows in np.split(lone, range(BATCH, len(lone), BATCH)):
            its_documents = documents.take(np.array([position[article] for article in rows["article"].tolist()], int))
            self._link_lone(Groups(rows, its_documents), set(linked.values()), cut)

        # A loose topic goes with its articles. If none of them found a story, it stands after all.
        linked |= {topic.key: self._commonest_story(topic) for topic in compress(run.topics, ~is_firm)}
        left = [n for n, topic in enumerate(run.topics) if not linked[topic.key]]
        if left:
            self.memory = self.memory.still_useful(
                self.today, [pk for n in left for pk in run.topics[n].members], self.tuning.memory
            )
            linked |= self._link_topics(run, np.array(left), profiles, cut)
        return linked

    def renumber(self, ids: Mapping[int, int]) -> None:
        """Give the stories born here their lasting ids. One that `ids` lacks is forgotten."""
        rows = self.memory.rows
        rows["story"] = [ids.get(story, story) for story in rows["story"].tolist()]
        self.memory = self.memory.take(np.flatnonzero(rows["story"] >= 0))
        self.stories = {article: max(ids.get(story, story), 0) for article, story in self.stories.items()}

    def forget_settled(self) -> None:
        """Drop the verdicts that no later run can change."""
        waiting = filter(None, self.memory.rows["article"].tolist())
        self.stories = {article: self.stories.get(article, 0) for article in (*waiting, *self.fits)}

    def remembered(self) -> set[int]:
        return set(self.memory.rows["story"].tolist()) - {0}

    def _advance(self, run: RunResult) -> set[int]:
        """Move on to the run's window, and return the articles that no earlier one held."""
        today = max([self.today, *run.days.values()])
        self.background.age(today - self.today, self.tuning.likeness)
        self.today = today
        unseen = {article for article in run.days if article not in self.fits}
        self.fits = {article: self.fits.get(article, NO_FIT) for article in run.days}
        self.stories.update((article, 0) for article in run.days if article in unseen)
        return unseen

    def _cut(self, window_size: int) -> float:
        doublings = min(
            math.log2(max(window_size / self.tuning.linking.quiet_window, 1)), self.tuning.linking.most_doublings
        )
        return (
            self.tuning.linking.cut
            + self.tuning.linking.cut_per_granularity * (self.settings.granularity - 3)
            + self.tuning.linking.cut_per_doubling * doublings
        )

    def _are_firm(self, run: RunResult, samples: list[Sequence[int]], profiles: Profiles) -> NDArray[np.bool_]:
        sizes = np.array([len(sample) for sample in samples], int)
        members = np.array([len(topic.members) for topic in run.topics], int)
        is_tight = (
            cohesion(self.background.weigh(profiles, self.tuning.likeness), sizes)
            >= self.tuning.linking.min_cohesion - self.tuning.linking.cohesion_per_member * members
        )
        return (
            is_tight
            | (sizes < members)
            | (self.background.documents < self.tuning.linking.long_history * len(run.days))
        )

    def _link_topics(self, run: RunResult, chosen: NDArray[np.intp], profiles: Profiles, cut: float) -> dict[int, int]:
        if not len(chosen):
            return {}
        topics = [run.topics[n] for n in chosen]
        new = Groups(np.zeros(len(topics), ROW), profiles.take(chosen))
        new.rows["day"] = [max(run.days[article] for article in topic.members) for topic in topics]
        overlaps = [self._overlap(topic) for topic in topics]
        joined = best_stories(
            new, self.memory.stories(), self.background, cut + self.tuning.linking.topic_margin, self.tuning, overlaps
        )
        linked = {}
        for n, topic in enumerate(topics):
            linked[topic.key] = story = int(joined[n]) or self._new_story()
            new.rows["story"][n], new.rows["weight"][n] = story, len(topic.members) - overlaps[n][story]
            for article, fit in zip(topic.members, topic.fits, strict=True):
                if fit > self.fits[article]:
                    self.fits[article], self.stories[article] = fit, story
        self._settle(self.memory.followed_by(new))
        return linked

    def _link_lone(self, new: Groups, grown: set[int], cut: float) -> None:
        """Lone articles join stories; the stories that grew adopt older ones; the rest may start stories."""
        new.rows["story"] = best_stories(new, self.memory.stories(), self.background, cut, self.tuning)
        self._settle(self.memory.followed_by(new))

        rows = self.memory.rows
        waiting = np.flatnonzero(rows["story"] == 0)
        grown = {*grown, *new.rows["story"].tolist()} - {0}
        adopters = self.memory.take(np.flatnonzero(np.isin(rows["story"], list(grown))))
        rows["story"][waiting] = best_stories(self.memory.take(waiting), adopters, self.background, cut, self.tuning)

        waiting = np.flatnonzero(rows["story"] == 0)
        starts = np.flatnonzero(np.isin(rows["article"][waiting], new.rows["article"]))
        if len(starts):
            for members in gatherings(
                self.background.weigh(self.memory.profiles.take(waiting), self.tuning.likeness),
                starts,
                cut,
                self.tuning,
            ):
                rows["story"][waiting[members]] = self._new_story()
        self._settle(self.memory)

    def _settle(self, groups: Groups) -> None:
        """Record the lone articles that have been given a story, and remember each story once."""
        placed = groups.rows[(groups.rows["story"] != 0) & (groups.rows["article"] != 0)]
        self.stories.update(zip(placed["article"].tolist(), placed["story"].tolist(), strict=True))
        self.memory = groups.pooled(self.tuning.memory) if len(groups) else groups

    def _overlap(self, topic: RunTopic) -> Counter[int]:
        return Counter(filter(None, map(self.stories.get, topic.members)))

    def _commonest_story(self, topic: RunTopic) -> int:
        overlap = self._overlap(topic)
        return max(overlap, key=overlap.__getitem__, default=0)

    def _new_story(self) -> int:
        self.born += 1
        return -self.born


def _samples(topics: Sequence[RunTopic], tuning: Linking) -> list[Sequence[int]]:
    """Some members of each topic, spread from its centre to near its edge."""
    size = min(tuning.sample, max(tuning.min_sample, tuning.sample_budget // max(len(topics), 1)))
    return [spread(topic.members, size) for topic in topics]


def best_stories(
    new: Groups,
    stories: Groups,
    background: Background,
    cut: float,
    tuning: StoryTuning,
    overlaps: Sequence[Counter[int]] = (),
) -> NDArray[np.int64]:
    """The story that each new group joins, or 0. `overlaps` counts each one's articles that stories hold."""
    if not len(stories) or not len(new):
        return np.zeros(len(new), np.int64)
    scores = background.weigh(new.profiles, tuning.likeness).likeness(
        background.weigh(stories.profiles, tuning.likeness), tuning.likeness
    )
    silence = np.maximum(new.rows["day"][:, None] - stories.rows["day"], 0).astype(np.float32)
    scores += tuning.linking.size_bonus * np.log(
        np.clip(stories.rows["weight"], 1, 10)
    ) - tuning.linking.silence_penalty * np.log1p(silence / 7)
    columns = {story: column for column, story in enumerate(stories.rows["story"].tolist())}
    for row, overlap in enumerate(overlaps):
        for story in overlap.keys() & columns.keys():
            scores[row, columns[story]] += (
                tuning.linking.overlap_bonus * overlap[story] / max(overlap.total(), MIN_STORY)
            )
    return np.where(scores.max(axis=1) > cut, stories.rows["story"][scores.argmax(axis=1)], 0)


def cohesion(vectors: Vectors, sizes: NDArray[np.integer]) -> Floats:
    """The mean likeness between two different documents of each group."""
    return ((sizes * vectors.focus - 1) / np.maximum(sizes - 1, 1)).astype(np.float32)


def gatherings(lone: Vectors, starts: NDArray[np.intp], cut: float, tuning: StoryTuning) -> Iterator[list[int]]:
    """Stories among lone articles: each grows from one of `starts` by the article most like it so far."""
    free = np.ones(len(lone.focus), bool)
    first_products = lone.take(starts).products(lone)
    first_products[np.arange(len(starts)), starts] = -1
    for n in np.flatnonzero(first_products.max(axis=1) > cut):
        if not free[starts[n]]:
            continue
        members, sums = [int(starts[n])], first_products[n]
        sums[members] = lone.focus[members]
        while len(members) < tuning.linking.most_growth:
            scores = free * sums / len(members) * allowance(sums[members].sum() / len(members) ** 2, tuning.likeness)
            scores[members] = 0
            if scores.max() <= cut:
                break
            members.append(int(scores.argmax()))
            sums = sums + lone.products_with(members[-1])
        if len(members) >= MIN_STORY:
            free[members] = False
            yield members
