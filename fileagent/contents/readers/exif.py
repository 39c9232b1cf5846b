"""The date and camera in an EXIF block, which is a small TIFF file.

A TIFF file is directories of numbered fields. Only two directories are visited, so links that form
a loop do no harm, and skipping all other fields makes this much faster than a general library.
"""

import re
import struct
from datetime import datetime

from .records import DAMAGED, Tags, Unreadable
from .span import Span

_MAKE, _MODEL, _PHOTO_DIRECTORY, _TAKEN, _DIGITISED = 0x010F, 0x0110, 0x8769, 0x9003, 0x9004
_WANTED = {_MAKE, _MODEL, _PHOTO_DIRECTORY, _TAKEN, _DIGITISED}
_BYTE_ORDERS = {b"II": "<", b"MM": ">"}
_MAX_TEXT_BYTES = 256
_TIME = re.compile(r"(\d{4})[:/-](\d\d)[:/-](\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?")


def read(tiff: Span) -> Tags:
    """Read a TIFF block, with or without the "Exif" label that JPEG puts before it."""
    if tiff.head(6) == b"Exif\0\0":
        tiff = tiff.part(6)
    if not (order := _BYTE_ORDERS.get(tiff.head(2))):
        raise Unreadable(DAMAGED)
    # Raw formats each put a number of their own before the offset; BigTIFF (43) is laid out anew.
    flavour, main_offset = tiff.unpack(order + "HI", 2)
    if flavour == 43:
        raise Unreadable("it is a BigTIFF, whose tags cannot be read")
    fields = _directory(tiff, order, main_offset)
    if _PHOTO_DIRECTORY in fields:
        (photo_offset,) = struct.unpack(order + "I", fields[_PHOTO_DIRECTORY][1])
        if photo_offset:
            fields |= _directory(tiff, order, photo_offset)

    def text(tag: int) -> str:
        size, value = fields.get(tag, (0, b""))
        if size > 4:  # too long for the field, which then holds its offset
            value = tiff.read(struct.unpack(order + "I", value)[0], min(size, _MAX_TEXT_BYTES))
        return value[:size].partition(b"\0")[0].decode("utf-8", "replace").strip()

    # The field plainly called DateTime is not used: editors set it when they save.
    taken = parse_time(text(_TAKEN)) or parse_time(text(_DIGITISED))
    return Tags(taken, camera_name(text(_MAKE), text(_MODEL)))


def _directory(tiff: Span, order: str, offset: int) -> dict[int, tuple[int, bytes]]:
    (count,) = tiff.unpack(order + "H", offset)
    entries = struct.iter_unpack(order + "HHI4s", tiff.read(offset + 2, 12 * count))
    return {tag: (size, value) for tag, _, size, value in entries if tag in _WANTED}


def parse_time(text: str) -> datetime | None:
    """Read a date and time as written, ignoring any zone after it."""
    if not (match := _TIME.match(text)):
        return None
    year, month, day, hour, minute, second = map(int, match.groups("0"))
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:  # a camera whose clock was never set writes zeros
        return None


def camera_name(make: str, model: str) -> str:
    """Join make and model, unless the model names it ("NIKON CORPORATION", "NIKON D750")."""
    if set(make.casefold().split()[:1]) <= set(re.split(r"[ _-]", model.casefold())):
        return model
    return f"{make} {model}".strip()
