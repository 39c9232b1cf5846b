"""The folder that a set move sends a file to. Doing it twice changes nothing more."""

import re

from ..workspace.names import folded
from ..workspace.view import Entry
from .fields import Context
from .templates import Template

_MARKS = {"folder": "\0", "subfolder": "\1"}  # no name holds these


def destination(entry: Entry, to: Template | None, context: Context) -> list[str]:
    """If an earlier run has filed it, `context.filed_from` is set to the folder that it was in."""
    here, context.filed_from = entry.folder.parts, None
    if to is None:
        return here
    pieces = to.fill(entry, context)
    if not here:
        return _spelled_alike(context.so_far, to, context)
    path, base, below = "", None, ""
    for field, value in pieces:
        if field == "subfolder":
            base, below = path, value
        path += value
    if base is not None and f"/{below}".endswith(tail := path.removeprefix(base + below)):
        path = path.removesuffix(tail)  # "{subfolder}/Old" never gives "Old/Old"
    filed = _spelled_alike(path if base is None else base, to, context)
    is_filed = here[: len(filed)] == filed and context.start.parts[: len(filed)] != filed
    if "folder" in to.fields or (base is not None and (is_filed or _split(path) == here)):
        context.filed_from = _origin(here, pieces)
    is_filed |= context.filed_from is not None
    return here if is_filed else _spelled_alike(path, to, context)


def _spelled_alike(path: str, to: Template, context: Context) -> list[str]:
    """Values that differ only in case share a folder: one that exists, or one with capitals."""
    if path not in context.spelled:
        parts = _split(path)
        for depth in range(to.fixed_start.count("/") if to.fields else len(parts), len(parts)):
            above = tuple(parts[:depth])
            if above not in context.spellings:
                folder = context.workspace.find(list(above))
                inside = context.workspace.subfolders(folder) if folder and folder.is_folder else ()
                context.spellings[above] = {folded(each.name): each.name for each in inside}
                context.spellings[above] |= {each.name: each.name for each in inside}
            known = context.spellings[above]
            name = parts[depth]
            parts[depth] = known.get(name) or known.setdefault(folded(name), name)
            is_better = parts[depth].islower() and not name.islower()
            if is_better and not context.workspace.find(parts[: depth + 1]):
                parts[depth] = known[folded(name)] = name
                context.is_respelled = True
        context.spelled[path] = parts
    return context.spelled[path]


def _origin(here: list[str], pieces: list[tuple[str, str]]) -> str | None:
    """What {folder} or {subfolder} was, if the template could have given this place."""
    path = "".join(_MARKS.get(field, value) for field, value in pieces)
    pattern = re.escape("".join(f"/{part}" for part in _split(path)))
    pattern = pattern.replace("/\1", "(?:/(.+))?").replace("\1", "(.*)").replace("\0", "([^/]+)")
    match = re.fullmatch(pattern, "".join(f"/{part}" for part in here), re.DOTALL)
    return (match[1] or "") if match else None


def _split(path: str) -> list[str]:
    return list(filter(None, path.split("/")))
