"""What the readers return and raise."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

DAMAGED = "it is damaged"
ENCRYPTED = "it is encrypted"
TOO_COSTLY = "it takes too much time or memory to read"


class Unreadable(Exception):
    """A file could not be read; the message is a short reason, such as "it is encrypted"."""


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
