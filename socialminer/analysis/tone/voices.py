"""The terms and quotes behind praise and complaint."""

from dataclasses import dataclass
from itertools import count

from django.db.models import F, FloatField, OuterRef, Subquery

from socialminer.analysis.terms import counted, words_of
from socialminer.analysis.tone.models import Rating
from socialminer.analysis.tone.passages import passages_of
from socialminer.corpus.brands import Brand, brands_of
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Article
from socialminer.corpus.select.facets import Part
from socialminer.corpus.select.paging import in_order, spread_ids
from socialminer.corpus.select.selection import Selection
from socialminer.mining.contrast import distinctive_terms
from socialminer.mining.sentiment import LABELS
from socialminer.mining.sentiment.lexicon import bare_verdicts, strongest_line
from socialminer.mining.text.words import content_words

SAMPLE_SIZE = 600
_MOST_WEIGHED = 10_000  # For quotes. A larger side is sampled.
_CANDIDATES = 200
_SAME_POINT = 0.34  # Quotes that share more of their words than this say the same thing.


@dataclass(frozen=True)
class Quote:
    article: Article
    text: str


@dataclass(frozen=True)
class ToneVoice:
    selection: Selection  # With its sentiment set.
    terms: list[Part]
    quotes: list[Quote]


def voices(selection: Selection, *, terms: int = 10, quotes: int = 4) -> tuple[ToneVoice, ToneVoice]:
    """Praise, then complaint. Terms are picked from a sample of passages, and then counted exactly."""
    selection, brand, brands = selection.about_brand(), selection.towards, brands_of(selection.domain)
    sides = {label: selection.but(sentiment=label) for label in LABELS}
    samples = {label: [one.text for one in passages_of(_sample(side), brand, brands)] for label, side in sides.items()}
    obvious = [*bare_verdicts(), brand.name, *words_of(selection.query, *(one.query_text for one in brands))]

    def voice(label: str) -> ToneVoice:
        others = [text for other in LABELS if other != label for text in samples[other]]
        found = distinctive_terms(samples[label], others, ignore=obvious, limit=terms)
        return ToneVoice(sides[label], counted(sides[label], found), _quotes(sides[label], brand, brands, quotes))

    return voice("positive"), voice("negative")


def _sample(side: Selection, size: int = SAMPLE_SIZE) -> list[int]:
    return sorted(spread_ids(side, size))


def _quotes(side: Selection, brand: Brand, brands: list[Brand], limit: int) -> list[Quote]:
    """From the passages that the rater is surest of: each makes another point, and every story speaks once first."""
    agreeing = Rating.objects.filter(article=OuterRef("pk"), brand=brand.key, label=side.sentiment)
    weighed = Article.objects.filter(pk__in=id_list(_sample(side, _MOST_WEIGHED)))
    ranked = weighed.annotate(confidence=Subquery(agreeing.values("confidence"), output_field=FloatField()))
    stories = dict(
        ranked.order_by(F("confidence").desc(nulls_last=True), "pk").values_list("pk", "story")[:_CANDIDATES]
    )
    passages = passages_of(stories, brand, brands)
    lines = {one.article: strongest_line(one.text, side.sentiment) for one in passages}
    # A quote that names the brand needs no explaining.
    naming = {one.article for one in passages if brand.name.casefold() in one.text.casefold()}
    turns = {story: count() for story in stories.values() if story}
    chosen: dict[int, set[str]] = {}
    for pk in sorted(stories, key=lambda pk: (pk not in naming, next(turns[stories[pk]]) if stories[pk] else 0)):
        stems = {word.stem for word in content_words(lines.get(pk, ""))}
        if stems and all(len(stems & other) <= _SAME_POINT * len(stems | other) for other in chosen.values()):
            chosen[pk] = stems
            if len(chosen) == limit:
                break
    return [Quote(article, lines[article.pk]) for article in in_order(list(chosen))]
