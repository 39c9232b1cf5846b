"""The date and camera of an MP4 or QuickTime video."""

from datetime import datetime, timedelta
from typing import BinaryIO

from . import boxes
from .exif import camera_name, parse_time
from .records import DAMAGED, Tags, Unreadable
from .span import Span

_APPLE = b"com.apple.quicktime."
_EPOCH = datetime(1904, 1, 1)
_NEVER_SET = (_EPOCH, datetime(1970, 1, 1))  # zero, by QuickTime's clock or by Unix's


def read(file: BinaryIO) -> Tags:
    """Prefer Apple's date: it is local time and survives an export, unlike the header's."""
    if (movie := boxes.find(Span.whole(file), b"moov")) is None:
        raise Unreadable(DAMAGED)
    meta = boxes.find(movie, b"meta")
    if meta is None and (user_data := boxes.find(movie, b"udta")):  # where FFmpeg puts it
        meta = boxes.find(user_data, b"meta")
    apple = _apple_values(meta) if meta else {}
    local = parse_time(apple.get(b"creationdate", ""))
    camera = camera_name(apple.get(b"make", ""), apple.get(b"model", ""))
    return Tags(local or _header_time(movie), camera, is_utc=not local)


def _apple_values(meta: Span) -> dict[bytes, str]:
    if meta.head(4) == bytes(4):  # MP4 has a version here, QuickTime does not
        meta = meta.part(4)
    keys, values = boxes.find(meta, b"keys"), boxes.find(meta, b"ilst")
    if keys is None or values is None:
        return {}
    # A value's box is named by the position of its key, counted from 1.
    by_position = dict(boxes.children(values))
    found = {}
    for position, (_, key) in enumerate(boxes.children(keys.part(8)), 1):
        name, value = key.head(64), by_position.get(position.to_bytes(4))
        if name.startswith(_APPLE) and value and value.head(8)[4:] == b"data":
            _, data = next(boxes.children(value))
            found[name.removeprefix(_APPLE)] = data.part(8).head(256).decode("utf-8", "replace")
    return found


def _header_time(movie: Span) -> datetime | None:
    if (header := boxes.find(movie, b"mvhd")) is None:
        raise Unreadable(DAMAGED)
    (version,) = header.unpack("B")
    (seconds,) = header.unpack(">Q" if version else ">I", 4)
    created = _EPOCH + timedelta(seconds=seconds)
    return None if created in _NEVER_SET else created
