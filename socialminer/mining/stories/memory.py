"""What the linker remembers: stories, and the lone articles that may yet become one. Its size is bounded."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from socialminer.mining.stories.features import Profiles

MIN_STORY = 3  # Fewer articles than this are a seed.
MAX_WEIGHT = 60  # A story's past counts as at most this many articles, so its profile can follow it.
MIN_WORD_SHARE = 0.015
SEED_DAYS, MAX_SEEDS = 75, 2500
STORY_DAYS, MAX_STORIES = 400, 2000

ROW = np.dtype([("story", "i8"), ("weight", "f4"), ("day", "i4"), ("articles", "i8", MIN_STORY - 1)])


@dataclass(frozen=True, slots=True)
class Groups:
    """Rows of stories and seeds. A seed has story 0 and lists its articles, padded with 0; `day` is the latest."""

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

    def pooled(self, into: NDArray[np.intp]) -> tuple["Groups", NDArray[np.intp]]:
        """Pour each row into the row that `into` names. Also returns the old positions of the rows that remain."""
        remaining, groups = np.unique(into, return_inverse=True)
        weights = np.maximum(self.rows["weight"], 1e-3)
        rows = self.rows[remaining]
        rows["weight"] = np.minimum(np.bincount(groups, self.rows["weight"]), MAX_WEIGHT)
        np.maximum.at(rows["day"], groups, self.rows["day"])
        profiles = self.profiles.averaged(np.arange(len(self)), groups, weights, len(remaining))
        profiles.words.data[profiles.words.data < MIN_WORD_SHARE] = 0
        profiles.words.eliminate_zeros()
        return Groups(rows, profiles), remaining

    def still_useful(self, today: int, taken: list[int]) -> "Groups":
        """Without what is too old or too much, and without the seeds' articles that a topic has `taken`."""
        rows = self.rows.copy()
        rows["articles"][np.isin(rows["articles"], taken)] = 0
        is_seed, age = rows["story"] == 0, today - rows["day"]
        rows["weight"][is_seed] = np.count_nonzero(rows["articles"][is_seed], axis=1)
        worth = rows["weight"] / (age + 4)
        seeds = np.flatnonzero(is_seed & (age <= SEED_DAYS) & (worth > 0))
        stories = np.flatnonzero(~is_seed & (age <= STORY_DAYS))
        kept = [
            each[np.argsort(-worth[each], kind="stable")[:limit]]
            for each, limit in ((seeds, MAX_SEEDS), (stories, MAX_STORIES))
        ]
        # Rounded as a saved state is, so that resuming from one changes nothing.
        meaning = self.profiles.meaning.astype(np.float16).astype(np.float32)
        return Groups(rows, Profiles(self.profiles.words, meaning)).take(np.sort(np.concatenate(kept)))
