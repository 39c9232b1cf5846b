"""The new name that a set move gives a file. Doing it twice changes nothing more."""

import re

from ..common.errors import ToolError
from ..common.text import from_printable
from ..contents.facts import Missing
from ..workspace.kinds import kind_of
from ..workspace.names import loose, split_name
from ..workspace.view import Entry
from .arguments import Values
from .fields import Context
from .templates import Template

_DATES = "date", "year", "month", "day", "time"
_SPECIAL = {"{digits}": r"^\d+[ ._)-]*", "{brackets}": r"\s*[(\[（【][^)\]）】]*[)\]）】]"}

# Accents may be stored apart from their letters, and "2nd" and "it's" are one word each.
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f]|['’](?=\w))*")


class Renamer:
    def __init__(self, move: Values) -> None:
        self._move, self.first_number = move, 1
        text = move.rename
        if move.number:
            text, self.first_number = _from_example(move.number, text)
        if "/" in text or "\\" in text:
            raise ToolError("A new name cannot hold / or \\. Give the folder in to.")
        if move.by and not move.replace:
            raise ToolError("by needs replace, the text that it replaces.")
        if move.new_ext and not move.new_ext.strip(" *."):
            raise ToolError('new_ext is blank. Give an extension, such as "jpg".')
        self._template = Template(text.removesuffix(".{ext}")) if text else None
        self.counts = bool(self._template and "n" in self._template.fields)
        self.uses_folder = "{folder}" in text
        self.changes = bool(text or move.replace or move.case or move.pad or move.new_ext)

    def name_for(self, entry: Entry, context: Context) -> str:
        stem, ext = split_name(entry.name)
        if self._template:
            stem = _filled(self._template.fill(entry, context), stem, ext, self._move)
        stem, ext = self._edited(stem, ext)
        if self._move.new_ext:
            ext = "." + self._move.new_ext.strip(" *.")
        if stem.startswith(".") and not self._move.rename.startswith("."):
            raise Missing("its new name would start with a dot, which hides it")
        return stem + (ext.lower() if self._move.case == "lower" else ext) if stem.strip() else ""

    def ending_for(self, ending: str) -> str:
        """Edit what a follower's name has after the shared stem, such as "_HEVC.MOV"."""
        own, ext = split_name("x" + ending)
        if self._move.replace and self._move.replace.strip(" ._-"):
            own = "x" + _replaced(own[1:], self._move.replace, self._move.by)
        return (own[1:] + ext).lower() if self._move.case == "lower" else own[1:] + ext

    def shape_for(self, entry: Entry, context: Context) -> str:
        """A pattern for the stems of this file's sequence. Its first group is the number."""
        assert self._template
        pieces, shape = self._template.fill(entry, context), ""
        for field, value in pieces:
            if field == "n":
                width = len(value) if value[0] == "0" else 1
                shape += rf"(\d{{{width}}})" if "name" in dict(pieces) else rf"(\d{{{width},9}})"
            elif field in ("", "folder", "subfolder", *_DATES):
                text = _replaced(f"x{value}x", self._move.replace, self._move.by)[1:-1]
                shape += _shape(field, text if self._move.replace else value)
            else:
                shape += ".+"
        return shape

    def _edited(self, stem: str, ext: str) -> tuple[str, str]:
        move = self._move
        if move.replace:
            stem, ext = _replaced_in_name(stem, ext, move.replace, move.by)
        if move.pad:
            stem = re.sub(r"\d+", lambda digits: digits[0].zfill(move.pad), stem)
        if move.case == "title":
            stem = _WORD.sub(lambda word: word[0].capitalize(), stem)
        elif move.case:
            stem = stem.lower() if move.case == "lower" else stem.upper()
        return stem, ext


def _from_example(example: str, template: str) -> tuple[str, int]:
    """Turn "scan_007.pdf" into "scan_{n:3}", starting at 7."""
    stem = split_name(example)[0]
    match = re.search(r"\d{1,9}(?=\D*$)", stem)
    if not match:
        return template or stem + "_{n}", 1
    counter = f"{{n:{len(match[0])}}}"
    numbered, counters = re.subn(r"\{n(:\w*)?\}", counter, template)
    if counters:
        return numbered, int(match[0])
    if "{" in template or (template and stem == match[0]):  # neither may be dropped
        return f"{template.removesuffix('.{ext}')}_{counter}", int(match[0])
    return stem[: match.start()] + counter + stem[match.end() :], int(match[0])


def _filled(pieces: list[tuple[str, str]], stem: str, ext: str, move: Values) -> str:
    if any(field == "name" for field, _ in pieces):
        # A name that already has this prefix or suffix, with whatever date or number, keeps it.
        # An earlier run may also have edited it, recased it, or numbered it after a clash.
        forms = [pieces]
        if move.replace:
            forms.append([(field, text.replace(move.replace, move.by)) for field, text in pieces])
        flags = re.DOTALL | (re.IGNORECASE if move.case else 0)
        for form in forms:
            shape = "".join(_shape(field, value) for field, value in form)
            if re.fullmatch(shape + r"( \(\d+\))?", loose(stem), flags):
                return stem
    result = "".join(value for _, value in pieces)
    return result[: -len(ext)] if ext and result.lower().endswith(ext.lower()) else result


def _shape(field: str, value: str) -> str:
    if field == "name":
        return ".+"
    literal = re.escape(loose(value))
    if field in ("date", "year"):  # a year must look like one: "4711_order" is not dated yet
        digit = r"(?<!\d)(19|20)(?=\d\d(\d{4})?(?!\d))|\d"
        return re.sub(digit, lambda match: "(?:19|20)" if match[1] else r"\d", literal)
    return re.sub(r"\d", r"\\d", literal) if field in (*_DATES, "n") else literal


def _replaced_in_name(stem: str, ext: str, old: str, new: str) -> tuple[str, str]:
    """The extension changes only where that is plainly meant."""
    if ext and old.lower().lstrip(".") == ext[1:].lower():
        if kind_of(f".{new}") != "other" and "." not in new:  # "jpeg" by "jpg"
            return stem, f".{new}"
        if not new and old[0] == "." and kind_of(stem) != "other":  # ".bak" off "a.txt.bak"
            return split_name(stem)
    if ext and old.lower().endswith(ext.lower()):
        if "." in new:
            return split_name(_replaced(stem + ext, old, new))
        if len(old) > len(ext):  # "_final.pdf" by nothing: the file stays a PDF
            return _replaced(stem + ext, old, new + ext).removesuffix(ext), ext
    return _replaced(stem, old, new), ext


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
