"""Files that belong to another: edits, subtitles, a Live Photo's video, a saved page's folder."""

import re
from collections import defaultdict
from collections.abc import Collection

from .kinds import EXTENSIONS
from .names import folded
from .view import Entry

_PICTURES, _VIDEOS = EXTENSIONS["image"], EXTENSIONS["video"]
_OWNERS = {
    "xmp": _PICTURES | _VIDEOS,
    "aae": _PICTURES | _VIDEOS,
    "mov": frozenset({"heic", "heif", "jpg", "jpeg"}),
    **dict.fromkeys(EXTENSIONS["subtitle"], _VIDEOS),
    "lrc": EXTENSIONS["audio"],
}
_LANGUAGE = re.compile(r"(\.([a-z]{2,3}([-_]\w{2,4})?|forced|english|chinese)){1,2}$")
_PAGE_FOLDER = ("_files", ".files")
_ENDINGS = (*(f".{ext}" for ext in _OWNERS), *_PAGE_FOLDER)


class Sidecars:
    """Who follows whom among the entries of one folder."""

    def __init__(self, entries: Collection[Entry]) -> None:
        self.owner: dict[Entry, Entry] = {}
        self.followers: dict[Entry, list[Entry]] = defaultdict(list)
        candidates = [entry for entry in entries if entry.name.lower().endswith(_ENDINGS)]
        by_stem: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries if candidates else ():
            if entry.type == "file":
                by_stem[folded(entry.name).rpartition(".")[0]].append(entry)
                by_stem[folded(entry.name)].append(entry)  # "IMG_7.jpg.xmp"
        for entry in candidates:
            if entry.type in ("file", "folder") and (owner := _owner(entry, by_stem)):
                self.owner[entry] = owner
        for entry, owner in self.owner.items():
            self.owner[entry] = self.owner.get(owner, owner)  # a Live Photo's video has edits too
            self.followers[self.owner[entry]].append(entry)


def _owner(entry: Entry, by_stem: dict[str, list[Entry]]) -> Entry | None:
    name = folded(entry.name)
    if entry.is_folder != name.endswith(_PAGE_FOLDER):
        return None
    stem, _, ext = name.rpartition(".")
    if entry.is_folder:
        stems, allowed = [name[: -len("_files")]], frozenset({"html", "htm"})
    else:
        stems, allowed = [stem], _OWNERS[ext]
    if ext in EXTENSIONS["subtitle"]:
        stems.append(_LANGUAGE.sub("", stem))
    for stem in stems:
        owners = {other.name.rpartition(".")[2].lower(): other for other in by_stem.get(stem, ())}
        fitting = sorted(allowed & owners.keys())
        # An edit shared by several files belongs to the raw picture first, and to a video last.
        fitting.sort(key=lambda ext: (ext not in EXTENSIONS["raw"], ext in _VIDEOS))
        if fitting:
            return owners[fitting[0]]
    return None
