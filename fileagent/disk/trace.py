"""Follows files and folders through the journals, without looking at the disk.

A path is a poor way to remember a file: it changes whenever a folder above it moves. So a place
here is a name in a folder that is itself followed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..workspace.plan import Stamp, Step


class Item:
    """One file or folder, whatever its name is now."""

    __slots__ = ("exists", "is_folder", "name", "parent", "stamp")

    def __init__(self, parent: "Item | None", name: str, is_folder: bool) -> None:
        self.parent, self.name, self.is_folder = parent, name, is_folder
        self.exists = True
        self.stamp: Stamp | None = None

    @property
    def inode(self) -> int | None:
        return self.stamp.inode if self.stamp else None

    @property
    def place(self) -> "Place | None":
        return Place(self.parent, self.name) if self.exists and self.parent else None

    @property
    def path(self) -> str:
        return Place(self.parent, self.name).path if self.parent else ""


class Place(NamedTuple):
    folder: Item
    name: str

    @property
    def path(self) -> str:
        return f"{self.folder.path}/{self.name}" if self.folder.parent else self.name


class Hop(NamedTuple):
    """What a step did to an item. None is nowhere: a folder not yet made, or removed."""

    item: Item
    before: Place | None
    after: Place | None


class Trace:
    def __init__(self, key: Callable[[str], str]) -> None:
        self.top = Item(None, "", is_folder=True)
        self._key = key
        self._present: dict[tuple[Item | None, str], Item] = {}
        self._removed: dict[tuple[Item | None, str], list[Item]] = {}

    def follow(self, steps: Iterable[Step]) -> list[Hop]:
        return [self._follow(step) for step in steps]

    def _follow(self, step: Step) -> Hop:
        is_folder = step.is_folder or step.action != "move"
        item = self._item(self._place(step.source or step.target), is_folder)
        item.stamp = step.stamp or item.stamp
        if step.action == "mkdir":
            return Hop(item, None, item.place)
        before, slot = item.place, (item.parent, self._key(item.name))
        del self._present[slot]
        if step.action == "rmdir":
            item.exists = False
            self._removed.setdefault(slot, []).append(item)
        else:
            item.parent, item.name = self._place(step.target)
            self._put(item)
        return Hop(item, before, item.place)

    def _place(self, path: str) -> Place:
        *folders, name = path.split("/")
        folder = self.top
        for folder_name in folders:
            folder = self._item(Place(folder, folder_name), is_folder=True)
        return Place(folder, name)

    def _item(self, place: Place, is_folder: bool) -> Item:
        slot = (place.folder, self._key(place.name))
        item = self._present.get(slot)
        if item is None or item.is_folder != is_folder:
            # A folder made where others were removed stands for the last of them, which is
            # the order in which an undo brings them back.
            removed = self._removed.get(slot) if is_folder else None
            item = removed.pop() if removed else Item(*place, is_folder)
            item.exists, item.name, item.stamp = True, place.name, None
            self._put(item)
        return item

    def _put(self, item: Item) -> None:
        slot = (item.parent, self._key(item.name))
        if displaced := self._present.get(slot):
            displaced.exists = False  # nothing is ever replaced, so someone else took it away
        self._present[slot] = item


def still_in_force(hops: list[Hop], undos: list[tuple[bool, list[Hop]]]) -> list[Hop]:
    """A run's hops, less those that its undos (True) took back and no redo (False) made again.

    Where an item is now cannot tell this, since it may have been at one place twice.
    """
    if not undos:
        return hops
    standing: defaultdict[Item, list[Hop]] = defaultdict(list)
    taken_back: defaultdict[Item, list[Hop]] = defaultdict(list)
    for hop in hops:
        standing[hop.item].append(hop)
    for backwards, later_hops in undos:
        for item, _left, reached in later_hops:
            source, sink = (standing, taken_back) if backwards else (taken_back, standing)
            stops = [hop.before if backwards else hop.after for hop in reversed(source[item])]
            for _ in range(stops.index(reached) + 1 if reached in stops else 0):
                sink[item].append(source[item].pop())
    kept = {id(hop) for route in standing.values() for hop in route}
    return [hop for hop in hops if id(hop) in kept]
