"""Builders of small files of every type that the readers know."""

import struct
import zlib
from datetime import datetime
from html import escape

from fileagent.evals.samples import docx, exif, jpeg, mp3, pdf, zip_of_parts

__all__ = ["box", "docx", "heic", "jpeg", "mp3", "mp4", "odt", "pdf", "png", "pptx", "webp", "xlsx"]


def xlsx(rows: list[list[str | float]]) -> bytes:
    """The parts of a workbook that hold its cells."""
    texts = list(dict.fromkeys(cell for row in rows for cell in row if isinstance(cell, str)))

    def cell(value: str | float) -> str:
        if isinstance(value, str):
            return f'<c t="s"><v>{texts.index(value)}</v></c>'
        return f"<c><v>{value}</v></c>"

    shared = "".join(f"<si><t>{escape(text)}</t></si>" for text in texts)
    sheet = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    return zip_of_parts(
        {
            "xl/workbook.xml": "<workbook/>",
            "xl/sharedStrings.xml": f"<sst>{shared}</sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
        }
    )


def pptx(text: str) -> bytes:
    """The parts of a presentation with a slide for each line."""
    slides = {
        f"ppt/slides/slide{number}.xml": f"<sld><p><r><t>{escape(line)}</t></r></p></sld>"
        for number, line in enumerate(text.splitlines(), 1)
    }
    return zip_of_parts({"ppt/presentation.xml": "<presentation/>", **slides})


def odt(text: str) -> bytes:
    """The part of an OpenDocument text that holds its paragraphs."""
    body = "".join(f"<text:p>{escape(line)}</text:p>" for line in text.splitlines())
    return zip_of_parts({"content.xml": f"<office:text>{body}</office:text>"})


def png(taken: datetime | None = None, camera: str | None = None) -> bytes:
    """One black pixel, with its EXIF block after the pixels."""
    chunks = [
        b"IHDR" + struct.pack(">IIB4x", 1, 1, 8),
        b"IDAT" + zlib.compress(b"\0\0"),
        *([b"eXIf" + exif(taken, camera)] if taken or camera else []),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )


def webp(taken: datetime | None = None, camera: str | None = None) -> bytes:
    """A WebP container with an EXIF block after a chunk of odd size."""
    block = exif(taken, camera)
    body = b"WEBPVP8L\1\0\0\0/\0EXIF" + struct.pack("<I", len(block)) + block
    return b"RIFF" + struct.pack("<I", len(body)) + body


def box(name: bytes, *parts: bytes) -> bytes:
    """One box of an MP4 or HEIC file."""
    body = b"".join(parts)
    return (8 + len(body)).to_bytes(4) + name + body


def heic(taken: datetime | None = None, camera: str | None = None) -> bytes:
    """A HEIC container with an empty picture and an EXIF item."""
    start = box(b"ftyp", b"heic\0\0\0\0mif1")
    block = b"\0\0\0\6Exif\0\0" + exif(taken, camera)
    items = [
        box(b"infe", struct.pack(">B3xH2x4sx", 2, number, kind))
        for number, kind in ((1, b"hvc1"), (2, b"Exif"))
    ]
    places = [
        struct.pack(">H4xHII", number, 1, len(start) + 8, size)
        for number, size in ((1, 0), (2, len(block)))
    ]
    descriptions = box(b"iinf", bytes(4), b"\0\2", *items)
    locations = box(b"iloc", b"\1\0\0\0\x44\0\0\2", *places)
    return start + box(b"mdat", block) + box(b"meta", bytes(4), descriptions, locations)


def mp4(taken: datetime | None = None, **apple: str) -> bytes:
    """A video container with `taken` in its header, and Apple's keys such as `creationdate`."""
    seconds = int((taken - datetime(1904, 1, 1)).total_seconds()) if taken else 0
    keys = [box(b"mdta", f"com.apple.quicktime.{key}".encode()) for key in apple]
    values = [
        box(position.to_bytes(4), box(b"data", b"\0\0\0\1\0\0\0\0", value.encode()))
        for position, value in enumerate(apple.values(), 1)
    ]
    meta = box(b"meta", box(b"keys", len(keys).to_bytes(8), *keys), box(b"ilst", *values))
    movie = box(b"moov", box(b"mvhd", struct.pack(">4xI92x", seconds)), meta if apple else b"")
    return box(b"ftyp", b"isom\0\0\0\0") + box(b"mdat", bytes(16)) + movie
