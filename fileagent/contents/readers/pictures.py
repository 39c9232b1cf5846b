"""Find the EXIF block in each picture format, without reading any pixels."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from . import boxes, exif
from .records import DAMAGED, TOO_COSTLY, Tags, Unreadable
from .span import Span

MAX_SEGMENTS = 100_000
MAX_ITEM_INDEX_BYTES = 256_000
_CANON_BOX_ID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")


def read(file: BinaryIO) -> Tags:
    """Go by the first bytes: downloads and phone exports often carry the wrong extension."""
    picture = Span.whole(file)
    start = picture.head(16)
    if start.startswith(b"\xff\xd8"):
        return _tags_in(_jpeg(picture))
    if start.startswith(b"\x89PNG"):
        return _tags_in(_png(picture))
    if start.startswith(b"RIFF") and start[8:12] == b"WEBP":
        return _tags_in(_webp(picture))
    if start[4:12] == b"ftypcrx ":
        return _canon_raw(picture)
    if start[4:8] == b"ftyp":
        return _heic(picture)
    if start.startswith(b"FUJIFILM"):  # its tags are those of the JPEG preview inside
        return _tags_in(_jpeg(picture.part(*picture.unpack(">II", 84))))
    if start.startswith((b"GIF87a", b"GIF89a")):
        return Tags()
    return exif.read(picture)  # TIFF and most raw formats


def _jpeg(picture: Span) -> Iterator[tuple[bytes, Span]]:
    offset = 2
    while True:
        lead, marker, size = picture.unpack(">BBH", offset)
        if lead != 0xFF or marker in (0xFF, 0x00):  # padding, which viewers skip too
            yield b"", picture
            offset += 1
            continue
        if marker in (0xDA, 0xD9):  # the pixels begin, or the picture ends
            return
        body = picture.part(offset + 4, size - 2)
        is_exif = marker == 0xE1 and body.head(5) == b"Exif\0"
        yield (b"EXIF", body.part(6)) if is_exif else (b"XMP " * (marker in (0xE1, 0xED)), body)
        offset += 2 + size


def _png(picture: Span) -> Iterator[tuple[bytes, Span]]:
    offset, name = 8, b""
    while name != b"IEND":
        size, name = picture.unpack(">I4s", offset)
        yield {b"eXIf": b"EXIF", b"iTXt": b"XMP "}.get(name, b""), picture.part(offset + 8, size)
        offset += 8 + size + 4  # a checksum follows


def _webp(picture: Span) -> Iterator[tuple[bytes, Span]]:
    chunks, offset = picture.part(8, picture.unpack("<I", 4)[0]), 4
    while offset < chunks.size:
        name, size = chunks.unpack("<4sI", offset)
        yield name, chunks.part(offset + 8, size)
        offset += 8 + size + size % 2  # chunks start at even offsets


def _tags_in(segments: Iterator[tuple[bytes, Span]]) -> Tags:
    """Segments go by WebP's names. "XMP " stands for IPTC too, and EXIF's date comes first."""
    tags, blocks = Tags(), b""
    for number, (name, body) in enumerate(segments):
        if number > MAX_SEGMENTS:
            raise Unreadable(TOO_COSTLY)
        if name == b"EXIF" and tags == Tags() and (tags := exif.read(body)).taken:
            return tags
        if name == b"XMP ":
            blocks += body.head(exif.MAX_BLOCK_BYTES - len(blocks))
    return Tags(exif.date_in_blocks(blocks), tags.camera)


def _canon_raw(picture: Span) -> Tags:
    """CR3 keeps the camera and the date in a TIFF block each."""
    for name, body in boxes.children(_required(picture, b"moov")):
        if name == b"uuid" and body.head(16) == _CANON_BOX_ID:
            main, photo = (exif.read(_required(body.part(16), box)) for box in (b"CMT1", b"CMT2"))
            return Tags(photo.taken, main.camera)
    return Tags()


def _heic(picture: Span) -> Tags:
    """HEIC and AVIF hold numbered items: one box says what each is, another where it lies."""
    meta = _required(picture, b"meta").part(4)
    item = _exif_item(_required(meta, b"iinf"))
    if item is None:
        return Tags()
    inside_meta, offset, size = _locate(item, _required(meta, b"iloc"))
    block = (_required(meta, b"idat") if inside_meta else picture).part(offset, size or None)
    (label_size,) = block.unpack(">I")
    return exif.read(block.part(4 + label_size))


def _exif_item(descriptions: Span) -> int | None:
    (version,) = descriptions.unpack("B")
    for _, entry in boxes.children(descriptions.part(8 if version else 6)):
        (entry_version,) = entry.unpack("B")
        if entry_version >= 2:  # earlier entries have no type
            item, kind = entry.unpack(">H2x4s" if entry_version == 2 else ">I2x4s", 4)
            if kind == b"Exif":
                return int(item)
    return None


def _locate(wanted: int, locations: Span) -> tuple[bool, int, int]:
    """Return whether the item lies inside the meta box, its offset and its size."""
    table = io.BytesIO(locations.head(MAX_ITEM_INDEX_BYTES))

    def number(width: int) -> int:
        if len(data := table.read(width)) < width:
            raise Unreadable(DAMAGED)
        return int.from_bytes(data)

    version = number(4) >> 24
    offset_width, size_width = divmod(number(1), 16)  # the table says how wide its columns are
    base_width, index_width = divmod(number(1), 16)
    index_width = index_width if version else 0
    item_width = 4 if version == 2 else 2
    for _ in range(number(item_width)):
        item = number(item_width)
        inside_meta = version > 0 and number(2) % 16 == 1
        number(2)  # which file it is in: always this one
        base, extents = number(base_width), number(2)
        if item == wanted:
            number(index_width)
            return inside_meta, base + number(offset_width), number(size_width)
        table.seek(extents * (index_width + offset_width + size_width), io.SEEK_CUR)
    raise Unreadable(DAMAGED)


def _required(parent: Span, name: bytes) -> Span:
    if (body := boxes.find(parent, name)) is None:
        raise Unreadable(DAMAGED)
    return body
