"""Word, Excel, PowerPoint and OpenDocument files: zip archives of XML parts.

A kilobyte of zip can unpack to a gigabyte, so the XML is streamed and never built into a tree.
"""

import re
import time
import zipfile
from collections.abc import Iterator
from typing import BinaryIO, Literal, NamedTuple
from xml.parsers import expat

from .metered import metered
from .records import DAMAGED, ENCRYPTED, TOO_COSTLY, Text, Unreadable

MAX_SECONDS = 5.0
MAX_XML_BYTES = 64_000_000
MAX_INDEX_BYTES = 4_000_000  # the archive's list of parts, which zipfile loads whole
MAX_TAG_BYTES = 4_000_000
MAX_DEPTH = 500
_CHUNK_BYTES = 65_536

# Office wraps an encrypted archive in the container of its old formats.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"


class _Event(NamedTuple):
    kind: Literal["open", "close", "text"]
    path: list[str]  # the open elements without their prefixes, innermost last
    text: str
    attributes: dict[str, str]


class _OverBudget(Exception):
    """The time or the bytes that one document may cost are used up."""


def read(file: BinaryIO, limit: int) -> Text:
    """Collect the document's text until it ends, passes `limit` or has cost too much."""
    if file.read(4) == _OLD_CONTAINER:
        raise Unreadable(f"{ENCRYPTED} or in an old Office format")
    pieces: list[str] = []
    length = 0
    guarded = metered(file, at_once=MAX_INDEX_BYTES, in_all=2 * MAX_XML_BYTES)
    with zipfile.ZipFile(guarded) as archive:
        try:
            for piece in _pieces(_Package(archive)):
                pieces.append(piece)
                length += len(piece)
                if length > limit:
                    return Text("".join(pieces), complete=False)
        except _OverBudget:
            if not length:
                raise Unreadable(TOO_COSTLY) from None
            return Text("".join(pieces), complete=False)
    return Text("".join(pieces), complete=True)


class _Package:
    """The parts of one document, which share a budget."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._bytes_left = MAX_XML_BYTES
        self._deadline = time.monotonic() + MAX_SECONDS

    def parts(self, pattern: str) -> list[str]:
        """Return the names that match, with slide2 before slide10."""
        names = filter(re.compile(pattern).fullmatch, self._archive.namelist())
        return sorted(names, key=lambda name: (len(name), name))

    def events(self, *parts: str) -> Iterator[_Event]:
        """Yield every opening tag, closing tag and run of text in these parts."""
        for part in parts:
            yield from _parse(self._chunks(part))

    def _chunks(self, part: str) -> Iterator[bytes]:
        entry = self._archive.getinfo(part)
        if entry.flag_bits & 1:
            raise Unreadable(ENCRYPTED)
        # Office uses no other method, and zipfile unpacks the others without a bound.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(DAMAGED)
        with self._archive.open(entry) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                self._bytes_left -= len(chunk)
                if self._bytes_left < 0 or time.monotonic() > self._deadline:
                    raise _OverBudget
                yield chunk


def _parse(chunks: Iterator[bytes]) -> Iterator[_Event]:
    found: list[tuple[Literal["open", "close", "text"], str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler = lambda name, attributes: found.append(("open", name, attributes))
    parser.EndElementHandler = lambda name: found.append(("close", name, {}))
    parser.CharacterDataHandler = lambda text: found.append(("text", text, {}))
    path: list[str] = []
    bytes_in_tag = 0
    while True:
        chunk = next(chunks, b"")
        parser.Parse(chunk, not chunk)
        bytes_in_tag = 0 if found else bytes_in_tag + len(chunk)
        for kind, value, attributes in found:
            if kind == "open":
                path.append(value.rpartition(":")[2])
            if len(path) > MAX_DEPTH:
                raise _OverBudget
            yield _Event(kind, path, value if kind == "text" else "", attributes)
            if kind == "close":
                path.pop()
        found.clear()
        if bytes_in_tag > MAX_TAG_BYTES:
            raise _OverBudget
        if not chunk:
            return


def _refuse_doctype(*_: object) -> None:
    # Entities that expand without end are declared there, and no real document has one.
    raise Unreadable(DAMAGED)


def _pieces(package: _Package) -> Iterator[str]:
    """Go by the parts that are there, since a file may have been given the wrong extension."""
    if body := package.parts(r"word/document\d*\.xml"):
        margins = package.parts(r"word/(header|footer|footnotes|endnotes|comments)\d*\.xml")
        return _lines(_office_words(package.events(*body, *margins)))
    if package.parts(r"ppt/presentation\.xml"):
        slides = package.parts(r"ppt/(slides/slide|notesSlides/notesSlide)\d+\.xml")
        return _lines(_office_words(package.events(*slides)))
    if package.parts(r"xl/workbook\.xml"):
        return _lines(_excel_words(package))
    manifest = package.events(*package.parts(r"META-INF/manifest\.xml"))
    if any(event.path[-1] == "encryption-data" for event in manifest):
        raise Unreadable(ENCRYPTED)
    return _lines(_open_document_words(package.events("content.xml")))


class _Gap(NamedTuple):
    """What separates two pieces of text; of several in a row, the strongest is kept."""

    strength: int
    text: str


_SPACE, _NEXT_CELL, _NEXT_LINE = _Gap(1, " "), _Gap(2, "\t"), _Gap(3, "\n")


def _lines(words: Iterator[str | _Gap]) -> Iterator[str]:
    """Join words and gaps, leaving out empty cells and paragraphs."""
    gap: _Gap | None = None
    started = False
    for word in words:
        if isinstance(word, _Gap):
            gap = max(gap or word, word)
        elif word:
            yield gap.text + word if gap and started else word
            gap, started = None, True


def _office_words(events: Iterator[_Event]) -> Iterator[str | _Gap]:
    """Word and PowerPoint share their names: t is text, p a paragraph, tc a cell, tr a row."""
    for kind, path, text, _ in events:
        name = path[-1]
        if kind == "text":
            if name == "t" and "Fallback" not in path:  # a text box is stored twice
                yield text
        elif kind == "close":
            if name in ("p", "br", "cr", "tr"):
                yield _SPACE if "tc" in path else _NEXT_LINE
            elif name == "tc" or path[-2:] == ["r", "tab"]:
                yield _NEXT_CELL
            elif name == "noBreakHyphen":
                yield "-"


def _excel_words(package: _Package) -> Iterator[str | _Gap]:
    # Each distinct text is stored once, in a table, and cells hold its number.
    shared: list[str] = []
    pieces: list[str] = []
    for kind, path, text, _ in package.events(*package.parts(r"xl/sharedStrings\.xml")):
        if kind == "text" and path[-1] == "t" and "rPh" not in path:  # rPh is a reading aid
            pieces.append(text)
        elif kind == "close" and path[-1] == "si":
            shared.append("".join(pieces).replace("\n", " "))
            pieces.clear()

    is_shared = False
    sheets = package.parts(r"xl/worksheets/[^/]+\.xml")
    for kind, path, text, attributes in package.events(*sheets):
        name = path[-1]
        if kind == "open" and name == "c":
            is_shared = attributes.get("t") == "s"
            pieces.clear()
        elif kind == "text" and name in ("v", "t"):
            pieces.append(text)
        elif kind == "close" and name == "c" and pieces:
            value = "".join(pieces)
            yield shared[int(value)] if is_shared else value.replace("\n", " ")
            yield _NEXT_CELL
        elif kind == "close" and name == "row":
            yield _NEXT_LINE


def _open_document_words(events: Iterator[_Event]) -> Iterator[str | _Gap]:
    for kind, path, text, _ in events:
        name = path[-1]
        if kind == "text":
            if "p" in path or "h" in path:
                yield text
        elif kind == "close":
            if name in ("p", "h", "line-break", "table-row"):
                yield _SPACE if "table-cell" in path else _NEXT_LINE
            elif name in ("table-cell", "tab"):
                yield _NEXT_CELL
            elif name == "s":
                yield _SPACE
