"""One search of the workspace: the walk, and the order in which filters are tried."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, auto
from typing import Any

from ..common.errors import ToolError
from ..contents.facts import Facts, Missing
from ..workspace.lookup import existing
from ..workspace.names import natural_order
from ..workspace.protected import TRASH, Guard
from ..workspace.view import Entry, Workspace
from .arguments import Argument, Arguments, Values
from .matching import Test


class LooksAt(IntEnum):
    """What a filter needs of a file. The cheapest are tried first."""

    TYPE = auto()
    EXCEPTION = auto()  # a name or type to leave; it holds for sidecars too
    NAME = auto()
    STATUS = auto()
    TAGS = auto()
    TEXT = auto()
    OTHER_FILES = auto()


@dataclass(frozen=True, kw_only=True)
class Filter(Argument):
    """`function(value, search)` gives a test of one file or, for OTHER_FILES, the files to keep."""

    looks_at: LooksAt
    function: Callable[[Any, "Search"], Any]


class Search:
    """Finds the files that fit. `destination` is the folder that they will go to, if it exists."""

    def __init__(
        self, workspace: Workspace, declared: Arguments, given: Values, destination: Entry | None
    ) -> None:
        self.workspace, self.given, self.destination = workspace, given, destination
        self.facts = Facts(workspace)
        self.files: list[Entry] = []  # by name, or in the order picked
        self.left: dict[Entry, str] = {}  # left alone or unreadable, and why
        self.originals: dict[Entry, Entry] = {}  # of the duplicates
        self._sizes: dict[Entry, int] = {}
        used = (f for f in declared.values() if isinstance(f, Filter) and getattr(given, f.name))
        self._filters = sorted(used, key=lambda each: each.looks_at)
        self.folder = existing(workspace, given.path, "folder")
        self._run()

    def tests(self, first: LooksAt, last: LooksAt) -> list[Test]:
        return [self._call(each) for each in self._filters if first <= each.looks_at <= last]

    def _call(self, used: Filter) -> Any:
        value = getattr(self.given, used.name)
        if isinstance(value, str) and value.isspace():
            raise ToolError(f"{used.name} is blank. Fill it or leave it out.")
        return used.function(value, self)

    def _run(self) -> None:
        by_name = self.tests(LooksAt.TYPE, LooksAt.NAME)
        by_facts = self.tests(LooksAt.STATUS, LooksAt.TEXT)
        for entry, reason in self.walk():
            if entry.is_folder or not by_name or all(test(entry) for test in by_name):
                if reason:
                    self.left[entry] = reason
                else:
                    self.files.append(entry)
        if by_facts:
            self.files = list(self._passing(by_facts))
        self.files.sort(key=lambda entry: (natural_order(path := entry.path), path))
        for each in self._filters:
            if each.looks_at is LooksAt.OTHER_FILES:
                self.files = self._call(each)

    def _passing(self, tests: list[Test]) -> Iterator[Entry]:
        for done, entry in enumerate(self.files, 1):
            try:
                if all(test(entry) for test in tests):
                    yield entry
            except Missing as missing:
                self.left[entry] = str(missing)
            self.workspace.progress("Reading", done, len(self.files))

    def size(self, entry: Entry) -> int:
        """The parts of an archive count as one file."""
        if entry not in self._sizes:
            parts = self.workspace.companions(entry.folder).sharing(entry, "part")
            if len(parts) == 1:
                return entry.size
            self._sizes |= dict.fromkeys(parts, sum(part.size for part in parts))
        return self._sizes[entry]

    def ranked(self, order: str) -> list[list[Entry]]:
        """The selected files in order. A set takes one place, and its sidecars need none."""
        chosen, sets = set(self.files), {}
        for entry in self.files:
            companions = self.workspace.companions(entry.folder)
            if not (link := companions.link(entry)) or link.leader not in chosen:
                own = companions.members(entry, lambda e, role: role != "sidecar" and e in chosen)
                sets[entry] = [entry, *own]
        return [sets[entry] for entry in self.in_order(list(sets), order)]

    def in_order(self, files: list[Entry], order: str) -> list[Entry]:
        """The files, sorted. One that lacks the date asked for has no place, and is left."""
        if order == "name":
            return files
        if order in ("largest", "smallest"):
            return sorted(files, key=self.size, reverse=order == "largest")
        if self.given.date in ("auto", "modified"):
            return sorted(files, key=lambda entry: entry.modified, reverse=order == "newest")
        dates: dict[Entry, datetime] = {}
        for entry in files:
            try:
                dates[entry] = self.facts.date(entry, self.given.date).moment
            except Missing as missing:
                self.left[entry] = str(missing)
        return sorted(dates, key=dates.__getitem__, reverse=order == "newest")

    def walk(self) -> Iterator[tuple[Entry, str | None]]:
        """Yield each file, and each folder that is not entered, with any reason to leave it."""
        guard = self.workspace.shared(Guard)
        self.workspace.children(self.folder)
        if protected := guard.reason_above(self.folder):
            yield protected
            return
        folders = [self.folder]
        while folders:
            folder = folders.pop()
            in_use = guard.in_use(folder)
            for entry in self.workspace.children(folder).values():
                if not entry.is_folder:
                    yield entry, guard.reason(entry) or in_use.get(entry)
                elif self.given.subfolders and entry.path != TRASH:
                    if reason := guard.reason(entry):
                        yield entry, reason
                    else:
                        folders.append(entry)
