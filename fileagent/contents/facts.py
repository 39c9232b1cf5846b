"""What a file says about itself: its words, its tags and its date."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import BinaryIO, Literal, NamedTuple, TypeVar

from ..workspace.kinds import kind_of
from ..workspace.view import Entry, Workspace
from . import readers
from .readers import Tags, Text, Unreadable

DateSource = Literal["auto", "modified", "taken", "name"]
T = TypeVar("T")
_DATE_IN_NAME = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?:(?P<m>[01]\d)(?P<d>[0-3]\d)(?=\d{6}|\D|$)"
    r"|[-_. 年](?P<month>[01]?\d)(?:[-_. 月](?P<day>[0-3]?\d))?(?!\d))"
    r"(?:(?:[-_ T]| at )?(?P<time>[0-2]?\d[-_.:][0-5]\d[-_.:][0-5]\d|[0-2]\d[0-5]\d[0-5]\d)"
    r"(?:\s(?P<half>[AP]M))?)?"
)
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-.])(\d\d?)\2((?:19|20)\d\d)(?!\2?\d)")
_PAPERS = ("document", "spreadsheet", "presentation", "ebook")
_EPOCH_IN_NAME = re.compile(r"^(?:mmexport|wx_camera_|FB_IMG_)(1\d{9})\d{3}")
_YEAR_IN_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class Missing(Exception):
    """A file lacks what a filter or a template needs. The message is the reason to report."""


class Dated(NamedTuple):
    moment: datetime
    source: str
    known: str = "day"  # or "month" or "year": a name may give no more than that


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
        text, ext = self.text(entry), _last_extension(entry)
        if entry.size and not text.words.strip():
            if ext == "pdf":
                raise Missing("could not read it: it has no text, as with a scan")
            if kind_of(entry.name) in _PAPERS and not readers.has_text(ext):
                raise Missing(f"could not read it: .{ext} files are not read")
        return text

    def tags(self, entry: Entry) -> Tags:
        ext = _last_extension(entry)
        if not readers.has_tags(ext):
            return Tags()
        if not self._last_tags or self._last_tags[0] is not entry:
            self._last_tags = entry, self.read(entry, lambda file: readers.read_tags(file, ext))
        return self._last_tags[1]

    def read(self, entry: Entry, reader: Callable[[BinaryIO], T]) -> T:
        try:
            with self._workspace.jail.open(entry.origin or "") as file:
                return reader(file)
        except (OSError, Unreadable) as error:
            raise Missing(f"could not read it: {getattr(error, 'strerror', error)}") from None

    def date(self, entry: Entry, source: DateSource) -> Dated:
        """The capture time, else a date in the name, else the modification time."""
        trouble = None
        if source in ("auto", "taken") and kind_of(entry.name) in ("image", "video"):
            try:
                if taken := self.tags(entry).taken:
                    return Dated(taken, "date taken")
            except Missing as error:
                trouble = error
        if source != "modified" and (named := date_in_name(entry.name, source == "name")):
            return named
        if source == "taken":
            raise trouble or Missing("it has no date taken")
        if source == "name":
            raise Missing("its name holds no date")
        return Dated(modified_at(entry), "date modified")


def modified_at(entry: Entry) -> datetime:
    try:
        return datetime.fromtimestamp(entry.modified)
    except (OSError, OverflowError, ValueError):
        return datetime(1970, 1, 1)  # a clock value that no calendar holds


def date_in_name(name: str, year_is_enough: bool = False) -> Dated | None:
    source = "date in the name"
    if match := _EPOCH_IN_NAME.match(name):
        return Dated(datetime.fromtimestamp(int(match[1])), source)
    # Turned round, lest "15.03.2023 10.30" be read as the 30th of October.
    for match in _DATE_IN_NAME.finditer(_YEAR_LAST.sub(_year_first, name)):
        month, day = match["m"] or match["month"], match["d"] or match["day"]
        if not day and len(month) == 1 and "年" not in match[0]:
            continue  # "budget 2023-1" is more likely a version than January
        clock = re.sub(r"\D", "", match["time"] or "").zfill(6)
        hour = int(clock[:2])
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"] == "PM")
        time = (hour, int(clock[2:4]), int(clock[4:])) if hour < 24 else (0, 0, 0)
        try:
            moment = datetime(int(match["year"]), int(month), int(day or 1), *time)
        except ValueError:
            continue
        return Dated(moment, source, "day" if day else "month")
    if year_is_enough and (match := _YEAR_IN_NAME.search(name)):
        return Dated(datetime(int(match[0]), 1, 1), source, "year")
    return None


def _year_first(date: re.Match[str]) -> str:
    month, day = sorted((int(date[1]), int(date[3])))
    return "?" if month != day <= 12 else f"{date[4]}-{month:02}-{day:02}"  # never a guess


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
