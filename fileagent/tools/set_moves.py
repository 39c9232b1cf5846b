"""One call that moves or renames a whole selection."""

from dataclasses import replace

from ..common.errors import ToolError
from ..contents.facts import Facts, Missing
from ..selection.actions import SetMove
from ..selection.filters import Test, exception_tests
from ..selection.new_names import Renamer
from ..selection.search import Selected, in_order, select
from ..selection.templates import Context, Template
from ..workspace.kinds import EXTENSIONS, known_kind, type_test
from ..workspace.placing import Wish, as_reason, leave, place
from ..workspace.protected import Guard
from ..workspace.sidecars import Sidecars
from ..workspace.view import Entry, Workspace


def move_set(workspace: Workspace, move: SetMove) -> Selected:
    """Stage the moves, and return what was selected."""
    renamer = Renamer(move)
    if not move.to and not renamer.changes:
        raise ToolError("Nothing to do. Give a folder in to, or a way to rename.")
    to = Template("/".join(workspace.jail.split(move.to))) if move.to else None
    if to and "subfolder" in to.fields:  # with the top level alone it would always be empty
        move = replace(move, subfolders=True)
    bound_for = None
    if to:  # a destination that is wrong for every file is the call's error, not each file's
        fixed = to.fixed_start.rpartition("/")[0] if to.fields else to.text
        nearest, missing = workspace.nearest(workspace.jail.split(fixed))
        bound_for = None if missing else nearest
    found = select(workspace, move, bound_for)
    context = Context(workspace, Facts(workspace), found.folder, move.date)
    followers = _pair_sidecars(workspace, found, move)
    counts = move.number or "{n}" in move.rename or "{n:" in move.rename
    order = move.order or ("oldest" if counts and move.date != "auto" else "name")
    files = in_order(list(followers), order, move, context.facts, found.left)
    if to and "topic" in to.fields:
        from ..contents.meaning import sort_by_topic

        parent = workspace.jail.split(to.fixed_start.rpartition("/")[0])
        context.topics = sort_by_topic(workspace, files, move.topics, parent, found.folder)

    # Once files are gathered, {folder} would name the gathering place and pile up in front.
    gathers = move.subfolders and to and "{folder}" in move.rename and "subfolder" not in to.fields
    wishes: dict[Entry, Wish] = {}
    counters: dict[tuple[str, ...], int] = {}
    for done, entry in enumerate(files, 1):
        workspace.progress("Reading", done, len(files))
        context.date_used, context.counter = "", len(wishes) + renamer.first_number
        try:
            folder = _destination(entry, to, context)
            context.counter = counters.get(tuple(folder), renamer.first_number)
            renames = renamer.changes and not (gathers and folder == _here(entry))
            name = renamer.name_for(entry, context) if renames else entry.name
        except (Missing, ToolError) as error:
            found.left[entry] = as_reason(error)
            continue
        counters[tuple(folder)] = context.counter + 1
        original = found.originals.get(entry)
        note = f"a copy of {original.path}" if original else context.date_used
        wishes[entry] = Wish(folder, name, followers[entry], note)
    for entry, reason in found.left.items():
        leave(workspace, entry, followers.get(entry, []), reason)
    place(workspace, wishes)
    return found


def _destination(entry: Entry, to: Template | None, context: Context) -> list[str]:
    here = _here(entry)
    if to is None:
        return here
    path, base, below = "", None, ""
    for field, value in to.fill(entry, context):
        if field == "subfolder":
            base, below = path, value
        path += value
    if base is not None and f"/{below}".endswith(tail := path.removeprefix(base + below)):
        path = path.removesuffix(tail)  # "{subfolder}/Old" never gives "Old/Old"
    if here:
        filed, start = _split(path if base is None else base), _split(context.start.path)
        if here[: len(filed)] == filed and start[: len(filed)] != filed:
            return here  # already filed there, by an earlier run or by hand
    return _split(path)


def _here(entry: Entry) -> list[str]:
    assert entry.parent
    return _split(entry.parent.path)


def _split(path: str) -> list[str]:
    return list(filter(None, path.split("/")))


def _pair_sidecars(
    workspace: Workspace, found: Selected, move: SetMove
) -> dict[Entry, list[Entry]]:
    """The selected files that move in their own right, each with those that follow it."""
    guard, chosen = Guard(workspace), set(found.files)
    exact = [kind for kind in move.kind if known_kind(kind) not in EXTENSIONS.keys() - {"subtitle"}]
    asked_for = type_test(exact, move.ext)
    may_go: list[Test] = [lambda entry: not guard.reason(entry), *exception_tests(move)]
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
            paired[entry] = [f for f in following if all(test(f) for test in may_go)]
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
