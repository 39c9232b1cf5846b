"""Staging changes to files and folders that are named one by one."""

from ..errors import ToolError
from ..text import from_printable, quoted
from .kinds import kind_of
from .lookup import existing
from .names import split_name
from .placing import FOLLOWS, Wish, free_name, other_stems, place, with_followers
from .protected import Guard
from .select import TRASH
from .sidecars import Sidecars
from .workspace import Entry, Workspace


def move_one(workspace: Workspace, source: str, target: str, name: str = "") -> None:
    parts = workspace.jail.split(target)
    if not target.strip():
        raise ToolError('The target is empty. Give a folder such as "archive/", or a new name.')
    entry = _followed(workspace, source) or existing(workspace, source)
    there = workspace.find(parts)
    is_folder = (
        target.endswith(("/", "\\"))
        or bool(name)
        or not parts
        or (there is not None and there.is_folder and there is not entry)
        or (
            not entry.is_folder and bool(split_name(entry.name)[1]) and not split_name(parts[-1])[1]
        )
    )
    if is_folder:
        _stage(workspace, entry, parts, _completed(entry, name) if name else entry.name)
    else:
        # A name that only looks the same, such as its NFC form, leaves the bytes as they are.
        same = entry.parent and workspace.lookalike(entry.parent, parts[-1]) is entry
        recased = workspace.key(parts[-1]) == workspace.key(entry.name)
        _stage(workspace, entry, parts[:-1], entry.name if same and not recased else parts[-1])


def rename_one(workspace: Workspace, source: str, name: str) -> None:
    entry = existing(workspace, source)
    here = entry.path.split("/")[:-1]
    _stage(workspace, entry, here, _completed(entry, name.removeprefix("/".join(here) + "/")))


def merge(workspace: Workspace, source: str, target: str) -> None:
    folder = existing(workspace, source, "folder")
    parts = workspace.jail.split(target)
    if folder is workspace.top or workspace.nearest(parts)[0].is_within(folder):
        raise ToolError(f"{quoted(folder.shown)} cannot be merged into itself. Choose another.")
    guard = Guard(workspace)
    if reason := guard.reason(folder):
        raise ToolError(f"{quoted(folder.shown)} is not merged: {reason}. Move it whole instead.")
    _pour(workspace, guard, folder, parts)


def remove_empty(workspace: Workspace, folder: Entry, guard: Guard) -> None:
    """Remove the folders below this one that hold nothing, and then it too if it is empty."""
    for entry in list(workspace.children(folder).values()):
        if entry.is_folder and not guard.reason(entry):
            remove_empty(workspace, entry, guard)
    if folder.parent and not workspace.children(folder):
        workspace.remove_folder(folder)


def _pour(workspace: Workspace, guard: Guard, folder: Entry, parts: list[str]) -> None:
    entries = list(workspace.children(folder).values())
    sidecars, in_use, wishes = Sidecars(entries), guard.in_use(folder), {}
    for entry in entries:
        reason = guard.reason(entry) or in_use.get(entry)
        twin = workspace.find([*parts, entry.name]) if entry.is_folder else None
        if reason and not (entry.is_folder and guard.moves_whole(entry)):
            workspace.skip(entry, reason)
        elif twin and twin.is_folder and twin is not folder and not (reason or guard.reason(twin)):
            _pour(workspace, guard, entry, [*parts, entry.name])
        elif entry not in sidecars.owner:
            wishes[entry] = Wish(parts, entry.name, sidecars.followers.get(entry, []))
    place(workspace, wishes)
    if not workspace.children(folder):
        workspace.remove_folder(folder)


def _completed(entry: Entry, name: str) -> str:
    """A new name given without the file's extension keeps it."""
    name, ext = from_printable(name), split_name(entry.name)[1]
    given = split_name(name)[1]
    has_own = given and (given.lower() == ext.lower() or kind_of(name) != "other" or len(given) < 5)
    return name if entry.is_folder or has_own or not name.strip(". ") else name + ext


def _followed(workspace: Workspace, source: str) -> Entry | None:
    """A sidecar that has left with its file can still be named by its old path."""
    parts = workspace.jail.split(source)
    if workspace.find(parts) is None:
        for step in reversed(workspace.steps):
            if step.source == "/".join(parts):
                return workspace.find(step.target.split("/")) if step.note == FOLLOWS else None
    return None


def _stage(workspace: Workspace, entry: Entry, folder: list[str], name: str) -> None:
    workspace.check_move(entry, folder, name)
    assert entry.parent
    sidecars = Sidecars(workspace.children(entry.parent).values())
    wish = Wish(folder, name, sidecars.followers.get(entry, []))
    free = free_name(workspace, entry, wish, other_stems(entry, name))
    if free != name and folder != [TRASH]:  # nobody minds a name in the trash
        taken, offer = ("/".join([*folder, choice]) for choice in (name, free))
        raise ToolError(
            f"{quoted(taken)} is taken, and nothing is overwritten. {quoted(offer)} is free."
        )
    for member, new in with_followers(entry, free, wish.followers):
        workspace.move(member, folder, new, "" if member is entry else FOLLOWS)
