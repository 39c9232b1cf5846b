"""The nested boxes, each a size, a name and a body, that MP4, MOV, HEIC and CR3 are made of."""

from collections.abc import Iterator

from .records import TOO_COSTLY, Unreadable
from .span import Span

MAX_BOXES = 10_000


def children(parent: Span) -> Iterator[tuple[bytes, Span]]:
    """Yield the name and body of each box directly inside, reading only the headers."""
    offset = 0
    for _ in range(MAX_BOXES):
        if parent.size - offset < 8:
            return
        size, name = parent.unpack(">I4s", offset)
        header = 8
        if size == 1:  # too large for 32 bits: the real size follows
            (size,) = parent.unpack(">Q", offset + 8)
            header = 16
        elif size == 0:  # it runs to the end
            size = parent.size - offset
        yield name, parent.part(offset + header, size - header)
        offset += size
    raise Unreadable(TOO_COSTLY)


def find(parent: Span, name: bytes) -> Span | None:
    """Return the body of the first box of this name directly inside."""
    return next((body for found, body in children(parent) if found == name), None)
