"""A multilingual sentence encoder in numpy: texts in, vectors out. Fetched on first need."""

import functools
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..common.downloads import HubModel
from ..common.tensors import Floats, Tensors

MODEL = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
)
MAX_TOKENS = 64
_BATCH = 32


def embed(texts: Sequence[str]) -> Floats:
    """One vector of length 1 per text, so that a dot product says how alike two texts are."""
    return _encoder().encode(texts)


@functools.cache
def _encoder() -> "Encoder":
    return Encoder(MODEL.fetch())


class Encoder:
    """BERT's forward pass. It spares users torch, which is larger than the model."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._config = json.loads((folder / "config.json").read_text("utf-8"))
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._tensors = Tensors(folder / "model.safetensors")
        self._weight = functools.cache(self._tensors.read)

    def encode(self, texts: Sequence[str]) -> Floats:
        rows = [
            self._tokenizer.encode(text.encode(errors="replace").decode()).ids for text in texts
        ]
        rows = [row[:-1][: MAX_TOKENS - 1] + row[-1:] for row in rows]
        vectors = np.zeros((len(rows), self._config["hidden_size"]), np.float32)
        by_length = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        for first in range(0, len(rows), _BATCH):
            batch = by_length[first : first + _BATCH]
            vectors[batch] = self._forward([rows[index] for index in batch])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _forward(self, rows: list[list[int]]) -> Floats:
        length, heads = len(rows[-1]), self._config["num_attention_heads"]
        state = np.zeros((len(rows), length, self._config["hidden_size"]), np.float32)
        real = np.arange(length) < np.array([len(row) for row in rows])[:, None]
        # Most of the file is this table, so only the rows in use are read.
        table = "embeddings.word_embeddings.weight"
        state[real] = [self._tensors.read(table, token, 1)[0] for row in rows for token in row]
        state += self._weight("embeddings.position_embeddings.weight")[:length]
        state += self._weight("embeddings.token_type_embeddings.weight")[0]
        state = self._normalized(state, "embeddings")
        padding = np.where(real, 0, -1e9).astype(np.float32)[:, None, None, :]
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            query, key, value = (
                self._linear(state, f"{layer}.attention.self.{part}")
                .reshape(len(rows), length, heads, -1)
                .swapaxes(1, 2)
                for part in ("query", "key", "value")
            )
            scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5 + padding
            shares = np.exp(scores - scores.max(-1, keepdims=True))
            seen = (shares / shares.sum(-1, keepdims=True) @ value).swapaxes(1, 2)
            state += self._linear(seen.reshape(state.shape), f"{layer}.attention.output.dense")
            state = self._normalized(state, f"{layer}.attention.output")
            wide = self._linear(state, f"{layer}.intermediate.dense")
            wide *= 0.5 + 0.5 * np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))  # GELU
            state += self._linear(wide, f"{layer}.output.dense")
            state = self._normalized(state, f"{layer}.output")
        sums: Floats = (state * real[..., None]).sum(1)
        return sums

    def _linear(self, state: Floats, name: str) -> Floats:
        flat = state.reshape(-1, state.shape[-1]) @ self._weight(f"{name}.weight").T
        return (flat + self._weight(f"{name}.bias")).reshape(*state.shape[:-1], -1)

    def _normalized(self, state: Floats, name: str) -> Floats:
        state -= state.mean(-1, keepdims=True)
        state /= np.sqrt(state.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        scale, shift = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        state *= scale
        state += shift
        return state
