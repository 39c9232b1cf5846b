"""Files with equal bytes, and which of them to keep."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from io import BufferedReader
from typing import BinaryIO, cast

from ..workspace.names import split_name
from ..workspace.view import Entry, Workspace
from .facts import Facts, Missing

_COPY_MARK = re.compile(r"(?<![a-z])copy(?![a-z])|[(（]\d{1,3}[)）]|副本|拷贝", re.IGNORECASE)
_START_BYTES = 1 << 16


def extra_copies(
    workspace: Workspace,
    files: list[Entry],
    unreadable: dict[Entry, str],
    destination: Entry | None,
) -> dict[Entry, Entry]:
    """Map each extra copy to the file that is kept. Files that cannot be read are noted."""
    facts = Facts(workspace)

    def split(groups: list[list[Entry]], key: Callable[[Entry], Hashable]) -> list[list[Entry]]:
        parts = defaultdict(list)
        for number, group in enumerate(groups):
            workspace.progress("Comparing", number + 1, len(groups))
            for entry in group:
                try:
                    parts[number, key(entry)].append(entry)
                except Missing as reason:
                    unreadable[entry] = str(reason)
        return [part for part in parts.values() if len(part) > 1]

    groups = split([[entry for entry in files if entry.size]], lambda entry: entry.size)
    groups = split(groups, lambda entry: facts.read(entry, _digest_of_start))
    groups = split(groups, lambda e: e.size > _START_BYTES and facts.read(e, _digest))
    copies = {}
    for group in groups:
        group.sort(key=lambda entry: _keeper_first(entry, destination))
        seen: set[Hashable] = set()
        for entry in group:
            identity = entry.stamp if entry.stamp and entry.stamp.inode else entry
            if seen and identity not in seen:  # a hard link is the same file, not a copy
                copies[entry] = group[0]
            seen.add(identity)
    return copies


def _keeper_first(entry: Entry, destination: Entry | None) -> tuple[bool, float, bool, int, str]:
    marked = bool(_COPY_MARK.search(split_name(entry.name)[0]))
    # Copies often share a time. One set aside by an earlier run must not oust its original.
    set_aside = destination is not None and entry.is_within(destination)
    return marked, entry.modified, set_aside, len(entry.path), entry.path


def _digest_of_start(file: BinaryIO) -> bytes:
    return hashlib.sha256(file.read(_START_BYTES)).digest()


def _digest(file: BinaryIO) -> bytes:
    return hashlib.file_digest(cast(BufferedReader, file), "sha256").digest()
