"""Reading a safetensors file a piece at a time. The library's numpy side lacks bfloat16."""

import json
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
_STORED = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Tensors:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            self._index = json.loads(file.read(length))
        self._start = 8 + length

    def __contains__(self, name: str) -> bool:
        return name in self._index

    def shape(self, name: str) -> list[int]:
        return list(self._index[name]["shape"])

    def read(self, name: str, first_row: int = 0, rows: int | None = None) -> Floats:
        total, *row_shape = self.shape(name)
        rows = min(rows or total, total - first_row)
        stored, width = np.dtype(_STORED[self._index[name]["dtype"]]), math.prod(row_shape)
        offset = self._start + self._index[name]["data_offsets"][0]
        offset += first_row * width * stored.itemsize
        data = np.fromfile(self._path, stored, rows * width, offset=offset)
        if stored.kind == "u":  # a bfloat16 is the upper half of a float32
            data = (data.astype(np.uint32) << 16).view(np.float32)
        return data.astype(np.float32, copy=False).reshape(rows, *row_shape)
