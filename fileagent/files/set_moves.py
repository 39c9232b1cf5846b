"""One call that moves or renames a whole selection."""

from ..errors import ToolError
from .facts import Facts, Missing
from .kinds import EXTENSIONS, known_kind, type_test
from .placing import Wish, as_reason, place
from .protected import Guard
from .renaming import Renamer
from .select import Selected, in_order, select
from .selection import SetMove
from .sidecars import Sidecars
from .templates import Context, Template
from .workspace import Entry, Workspace


def move_set(workspace: Workspace, move: SetMove) -> Selected:
    """Stage the moves, and return what was selected."""
    renamer = Renamer(move)
    if not move.to and not renamer.changes:
        raise ToolError("Nothing to do. Give a folder in to, or a way to rename.")
    to = Template("/".join(workspace.jail.split(move.to))) if move.to else None
    if to:  # a destination that is wrong for every file is the call's error, not each file's
        fixed = to.fixed_start.rpartition("/")[0] if to.fields else to.text
        workspace.nearest(workspace.jail.split(fixed))
    found = select(workspace, move)
    context = Context(workspace, Facts(workspace), found.folder, move.date)
    followers = _pair_sidecars(workspace, found, move)
    files = in_order(list(followers), move.order, move, context.facts)
    if to and "topic" in to.fields:
        from .meaning import sort_by_topic

        parent = workspace.jail.split(to.fixed_start.rpartition("/")[0])
        context.topics = sort_by_topic(workspace, files, move.topics, parent, found.folder)

    wishes: dict[Entry, Wish] = {}
    counters: dict[tuple[str, ...], int] = {}
    for done, entry in enumerate(files, 1):
        workspace.progress("Reading", done, len(files))
        context.date_used, context.counter = "", len(wishes) + renamer.first_number
        try:
            folder = _destination(entry, to, context)
            context.counter = counters.get(tuple(folder), renamer.first_number)
            name = renamer.name_for(entry, context) if renamer.changes else entry.name
        except (Missing, ToolError) as error:
            found.left[entry] = as_reason(error)
            continue
        counters[tuple(folder)] = context.counter + 1
        original = found.originals.get(entry)
        note = f"a copy of {original.path}" if original else context.date_used
        wishes[entry] = Wish(folder, name, followers[entry], note)
    for entry, reason in found.left.items():
        workspace.skip(entry, reason)
    place(workspace, wishes)
    return found


def _destination(entry: Entry, to: Template | None, context: Context) -> list[str]:
    assert entry.parent
    here = _split(entry.parent.path)
    if to is None:
        return here
    path, base = "", None
    for field, value in to.fill(entry, context):
        base = path if field == "subfolder" else base
        path += value
    if here:
        filed, start = _split(path if base is None else base), _split(context.start.path)
        if here[: len(filed)] == filed and start[: len(filed)] != filed:
            return here  # already filed there, by an earlier run or by hand
    return _split(path)


def _split(path: str) -> list[str]:
    return list(filter(None, path.split("/")))


def _pair_sidecars(
    workspace: Workspace, found: Selected, move: SetMove
) -> dict[Entry, list[Entry]]:
    """The selected files that move in their own right, each with those that follow it."""
    guard, chosen = Guard(workspace), set(found.files)
    exact = [kind for kind in move.kind if known_kind(kind) not in EXTENSIONS.keys() - {"subtitle"}]
    asked_for = type_test(exact, move.ext)
    excepted = type_test(move.skip_kind, [])
    folders: dict[Entry, Sidecars] = {}
    paired = {}
    for entry in found.files:
        assert entry.parent
        if entry.parent not in folders:
            folders[entry.parent] = Sidecars(workspace.children(entry.parent).values())
        sidecars = folders[entry.parent]
        owner = sidecars.owner.get(entry)
        page = entry.parent is not found.folder and _saved_page(workspace, entry, found, folders)
        if page:
            if page not in chosen:
                found.left[entry] = f"it stays with {page.name}"
        elif owner is None or (owner not in chosen and (asked_for(entry.name) or move.name)):
            following = sidecars.followers.get(entry, ())
            paired[entry] = [f for f in following if not guard.reason(f) and not excepted(f.name)]
        elif owner not in chosen:
            found.left[entry] = f"it stays with {owner.name}"
    return paired


def _saved_page(
    workspace: Workspace, entry: Entry, found: Selected, folders: dict[Entry, Sidecars]
) -> Entry | None:
    """The page whose "_files" folder holds this file, if there is one."""
    folder = entry.parent
    while folder and folder.parent and folder is not found.folder:
        if folder.parent not in folders:
            folders[folder.parent] = Sidecars(workspace.children(folder.parent).values())
        if page := folders[folder.parent].owner.get(folder):
            return page
        folder = folder.parent
    return None
