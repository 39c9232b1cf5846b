"""A multilingual sentence encoder: texts in, vectors out. Fetched on first need."""

import functools
from collections.abc import Sequence

import numpy as np

from ..engine.files import ENCODER_FILE
from ..engine.server import Server
from ..engine.tensors import Floats

_MAX_BYTES, _AT_ONCE, _TIMEOUT = 300, 16, 120


def embed(texts: Sequence[str]) -> Floats:
    """One vector of length 1 per text, so that a dot product says how alike two texts are."""
    cut = [text.encode(errors="replace")[:_MAX_BYTES].decode(errors="ignore") for text in texts]
    reply = _server().ask("embeddings", {"input": [text or "-" for text in cut]})
    return np.array([each["embedding"] for each in reply["data"]], np.float32)


@functools.cache
def _server() -> Server:
    sizes = {"n_parallel": _AT_ONCE, "n_ctx": 512 * _AT_ONCE, "n_batch": 512, "n_ubatch": 512}
    return Server(ENCODER_FILE.ready(), None, _TIMEOUT, embedding=True, **sizes)
