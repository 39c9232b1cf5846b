"""The new name that a set move gives a file. Doing it twice changes nothing more."""

import re

from ..errors import ToolError
from ..text import from_printable
from .names import loose, split_name
from .selection import SetMove
from .templates import Context, Template
from .workspace import Entry

_SPECIAL = {"{digits}": r"^\d+[ ._)-]*", "{brackets}": r"\s*[(\[（【][^)\]）】]*[)\]）】]"}


class Renamer:
    def __init__(self, move: SetMove) -> None:
        self._move, self.first_number = move, 1
        text = move.rename
        if move.number:
            text, self.first_number = _from_example(move.number, text)
        if "/" in text or "\\" in text:
            raise ToolError("A new name cannot hold / or \\. Give the folder in to.")
        if move.by and not move.replace:
            raise ToolError("by needs replace, the text that it replaces.")
        self._template = Template(text.removesuffix(".{ext}")) if text else None
        self.changes = bool(text or move.replace or move.case or move.pad or move.new_ext)

    def name_for(self, entry: Entry, context: Context) -> str:
        move = self._move
        stem, ext = split_name(entry.name)
        if self._template:
            stem = _filled(self._template.fill(entry, context), stem, ext)
        if move.replace:
            if ext and move.replace.lower().endswith(ext.lower()) and "." in move.by:
                stem, ext = split_name(_replaced(stem + ext, move.replace, move.by))
            else:
                stem = _replaced(stem, move.replace, move.by)
        if move.pad:
            stem = re.sub(r"\d+", lambda digits: digits[0].zfill(move.pad), stem)
        if move.new_ext:
            ext = "." + move.new_ext.strip(" *.")
        if move.case == "lower":
            stem, ext = stem.lower(), ext.lower()
        elif move.case == "upper":
            stem = stem.upper()
        elif move.case == "title":
            stem = re.sub(r"[^\W\d_]+('[^\W\d_]+)?", lambda word: word[0].capitalize(), stem)
        return stem + ext if stem.strip() else ""


def _from_example(example: str, template: str) -> tuple[str, int]:
    """Turn "scan_007.pdf" into "scan_{n:3}", starting at 7."""
    stem = split_name(example)[0]
    match = re.search(r"\d{1,9}(?=\D*$)", stem)
    if not match:
        return template or stem + "_{n}", 1
    counter = f"{{n:{len(match[0])}}}"
    if "{n" in template:
        return re.sub(r"\{n(:\w*)?\}", counter, template), int(match[0])
    return stem[: match.start()] + counter + stem[match.end() :], int(match[0])


def _filled(pieces: list[tuple[str, str]], stem: str, ext: str) -> str:
    if any(field == "name" for field, _ in pieces):
        # A name that already has this prefix or suffix, with whatever date or number, keeps it.
        shape = "".join(_shape(field, value) for field, value in pieces)
        if re.fullmatch(shape, loose(stem), re.DOTALL):
            return stem
    result = "".join(value for _, value in pieces)
    return result[: -len(ext)] if ext and result.lower().endswith(ext.lower()) else result


def _shape(field: str, value: str) -> str:
    if field == "name":
        return ".+"
    literal = re.escape(loose(value))
    varies = field in ("date", "time", "year", "month", "day", "n")
    return re.sub(r"\d", r"\\d", literal) if varies else literal


def _replaced(stem: str, old: str, new: str) -> str:
    if old in _SPECIAL:
        return re.sub(_SPECIAL[old], lambda _: new, stem).strip()
    old = loose(from_printable(old))
    pattern = re.escape(old)
    if old.lower() in new.lower() and old.lower() != new.lower():
        pattern = f"{re.escape(new)}|{pattern}"  # so that "v" to "ver" never gives "verer"
    result, count = re.subn(pattern, lambda _: new, loose(stem), flags=re.IGNORECASE)
    if not count:
        return stem
    return result if new else re.sub(" {2,}", " ", result).strip()
