"""The one way to say which files: shared by listing, moving, rules and MCP."""

from dataclasses import dataclass
from typing import Literal

from ..contents.facts import DateSource
from ..workspace.kinds import KINDS
from .arguments import option


@dataclass
class Selection:
    """Every filter given must hold. Within a list, any one value is enough."""

    path: str = option(".", 'The folder to look in; "." is the top.')
    subfolders: bool = option(False, "Look in its subfolders too.")
    kind: list[str] = option([], f"Any of: {', '.join(KINDS)}.")
    ext: list[str] = option([], 'Extensions, such as ["pdf"]. Adds to kind.')
    name: list[str] = option([], "The name holds this text, or fits this pattern with * and ?.")
    starts: list[str] = option([], "The name starts with this.")
    ends: list[str] = option([], "The name ends with this, before or with its extension.")
    what: list[str] = option([], 'A sort of paper, such as "quotes", found by name or heading.')
    label: str = option("", "With contains: look only after this label, such as Status.")
    contains: list[str] = option([], "These words are inside the file.")
    about: str = option("", "A topic, judged by meaning from names and contents.")
    camera: str = option("", "The make or model of the camera.")
    artist: str = option("", "The artist tag.")
    album: str = option("", "The album tag.")
    larger: str = option("", 'Larger than this size, such as "1.5 GB".')
    smaller: str = option("", "Smaller than this size.")
    empty: bool = option(False, "Files of no bytes.")
    older: str = option("", 'Older than "six months", or from before a date.')
    newer: str = option("", 'Newer than "2 weeks", or from after a date.')
    since: str = option("", "From this date on.")
    during: str = option("", 'In this day, month, year or range: "May 2021", "3 to 9 May 2021".')
    date: DateSource = option(
        "auto", "Which date to use. auto: the capture time, else one in the name, else modified."
    )
    duplicates: bool = option(False, "The extra copies of identical files.")
    pick: str = option("", 'Only the "largest 3", "smallest 1", "newest 5" or "oldest 2".')
    keep: str = option("", 'All but these, such as "newest 1".')
    skip: list[str] = option([], "Except names that hold this text, and subfolders of this name.")
    skip_kind: list[str] = option([], "Except these kinds or extensions.")
    lacks: list[str] = option([], "These words are not inside the file.")


@dataclass
class SetMove(Selection):
    """A selection, and what happens to each file of it."""

    to: str = option(
        "",
        'The destination folder, from the top ("." is the top; "_Trash" deletes). Leave it out to '
        "rename in place. Fields: {kind} {kind:zh} {ext} {year} {month} {day} {quarter} {date} "
        "{date:DD.MM.YYYY} {time} {name} {part:1} {initial} {season} {n} {n:3} {artist} {album} "
        "{title} {track} {genre} {camera} {heading} {label:Ref} {folder}; {subfolder} keeps the "
        "structure; {topic} is the folder that fits by meaning.",
    )
    topics: list[str] = option(
        [], "The folders for {topic} to choose among; default: those that exist."
    )
    rename: str = option("", "The new name, with the same fields as to. The extension is kept.")
    number: str = option("", 'Number the files after this first example: "scan_001".')
    order: Literal["", "name", "oldest", "newest", "largest", "smallest"] = option(
        "", "The order of numbering. Default: by name, or oldest first if date is given."
    )
    replace: str = option(
        "", "Text to replace in names. {digits} is a leading number, {brackets} a bracketed part."
    )
    by: str = option("", "What replaces it; nothing if left out.")
    case: Literal["", "lower", "upper", "title"] = option("", "Change the case of names.")
    pad: int = option(0, "Pad numbers in names with zeros to this width.")
    new_ext: str = option("", "Change the extension to this.")
