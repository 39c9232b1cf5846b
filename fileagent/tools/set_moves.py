"""One call that moves or renames a whole selection."""

from collections.abc import Callable
from typing import TypeVar

from ..common.errors import ToolError
from ..contents.facts import Missing
from ..selection.arguments import Values
from ..selection.destinations import destination
from ..selection.fields import Context
from ..selection.filters import FILTERS
from ..selection.new_names import Renamer
from ..selection.numbering import numbers
from ..selection.search import Search
from ..selection.sets import moving_sets
from ..selection.templates import Template
from ..workspace.placing import Endings, WantedPlace, endings, leave, place
from ..workspace.plan import NO_NOTE, Note
from ..workspace.view import Entry, Workspace

T = TypeVar("T")
_NO_FOLLOWERS: Endings = {}  # shared, as a million empty ones would take 64 MB


def move_set(workspace: Workspace, move: Values) -> Search:
    """Stage the moves, and return what was selected."""
    return _SetMove(workspace, move).stage()


class _SetMove:
    def __init__(self, workspace: Workspace, move: Values) -> None:
        self.workspace, self.move, self.renamer = workspace, move, Renamer(move)
        if not move.to and not self.renamer.changes:
            raise ToolError("Nothing to do. Give a folder in to, or a way to rename.")
        self.to = Template("/".join(workspace.jail.split(move.to))) if move.to else None
        self.fields = self.to.fields if self.to else []
        move.subfolders |= "subfolder" in self.fields  # at the top alone it would always be empty
        self.found = Search(workspace, FILTERS, move, self._fixed_destination())
        self.context = Context(workspace, self.found.facts, self.found.folder, move.date)
        self.sets = moving_sets(self.found, parts_twins="ext" in self.fields or bool(move.new_ext))
        self.chosen = set(self.found.files) if any(self.sets.values()) else set()
        self.numbers: dict[Entry, int | None] = {}

    def stage(self) -> Search:
        move, renamer, context = self.move, self.renamer, self.context
        order = move.order or ("oldest" if renamer.counts and move.date != "auto" else "name")
        files = self.found.in_order(list(self.sets), order)
        if self.to and "topic" in self.fields:
            from ..contents.meaning import sort_by_topic  # it imports numpy

            parent = self.workspace.jail.split(self.to.fixed_start.rpartition("/")[0])
            context.topics = sort_by_topic(
                self.workspace, files, move.topics, parent, context.start
            )
        if renamer.counts:
            shapes = self._for_each(files, self._folder_and_shape)
            self.numbers, files = (
                numbers(self.workspace, shapes, renamer.first_number),
                list(shapes),
            )
        places = self._for_each(files, self._place)
        for entry, reason in self.found.left.items():
            leave(self.workspace, entry, self.sets.get(entry, []), reason)
        place(self.workspace, places)
        return self.found

    def _fixed_destination(self) -> Entry | None:
        """A destination that is wrong for every file is the call's error, not each file's."""
        if not self.to:
            return None
        fixed = self.to.fixed_start.rpartition("/")[0] if self.fields else self.to.text
        nearest, missing = self.workspace.nearest(self.workspace.jail.split(fixed))
        return None if missing else nearest

    def _for_each(self, files: list[Entry], work: Callable[[Entry], T]) -> dict[Entry, T]:
        """A file for which it fails is left, with the reason."""
        results: dict[Entry, T] = {}
        for done, entry in enumerate(files, 1):
            self.workspace.progress("Reading", done, len(files))
            self.context.date_used = ""
            self.context.counter = len(results) + self.renamer.first_number
            try:
                results[entry] = work(entry)
            except (Missing, ToolError) as error:
                self.found.left[entry] = (
                    error.reason if isinstance(error, ToolError) else str(error)
                )
        return results

    def _folder_and_shape(self, entry: Entry) -> tuple[list[str], str]:
        folder = destination(entry, self.to, self.context)
        self.context.counter = self.renamer.first_number
        return folder, self.renamer.shape_for(entry, self.context)

    def _place(self, entry: Entry) -> WantedPlace:
        context, renamer = self.context, self.renamer
        folder, name = destination(entry, self.to, context), entry.name
        followers = endings(entry, self.sets[entry]) if self.sets[entry] else _NO_FOLLOWERS
        number = self.numbers.get(entry, context.counter)
        if renamer.changes and number is not None and not self._is_gathered(entry, folder):
            context.counter = number
            name = renamer.name_for(entry, context)
            for follower in filter(self.chosen.__contains__, followers):
                followers[follower] = renamer.ending_for(followers[follower])
        note = Note("date", context.date_used) if context.date_used else NO_NOTE
        if original := self.found.originals.get(entry):
            note = Note("other", f"a copy of {original.path}")
        return WantedPlace(folder, name, followers, note)

    def _is_gathered(self, entry: Entry, folder: list[str]) -> bool:
        """Once files are gathered, {folder} would name the gathering place and pile up in front."""
        is_unknown = self.to and self.move.subfolders and self.context.filed_from is None
        return bool(is_unknown and self.renamer.uses_folder and folder == entry.folder.parts)
