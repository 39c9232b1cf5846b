"""The number that each file gets. A sequence that a folder already holds is carried on."""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import cache
from itertools import count

from ..workspace.names import folded, loose
from ..workspace.view import Entry, Workspace
from .new_names import shape_of

Pieces = list[tuple[str, str]]  # of a filled template, each with its field
_SHARED = "", "folder", "subfolder", "date", "year", "month", "day", "time"


def numbers(
    workspace: Workspace, files: dict[Entry, tuple[list[str], str, Pieces]], first: int
) -> dict[Entry, int | None]:
    """A number for each file, in order, or None where it keeps the one that it has.

    `files` gives each file's destination, its group under `per`, and its filled template.
    """
    sequences: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry, (parts, group, _) in files.items():
        sequences[tuple(parts), group].append(entry)
    result: dict[Entry, int | None] = {}
    stems_in = cache(lambda parts: _stems_by_outline(workspace, list(parts)))
    for entries in sequences.values():
        parts, group, pieces = files[entries[0]]
        taken = _numbered(stems_in(tuple(parts)), pieces, first, is_exact=bool(group))
        new = [entry for entry in entries if entry not in taken]
        if new or workspace.is_watched:
            result |= dict.fromkeys(entries)
            result |= zip(new, count(max(first - 1, *taken.values(), -1) + 1))
        else:  # all have a number, so the call is about changing it
            moving = {taken[entry] for entry in entries}
            staying = set(taken.values()) - moving
            free = (number for number in count(first) if number not in staying)
            result |= zip(entries, free, strict=False)
    return result


def _stems_by_outline(workspace: Workspace, parts: list[str]) -> dict[object, list[Entry]]:
    """A folder's entries, under None and under the text around each number in their stems."""
    folder, index = workspace.find(parts), defaultdict[object, list[Entry]](list)
    for entry in workspace.children(folder).values() if folder and folder.is_folder else ():
        stem = folded(entry.stem_and_ext[0])
        outlines = ((stem[: n.start()], stem[n.end() :]) for n in re.finditer(r"\d+", stem))
        for key in (None, *outlines):
            index[key].append(entry)
    return dict(index)


def _numbered(
    index: dict[object, list[Entry]], pieces: Pieces, first: int, is_exact: bool
) -> dict[Entry, int]:
    """The entries that belong to the sequence, with their numbers."""
    fields, shape = [field for field, _ in pieces], ""
    for field, value in pieces:
        if field == "n":
            width = len(value) if value[0] == "0" else 1
            shape += rf"(\d{{{width}}})" if "name" in fields else rf"(\d{{{width},9}})"
        elif is_exact and field != "name":
            shape += re.escape(loose(value))
        else:
            shape += shape_of(field, value) if field in _SHARED else ".+"
    key, at = None, fields.index("n")
    if is_exact and "name" not in fields:  # so that each of many groups need not read the folder
        key = tuple(folded("".join(v for _, v in side)) for side in (pieces[:at], pieces[at + 1 :]))
    pattern = re.compile(shape, re.DOTALL | re.IGNORECASE)
    matches = ((e, pattern.fullmatch(loose(e.stem_and_ext[0]))) for e in index.get(key, ()))
    taken = {entry: int(match[1]) for entry, match in matches if match}
    # "12 Monkeys" fits "{n:2} {name}" by chance, so such a sequence must have its start.
    is_distinct = ".+" not in shape and re.search(r"(?<!\\)[^\W\d]", shape)
    return taken if is_distinct or first in taken.values() else {}
