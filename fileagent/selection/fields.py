"""Every field of a template, such as {year}, each declared once.

Templates, the help of `to`, the consent for contents, the grammar and the docs table derive from
`FIELDS`. A field that gives nothing, or raises Missing, leaves the file where it is.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ..common.text import printable
from ..contents.dates import Dated
from ..contents.facts import DateSource, Facts, Missing, heading, labelled
from ..workspace.kinds import extension, folder_names, kind_of
from ..workspace.names import split_name
from ..workspace.protected import Guard
from ..workspace.view import Entry, Workspace
from .date_shapes import DateShape
from .episodes import episode_in

_READ_CHARACTERS = 20_000


@dataclass
class Context:
    """What the fields of one call draw on."""

    workspace: Workspace
    facts: Facts
    start: Entry
    date: DateSource
    topics: dict[Entry, str] = field(default_factory=dict)
    counter: int = 1
    date_used: str = ""
    filed_from: str | None = None  # the folder that an earlier run took the file from
    so_far: str = ""  # what the template has given before this field
    _kind_folders: dict[tuple[str, str, str], str] = field(default_factory=dict)

    def origin(self, entry: Entry) -> str:
        return entry.folder.path if self.filed_from is None else self.filed_from

    def dated(self, entry: Entry, parts: set[str]) -> Dated:
        dated = self.facts.date(entry, self.date)
        needs_day = parts & {"dd", "d", "hh"}
        if dated.known != "day" and (needs_day or (dated.known == "year" and parts != {"yyyy"})):
            if self.date != "auto":
                raise Missing(f"its name gives only the {dated.known}")
            dated = self.facts.date(entry, "modified")
        self.date_used = dated.source
        return dated

    def kind_folder(self, kind: str, language: str, parent: str) -> str:
        """The folder for a kind: one that is there already, else a new one."""
        key = (kind, language, parent)
        if key not in self._kind_folders:
            names = folder_names(kind)
            folder = self.workspace.find(self.workspace.jail.split(parent))
            inside = self.workspace.children(folder).values() if folder and folder.is_folder else ()
            there = {entry.name.lower(): entry for entry in inside if entry.is_folder}
            names = names[1:] if language == "zh" else names
            fitting = [name for name in names if language != "zh" or not name.isascii()]
            # A repository that is named "scripts" is no home for stray files.
            twins = (there[name.lower()] for name in fitting if name.lower() in there)
            found = (twin.name for twin in twins if not self.workspace.shared(Guard).reason(twin))
            self._kind_folders[key] = next(found, names[0])
        return self._kind_folders[key]


Getter = Callable[[Entry, Context, str], str]  # the text is what follows the colon


@dataclass(frozen=True)
class Field:
    help: str
    get: Getter
    forms: list[str]  # the ways to write it; help shows the first two
    accepts: Callable[[str], object] = lambda option: True  # what follows the colon
    copies_option: bool = False  # from the request, as in {label:Ref}
    reads_contents: bool = False  # so a remote model gets its values only with consent


FIELDS: dict[str, Field] = {}
_date_shape = cache(DateShape)


def declare(forms: str, help: str = "", **more: Any) -> Callable[[Getter], None]:
    def add(get: Getter) -> None:
        name = forms.split()[0].partition(":")[0]
        FIELDS[name] = Field(help or get.__doc__ or "", get, forms.split(), **more)

    return add


def _declare_date(forms: str, default: str, **more: Any) -> None:
    @declare(forms, f"the date as `{default}`", accepts=lambda p: _date_shape(p or default), **more)
    def _date(entry: Entry, context: Context, pattern: str) -> str:
        shape = _date_shape(pattern or default)
        return shape.write(context.dated(entry, shape.parts).moment)


def _declare_tag(name: str) -> None:
    @declare(name, f"the {name} tag", reads_contents=True)
    def _tag(entry: Entry, context: Context, _: str) -> str:
        value = _one_level(getattr(context.facts.tags(entry), name))
        return value.zfill(2) if name == "track" and value else value


declare("name", "the old name without its extension")(lambda entry, *_: split_name(entry.name)[0])
declare("ext", "the extension in lower case")(lambda entry, *_: extension(entry.name))
_declare_date("date date:YYYYMMDD date:YYYY-MM-DD date:YYYYMM", "YYYY-MM-DD", copies_option=True)
for _name, _shape in {"year": "YYYY", "month": "MM", "day": "DD", "time": "hhmmss"}.items():
    _declare_date(_name, _shape)
for _name in ("artist", "album", "title", "track", "genre", "camera"):
    _declare_tag(_name)


@declare("quarter", "`Q1` to `Q4`")
def _quarter(entry: Entry, context: Context, _: str) -> str:
    return f"Q{(context.dated(entry, {'mm'}).moment.month + 2) // 3}"


@declare("kind kind:zh", "`Images`, `图片` and so on; a fitting folder that exists is reused")
def _kind(entry: Entry, context: Context, language: str) -> str:
    kind = kind_of(context.facts.typed_name(entry))
    return context.kind_folder(kind, language, context.so_far.rpartition("/")[0])


@declare("n n:3 n:2 n:4", accepts=re.compile(r"0?\d?d?").fullmatch)
def _counter(entry: Entry, context: Context, width: str) -> str:
    """a counter for each destination folder, in natural order unless `order` says otherwise"""
    return str(context.counter).zfill(int(width.rstrip("d") or 0))


@declare("part:1 part:last part:2 part:3", accepts=re.compile(r"[1-9]\d?|last|").fullmatch)
def _part(entry: Entry, context: Context, which: str) -> str:
    """a piece of the name, split at the first of ` - `, `_`, `-`, space and `.` that it holds"""
    stem = split_name(entry.name)[0]
    separator = next((mark for mark in (" - ", "_", "-", " ", ".") if mark in stem), None)
    parts = [part.strip(" .") for part in stem.split(separator)] if separator else []
    index = len(parts) if which == "last" else int(which or 1)
    return parts[index - 1] if 0 < index <= len(parts) else ""


@declare("initial", "the first letter")
def _initial(entry: Entry, context: Context, _: str) -> str:
    return entry.name[0].upper() if entry.name[0].isalnum() else "#"


@declare("season", "the season of `S03E01`")
def _season(entry: Entry, context: Context, _: str) -> str:
    return episode_in(entry.name).season


@declare("heading", "the first line inside", reads_contents=True)
def _heading(entry: Entry, context: Context, _: str) -> str:
    return _one_level(heading(context.facts.text(entry, _READ_CHARACTERS).words))


@declare("label:Ref", "what follows `Ref:`", accepts=bool, copies_option=True, reads_contents=True)
def _label(entry: Entry, context: Context, label: str) -> str:
    if values := labelled(context.facts.text(entry, _READ_CHARACTERS).words, label):
        return _one_level(values[0])
    raise Missing(f"it has no line for {label}")


@declare("folder", "the name of the file's folder")
def _folder(entry: Entry, context: Context, _: str) -> str:
    return context.origin(entry).rpartition("/")[2] or context.workspace.root.name


@declare("subfolder", "the folder's path below `path`, which turns on `subfolders`")
def _subfolder(entry: Entry, context: Context, _: str) -> str:
    return context.origin(entry).removeprefix(context.start.path).lstrip("/")


@declare("topic", "the folder that fits by meaning")
def _topic(entry: Entry, context: Context, _: str) -> str:
    if entry not in context.topics:
        raise Missing("it fits no folder clearly")
    return context.topics[entry]


def _one_level(value: str) -> str:
    """Make a value from inside a file fit for a name: it must never add a path level."""
    value = re.sub(r"[/\\|:]", "-", re.sub(r': |[*?"<>\s]+', " ", value))
    value = "".join(character for character in value if printable(character) == character)
    return re.sub(" +", " ", value).strip(" .~")
