"""The tags of a song, read by tinytag."""

from typing import BinaryIO

from tinytag import TinyTag, TinyTagException

from ...common.text import decoded
from .metered import metered
from .records import DAMAGED, Tags, Unreadable

MAX_BYTES = 32_000_000  # room for cover art
MAX_TAG_LENGTH = 1000
_FORMAT_BY_START = {
    b"fLaC": "flac",
    b"OggS": "ogg",
    b"RIFF": "wav",
    b"FORM": "aiff",
    b"\x30\x26\xb2\x75": "wma",
}


def read(file: BinaryIO, ext: str) -> Tags:
    """Read the tags, and neither the sound nor the cover."""
    name = f"song.{_format_of(file.read(4096), ext)}"  # tinytag picks its parser by the name
    file.seek(0)
    guarded = metered(file, at_once=MAX_BYTES, in_all=MAX_BYTES)
    try:
        song = TinyTag.get(name, guarded, duration=False)
    except TinyTagException as error:
        if isinstance(error.__cause__, Unreadable):  # the meter stopped it
            raise error.__cause__ from None
        raise
    return Tags(
        artist=_tidy(song.artist or song.albumartist),
        album=_tidy(song.album),
        title=_tidy(song.title),
        track=str(song.track or ""),
        genre=_tidy(song.genre),
    )


def _format_of(start: bytes, ext: str) -> str:
    """Check that this is sound at all: to tinytag, any other data is a song without tags."""
    if start[:4] in _FORMAT_BY_START:
        return _FORMAT_BY_START[start[:4]]
    if start[4:8] == b"ftyp":
        return "m4a"
    if start.startswith(b"ID3"):
        return "flac" if ext == "flac" else "mp3"
    if start.lstrip(b"\0")[:2] >= b"\xff\xe0":  # a sound frame starts with eleven ones
        return "mp3"
    raise Unreadable(DAMAGED)


def _tidy(value: str | None) -> str:
    text = (value or "")[:MAX_TAG_LENGTH].strip()
    # Older Chinese MP3s hold GBK in fields that claim to be Latin-1.
    return decoded(text.encode("latin-1")) if "\x7f" < max(text, default="") <= "\xff" else text
