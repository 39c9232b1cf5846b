"""One call that moves or renames a whole selection."""

from collections.abc import Callable
from functools import cache

from ..common.errors import ToolError
from ..contents.facts import Missing
from ..selection.arguments import Values
from ..selection.fields import Context
from ..selection.filters import FILTERS
from ..selection.new_names import Renamer
from ..selection.search import LooksAt, Search
from ..selection.templates import Template
from ..workspace.kinds import EXTENSIONS, known_kind, type_test
from ..workspace.placing import WantedPlace, leave, place
from ..workspace.plan import NO_NOTE, Note
from ..workspace.protected import Guard
from ..workspace.sidecars import Sidecars
from ..workspace.view import Entry, Workspace


def move_set(workspace: Workspace, move: Values) -> Search:
    """Stage the moves, and return what was selected."""
    renamer = Renamer(move)
    if not move.to and not renamer.changes:
        raise ToolError("Nothing to do. Give a folder in to, or a way to rename.")
    to = Template("/".join(workspace.jail.split(move.to))) if move.to else None
    if to and "subfolder" in to.fields:  # with the top level alone it would always be empty
        move.subfolders = True
    destination = None
    if to:  # a destination that is wrong for every file is the call's error, not each file's
        fixed = to.fixed_start.rpartition("/")[0] if to.fields else to.text
        nearest, missing = workspace.nearest(workspace.jail.split(fixed))
        destination = None if missing else nearest
    found = Search(workspace, FILTERS, move, destination)
    context = Context(workspace, found.facts, found.folder, move.date)
    followers = _pair_sidecars(workspace, found, move)
    counts = move.number or "{n}" in move.rename or "{n:" in move.rename
    order = move.order or ("oldest" if counts and move.date != "auto" else "name")
    files = found.in_order(list(followers), order)
    if to and "topic" in to.fields:
        from ..contents.meaning import sort_by_topic

        parent = workspace.jail.split(to.fixed_start.rpartition("/")[0])
        context.topics = sort_by_topic(workspace, files, move.topics, parent, found.folder)

    # Once files are gathered, {folder} would name the gathering place and pile up in front.
    gathers = move.subfolders and to and "{folder}" in move.rename and "subfolder" not in to.fields
    places: dict[Entry, WantedPlace] = {}
    counters: dict[tuple[str, ...], int] = {}
    for done, entry in enumerate(files, 1):
        workspace.progress("Reading", done, len(files))
        context.date_used, context.counter = "", len(places) + renamer.first_number
        try:
            folder = _destination(entry, to, context)
            context.counter = counters.get(tuple(folder), renamer.first_number)
            renames = renamer.changes and not (gathers and folder == entry.folder.parts)
            name = renamer.name_for(entry, context) if renames else entry.name
        except (Missing, ToolError) as error:
            found.left[entry] = error.reason if isinstance(error, ToolError) else str(error)
            continue
        counters[tuple(folder)] = context.counter + 1
        note = Note("date", context.date_used) if context.date_used else NO_NOTE
        if original := found.originals.get(entry):
            note = Note("other", f"a copy of {original.path}")
        places[entry] = WantedPlace(folder, name, followers[entry], note)
    for entry, reason in found.left.items():
        leave(workspace, entry, followers.get(entry, []), reason)
    place(workspace, places)
    return found


def _destination(entry: Entry, to: Template | None, context: Context) -> list[str]:
    here = entry.folder.parts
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
        filed, start = _split(path if base is None else base), context.start.parts
        if here[: len(filed)] == filed and start[: len(filed)] != filed:
            return here  # already filed there, by an earlier run or by hand
    return _split(path)


def _split(path: str) -> list[str]:
    return list(filter(None, path.split("/")))


def _pair_sidecars(workspace: Workspace, found: Search, move: Values) -> dict[Entry, list[Entry]]:
    """The selected files that move in their own right, each with those that follow it."""
    guard, chosen = Guard(workspace), set(found.files)
    exact = [kind for kind in move.kind if known_kind(kind) not in EXTENSIONS.keys() - {"subtitle"}]
    asked_for = type_test(exact, move.ext)
    may_go = [lambda e: not guard.reason(e), *found.tests(LooksAt.EXCEPTION, LooksAt.EXCEPTION)]
    sidecars_in = cache(lambda folder: Sidecars(workspace.children(folder).values()))
    paired = {}
    for entry in found.files:
        sidecars = sidecars_in(entry.folder)
        owner = sidecars.owner.get(entry)
        page = _saved_page(entry, found.folder, sidecars_in)
        if page:
            if page not in chosen:
                found.left[entry] = f"it stays with {page.name}"
        elif owner is None or (owner not in chosen and (asked_for(entry.name) or move.name)):
            following = sidecars.followers.get(entry, ())
            paired[entry] = [f for f in following if all(test(f) for test in may_go)]
        elif owner not in chosen:
            found.left[entry] = f"it stays with {owner.name}"
    return paired


def _saved_page(entry: Entry, top: Entry, sidecars_in: Callable[[Entry], Sidecars]) -> Entry | None:
    """The page whose "_files" folder holds this file, if there is one."""
    while (entry := entry.folder) is not top:
        if page := sidecars_in(entry.folder).owner.get(entry):
            return page
    return None
