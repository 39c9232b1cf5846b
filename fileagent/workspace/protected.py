"""What set moves leave alone, and why."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from ..common.errors import ToolError
from ..common.text import decoded, printable
from .names import folded
from .view import Entry, UnreadableFolder, Workspace

TRASH = "_Trash"
IGNORE_FILE = ".fileagentignore"
UNREADABLE = "could not read the folder"
_MAX_IGNORE_BYTES = 1_000_000
_SYSTEM = {"desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r", "$recycle.bin", "lost+found"}
_SYSTEM |= {"system volume information", "__macosx"}
_UNFINISHED = (
    ".part", ".partial", ".crdownload", ".download", ".opdownload", ".aria2", ".!ut", ".!qb",
    ".xltd", ".downloading",
)  # fmt: skip
_BUNDLES = (
    ".app", ".bundle", ".framework", ".photoslibrary", ".xcodeproj", ".pages", ".numbers", ".key",
    ".lrdata", ".logicx", ".band", ".fcpbundle", ".imovielibrary", ".rtfd",
)  # fmt: skip
_MARKERS = {
    ".git": "a repository",
    ".hg": "a repository",
    ".svn": "a repository",
    "pyvenv.cfg": "a virtual environment",
    "conda-meta": "a virtual environment",
}


class Guard:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._ignored = _ignore_test(workspace)

    def reason(self, entry: Entry) -> str | None:
        """Why a set move must not take this file, or go into this folder."""
        name = entry.name.lower()
        if entry.type in ("link", "special"):
            return "it is a link" if entry.type == "link" else "it is not a regular file"
        if name.startswith((".", "~$")) or name in _SYSTEM or entry.flagged:
            return "it is hidden or belongs to the system"
        if name.endswith(_UNFINISHED):
            return "it is an unfinished download"
        if self._ignored and self._ignored(entry.shown):
            return f"{IGNORE_FILE} lists it"
        return self._folder_reason(entry) if entry.is_folder else None

    def reason_above(self, entry: Entry) -> tuple[Entry, str] | None:
        """The entry, or the folder above it, that is left alone, and why."""
        while entry.parent:
            if reason := self.reason(entry):
                return entry, reason
            entry = entry.parent
        return None

    def moves_whole(self, folder: Entry) -> bool:
        """Whether only its insides are protected, as with a repository or a bundle."""
        return self.reason(folder) == self._folder_reason(folder)

    def holds_listed(self, folder: Entry) -> bool:
        """Whether moving this folder whole would carry off something that the user listed."""
        if not self._ignored or self.reason(folder):
            return False
        return any(
            self._ignored(entry.shown) or (entry.is_folder and self.holds_listed(entry))
            for entry in self._workspace.children(folder).values()
        )

    def _folder_reason(self, folder: Entry) -> str | None:
        if folder.name == "node_modules":
            return "it holds installed packages"
        if folder.name.lower().endswith(_BUNDLES):
            return "it is a bundle"
        try:
            found = (_MARKERS[name] for name in _MARKERS if self._workspace.child(folder, name))
            return next((f"it is {what}" for what in found), None)
        except UnreadableFolder:
            return UNREADABLE

    def in_use(self, folder: Entry) -> dict[Entry, str]:
        """The files of a folder that a download or an office program has marked as its own."""
        entries = self._workspace.children(folder).values()
        busy, locks = {}, set()
        for entry in entries:
            name = entry.name
            if name.lower().endswith(_UNFINISHED):
                stem = name.rpartition(".")[0]
                # Firefox pairs "big.zip" with "big.Ab12Cd34.zip.part".
                for owner in (stem, re.sub(r"\.[\w-]{8}(?=\.)", "", stem, count=1)):
                    if placeholder := self._workspace.child(folder, owner):
                        busy[placeholder] = "it is still downloading"
            elif name.startswith(("~$", ".~lock.")):
                locks.add(name.removeprefix("~$").removeprefix(".~lock.").removesuffix("#"))
        for entry in entries if locks else ():
            # Word writes "~$" over the first letters of a long name.
            if any(entry.name[cut:] in locks for cut in (0, 1, 2)) and entry.name[:2] != "~$":
                busy[entry] = "it is open in an office program"
        return busy


def _ignore_test(workspace: Workspace) -> Callable[[str], bool] | None:
    top = workspace.top  # Notepad and TextEdit add ".txt" unasked
    entry = workspace.child(top, IGNORE_FILE) or workspace.child(top, IGNORE_FILE + ".txt")
    if entry is None or entry.origin is None:
        return None
    from pathspec import GitIgnoreSpec

    try:
        if entry.size > _MAX_IGNORE_BYTES:
            raise ValueError("it is over 1 MB")
        with workspace.jail.open(entry.origin) as file:
            lines = decoded(file.read()).splitlines()
    except (OSError, ValueError) as error:
        raise ToolError(f"Could not read {IGNORE_FILE} ({error}).", "Mend or remove it.") from None
    spec = GitIgnoreSpec.from_lines([])
    for number, line in enumerate(lines, 1):
        try:
            spec += GitIgnoreSpec.from_lines(_readings(line, workspace.root))
        except (ValueError, re.error):
            raise ToolError(
                f"{IGNORE_FILE} line {number} is no valid pattern: {printable(line)}.", "Mend it."
            ) from None
    return lambda path: spec.match_file(folded(path))


def _readings(line: str, root: Path) -> list[str]:
    """Each pattern that a line could mean. People quote, indent, remark and paste whole paths."""
    tops = [".", root.as_posix()]
    if root.is_relative_to(home := os.path.expanduser("~")):
        tops.append(("~" / root.relative_to(home)).as_posix())
    top = "|".join(re.escape(folded(each)) for each in tops)
    line, patterns = folded(line).strip(), []
    for text in (line, re.sub(r"\s+#\s.*", "", line)):
        pattern = re.sub(r"""^["'“‘](.*)["'”’]$""", r"\1", text)
        pattern = re.sub(f"^({top})/", "/", re.sub(r"\\(?![\[\]#! ])", "/", pattern))
        literal = re.sub(r"(?<!\\)([\[\]])", r"\\\1", pattern)  # a name such as "a [old].txt"
        patterns += [pattern, literal]
    return list(dict.fromkeys(patterns))
