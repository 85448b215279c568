"""The stories and terms that set each brand apart from the others."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Min

from socialminer.analysis.compare.shares import BrandComparison, BrandVoice
from socialminer.analysis.terms import counted, sample, words_of
from socialminer.corpus.models import RivalStory
from socialminer.corpus.select import facets
from socialminer.corpus.select.facets import Part
from socialminer.mining.contrast import distinctive_terms

SHOWN = 5
STORIES_WEIGHED = 300
SAMPLE_SIZE = 600


@dataclass(frozen=True)
class BrandDifferences:
    voice: BrandVoice
    stories: list[Part]
    terms: list[Part]


def what_sets_apart(comparison: BrandComparison) -> list[BrandDifferences]:
    """A story is a brand's if it leads there, and the more so the more articles it has beyond its usual share."""
    voices, total = comparison.voices, comparison.denominator or 1
    stories = [facets.by_story(voice.selection, STORIES_WEIGHED) for voice in voices]
    sizes: dict[int | None, list[int]] = defaultdict(list)
    for part in (part for parts in stories for part in parts):
        sizes[part.selection.story].append(part.count)
    samples = [set(sample(voice.selection, SAMPLE_SIZE)) for voice in voices]
    names = words_of(*(voice.brand.query_text for voice in voices))

    found = []
    for voice, parts, texts in zip(voices, stories, samples, strict=True):
        usual = voice.count / total
        led = [part for part in parts if part.count == max(sizes[part.selection.story])]
        excess = [(part.count - usual * sum(sizes[part.selection.story]), part) for part in led]
        excess += [(part.count * (1 - usual), part) for part in _rival_stories(voice)]
        leading = [part for surplus, part in sorted(excess, key=lambda pair: -pair[0])[:SHOWN] if surplus >= 1]
        others = set().union(*samples) - texts
        terms = distinctive_terms(texts, others, language=voice.selection.domain.language, ignore=names)
        found.append(
            BrandDifferences(voice, sorted(leading, key=lambda part: -part.count), counted(voice.selection, terms))
        )
    return found


def _rival_stories(voice: BrandVoice) -> list[Part]:
    if voice.brand.rival is None:
        return []
    stories = RivalStory.objects.filter(rival=voice.brand.rival, articles__in=voice.selection.articles())
    largest = stories.values_list("name").annotate(first=Min("pk"), n=Count("articles")).order_by("-n", "first")[:SHOWN]
    return [Part(name, count, voice.selection.but(rival_story=pk)) for name, pk, count in largest]
