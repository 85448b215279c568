"""Macro F1 of the built-in rater on labelled tweets, before and after 200 corrections, beside VADER.

    python -m benchmarks.sentiment DATA_FOLDER

Corrected rows are never scored. Rows that the language check leaves unrated count as errors.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from socialminer.inference.static import encode_words
from socialminer.mining.sentiment import LABELS
from socialminer.mining.sentiment.languages import can_judge
from socialminer.mining.sentiment.learning import BACKGROUND, LearnedWeights, learn, probabilities
from socialminer.mining.text.language import detect_languages

CORRECTIONS = 200
DRAWS = 20
NOT_RATED = -1


def vader(texts: list[str]) -> np.ndarray:
    analyzer = SentimentIntensityAnalyzer()
    compound = np.array([analyzer.polarity_scores(text)["compound"] for text in texts])
    return 1 + (compound >= 0.05).astype(int) - (compound <= -0.05)


def macro_f1(truth: np.ndarray, found: np.ndarray) -> float:
    return f1_score(truth, found, labels=range(len(LABELS)), average="macro")


def main(folder: Path) -> None:
    with (folder / "sentiment_tweets.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    texts, truth = [row["text"] for row in rows], np.array([LABELS.index(row["label"]) for row in rows])
    rated = np.array([can_judge(*pair, ["en"]) for pair in zip(texts, detect_languages(texts), strict=True)])
    # The features and constants were chosen while looking at the other half.
    untouched = np.isin(np.arange(len(rows)), np.random.default_rng(0).permutation(len(rows))[len(rows) // 2 :])

    def ours(learned: LearnedWeights | None = None) -> np.ndarray:
        return np.where(rated, probabilities(texts, encode_words, learned).argmax(axis=1), NOT_RATED)

    untaught, baseline = ours(), vader(texts)
    print(f"{(~rated).sum()} of {len(rows)} rows are not rated.")
    for name, only_errors in (("drawn at random", False), ("drawn from the rater's errors", True)):
        scores = []
        for seed in range(DRAWS):
            order = np.random.default_rng(seed + 1).permutation(np.flatnonzero(rated))
            corrected = (order[untaught[order] != truth[order]] if only_errors else order)[:CORRECTIONS]
            others = ~np.isin(np.arange(len(rows)), corrected)
            background = [texts[row] for row in order[others[order]][-BACKGROUND:]]
            taught = ours(learn([texts[row] for row in corrected], truth[corrected], background, encode_words)[0])
            parts, raters = (others, others & untouched), (baseline, untaught, taught)
            scores.append([[macro_f1(truth[part], found[part]) for part in parts] for found in raters])
        print(f"\n{CORRECTIONS} labels {name}: mean (worst, best) of {DRAWS} draws; all others | the untouched half")
        for rater, draws in zip(("VADER", "untaught", "taught"), np.transpose(scores, (1, 2, 0)), strict=True):
            print(f"  {rater:9}", " | ".join(f"{one.mean():.3f} ({one.min():.3f}, {one.max():.3f})" for one in draws))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
