import errno
import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from fileagent.common.errors import FileagentError
from fileagent.common.places import home_folder
from fileagent.disk import mover, rename
from fileagent.disk.apply import apply, finish
from fileagent.disk.history import history, unfinished
from fileagent.disk.journal import journal_path
from fileagent.disk.undo import undo, undo_plan
from tests.disk.staging import (
    Killed,
    after_step,
    failing,
    full_disk,
    interrupt,
    killed_at,
    posix_only,
    staged,
)

BEFORE = {"a": "a", "b": "b", "d/1": "1", "old/": None}
STEPS = ("a -> t", "b -> a", "t -> b", "d -> x/e", "x/e/1 -> x/e/2", "rmdir old", "x -> old")
AFTER = {"a": "b", "b": "a", "old/e/2": "1"}


def die(*args):
    raise Killed


def interrupted(folder, step=2):
    with pytest.raises(KeyboardInterrupt):
        apply(staged(folder.make(BEFORE), *STEPS), progress=after_step(step, interrupt))
    [record] = unfinished(folder.root)
    return record


@posix_only
@pytest.mark.parametrize("recovery", ["finish", "undo"])
@pytest.mark.parametrize(
    ("victim", "way"), [("run", "native"), ("undo", "native"), ("run", "link")]
)
def test_a_kill_at_any_line_of_the_journal_can_be_finished_or_undone(
    real_folder, monkeypatch, victim, recovery, way
):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # slow, and no help against a kill
    if way != "native":
        monkeypatch.setattr(rename, "_native", None)
    folder, root = real_folder.make(BEFORE), real_folder.root
    for moment in count():
        plan = staged(folder, *STEPS)
        if victim == "undo":
            apply(plan)
        with pytest.raises(Killed), killed_at(moment):
            undo(root) if victim == "undo" else apply(plan)
        if not unfinished(root):
            break  # it died after its last line
        if recovery == "finish":
            assert finish(root, unfinished(root)[0].id).complete
            assert folder.read() == (AFTER if victim == "run" else BEFORE)
        if victim == "run" or recovery == "undo":
            assert undo(root).complete
        assert (folder.read(), unfinished(root)) == (BEFORE, [])
        shutil.rmtree(home_folder())
    assert moment > 2 * len(STEPS)


def test_ctrl_c_leaves_a_run_that_is_reported_and_can_be_finished_once(folder):
    record = interrupted(folder)
    assert (record.state, record.moved) == ("unfinished", 2)
    assert finish(folder.root, record.id).complete
    assert (folder.read(), unfinished(folder.root), history()[0].moved) == (AFTER, [], 6)
    with pytest.raises(FileagentError, match="nothing left to finish"):
        finish(folder.root, record.id)


def test_a_killed_undo_can_itself_be_taken_back(folder):
    apply(staged(folder.make(BEFORE), *STEPS))
    with pytest.raises(Killed), killed_at(8):
        undo(folder.root)
    assert undo(folder.root, unfinished(folder.root)[0].id).complete
    assert (folder.read(), unfinished(folder.root)) == (AFTER, [])


def test_the_preview_counts_a_move_that_the_journal_had_no_time_to_record(folder):
    with pytest.raises(Killed), killed_at(0):
        apply(staged(folder.make({"a": "a"}), "a -> b"))
    assert [step[:3] for step in undo_plan(folder.root)[1].steps] == [("move", "b", "a")]


def test_a_later_run_is_not_mistaken_for_the_rest_of_a_killed_one(folder):
    folder.make({"a": "a", "b": "b"})
    with pytest.raises(Killed), killed_at(1):
        apply(staged(folder, "a -> x", "b -> y"))
    apply(staged(folder, "b -> y"))
    undo(folder.root, unfinished(folder.root)[0].id)
    assert folder.read() == {"a": "a", "y": "b"}


def test_a_torn_last_line_is_ignored(folder):
    record = interrupted(folder)
    path = journal_path(record.id)
    path.write_bytes(path.read_bytes()[:-9])
    assert finish(folder.root, record.id).complete
    assert undo(folder.root).complete
    assert folder.read() == BEFORE


def test_moves_whose_lines_were_lost_in_a_power_cut_are_found_on_disk(folder):
    before = {"1": "1", "2": "2", "3": "3", "4": "4"}
    plan = staged(folder.make(before), "1 -> 0", "2 -> 1", "3 -> 2", "4 -> 3")
    with pytest.raises(KeyboardInterrupt):
        apply(plan, progress=after_step(3, interrupt))
    path = journal_path(history()[0].id)
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:5]))
    assert undo(folder.root).complete
    assert folder.read() == before


def test_a_disk_that_fills_up_stops_the_run_and_it_can_be_undone(real_folder, monkeypatch):
    plan = staged(real_folder.make(BEFORE), *STEPS)
    with monkeypatch.context() as patch, pytest.raises(FileagentError, match="finish or undo"):
        apply(plan, progress=after_step(1, lambda: patch.setattr(os, "write", full_disk)))
    assert real_folder.read() == {"t": "a", "a": "b", "d/1": "1", "old/": None}
    assert undo(real_folder.root).complete
    assert real_folder.read() == BEFORE


@posix_only
@pytest.mark.parametrize("recovery", ["finish", "undo"])
def test_a_crash_between_link_and_unlink_doubles_nothing(real_folder, monkeypatch, recovery):
    monkeypatch.setattr(rename, "_native", None)
    root = real_folder.make({"a": "a"}).root
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(rename.Spot, "unlink", die)
        apply(staged(real_folder, "a -> x/a"))
    assert real_folder.read() == {"a": "a", "x/a": "a"}
    finish(root, unfinished(root)[0].id) if recovery == "finish" else undo(root)
    assert real_folder.read() == ({"x/a": "a"} if recovery == "finish" else {"a": "a"})


@posix_only
def test_a_link_whose_source_cannot_be_unlinked_is_taken_away_again(real_folder, monkeypatch):
    unlink = rename.Spot.unlink
    monkeypatch.setattr(rename, "_native", None)
    monkeypatch.setattr(
        rename.Spot, "unlink", lambda s: failing(errno.EACCES)() if s.name == "a" else unlink(s)
    )
    assert apply(staged(real_folder.make({"a": "a"}), "a -> x/b")).failed
    assert real_folder.read() == {"a": "a"}


@posix_only
def test_the_users_own_hard_link_is_not_mistaken_for_half_a_move(real_folder):
    root = real_folder.make({"a": "a"}).root
    plan = staged(real_folder, "a -> b")
    os.link(root / "a", root / "b")
    with pytest.raises(Killed), killed_at(0):
        apply(plan)
    assert finish(root, unfinished(root)[0].id).skipped
    assert real_folder.read() == {"a": "a", "b": "a"}


@pytest.mark.parametrize("renames", [1, 2])
def test_a_crash_inside_a_rename_of_case_alone_is_recovered(folder, fs, monkeypatch, renames):
    fs.is_case_sensitive = False
    real, done = mover.rename_no_replace, []

    def dying(*args, **kwargs):
        done.append(real(*args, **kwargs))
        if len(done) == renames:
            raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(mover, "rename_no_replace", dying)
        apply(staged(folder.make({"a.JPG": "a"}), "a.JPG -> a.jpg"))
    assert undo(folder.root).complete
    assert folder.read() == {"a.JPG": "a"}


@posix_only
def test_real_kills_at_random_points_lose_nothing():
    script = Path(__file__).parents[2] / "scripts" / "crash_test.py"
    command = [sys.executable, script, "--kills", "3", "--files", "300"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    assert "3 kills" in result.stdout
