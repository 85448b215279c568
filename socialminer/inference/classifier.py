"""An ONNX text classifier as a rater."""

import re
from collections.abc import Sequence

import numpy as np

from socialminer.errors import UserError
from socialminer.inference.onnx_model import load_onnx_model
from socialminer.mining.sentiment import LABELS
from socialminer.mining.sentiment.learning import softmax
from socialminer.mining.text.embedding import Vectors

_STARS = {"1": "neg", "2": "neg", "3": "neu", "4": "pos", "5": "pos"}
# A model that knows only praise and complaint is very sure of most things. Short of this, the text is taken as neutral.
_TWO_WAY_CERTAINTY = 0.98


def classify(passages: Sequence[str], name: str) -> Vectors:
    """(passages, LABELS), by the model with that hub name or folder."""
    model = load_onnx_model(name)
    meaning = _meaning(name, model.config.get("id2label") or {})
    result = np.zeros((len(passages), len(LABELS)), np.float32)
    for positions, scores in model.run(passages):
        if scores.shape[1:] != (len(meaning),):
            raise UserError(f"The model “{name}” is no text classifier.")
        result[positions] = softmax(scores) @ meaning
    if not meaning[:, LABELS.index("neutral")].any():
        result[result.max(axis=1) < _TWO_WAY_CERTAINTY] = np.eye(len(LABELS))[LABELS.index("neutral")]
    return result


def _meaning(name: str, own_labels: dict[str, str]) -> Vectors:
    """(the model's labels, LABELS): 1 where one means the other."""
    rows = []
    for _, label in sorted(own_labels.items(), key=lambda pair: int(pair[0])):
        found = re.search(r"neg|neu|pos|([1-5]) star", label.lower())
        rows.append([bool(found and ours.startswith(_STARS.get(found[1]) or found[0])) for ours in LABELS])
    if len(rows) < 2 or not all(map(any, rows)):
        raise UserError(f"The config.json of “{name}” must call its labels positive, neutral and negative, or stars.")
    return np.array(rows, np.float32)
