"""The folder that a set move sends a file to. Doing it twice changes nothing more."""

import re
from functools import lru_cache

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
        return _split(context.so_far)
    path, base, below = "", None, ""
    for field, value in pieces:
        if field == "subfolder":
            base, below = path, value
        path += value
    if base is not None and f"/{below}".endswith(tail := path.removeprefix(base + below)):
        path = path.removesuffix(tail)  # "{subfolder}/Old" never gives "Old/Old"
    filed = _split(path if base is None else base)
    is_filed = here[: len(filed)] == filed and context.start.parts[: len(filed)] != filed
    if "folder" in to.fields or (base is not None and (is_filed or _split(path) == here)):
        context.filed_from = _origin(here, pieces)
    return here if is_filed or context.filed_from is not None else _split(path)


def _origin(here: list[str], pieces: list[tuple[str, str]]) -> str | None:
    """What {folder} or {subfolder} was, if the template could have given this place."""
    path = "".join(_MARKS.get(field, value) for field, value in pieces)
    pattern = re.escape("".join(f"/{part}" for part in _split(path)))
    pattern = pattern.replace("/\1", "(?:/(.+))?").replace("\1", "(.*)").replace("\0", "([^/]+)")
    match = re.fullmatch(pattern, "".join(f"/{part}" for part in here), re.DOTALL)
    return (match[1] or "") if match else None


@lru_cache(maxsize=1000)  # so that the files of one destination share one list
def _split(path: str) -> list[str]:
    return list(filter(None, path.split("/")))
