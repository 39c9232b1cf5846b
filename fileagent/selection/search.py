"""Carrying out a selection on the workspace."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from ..common.errors import ToolError
from ..common.text import quoted
from ..contents.duplicates import extra_copies
from ..contents.facts import Facts, Missing
from ..workspace.lookup import existing
from ..workspace.names import natural_order
from ..workspace.protected import Guard
from ..workspace.view import Entry, Workspace
from .actions import Selection
from .amounts import with_digits
from .filters import fact_tests, name_tests, scope_tests

TRASH = "_Trash"
# "newest 2 weeks" and "newest 1 per folder" must not be taken for two files and one.
_NOT_A_COUNT = re.compile(r"%|\b(per|percent|each|every)\b|(hour|day|week|month|year|[kmg]b)s?\b")


@dataclass
class Selected:
    folder: Entry
    files: list[Entry] = field(default_factory=list)  # by name, or in the order picked
    left: dict[Entry, str] = field(default_factory=dict)  # left alone or unreadable, and why
    originals: dict[Entry, Entry] = field(default_factory=dict)  # of the duplicates


def select(workspace: Workspace, selection: Selection, bound_for: Entry | None = None) -> Selected:
    """Find the files. `bound_for` is the folder that they will go to, if it exists."""
    facts, in_scope = Facts(workspace), list(scope_tests(selection))
    by_name, by_facts = in_scope + list(name_tests(selection)), list(fact_tests(selection, facts))
    pick, keep = _ranking(selection.pick), _ranking(selection.keep)
    found = Selected(existing(workspace, selection.path, "folder"))
    candidates = []
    for entry, reason in _walk(workspace, found.folder, selection.subfolders):
        if entry.is_folder or all(test(entry) for test in by_name):
            if reason:
                found.left[entry] = reason
            else:
                candidates.append(entry)
    for done, entry in enumerate(candidates, 1):
        try:
            if all(test(entry) for test in by_facts):
                found.files.append(entry)
        except Missing as missing:
            found.left[entry] = str(missing)
        if by_facts:
            workspace.progress("Reading", done, len(candidates))
    found.files.sort(key=lambda entry: (natural_order(entry.path), entry.path))
    if selection.about:
        from ..contents.meaning import about

        found.files, doubtful = about(workspace, found.files, selection.about)
        found.left |= dict.fromkeys(doubtful, f"it is not clearly about {selection.about}")
    if selection.duplicates:
        # The original of "a (1).pdf" need not fit the filters on names and dates that it fits.
        sizes = {entry.size for entry in found.files}
        rivals = [
            entry
            for entry, reason in _walk(workspace, found.folder, selection.subfolders)
            if not reason and entry.size in sizes and all(test(entry) for test in in_scope)
        ]
        found.originals = extra_copies(workspace, rivals, found.left, bound_for)
        found.files = [entry for entry in found.files if entry in found.originals]
    if pick:
        found.files = in_order(found.files, pick[0], selection, facts, found.left)[: pick[1]]
    if keep:
        found.files = in_order(found.files, keep[0], selection, facts, found.left)[keep[1] :]
    return found


def in_order(
    files: list[Entry], order: str, selection: Selection, facts: Facts, left: dict[Entry, str]
) -> list[Entry]:
    """The files, sorted. One that lacks the date asked for has no place, and is noted in `left`."""
    if order == "name":
        return files
    if order in ("largest", "smallest"):
        return sorted(files, key=lambda entry: entry.size, reverse=order == "largest")
    if selection.date in ("auto", "modified"):
        return sorted(files, key=lambda entry: entry.modified, reverse=order == "newest")
    dates: dict[Entry, datetime] = {}
    for entry in files:
        try:
            dates[entry] = facts.date(entry, selection.date).moment
        except Missing as missing:
            left[entry] = str(missing)
    return sorted(dates, key=dates.__getitem__, reverse=order == "newest")


def _ranking(text: str) -> tuple[str, int] | None:
    if not text:
        return None
    plain = with_digits(text).replace("biggest", "largest").replace("latest", "newest")
    order = re.search("largest|smallest|newest|oldest", plain)
    number = re.fullmatch(r"\D*?(?<!-)(\d{1,9})?\D*", plain)
    if not order or not number or _NOT_A_COUNT.search(plain):
        raise ToolError(f'{quoted(text)} is no ranking. Write one like "largest 3" or "newest 1".')
    return order[0], int(number[1] or 1)


def _walk(workspace: Workspace, start: Entry, deep: bool) -> Iterator[tuple[Entry, str | None]]:
    """Yield each file, and each folder that is not entered, with any reason to leave it."""
    guard = Guard(workspace)
    workspace.children(start)
    if protected := guard.reason_above(start):
        yield protected
        return
    folders = [start]
    while folders:
        folder = folders.pop()
        in_use = guard.in_use(folder)
        for entry in workspace.children(folder).values():
            if not entry.is_folder:
                yield entry, guard.reason(entry) or in_use.get(entry)
            elif deep and entry.path != TRASH:
                if reason := guard.reason(entry):
                    yield entry, reason
                else:
                    folders.append(entry)
