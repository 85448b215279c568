"""The order in which to read a set of articles, and why."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# The most that copies and engagement can add to a fit of 1, the list's best.
_COPIES_WEIGHT = 0.15
_MANY_COPIES = 20
_ENGAGEMENT_WEIGHT = 0.25

_SAME_WORDING = 0.75  # The share of two headlines' words that both have.
_KEPT_VARIED = 20  # Further down, nobody reads in order.
_WORD_START = re.compile(r"[\u3041-\u9fff]|\b\w{3,5}|\b\d+")


class ReadingCandidate(NamedTuple):
    id: int
    headline: str
    copy_key: int | None = None
    published: datetime | None = None
    authority: float = 0.0
    cited_by: int = 0  # Articles of other outlets that link to it.
    listed_by: int = 0  # Blogrolls that name its outlet.
    fit: float = 0.0  # To the topic; 0 for an article outside it.
    engagement: int | None = None


@dataclass(frozen=True, slots=True)
class Pick:
    candidate: ReadingCandidate
    copies: tuple[int, ...]  # The ids of its other copies in the list, earliest first.
    fit: float  # As a share of the list's best.
    engagement: int  # Over all copies.
    repeats: bool  # It was moved down, for wording all but the same as an earlier pick's.

    @property
    def reason(self) -> str:
        """Why it stands where it does, as a sentence."""
        own = self.candidate
        parts = []
        if own.authority and own.cited_by:
            parts.append(f"cited by {_count(own.cited_by, 'article')}")
        if own.authority and own.listed_by:
            parts.append(f"its outlet is on {_count(own.listed_by, 'blogroll')}")
        if self.repeats:
            parts.append("worded much like a headline above")
        elif self.fit and not parts:
            parts.append(_fit_in_words(self.fit))
        if self.copies:
            parts.append(f"published {len(self.copies) + 1:,} times")
        if self.engagement:
            parts.append(_count(self.engagement, "interaction"))
        sentence = "; ".join(parts) or "placed by date"
        return f"{sentence[0].upper()}{sentence[1:]}."


@dataclass(frozen=True, slots=True)
class ReadingOrder:
    picks: list[Pick]
    total: int  # Articles, copies included.
    by_authority: bool

    @property
    def basis(self) -> str:
        """Which measures ranked the list, as a sentence."""
        used = {
            "fit to the topic": any(pick.fit for pick in self.picks),
            "copies": any(pick.copies for pick in self.picks),
            "engagement": any(pick.engagement for pick in self.picks),
        }
        *first, last = [name for name, present in used.items() if present] or ["date"]
        measures = f"{', '.join(first)} and {last}" if first else last
        if self.by_authority:
            return f"Ranked by authority from links, then by {measures}."
        return f"Links do not separate these articles, so they are ranked by {measures}."


def reading_order(candidates: Iterable[ReadingCandidate]) -> ReadingOrder:
    """Authority first; among equals, fit, copies and engagement. Copies appear once, as the most cited or the first."""
    by_date = sorted(candidates, key=_date_order)
    families: dict[int | str | tuple[int], list[ReadingCandidate]] = defaultdict(list)
    for one in by_date:
        families[family_of(one.id, one.headline, one.copy_key)].append(one)
    best_fit = max((one.fit for one in by_date), default=0) or 1
    picks = [_pick(family, best_fit) for family in families.values()]
    merits = _merits(*np.array([(one.fit, len(one.copies), one.engagement) for one in picks], float).reshape(-1, 3).T)
    authorities = np.array([one.candidate.authority for one in picks])
    picks = [picks[place] for place in np.lexsort((-merits, -authorities)).tolist()]
    return ReadingOrder(
        _without_repetition(picks),
        len(by_date),
        by_authority=len({one.authority for one in by_date}) > 1,
    )


def family_of(article: int, headline: str, copy_key: int | None) -> int | str | tuple[int]:
    """A title too short to prove syndication is still not worth listing twice."""
    return (headline.casefold().strip() or (article,)) if copy_key is None else copy_key


class ReadingRanks:
    """The order of a long list, worked out from numbers alone, so that only its head need be read.

    Each array has a value for each article.
    """

    def __init__(
        self, family: NDArray[Any], authority: NDArray[Any], fit: NDArray[Any], engagement: NDArray[Any]
    ) -> None:
        _, self._family, sizes = np.unique(family, return_inverse=True, return_counts=True)
        self._authority, fits = np.zeros(len(sizes)), np.zeros(len(sizes))
        np.maximum.at(self._authority, self._family, authority)
        np.maximum.at(fits, self._family, fit.astype(float))
        engaged = np.bincount(self._family, engagement.clip(0), len(sizes))
        self._merit = _merits(fits / (fits.max(initial=0) or 1), sizes - 1, engaged)
        self._order = np.lexsort((-self._merit, -self._authority))
        # They set the scales and the basis of the order.
        self._extremes = (
            [fits.argmax(), engaged.argmax(), sizes.argmax(), self._order[-1], self._family[authority.argmin()]]
            if len(sizes)
            else []
        )

    def __len__(self) -> int:
        return len(self._order)

    def head(self, size: int) -> NDArray[np.bool_]:
        """The articles of the first so many families, and of those that tie with the last."""
        if size >= len(self):
            return np.ones(len(self._family), bool)
        authority, merit = self._authority[self._order[size - 1]], self._merit[self._order[size - 1]]
        leads = (self._authority > authority) | ((self._authority == authority) & (self._merit >= merit - 1e-9))
        return leads[self._family]

    def extremes(self) -> NDArray[np.bool_]:
        """Given these too, `reading_order` ranks a head as it would within the whole."""
        return np.isin(self._family, self._extremes)


def _date_order(one: ReadingCandidate) -> tuple[float, str, int]:
    return one.published.timestamp() if one.published else math.inf, one.headline, one.id


def _pick(family: Sequence[ReadingCandidate], best_fit: float) -> Pick:
    shown = max(family, key=lambda one: one.authority)
    copies = tuple(one.id for one in family if one is not shown)
    engagement = sum(max(one.engagement or 0, 0) for one in family)
    return Pick(shown, copies, max(one.fit for one in family) / best_fit, engagement, repeats=False)


def _merits(fit: NDArray[Any], copies: NDArray[Any], engagement: NDArray[Any]) -> NDArray[np.float64]:
    spread = np.minimum(np.log1p(copies) / math.log(_MANY_COPIES), 1)
    response = np.log1p(engagement) / math.log1p(engagement.max(initial=1))
    return fit + _COPIES_WEIGHT * spread + _ENGAGEMENT_WEIGHT * response


def _without_repetition(picks: Sequence[Pick]) -> list[Pick]:
    """Move a headline that only rewords an earlier one to the end. One that links vouch for keeps its place."""
    fresh: list[Pick] = []
    repeats: list[Pick] = []
    seen: list[set[str]] = []
    for position, pick in enumerate(picks):
        if len(fresh) == _KEPT_VARIED:
            return [*fresh, *picks[position:], *repeats]
        words = set(_WORD_START.findall(pick.candidate.headline.lower()))
        if pick.candidate.authority == picks[-1].candidate.authority and any(_alike(words, other) for other in seen):
            repeats.append(Pick(pick.candidate, pick.copies, pick.fit, pick.engagement, repeats=True))
        else:
            fresh.append(pick)
            seen.append(words)
    return fresh + repeats


def _alike(first: set[str], second: set[str]) -> bool:
    shared = len(first & second)
    return shared > 0 and shared >= _SAME_WORDING * (len(first) + len(second) - shared)


def _fit_in_words(share: float) -> str:
    if share == 1:
        return "the closest fit to the topic"
    return "close to the topic's core" if share >= 0.75 else "on the topic" if share >= 0.4 else "at the topic's edge"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
