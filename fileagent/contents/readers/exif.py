"""The date and camera in an EXIF block, which is a small TIFF file, and dates in XMP and IPTC.

A TIFF file is directories of numbered fields. Only two directories are visited, so links that form
a loop do no harm. Pillow and ExifRead each read fewer of our formats, at half the speed or less.
"""

import re
import struct
from datetime import datetime

from .records import DAMAGED, Tags, Unreadable
from .span import Span

_MAKE, _MODEL, _PHOTO_DIRECTORY, _TAKEN, _DIGITISED = 0x010F, 0x0110, 0x8769, 0x9003, 0x9004
_XMP, _IPTC = 0x02BC, 0x83BB
_WANTED = {_MAKE, _MODEL, _PHOTO_DIRECTORY, _TAKEN, _DIGITISED, _XMP, _IPTC}
_BYTE_ORDERS = {b"II": "<", b"MM": ">"}
_MAX_TEXT_BYTES, MAX_BLOCK_BYTES = 256, 200_000
_XMP_DATES = b"exif:DateTimeOriginal", b"photoshop:DateCreated", b"x(?:mp|ap):CreateDate"
_TIME = re.compile(r"(\d{4})[:/-](\d\d)[:/-](\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?")


def read(tiff: Span) -> Tags:
    """Read a TIFF block, with or without the "Exif" label that JPEG puts before it."""
    if tiff.head(6) == b"Exif\0\0":
        tiff = tiff.part(6)
    if not (order := _BYTE_ORDERS.get(tiff.head(2))):
        raise Unreadable(DAMAGED)
    # Raw formats each put a number of their own here. BigTIFF's is 43, and its offsets are wider.
    is_big = tiff.unpack(order + "H", 2) == (43,)
    counter, number, width = ("Q", "Q", 8) if is_big else ("H", "I", 4)

    def directory(offset: int) -> dict[int, tuple[int, bytes]]:
        count = min(tiff.unpack(order + counter, offset)[0], 0xFFFF)
        table = tiff.read(offset + struct.calcsize(counter), (4 + 2 * width) * count)
        entries = struct.iter_unpack(f"{order}HH{number}{width}s", table)
        return {  # Photoshop counts a block in four-byte numbers
            tag: (size * 4 if kind in (4, 13) else size, value)
            for tag, kind, size, value in entries
            if tag in _WANTED
        }

    def data(tag: int, most: int) -> bytes:
        size, value = fields.get(tag, (0, b""))
        if size > width:  # too long for the field, which then holds its offset
            return tiff.read(struct.unpack(order + number, value)[0], min(size, most))
        return value[:size]

    def text(tag: int) -> str:
        return data(tag, _MAX_TEXT_BYTES).partition(b"\0")[0].decode("utf-8", "replace").strip()

    fields = directory(*tiff.unpack(order + number, width))
    size, link = fields.get(_PHOTO_DIRECTORY, (0, b""))
    photo_offset = size and struct.unpack_from(order + ("I" if size == 4 else number), link)[0]
    if photo_offset:
        fields |= directory(photo_offset)
    # The field plainly called DateTime is not used: editors set it when they save.
    taken = parse_time(text(_TAKEN)) or parse_time(text(_DIGITISED))
    taken = taken or date_in_blocks(data(_XMP, MAX_BLOCK_BYTES) + data(_IPTC, MAX_BLOCK_BYTES))
    return Tags(taken, camera_name(text(_MAKE), text(_MODEL)))


def date_in_blocks(blocks: bytes) -> datetime | None:
    """The date in XMP or else in IPTC, which is all that many an editor's export keeps."""
    found = (re.search(name + rb"""(?:=['"]|>)\s*([\d:T -]+)""", blocks) for name in _XMP_DATES)
    written = [match[1] for match in found if match]
    if day := re.search(rb"\x1c\x02\x37\0\x08(\d{4})(\d\d)(\d\d)", blocks):
        clock = re.search(rb"\x1c\x02\x3c\0[\x06\x0b](\d\d)(\d\d)(\d\d)", blocks)
        written.append(b"-".join(day.groups()) + b" " + b":".join(clock.groups() if clock else ()))
    return next(filter(None, (parse_time(text.decode()) for text in written)), None)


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
