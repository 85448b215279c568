"""Finding and running an ONNX transformer, given its hub name or its folder. Needs the `onnx` extra."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from socialminer.errors import UserError

_GRAPHS = ("model.onnx", "onnx/model.onnx")
_MAX_TOKENS = 128
_BATCH = 32


@dataclass(frozen=True, slots=True)
class OnnxModel:
    tokenizer: Tokenizer
    session: Any
    config: dict[str, Any]  # The model's config.json, where a classifier names its labels.

    def run(self, texts: Sequence[str]) -> Iterator[tuple[list[int], NDArray[np.float32]]]:
        """Batches of (positions in `texts`, the model's first output).

        A batch holds texts of one length in tokens, so nothing is padded and no text affects another's result.
        """
        encodings = self.tokenizer.encode_batch_fast(list(texts))
        by_length: dict[int, list[int]] = {}
        for position, encoding in enumerate(encodings):
            by_length.setdefault(len(encoding), []).append(position)
        for positions in by_length.values():
            for start in range(0, len(positions), _BATCH):
                batch = positions[start : start + _BATCH]
                ids = np.array([encodings[position].ids for position in batch], np.int64)
                offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                inputs = {wanted.name: offered[wanted.name] for wanted in self.session.get_inputs()}
                yield batch, self.session.run(None, inputs)[0]


@lru_cache(maxsize=2)
def load_onnx_model(name: str) -> OnnxModel:
    """Load a model from a folder, or else from the Hugging Face hub, which is asked only if it is not yet on disk."""
    try:
        import onnxruntime

        folder = Path(name).expanduser() if Path(name).expanduser().is_dir() else _download(name)
    except ImportError as error:
        install = f"{sys.executable} -m pip install onnxruntime huggingface-hub"
        raise UserError(f"ONNX models need the onnx extra: run `{install}`.") from error
    graph = next((folder / graph for graph in _GRAPHS if (folder / graph).is_file()), None)
    if graph is None or not (folder / "tokenizer.json").is_file():
        raise UserError(f"The model “{name}” needs both a model.onnx and a tokenizer.json; choose an ONNX export.")
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        session = onnxruntime.InferenceSession(str(graph), providers=["CPUExecutionProvider"])
        config = json.loads((folder / "config.json").read_bytes()) if (folder / "config.json").is_file() else {}
    except Exception as error:  # Both libraries raise classes with no narrower common root.
        raise UserError(f"The files of the model “{name}” could not be read.") from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    return OnnxModel(tokenizer, session, config)


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    files = [*_GRAPHS, "tokenizer.json", "config.json"]
    for local_only in (True, False):
        try:
            return Path(snapshot_download(name, allow_patterns=files, local_files_only=local_only))
        except (OSError, ValueError) as error:
            cause = error
    raise UserError(f"The model “{name}” is not a folder, and could not be fetched from the hub.") from cause
