"""Templates for folders and names, such as "Photos/{year}". Never through str.format."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from ..common.errors import ToolError
from ..common.text import printable, quoted
from ..contents.facts import Dated, DateSource, Facts, Missing, heading, labelled
from ..workspace.kinds import extension, folder_names, kind_of
from ..workspace.names import split_name
from ..workspace.protected import Guard
from ..workspace.view import Entry, Workspace
from .date_shapes import DateShape

_FIELD = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
_DATES = {"year": "YYYY", "month": "MM", "day": "DD", "date": "YYYY-MM-DD", "time": "hhmmss"}
_TAGS = ("artist", "album", "title", "track", "genre", "camera")
_OTHERS = "name ext kind quarter n part initial season heading label folder subfolder topic"
_FIELDS = (*_OTHERS.split(), *_DATES, *_TAGS)
_SEASON = re.compile(r"(?<![a-z])(?:s(?=\d+[ ._-]?e\d)|season[ ._-]?|第(?=\d+季))(\d+)|(\d+)x\d\d")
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
    _kind_folders: dict[tuple[str, str, str], str] = field(default_factory=dict)

    @cached_property
    def _guard(self) -> Guard:
        return Guard(self.workspace)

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
            found = (twin.name for twin in twins if not self._guard.reason(twin))
            self._kind_folders[key] = next(found, names[0])
        return self._kind_folders[key]


class Template:
    def __init__(self, text: str) -> None:
        self.text = text
        self.fields = [match[1] for match in _FIELD.finditer(text)]
        self.fixed_start = _FIELD.split(text)[0]
        self._pieces: list[str | tuple[str, Callable[[Entry, Context, str], str]]] = []
        position = 0
        for match in _FIELD.finditer(text):
            self._pieces += [text[position : match.start()], (match[1], _getter(*match.groups("")))]
            position = match.end()
        self._pieces.append(text[position:])
        if re.search(r"\{\w[^{}]*(\}|$)", _FIELD.sub("", text)):
            raise ToolError(f"{quoted(text)} has a broken field. Write fields like {{year}}.")

    def fill(self, entry: Entry, context: Context) -> list[tuple[str, str]]:
        """The pieces of the result, each with its field ("" for fixed text)."""
        filled, so_far = [], ""
        for piece in self._pieces:
            name, value = "", piece
            if not isinstance(value, str):
                name, value = value[0], value[1](entry, context, so_far)
                if not value and name != "subfolder":
                    raise Missing(f"it has no {name.replace('ext', 'extension')}")
            filled.append((name, value))
            so_far += value
        return filled


def _one_level(value: str) -> str:
    """Make a value from inside a file fit for a name: it must never add a path level."""
    value = re.sub(r"[/\\|:]", "-", re.sub(r': |[*?"<>\s]+', " ", value))
    value = "".join(character for character in value if printable(character) == character)
    return re.sub(" +", " ", value).strip(" .~")


def _getter(name: str, option: str) -> Callable[[Entry, Context, str], str]:
    if name not in _FIELDS:
        known = " ".join(f"{{{known}}}" for known in _FIELDS)
        raise ToolError(f"There is no field {{{name}}}. The fields are {known}.")
    if name in _DATES:
        shape = DateShape(option or _DATES[name])
        return lambda entry, context, _: shape.write(context.dated(entry, shape.parts).moment)
    if name == "n":
        if not re.fullmatch(r"0?\d?d?", option):
            raise ToolError(f"{quoted(option)} is no width. Write {{n}}, or {{n:3}} for 001.")
        width = int(option.rstrip("d") or 0)
        return lambda _, context, __: str(context.counter).zfill(width)
    if name == "part" and not re.fullmatch(r"[1-9]\d?|last|", option):
        raise ToolError(f"{quoted(option)} is no part. Write {{part:1}} or {{part:last}}.")
    if name == "label" and not option:
        raise ToolError("{label} needs the label to look for, as in {label:Ref}.")
    return lambda entry, context, so_far: _value(name, option, entry, context, so_far)


def _value(name: str, option: str, entry: Entry, context: Context, so_far: str) -> str:
    assert entry.parent
    match name:
        case "name":
            return split_name(entry.name)[0]
        case "ext":
            return extension(entry.name)
        case "kind":
            return context.kind_folder(kind_of(entry.name), option, so_far.rpartition("/")[0])
        case "quarter":
            return f"Q{(context.dated(entry, {'mm'}).moment.month + 2) // 3}"
        case "part":
            return _part(split_name(entry.name)[0], option)
        case "initial":
            return entry.name[0].upper() if entry.name[0].isalnum() else "#"
        case "season":
            found = _SEASON.search(entry.name.lower())
            return str(int(found[1] or found[2])) if found else ""
        case "folder":
            return entry.parent.name or context.workspace.root.name
        case "subfolder":
            return entry.parent.path.removeprefix(context.start.path).lstrip("/")
        case "topic":
            if entry not in context.topics:
                raise Missing("it fits no folder clearly")
            return context.topics[entry]
        case "heading":
            return _one_level(heading(context.facts.text(entry, _READ_CHARACTERS).words))
        case "label":
            values = labelled(context.facts.text(entry, _READ_CHARACTERS).words, option)
            if not values:
                raise Missing(f"it has no line for {option}")
            return _one_level(values[0])
    value = _one_level(getattr(context.facts.tags(entry), name))
    return value.zfill(2) if name == "track" and value else value


def _part(stem: str, which: str) -> str:
    """Split at the strongest separator present, so "Anna Lee_essay" starts with "Anna Lee"."""
    separator = next((mark for mark in (" - ", "_", "-", " ", ".") if mark in stem), None)
    parts = [part.strip(" .") for part in stem.split(separator)] if separator else []
    index = len(parts) if which == "last" else int(which or 1)
    return parts[index - 1] if 0 < index <= len(parts) else ""
