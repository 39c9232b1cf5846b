"""A plan: the ordered steps that tools have staged and that nothing has carried out yet."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

MAX_FILES = 2_000_000


class Stamp(NamedTuple):
    """Enough to tell later whether a name still holds the same, unchanged file."""

    inode: int
    size: int
    modified_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_ino, status.st_size, status.st_mtime_ns)


class Step(NamedTuple):
    """One change. Paths are relative to the root, as it is once the earlier steps are done.

    A "move" has both paths and makes the folders that its target needs. A "mkdir" has only a
    target, and an "rmdir" only a source.
    """

    action: Literal["move", "mkdir", "rmdir"]
    source: str
    target: str
    stamp: Stamp | None = None  # None for a folder that the plan itself makes
    is_folder: bool = False
    note: str = ""  # for the review: a name forced by a clash, where a date came from

    @property
    def text(self) -> str:
        if self.action == "move":
            end = "/" if self.is_folder else ""
            return f"{self.source}{end} → {self.target}{end}"
        return f"+ {self.target}/" if self.action == "mkdir" else f"- {self.source}/"


class Skip(NamedTuple):
    path: str
    reason: str


@dataclass
class Plan:
    root: Path
    steps: list[Step] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    new_folders: list[str] = field(default_factory=list)  # for the preview: moves make them

    @property
    def moves(self) -> list[Step]:
        return [step for step in self.steps if step.action == "move"]
