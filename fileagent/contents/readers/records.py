"""What the readers return and raise."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

DAMAGED = "it is damaged"
ENCRYPTED = "it is encrypted"
NO_TEXT = "it has no text (a scan?)"
Piece = tuple[str, float, float, float, float]  # words, and their left, top, right and bottom
TOO_COSTLY = "it takes too much time or memory to read"


class Unreadable(Exception):
    """A file could not be read; the message is a short reason, such as "it is encrypted"."""


class NoText(Unreadable):
    """An intact PDF without words, which OCR may read."""


class Text(NamedTuple):
    """A file's words. When `complete` is false, a phrase not found may still be in the file."""

    words: str
    complete: bool


@dataclass(frozen=True)
class Tags:
    """What a picture, video or song says about itself. `taken` is as written, without a zone."""

    taken: datetime | None = None
    camera: str = ""
    artist: str = ""
    album: str = ""
    title: str = ""
    track: str = ""
    genre: str = ""
    is_utc: bool = field(default=False, compare=False)  # as in most videos
