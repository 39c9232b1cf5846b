"""Staging many moves at once: clashes, chains and sidecars."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ..common.errors import ToolError
from ..common.text import printable, quoted
from .names import folded, numbered, split_name
from .plan import FOLLOWS, NO_NOTE, Note
from .view import Entry, Workspace


class WantedPlace(NamedTuple):
    """Where a file should go, if the name is free."""

    folder: list[str]
    name: str
    followers: list[Entry]
    note: Note = NO_NOTE


Places = dict[Entry, WantedPlace]


def with_followers(entry: Entry, name: str, followers: list[Entry]) -> list[tuple[Entry, str]]:
    """The file and its sidecars, each with the name that it takes."""
    return [(entry, name), *((each, _follower_name(each, entry, name)) for each in followers)]


def _follower_name(follower: Entry, entry: Entry, name: str) -> str:
    if name == entry.name:
        return follower.name
    whole = folded(follower.name).startswith(folded(entry.name) + ".")  # "IMG_7.jpg.xmp"
    old, new = (n if whole else split_name(n)[0] for n in (entry.name, name))
    cuts = (n for n in range(len(follower.name)) if folded(follower.name[:n]) == folded(old))
    return new + follower.name[next(cuts, len(old)) :]


def free_name(workspace: Workspace, entry: Entry, wanted: WantedPlace, stems: Iterator[str]) -> str:
    """The wanted name, or else the first of `stems`, that is free for a file and its sidecars."""
    ext = "" if entry.is_folder else split_name(wanted.name)[1]
    for name in chain([wanted.name], (stem + ext for stem in stems)):
        group = with_followers(entry, name, wanted.followers)
        if len({workspace.key(new) for _, new in group}) < len(group):
            raise ToolError(f"Two sidecars of {quoted(entry.name)} would clash.", "Rename one.")
        if not any(workspace.check_move(member, wanted.folder, new) for member, new in group):
            return name
    raise AssertionError("the stems never run out")


def other_stems(entry: Entry, name: str) -> Iterator[str]:
    return numbered(name if entry.is_folder else split_name(name)[0])


def place(workspace: Workspace, places: Places) -> None:
    """Stage every move. A file whose place is refused is skipped, with the reason."""
    waiting = dict(places)
    # Kept per name, so that a thousand "index.html" do not each count up from 2.
    counters: dict[tuple[str, ...], Iterator[str]] = {}
    for done, first in enumerate(places, 1):
        workspace.progress("Planning", done, len(places))
        if first in waiting and _move_directly(workspace, first, waiting[first]):
            del waiting[first]
            continue
        for entry in _holders_first(workspace, first, waiting):
            wanted = waiting.pop(entry)
            try:
                key = (*wanted.folder, wanted.name)
                stems = _shared(counters.setdefault(key, other_stems(entry, wanted.name)))
                if entry.parent is workspace.find(wanted.folder):
                    stems = chain(_own_number(entry, wanted.name), stems)
                name = free_name(workspace, entry, wanted, stems)
                note = wanted.note
                if name != wanted.name:
                    note = Note("clash", f"renamed: {printable(wanted.name)} is taken")
                for member, new in with_followers(entry, name, wanted.followers):
                    own_note = note if member is entry else FOLLOWS
                    workspace.move(member, wanted.folder, new, own_note)
            except ToolError as error:
                leave(workspace, entry, wanted.followers, error.reason)


def leave(workspace: Workspace, entry: Entry, followers: list[Entry], reason: str) -> None:
    """Report a file that stays, and the sidecars that stay with it."""
    workspace.skip(entry, reason)
    for follower in followers:
        workspace.skip(follower, f"it stays with {entry.name}")


def _own_number(entry: Entry, name: str) -> list[str]:
    """The stem "name (7)", if an earlier clash gave the file that: a second run keeps it."""
    stem = split_name(entry.name)[0]
    return [stem] if re.fullmatch(re.escape(split_name(name)[0]) + r" \(\d+\)", stem) else []


def _move_directly(workspace: Workspace, entry: Entry, wanted: WantedPlace) -> bool:
    """Stage the common case, a lone file and a free name, without the search for trouble."""
    if wanted.followers:
        return False
    try:
        workspace.move(entry, wanted.folder, wanted.name, wanted.note)
    except ToolError:
        return False
    return True


def _shared(shared: Iterator[str]) -> Iterator[str]:
    while True:  # not `yield from`, which would close the shared iterator with this one
        yield next(shared)


def _holders_first(workspace: Workspace, entry: Entry, waiting: Places) -> list[Entry]:
    """Order a chain such as 1→2, 2→3 so that each name is freed before it is needed."""
    line: dict[Entry, None] = {}
    holder: Entry | None = entry
    while holder in waiting:
        assert holder
        wanted = waiting[holder]
        if holder in line:  # a ring: one file steps aside
            here = holder.folder.parts
            aside = wanted._replace(folder=here, name="moving " + holder.name[-60:])
            name = free_name(workspace, holder, aside, other_stems(holder, aside.name))
            for member, new in with_followers(holder, name, wanted.followers):
                workspace.move(member, here, new, Note("other", "steps aside"))
            break
        line[holder] = None
        try:
            holder = workspace.check_move(holder, wanted.folder, wanted.name)
        except ToolError:
            break
    return list(reversed(line))
