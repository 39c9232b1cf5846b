"""A file that stops a library which has been tricked into reading too much."""

import io
import os
from typing import BinaryIO, cast

from .records import TOO_COSTLY, Unreadable

MAX_READS = 200_000


def metered(file: BinaryIO, *, at_once: int, in_all: int) -> BinaryIO:
    """Wrap the file so that reading more bytes than these raises `Unreadable`."""
    return cast(BinaryIO, _MeteredFile(file, at_once, in_all))


class _MeteredFile(io.BufferedIOBase):
    def __init__(self, file: BinaryIO, at_once: int, in_all: int) -> None:
        self._file = file
        self._at_once = at_once
        self._bytes_left = in_all
        self._reads_left = MAX_READS

    def read(self, size: int | None = -1) -> bytes:
        allowed = min(self._at_once, self._bytes_left)
        data = self._file.read(size if size is not None and 0 <= size <= allowed else allowed + 1)
        self._reads_left -= 1
        if len(data) > allowed or self._reads_left < 0:
            raise Unreadable(TOO_COSTLY)
        self._bytes_left -= len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
