"""Staging many moves at once: clashes, chains and sidecars."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ..common.errors import ToolError
from ..common.text import printable, quoted
from .names import folded, numbered, split_name
from .view import Entry, Workspace

FOLLOWS = "follows its file"


class Wish(NamedTuple):
    """Where a file should go, if the name is free."""

    folder: list[str]
    name: str
    followers: list[Entry]
    note: str = ""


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


def free_name(workspace: Workspace, entry: Entry, wish: Wish, stems: Iterator[str]) -> str:
    """The first name, among the wish and `stems`, that is free for the file and its sidecars."""
    ext = "" if entry.is_folder else split_name(wish.name)[1]
    for name in chain([wish.name], (stem + ext for stem in stems)):
        group = with_followers(entry, name, wish.followers)
        if len({workspace.key(new) for _, new in group}) < len(group):
            raise ToolError(f"Two sidecars of {quoted(entry.name)} would share a name. Rename one.")
        if not any(workspace.check_move(member, wish.folder, new) for member, new in group):
            return name
    raise AssertionError("the stems never run out")


def other_stems(entry: Entry, name: str) -> Iterator[str]:
    return numbered(name if entry.is_folder else split_name(name)[0])


def place(workspace: Workspace, wishes: dict[Entry, Wish]) -> None:
    """Stage every wish. A file whose wish is refused is skipped, with the reason."""
    waiting = dict(wishes)
    # Kept per name, so that a thousand "index.html" do not each count up from 2.
    counters: dict[tuple[str, ...], Iterator[str]] = {}
    for done, first in enumerate(wishes, 1):
        workspace.progress("Planning", done, len(wishes))
        if first in waiting and _goes_straight(workspace, first, waiting[first]):
            del waiting[first]
            continue
        for entry in _holders_first(workspace, first, waiting):
            wish = waiting.pop(entry)
            try:
                stems = _shared(counters, (*wish.folder, wish.name), other_stems(entry, wish.name))
                if entry.parent is workspace.find(wish.folder):
                    stems = chain(_own_number(entry, wish.name), stems)
                name = free_name(workspace, entry, wish, stems)
                note = wish.note
                if name != wish.name:
                    note = f"renamed: {printable(wish.name)} is taken"
                for member, new in with_followers(entry, name, wish.followers):
                    own_note = note if member is entry else FOLLOWS
                    workspace.move(member, wish.folder, new, own_note)
            except ToolError as error:
                leave(workspace, entry, wish.followers, as_reason(error))


def leave(workspace: Workspace, entry: Entry, followers: list[Entry], reason: str) -> None:
    """Report a file that stays, and the sidecars that stay with it."""
    workspace.skip(entry, reason)
    for follower in followers:
        workspace.skip(follower, f"it stays with {entry.name}")


def _own_number(entry: Entry, name: str) -> list[str]:
    """The stem "name (7)", if an earlier clash gave the file that: a second run keeps it."""
    stem = split_name(entry.name)[0]
    return [stem] if re.fullmatch(re.escape(split_name(name)[0]) + r" \(\d+\)", stem) else []


def _goes_straight(workspace: Workspace, entry: Entry, wish: Wish) -> bool:
    """Stage the common case, a lone file and a free name, without the search for trouble."""
    if wish.followers:
        return False
    try:
        workspace.move(entry, wish.folder, wish.name, wish.note)
    except ToolError:
        return False
    return True


def as_reason(error: Exception) -> str:
    """The cause alone, without the advice that follows it."""
    # A full stop inside quotes, as in "Dr. Who", belongs to a name.
    cause = re.split(r'\. (?=[^"]*(?:"[^"]*"[^"]*)*$)', str(error))[0].rstrip(".")
    return cause[0].lower() + cause[1:]


def _shared(
    counters: dict[tuple[str, ...], Iterator[str]], key: tuple[str, ...], stems: Iterator[str]
) -> Iterator[str]:
    shared = counters.setdefault(key, stems)
    while True:  # not `yield from`, which would close the shared iterator with this one
        yield next(shared)


def _holders_first(workspace: Workspace, entry: Entry, waiting: dict[Entry, Wish]) -> list[Entry]:
    """Order a chain such as 1→2, 2→3 so that each name is freed before it is needed."""
    line: dict[Entry, None] = {}
    holder: Entry | None = entry
    while holder in waiting:
        assert holder and holder.parent
        wish = waiting[holder]
        if holder in line:  # a ring: one file steps aside
            here = holder.parent.path.split("/") if holder.parent.parent else []
            aside = wish._replace(folder=here, name="moving " + holder.name[-60:])
            name = free_name(workspace, holder, aside, other_stems(holder, aside.name))
            for member, new in with_followers(holder, name, wish.followers):
                workspace.move(member, here, new, "steps aside")
            break
        line[holder] = None
        try:
            holder = workspace.check_move(holder, wish.folder, wish.name)
        except ToolError:
            break
    return list(reversed(line))
