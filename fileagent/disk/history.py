"""Which runs there have been, and which of them are in force."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Literal

from ..workspace.plan import check_types
from .journal import MALFORMED, NewerJournal, journal_path, read_header
from .lock import is_alive

_Ending = Literal["whole", "missed files", "partial"]
_UNREADABLE = (OSError, NewerJournal, *MALFORMED)
_RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{6}")


@dataclass
class Record:
    id: str
    root: Path
    task: str
    started: datetime  # in the local time zone
    moved: int
    state: Literal["done", "unfinished", "undone"]
    undoes: str | None
    missed_files: bool = False  # its undo did not find some, which may yet come back


def history(root: Path | None = None) -> list[Record]:
    """The runs in one folder or in all, newest first. Reads two lines of each journal."""
    records: list[Record] = []
    endings: dict[str, _Ending] = {}
    for run_id in ids_with(".jsonl"):
        with suppress(*_UNREADABLE):  # `unreadable_runs` names these
            record, endings[run_id] = _summary(run_id)
            records.append(record)
    records.sort(key=lambda record: (record.started, record.id))
    _account_for_undos(records, endings)
    return [each for each in reversed(records) if root is None or same_folder(each.root, root)]


def unreadable_runs(root: Path | None) -> list[str]:
    """The damaged journals that do not plainly belong to another folder, newest first."""
    found = []
    for run_id in sorted(filter(_RUN_ID.fullmatch, ids_with(".jsonl")), reverse=True):
        try:
            _summary(run_id)
        except _UNREADABLE:
            if root is None or not _is_elsewhere(run_id, root):
                found.append(run_id)
    return found


def _is_elsewhere(run_id: str, root: Path) -> bool:
    with suppress(OSError, ValueError), open(journal_path(run_id), "rb") as file:
        if written := re.search(rb'"root": (".*?"), "task"', file.readline(100_000)):
            other = Path(json.loads(written[1]))
            return other.is_dir() and not same_folder(other, root)
    return False


def unfinished(root: str | os.PathLike[str]) -> list[Record]:
    """The runs there that were cut short, newest first. One that is still at work is not."""
    # Asked before the journal is read, or a run that ends in between would look cut short.
    stopped = {run_id for run_id in ids_with(".open") if not is_alive(run_id)}
    if not stopped:
        return []
    return [r for r in history(Path(root)) if r.id in stopped and r.state == "unfinished"]


def ids_with(suffix: str) -> list[str]:
    try:
        names = os.listdir(journal_path("").parent)
    except OSError:
        return []
    return [name.removesuffix(suffix) for name in names if name.endswith(suffix)]


def same_folder(recorded: Path, given: Path) -> bool:
    given = Path(os.path.realpath(os.path.expanduser(given))) if given != recorded else given
    if given == recorded:
        return True
    with suppress(OSError):  # typed in another case, on a disk that ignores it
        return str(given).casefold() == str(recorded).casefold() and given.samefile(recorded)
    return False


def _summary(run_id: str) -> tuple[Record, _Ending]:
    with open(journal_path(run_id), "rb") as file:
        header, last = read_header(file), _last_entry(file)
    check_types([moved := last.get("moved", 0)], [int])
    record = Record(
        id=run_id,
        root=Path(header.root),
        task=header.task,
        started=datetime.fromisoformat(header.started).astimezone(),
        moved=moved,
        state="done" if last.get("state") == "ended" else "unfinished",
        undoes=header.undoes,
    )
    if not last.get("clean") or header.blocked:
        return record, "partial"
    return record, "missed files" if header.left else "whole"


def _last_entry(file: BinaryIO) -> dict[str, Any]:
    size = file.seek(0, os.SEEK_END)
    for length in (512, 65_536):
        file.seek(max(0, size - length))
        whole_lines = file.read().split(b"\n")[1:-1]
        if whole_lines:
            with suppress(ValueError):
                entry = json.loads(whole_lines[-1])
                return entry if isinstance(entry, dict) else {}
    return {}


def _account_for_undos(oldest_first: list[Record], endings: dict[str, _Ending]) -> None:
    """Work out each state from the undos that came later, so that no journal is ever rewritten."""
    earlier: dict[str | None, Record] = {}
    last_try: dict[str, Record] = {}
    for record in oldest_first:
        if record.undoes:
            previous = last_try.get(record.undoes)
            if previous and previous.state == "unfinished":
                previous.state = "done"  # this undo took over from it
            last_try[record.undoes] = record
        # Taking back an undo puts its run in force again, and so on by turns.
        undo, takes_back, fully = record, True, True
        while run := earlier.get(undo.undoes):
            fully = fully and (endings[undo.id] != "partial" or not takes_back)
            run.missed_files = takes_back and fully and endings[undo.id] == "missed files"
            did_nothing = run.missed_files and not undo.moved and run.state != "undone"
            run.state = "undone" if takes_back and fully and not did_nothing else "done"
            undo, takes_back = run, not takes_back
        if record.undoes is None or record.undoes in earlier:
            earlier[record.id] = record
