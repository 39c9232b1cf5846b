"""What a file says about itself: its words, its tags and its date."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import BinaryIO, Literal, TypeVar

from ..workspace.kinds import kind_of
from ..workspace.view import Entry, Workspace
from . import readers
from .dates import Dated, could_be_taken, date_in_name, is_ahead
from .readers import Tags, Text, Unreadable
from .readers.extensions import OFFICE

DateSource = Literal["auto", "modified", "taken", "name"]
T = TypeVar("T")
_PACKET_BYTES = 188  # of an MPEG stream, each starting with "G"


class Missing(Exception):
    """A file lacks what a filter or a template needs. The message is the reason to report."""


class Facts:
    """Reads files through the jail. It remembers the last, as several fields ask in a row."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._last_tags: tuple[Entry, Tags] | None = None

    def text(self, entry: Entry, limit: int = 2_000_000) -> Text:
        ext = _last_extension(entry)
        if not readers.has_text(ext):
            return Text("", True)
        return self.read(entry, lambda file: readers.read_text(file, ext, limit))

    def searchable(self, entry: Entry) -> Text:
        """The text to search. A scan or an old format may say anything, so it is no "no match"."""
        ext = _last_extension(entry)
        if readers.has_text(ext) or not entry.size:
            text = self.text(entry) if entry.size else Text("", True)
        elif kind_of(entry.name) == "other":  # a type that we don't know may well be plain text
            text = self.read(entry, lambda file: readers.read_text(file, "txt"))
        else:
            raise Missing("could not read it: its type holds no text that can be read")
        if ext in OFFICE and entry.size and not text.words.strip():
            raise Missing("could not read it: it has no text (a scan?)")
        return text

    def typed_name(self, entry: Entry) -> str:
        """A name to judge its kind by: ".ts" and ".mts" each stand for TypeScript and for video."""
        if not entry.name.lower().endswith((".ts", ".mts")):
            return entry.name
        try:
            start = self.read(entry, lambda file: file.read(3 * _PACKET_BYTES))
        except Missing:
            return entry.name
        if set(start[::_PACKET_BYTES]) == {ord("G")} and b"\0" in start:
            return entry.name + ".m2ts"
        return entry.name + ".ts" if re.search(rb"\b(import|export|const)\b", start) else entry.name

    def tags(self, entry: Entry) -> Tags:
        ext = _last_extension(entry)
        if not readers.has_tags(ext):
            return Tags()
        if not self._last_tags or self._last_tags[0] is not entry:
            self._last_tags = entry, self.read(entry, lambda file: readers.read_tags(file, ext))
        return self._last_tags[1]

    def read(self, entry: Entry, reader: Callable[[BinaryIO], T]) -> T:
        if entry.flag == "not downloaded":  # to open it would fetch it
            raise Missing("could not read it: it is not downloaded")
        try:
            with self._workspace.jail.open(entry.origin or "") as file:
                return reader(file)
        except (OSError, Unreadable) as error:
            raise Missing(f"could not read it: {getattr(error, 'strerror', error)}") from None

    def date(self, entry: Entry, source: DateSource) -> Dated:
        """The capture time, else a date in the name, else the modification time."""
        trouble, taken = None, None
        if source in ("auto", "taken") and kind_of(entry.name) in ("image", "video"):
            # A RAW and its JPEG share one date, even if only one of them holds it.
            for twin in self._workspace.companions(entry.folder).sharing(entry, "twin"):
                try:
                    tags = self.tags(twin)
                except Missing as error:
                    trouble = error
                    continue
                if tags.taken and could_be_taken(tags.taken):
                    taken = Dated(tags.taken, "date taken")
                    if not tags.is_utc:
                        return taken
        named = date_in_name(entry.name, source == "name") if source != "modified" else None
        if named and (not taken or named.known == "day"):  # a name gives the local time
            return named
        if taken:
            return taken
        if source == "taken":
            raise trouble or Missing("it has no date taken")
        if source == "name":
            raise Missing("its name holds no date")
        leader = self._workspace.companions(entry.folder).sharing(entry, "twin")[0]
        if is_ahead(modified := modified_at(leader), days=1):
            raise Missing("its date lies in the future")
        return Dated(modified, "date modified")


def modified_at(entry: Entry) -> datetime:
    try:
        return datetime.fromtimestamp(entry.modified)
    except (OSError, OverflowError, ValueError):
        return datetime(1970, 1, 1)  # a clock value that no calendar holds


def labelled(words: str, label: str) -> list[str]:
    """What follows a label such as "Ref:" wherever it stands in a text."""
    pattern = rf"(?<![a-z]){re.escape(label.strip(' :：'))}(?:[ \t]*[:：=#]|[ \t])[ \t]*([^\n]+)"
    values = re.findall(pattern, words, re.IGNORECASE)
    # A second label on the same line ends the value.
    return [re.split(r"\t| {2,}|[\s，,；;]+\S+[:：]", value)[0].strip() for value in values]


def heading(words: str) -> str:
    words = re.sub(r"\A---\n.*?\n---\n", "", words, flags=re.S)  # Markdown front matter
    lines = (line.strip(" \t#*=") for line in words.splitlines())
    return next((line for line in lines if line), "")


def _last_extension(entry: Entry) -> str:
    return entry.name.rpartition(".")[2].lower() if "." in entry.name else ""
