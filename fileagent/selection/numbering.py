"""The number that each file gets. A sequence that a folder already holds is carried on."""

import re
from collections import defaultdict
from itertools import count

from ..workspace.names import loose, split_name
from ..workspace.view import Entry, Workspace


def numbers(
    workspace: Workspace, files: dict[Entry, tuple[list[str], str]], first: int
) -> dict[Entry, int | None]:
    """A number for each file, in order, or None where it keeps the one that it has.

    `files` gives each file's destination, and the pattern of its new stem.
    """
    by_folder: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry, (parts, _) in files.items():
        by_folder[tuple(parts)].append(entry)
    result: dict[Entry, int | None] = {}
    for folder, entries in by_folder.items():
        taken = _numbered_in(workspace, list(folder), files[entries[0]][1], first)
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


def _numbered_in(
    workspace: Workspace, parts: list[str], shape: str, first: int
) -> dict[Entry, int]:
    folder, pattern = workspace.find(parts), re.compile(shape, re.DOTALL | re.IGNORECASE)
    inside = workspace.children(folder).values() if folder and folder.is_folder else ()
    stems = ((e, e.name if e.is_folder else split_name(e.name)[0]) for e in inside)
    taken = {e: int(match[1]) for e, stem in stems if (match := pattern.fullmatch(loose(stem)))}
    # "12 Monkeys" fits "{n:2} {name}" by chance, so such a sequence must have its start.
    is_distinct = ".+" not in shape and re.search(r"(?<!\\)[^\W\d]", shape)
    return taken if is_distinct or first in taken.values() else {}
