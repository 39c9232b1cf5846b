"""Which runs there have been, and which of them are in force."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Literal

from .journal import MALFORMED, journal_path
from .lock import is_alive


@dataclass
class Record:
    id: str
    root: Path
    task: str
    started: datetime  # in the local time zone
    moved: int
    state: Literal["done", "unfinished", "undone"]
    undoes: str | None


def history(root: Path | None = None) -> list[Record]:
    """The runs in one folder or in all, newest first. Reads two lines of each journal."""
    records: list[Record] = []
    thorough: set[str] = set()
    for run_id in ids_with(".jsonl"):
        with suppress(OSError, *MALFORMED):  # one damaged journal must not hide the others
            record, is_thorough = _summary(run_id)
            if root is None or same_folder(record.root, root):
                records.append(record)
                if is_thorough:
                    thorough.add(run_id)
    records.sort(key=lambda record: (record.started, record.id))
    _account_for_undos(records, thorough)
    return records[::-1]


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


def _summary(run_id: str) -> tuple[Record, bool]:
    """A run's record, and whether it did all that could ever be done."""
    with open(journal_path(run_id), "rb") as file:
        header, last = json.loads(file.readline()), _last_entry(file)
    record = Record(
        id=run_id,
        root=Path(header["root"]),
        task=str(header["task"]),
        started=datetime.fromisoformat(header["started"]).astimezone(),
        moved=int(last.get("moved", 0)),
        state="done" if last.get("state") == "ended" else "unfinished",
        undoes=str(header["undoes"]) if header.get("undoes") else None,
    )
    return record, bool(last.get("clean")) and not header.get("blocked")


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


def _account_for_undos(oldest_first: list[Record], thorough: set[str]) -> None:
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
            fully = fully and (undo.id in thorough or not takes_back)
            run.state = "undone" if takes_back and fully else "done"
            undo, takes_back = run, not takes_back
        if record.undoes is None or record.undoes in earlier:
            earlier[record.id] = record
