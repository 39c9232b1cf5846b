import errno
import os
import shutil
import stat
from pathlib import Path

import pytest
from pyfakefs.fake_filesystem import OSType

from fileagent.common.errors import FileagentError, UsageError
from fileagent.common.places import home_folder
from fileagent.disk import mover
from fileagent.disk.apply import apply
from fileagent.disk.history import history, unfinished
from fileagent.disk.undo import undo
from fileagent.workspace.plan import Plan, Skip, Step
from tests.disk.staging import failing, full_disk, posix_only, staged
from tests.folders import Folder


def test_the_outcome_lists_the_moves_and_the_folders_really_made_or_removed(folder):
    folder.make({"old/a.txt": "a"})
    plan = staged(folder, "old/a.txt -> docs/2024/a.txt", "rmdir old", "mkdir theirs")
    folder.make({"theirs/": None})
    outcome = apply(plan)
    assert folder.read() == {"docs/2024/a.txt": "a", "theirs/": None}
    assert outcome.complete
    assert [step[:3] for step in outcome.done] == [
        ("mkdir", "", "docs"),
        ("mkdir", "", "docs/2024"),
        ("move", "old/a.txt", "docs/2024/a.txt"),
        ("rmdir", "old", ""),
    ]


def test_an_empty_plan_writes_no_journal(folder):
    assert apply(Plan(folder.root)).complete
    assert not home_folder().exists()


def test_a_name_taken_since_the_plan_is_never_overwritten(folder):
    plan = staged(folder.make({"a": "mine"}), "a -> b")
    folder.make({"b": "theirs"})
    assert apply(plan).skipped == [Skip("a", 'the name "b" has been taken since the plan')]
    assert folder.read() == {"a": "mine", "b": "theirs"}


def test_a_file_changed_since_the_plan_is_skipped_and_the_rest_moves(folder):
    plan = staged(folder.make({"a": "a", "b": "b", "c": "c"}), "a -> x/a", "b -> y/b", "c -> z/c")
    folder.make({"a": "edited"})
    (folder.root / "b").unlink()
    outcome = apply(plan)
    assert outcome.skipped == [Skip("a", "changed since the plan"), Skip("b", "no longer there")]
    assert folder.read() == {"a": "edited", "z/c": "c"}


def test_a_folder_moves_with_new_contents_but_not_when_it_was_replaced(folder):
    plan = staged(folder.make({"a/1": "1", "b/2": "2"}), "a -> x", "b -> y")
    (folder.root / "b").rename(folder.root / "kept")
    folder.make({"a/new": "new", "b/other": "other"})
    assert apply(plan).skipped == [Skip("b/", "changed since the plan")]
    assert folder.read() == {"x/1": "1", "x/new": "new", "kept/2": "2", "b/other": "other"}


def test_a_step_that_builds_on_a_skipped_one_moves_no_wrong_file(folder):
    folder.make({"a": "a", "d/1": "1", "loose": "loose"})
    plan = staged(folder, "a -> b", "b -> c", "d -> e", "e/1 -> 1", "loose -> e/loose")
    folder.make({"e/1": "theirs"})
    os.link(folder.root / "a", folder.root / "b")  # the same stamp, yet not the planned name
    before = folder.read()
    assert len(apply(plan).skipped) == 5
    assert folder.read() == before


def test_a_folder_that_the_plan_meant_to_make_is_not_moved_if_it_is_someone_elses(folder):
    plan = staged(folder, "mkdir new", "new -> newer")
    folder.make({"new/theirs": "theirs"})
    assert not apply(plan).complete
    assert folder.read() == {"new/theirs": "theirs"}


def test_a_folder_filled_since_the_plan_is_not_removed(folder):
    plan = staged(folder.make({"old/": None}), "rmdir old")
    folder.make({"old/new": "new"})
    assert apply(plan).skipped == [Skip("old/", "no longer empty")]
    assert folder.read() == {"old/new": "new"}


def test_a_failed_move_is_reported_and_leaves_no_empty_folder(folder, monkeypatch):
    plan = staged(folder.make({"a": "a"}), "a -> x/y/a")
    monkeypatch.setattr(mover, "rename_no_replace", failing(errno.EACCES))
    outcome = apply(plan)
    assert (outcome.done, outcome.failed) == ([], [Skip("a", "Permission denied")])
    assert folder.read() == {"a": "a"}


def test_a_move_to_another_disk_is_refused(folder, fs):
    folder.make({"a": "a"})
    fs.add_mount_point(str(folder.root / "usb"))
    assert "another disk" in apply(staged(folder, "a -> usb/new/a")).failed[0].reason
    assert folder.read() == {"a": "a", "usb/": None}


@pytest.mark.parametrize(
    "path", ["../out", "x/../../out", "/outer/out", "", ".", "x//y", "x/", "x\0", "\ud800"]
)
def test_a_loaded_plan_that_reaches_outside_is_refused_whole(folder, path):
    folder.make({"a": "a", "b": "b"})
    for bad in (Step("move", "b", path), Step("move", path, "c"), Step("mkdir", "", path)):
        with pytest.raises(UsageError, match="nothing was moved"):
            apply(Plan(folder.root, [Step("move", "a", "z"), bad]))
    assert folder.read() == {"a": "a", "b": "b"}


@pytest.mark.parametrize("move", [("a", "own/state/a"), ("own/state/x", "x"), ("own", "other")])
def test_a_loaded_plan_cannot_touch_the_products_own_records(folder, monkeypatch, move):
    monkeypatch.setenv("FILEAGENT_HOME", str(folder.root / "own" / "state"))
    folder.make({"a": "a", "own/state/x": "x"})
    with pytest.raises(UsageError, match="own records"):
        apply(Plan(folder.root, [Step("move", *move)]))


def test_a_root_swapped_for_a_link_since_the_plan_is_refused(folder):
    plan = staged(folder.make({"a": "a"}), "a -> b")
    folder.root.rename("/outer/elsewhere")
    folder.root.symlink_to("/outer/elsewhere")
    with pytest.raises(FileagentError, match="now leads to"):
        apply(plan)


def test_nothing_moves_if_the_journal_cannot_be_written(real_folder, monkeypatch):
    plan = staged(real_folder.make({"a": "a"}), "a -> b")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        with pytest.raises(FileagentError, match=r"No space left.*Nothing was moved"):
            apply(plan)
    assert history() == unfinished(real_folder.root) == []
    shutil.rmtree(home_folder())
    home_folder().write_text("a file where the folder should be")
    with pytest.raises(FileagentError, match="set FILEAGENT_HOME"):
        apply(plan)
    assert real_folder.read() == {"a": "a"}


@posix_only
def test_journals_are_private(real_folder):
    apply(staged(real_folder.make({"a": "a"}), "a -> b"))
    journals = home_folder() / "journals"
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (journals, *journals.iterdir())]
    assert modes == [0o700, 0o600]


@pytest.fixture(params=[OSType.WINDOWS, OSType.MACOS], ids=["windows", "macos"])
def caseless_folder(request, own_state, fs, monkeypatch):
    fs.os = request.param
    monkeypatch.setenv("FILEAGENT_HOME", os.path.abspath("/state"))
    return Folder(Path(os.path.abspath("/outer/folder")))


def test_a_rename_of_case_alone_works_on_a_disk_that_ignores_case(caseless_folder):
    before = {"photo.JPG": "photo", "docs/a": "a"}
    folder = caseless_folder.make(before)
    assert apply(staged(folder, "photo.JPG -> photo.jpg", "docs -> Docs")).complete
    assert folder.read() == {"photo.jpg": "photo", "Docs/a": "a"}
    assert undo(folder.root).complete
    assert folder.read() == before


def test_a_name_taken_in_another_case_is_not_overwritten_there(caseless_folder):
    folder = caseless_folder.make({"a": "mine", "b": "b"})
    plan = staged(folder, "a -> new/report", "b -> new/deep/b")
    folder.make({"new/REPORT": "theirs"})
    assert len(apply(plan).skipped) == 1
    assert folder.read() == {"a": "mine", "new/REPORT": "theirs", "new/deep/b": "b"}


@pytest.mark.parametrize("path", ["..\\out", "C:out", "a:stream", ".. /out", "name."])
def test_paths_that_only_windows_would_misread_are_refused_there(fs, path):
    fs.os = OSType.WINDOWS
    fs.create_file("C:/folder/a")
    with pytest.raises(UsageError, match="not a plain path"):
        apply(Plan(Path("C:/folder"), [Step("move", "a", path)]))
