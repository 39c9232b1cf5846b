"""A stretch of a file. Offsets and sizes come from the file itself, so every read is checked."""

import os
import struct
from typing import Any, BinaryIO, NamedTuple, Self

from .records import DAMAGED, Unreadable


class Span(NamedTuple):
    """`size` bytes of a file from `start` on; offsets count from there."""

    file: BinaryIO
    start: int
    size: int

    @classmethod
    def whole(cls, file: BinaryIO) -> Self:
        """Span all of the file."""
        return cls(file, 0, file.seek(0, os.SEEK_END))

    def part(self, offset: int, size: int | None = None) -> "Span":
        """Narrow to `size` bytes from the offset, or to all that follow it."""
        if size is None:
            size = self.size - offset
        if offset < 0 or size < 0 or offset + size > self.size:
            raise Unreadable(DAMAGED)
        return Span(self.file, self.start + offset, size)

    def head(self, at_most: int) -> bytes:
        """Read the first bytes, or all if there are fewer."""
        return self.read(0, min(at_most, self.size))

    def read(self, offset: int, size: int) -> bytes:
        """Read exactly `size` bytes."""
        if offset + size > self.size:
            raise Unreadable(DAMAGED)
        self.file.seek(self.start + offset)
        return self.file.read(size)

    def unpack(self, layout: str, offset: int = 0) -> tuple[Any, ...]:
        """Read the fields of a `struct` layout."""
        return struct.unpack(layout, self.read(offset, struct.calcsize(layout)))
