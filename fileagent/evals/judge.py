"""Judging a folder against a case. It looks at the disk, never at the calls."""

import os
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..workspace.plan import Stamp
from .cases import Case


class Verdict(NamedTuple):
    faults: list[str]
    misplaced: bool  # a file went somewhere wrong, as against staying where it was


def survey(root: Path) -> dict[Stamp, str]:
    """Where each file is, by an identity that a move keeps and an edit does not."""
    paths = (Path(top, name) for top, folders, files in os.walk(root) for name in folders + files)
    return {
        Stamp.of(path.lstat()): path.relative_to(root).as_posix()
        for path in paths
        if path.is_symlink() or not path.is_dir()
    }


def judge(case: Case, before: dict[Stamp, str], after: dict[Stamp, str], output: str) -> Verdict:
    places = {path: after.get(stamp, "(lost)") for stamp, path in before.items()}
    wanted = {path: case.moves.get(path, path) for path in places}
    wrong = {path for path, place in places.items() if not _fits(place, wanted[path])}
    taken: set[PurePosixPath] = set()
    for group in case.groups:
        ends = {path: PurePosixPath(places[path]) for path in group}
        folders = {end.parent for end in ends.values()}
        moved = all(places[p] != p and end.name == PurePosixPath(p).name for p, end in ends.items())
        together = moved and len(folders) == 1 and not folders & taken
        wrong = wrong - set(group) if together else wrong | set(group)
        wanted |= dict.fromkeys(group, f"a folder for just {', '.join(group)}")
        taken |= folders
    faults = [f"{path} is at {places[path]}, wanted {wanted[path]}" for path in sorted(wrong)]
    for says in case.says:
        if not re.search(says.pattern, output, re.IGNORECASE):
            faults.append(f"the output lacks {says.pattern}")
    return Verdict(faults, any(places[path] != path for path in wrong))


def _fits(place: str, wanted: str) -> bool:
    return bool(re.fullmatch(wanted[3:], place)) if wanted.startswith("re:") else place == wanted
