"""What the linker remembers: stories, and the lone articles that may yet join or start one. Its size is bounded."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from socialminer.mining.stories.features import Profiles
from socialminer.mining.stories.tuning import Memory

ROW = np.dtype([("story", "i8"), ("article", "i8"), ("weight", "f4"), ("day", "i4")])


@dataclass(frozen=True, slots=True)
class Groups:
    """Each row is a story, with article 0, or a lone article, with story 0. `day` is its latest."""

    rows: NDArray[np.void]
    profiles: Profiles

    @staticmethod
    def empty() -> "Groups":
        return Groups(np.zeros(0, ROW), Profiles.empty())

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: NDArray[np.intp]) -> "Groups":
        return Groups(self.rows[chosen], self.profiles.take(chosen))

    def followed_by(self, other: "Groups") -> "Groups":
        return Groups(np.concatenate([self.rows, other.rows]), self.profiles.followed_by(other.profiles))

    def stories(self) -> "Groups":
        return self.take(np.flatnonzero(self.rows["story"]))

    def pooled(self, tuning: Memory) -> "Groups":
        """With the rows of each story poured into its first."""
        keys = np.where(self.rows["story"], 2 * self.rows["story"], 2 * self.rows["article"] + 1)
        _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
        remaining, groups = np.unique(firsts[numbers], return_inverse=True)  # Ids must not decide the order.
        rows = self.rows[remaining]
        rows["weight"] = np.minimum(np.bincount(groups, self.rows["weight"]), tuning.max_weight)
        rows["article"][rows["story"] != 0] = 0
        np.maximum.at(rows["day"], groups, self.rows["day"])
        weights = np.maximum(self.rows["weight"], 1e-3)
        profiles = self.profiles.averaged(np.arange(len(self)), groups, weights, len(remaining))
        profiles.words.data[profiles.words.data < tuning.min_word_share] = 0
        profiles.words.eliminate_zeros()
        return Groups(rows, profiles)

    def still_useful(self, today: int, taken: list[int], tuning: Memory) -> "Groups":
        """Without what is too old or too much, and without the lone articles that a topic has `taken`."""
        is_lone, age = self.rows["story"] == 0, today - self.rows["day"]
        worth = self.rows["weight"] / (age + 4)
        lone = np.flatnonzero(is_lone & (age <= tuning.lone_days) & ~np.isin(self.rows["article"], taken))
        stories = np.flatnonzero(~is_lone & (age <= tuning.story_days))
        kept = [
            each[np.argsort(-worth[each], kind="stable")[:limit]]
            for each, limit in ((lone, tuning.max_lone), (stories, tuning.max_stories))
        ]
        return self.take(np.sort(np.concatenate(kept)))
