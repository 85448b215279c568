"""How a story's words change over its life."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

import numpy as np

from socialminer.analysis.reading import reading_table
from socialminer.corpus.models import Article
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_list
from socialminer.mining.query.compose import from_groups
from socialminer.mining.text.titles import bare_title
from socialminer.mining.text.words import Word, all_words, content_words

MOST_PHASES = 6
MIN_PHASE = 4
TERMS = 7
SAMPLE, BACKGROUND_SAMPLE = 600, 400
_COLUMNS = ("title", "lead", "outlet__name", "language")


@dataclass(frozen=True)
class PhaseTerm:
    word: str
    selection: Selection
    is_new: bool  # No earlier phase had it among its terms.


@dataclass(frozen=True)
class Phase:
    selection: Selection
    count: int
    terms: list[PhaseTerm]


def phases_of(selection: Selection, daily: dict[date, int]) -> list[Phase]:
    """Stretches of about equal volume, each with the words that it has and the domain at large does not."""
    if not daily:
        return []
    domain = selection.domain
    # Families are hashes, so their order is a fair sample, and copies lie together.
    table = reading_table(selection)
    openers = table.take((table["in_thread"] == 0) & (table["day"] > 0), ["family"])
    sampled = openers.ids[np.argsort(openers["family"], kind="stable")[:SAMPLE]]
    sample = Article.objects.filter(pk__in=id_list(sampled.tolist())).order_by("pk")
    texts = [(day, _words(*rest)) for day, *rest in sample.values_list("day", *_COLUMNS)]
    around = Selection(domain, end=max(daily)).articles().order_by("-day", "-published", "-pk")[:BACKGROUND_SAMPLE]
    rest = [_words(*row) for story, *row in around.values_list("story", *_COLUMNS) if story != selection.story]
    usual = Counter(stem for words in rest for stem in words)
    banned = {word.stem for text in domain.topic_settings.get("stop_words", ()) for word in all_words(text)}

    phases: list[Phase] = []
    seen: set[str] = set()
    for start, end, count in _stretches(daily):
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for words in (words for day, words in texts if start <= day <= end):
            for stem in words.keys() - banned:
                spellings[stem][words[stem].lower] += 1
        weights = {
            stem: used.total() * math.log((len(rest) + 10) / (usual[stem] + 1 + len(rest) / 50))
            for stem, used in spellings.items()
            if used.total() > 1 and 2 * usual[stem] <= len(rest)
        }
        within = selection.but(start=start, end=end)
        stems = sorted(weights, key=lambda stem: (-weights[stem], stem))[:TERMS]
        terms = [
            PhaseTerm(
                spellings[stem].most_common(1)[0][0],
                within.searching(from_groups([sorted(spellings[stem])])),
                is_new=bool(phases) and stem not in seen,
            )
            for stem in stems
        ]
        seen.update(stems)
        phases.append(Phase(within, count, terms))
    return phases


def _words(title: str, lead: str, outlet: str | None, language: str) -> dict[str, Word]:
    words = content_words(bare_title(title, outlet or "") or lead, language)
    return {word.stem: word for word in words if not word.text.isdigit()}


def _stretches(daily: dict[date, int]) -> list[tuple[date, date, int]]:
    target = max(sum(daily.values()) / MOST_PHASES, MIN_PHASE)
    stretches: list[tuple[date, date, int]] = []
    left = sum(daily.values())
    for day, count in sorted(daily.items()):
        if stretches and (stretches[-1][2] < target or left < MIN_PHASE):
            stretches[-1] = (stretches[-1][0], day, stretches[-1][2] + count)
        else:
            stretches.append((day, day, count))
        left -= count
    return stretches
