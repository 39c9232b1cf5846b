import re
import shutil
from pathlib import Path

import pytest

from fileagent.common.errors import FileagentError
from fileagent.disk.apply import apply
from fileagent.disk.history import history
from fileagent.disk.journal import Journal, journal_path
from fileagent.disk.undo import undo, undo_plan
from fileagent.workspace.plan import Skip
from tests.disk.staging import staged
from tests.folders import Folder

SAMPLE = Path(__file__).parents[1] / "formats" / "journal-v1.jsonl"


def test_a_stored_version_1_journal_opens():
    path = journal_path("20260105-093000-5eed01")
    path.parent.mkdir(parents=True)
    shutil.copy(SAMPLE, path)
    [record] = history()
    assert (record.task, record.moved, record.state) == ("整理 inbox", 2, "done")
    outcome = Journal.load(record.id).outcome
    assert [step[:3] for step in outcome.done] == [
        ("mkdir", "", "docs"),
        ("move", "inbox/a.txt", "docs/a.txt"),
        ("move", "caf\udce9.txt", "docs/caf\udce9.txt"),
        ("rmdir", "inbox", ""),
    ]
    assert outcome.skipped == [Skip("b.txt", "changed since the plan")]
    assert outcome.failed == [Skip("c.txt", "Permission denied")]


def test_history_lists_the_runs_of_one_folder_or_of_all_newest_first(folder):
    other = Folder(Path("/outer/other")).make({"a": "a"})
    apply(staged(folder.make({"a": "a"}), "a -> b"), task="first")
    apply(staged(other, "a -> b"), task="elsewhere")
    apply(staged(folder, "b -> c", "c -> d"), task="second")
    assert [(r.task, r.moved) for r in history(folder.root)] == [("second", 2), ("first", 1)]
    assert [r.root for r in history()] == [folder.root, other.root, folder.root]


def test_a_journal_from_a_newer_version_gives_a_clear_error(folder):
    path = journal_path(apply(staged(folder.make({"a": "a"}), "a -> b")).id)
    path.write_text(path.read_text().replace('"version": 1', '"version": 2, "new": true'))
    with pytest.raises(FileagentError, match=r"newer fileagent.*Upgrade"):
        undo(folder.root)


@pytest.mark.parametrize("content", [b"", b"\0\xff\n", b"[]\n", b'{"root": 1}\n'])
def test_one_damaged_journal_does_not_block_the_others(folder, content):
    apply(staged(folder.make({"a": "a"}), "a -> b"))
    journal_path("damaged").write_bytes(content)
    assert len(history()) == 1
    assert undo(folder.root).complete


def test_a_journal_damaged_in_the_middle_is_named_and_never_half_trusted(folder):
    first = apply(staged(folder.make({"a": "a", "b": "b"}), "a -> x")).id
    path = journal_path(apply(staged(folder, "b -> y")).id)
    path.write_text(path.read_text().replace('"done"', "???"))
    with pytest.raises(FileagentError, match=f"{path.name}.*damaged"):
        undo(folder.root)
    assert undo(folder.root, first).complete
    assert folder.read() == {"a": "a", "y": "b"}


@pytest.mark.parametrize("zeroed", [20, 10_000])
def test_undo_never_passes_over_a_damaged_journal_to_an_older_run(folder, zeroed):
    first = apply(staged(folder.make({"a": "a", "b": "b"}), "a -> x")).id
    path = journal_path(apply(staged(folder, "b -> y")).id)
    path.write_bytes(bytes(zeroed) + path.read_bytes()[zeroed:])
    for run_id in (None, path.stem):
        with pytest.raises(FileagentError, match=f"{path.name}.*damaged"):
            undo(folder.root, run_id)
    assert undo(folder.root, first).complete


def test_another_folders_damaged_journal_is_no_hindrance(folder):
    apply(staged(folder.make({"a": "a"}), "a -> x"))
    path = journal_path(apply(staged(Folder(Path("/outer/o")).make({"b": "b"}), "b -> y")).id)
    path.write_bytes(bytes(20) + path.read_bytes()[20:])
    assert undo(folder.root).complete


@pytest.mark.parametrize("wrong", ["7", "1e999", "null", "[]", "{}", '"x"', "true", "-1"])
def test_a_wrong_value_anywhere_in_a_journal_is_never_an_unexpected_error(folder, wrong):
    path = journal_path(apply(staged(folder.make({"a": "a"}), "a -> d/b")).id)
    text, refusals = path.read_text(), 0
    for value in re.finditer(r'"[^"]*"(?=[,\]}])|(?<=[ \[])(\d+|null|true|false|\[\])', text):
        path.write_text(text[: value.start()] + wrong + text[value.end() :])
        history()
        try:
            undo_plan(folder.root)
        except FileagentError as error:
            refusals += "damaged" in str(error)
    assert refusals > 10
