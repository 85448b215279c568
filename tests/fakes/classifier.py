"""A real, tiny ONNX text classifier: each known word votes for one label. The protobuf is written out by hand."""

import json

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

FLOAT, INT64 = 1, 7


def save_classifier(folder, words_by_label):
    words = ["[UNK]", *words_by_label.values()]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(json.dumps({"id2label": dict(enumerate(words_by_label))}))
    votes = 10 * np.eye(len(words), len(words_by_label), k=-1, dtype="<f4")
    axes, keepdims = _message((1, "axes"), (8, 1), (20, 7)), _message((1, "keepdims"), (3, 0), (20, 2))
    graph = _message(
        (1, _message((1, "votes"), (1, "input_ids"), (2, "cast"), (4, "Gather"))),
        (1, _message((1, "cast"), (2, "logits"), (4, "ReduceSum"), (5, axes), (5, keepdims))),
        (2, "votes"),
        (5, _message(*((1, size) for size in votes.shape), (2, FLOAT), (8, "votes"), (9, votes.tobytes()))),
        (11, _port("input_ids", INT64)),
        (12, _port("logits", FLOAT)),
    )
    (folder / "model.onnx").write_bytes(_message((1, 7), (7, graph), (8, _message((2, 11)))))
    return str(folder)


def _port(name, kind):
    return _message((1, name), (2, _message((1, _message((1, kind))))))


def _message(*fields):
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += _varint(number << 3) + _varint(value)
        else:
            payload = value.encode() if isinstance(value, str) else value
            encoded += _varint(number << 3 | 2) + _varint(len(payload)) + payload
    return encoded


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
