"""The two pretrained models that the static embeddings are distilled from. Both are under Apache 2.0."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

BATCH = 256


@dataclass(frozen=True)
class Teacher:
    name: str
    revision: str

    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(self._tokenizer_file())
        tokenizer.no_padding()
        return tokenizer

    def vocabulary(self) -> list | dict:
        """As its tokenizer.json has it."""
        return json.loads(Path(self._tokenizer_file()).read_bytes())["model"]["vocab"]

    def read(self, texts: Sequence[tuple[int, ...]], cache: Path) -> NDArray[np.float32]:
        """The mean token state of each text, given as token ids. Results are kept in the `cache` folder."""
        path = cache / f"{self.revision}.npz"
        known = {}
        if path.exists():
            saved = np.load(path)
            known = dict(zip(map(tuple, json.loads(saved["texts"].tobytes())), saved["states"], strict=True))
        if missing := sorted(set(texts) - known.keys()):
            known |= self._run(missing)
            np.savez(path, texts=np.frombuffer(json.dumps(list(known)).encode(), np.uint8), states=list(known.values()))
        return np.array([known[text] for text in texts])

    def _run(self, texts: Sequence[tuple[int, ...]]) -> dict[tuple[int, ...], NDArray[np.float32]]:
        import torch  # Slow to import, and not needed once everything is cached.
        from tqdm import tqdm
        from transformers import AutoModel

        model = AutoModel.from_pretrained(self.name, revision=self.revision).eval()
        start, end = self.tokenizer().encode("").ids
        by_length = defaultdict(list)  # So that nothing is padded.
        for text in texts:
            by_length[len(text)].append(text)
        batches = [same[at : at + BATCH] for same in by_length.values() for at in range(0, len(same), BATCH)]
        states = {}
        with torch.inference_mode():
            for batch in tqdm(batches, self.name, mininterval=5):
                ids = torch.tensor([(start, *text, end) for text in batch])
                states.update(zip(batch, model(ids).last_hidden_state.mean(dim=1).numpy(), strict=True))
        return states

    def _tokenizer_file(self) -> str:
        return hf_hub_download(self.name, "tokenizer.json", revision=self.revision)


ENGLISH = Teacher("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
MULTILINGUAL = Teacher(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
