"""What only a kernel can show: races, links and locks."""

import errno
import multiprocessing
import os
import sys
from contextlib import contextmanager

import pytest

from fileagent.common.errors import FileagentError
from fileagent.disk import lock, rename
from fileagent.disk.apply import apply
from fileagent.disk.history import history, unfinished
from fileagent.disk.undo import undo
from tests.disk.staging import after_step, failing, posix_only, staged
from tests.folders import Folder

pytestmark = posix_only


@contextmanager
def in_another_process(work):
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


@contextmanager
def paused_run(folder):
    """A run that is alive in another process, with one of its two moves made."""
    plan = staged(folder.make({"1": "1", "2": "2"}), "1 -> one", "2 -> two")
    here, there = multiprocessing.Pipe()
    pause = after_step(1, lambda: (there.send("paused"), there.recv()))
    with in_another_process(lambda: apply(plan, progress=pause)):
        assert here.poll(30)
        yield


@pytest.mark.parametrize("way", ["native", "link and unlink"])
def test_two_processes_racing_for_the_same_names_lose_nothing(
    real_folder, monkeypatch, tmp_path, way
):
    if way != "native":
        monkeypatch.setattr(rename, "_native", None)
    tree = {f"{side}/{n}": f"{side}{n}" for side in "ab" for n in range(300)}
    real_folder.make({**tree, "out/": None})
    mine, theirs = (staged(real_folder, *(f"{s}/{n} -> out/{n}" for n in range(300))) for s in "ab")
    neck_and_neck = multiprocessing.get_context("fork").Barrier(2, timeout=30)

    def race(plan, home):
        monkeypatch.setenv("FILEAGENT_HOME", str(tmp_path / home))  # so no lock keeps them apart
        return apply(plan, progress=lambda *_: neck_and_neck.wait())

    with in_another_process(lambda: race(theirs, "theirs")) as rival:
        assert not race(mine, "mine").failed
        rival.join(30)
    assert sorted(filter(None, real_folder.read().values())) == sorted(tree.values())
    assert len(os.listdir(real_folder.root / "out")) == 300


@pytest.mark.parametrize("way", ["native", "link and unlink", "check and rename"])
def test_no_way_of_renaming_replaces_a_file_an_empty_folder_or_a_dangling_link(
    real_folder, monkeypatch, way
):
    if way != "native":
        monkeypatch.setattr(rename, "_native", None)
    if way == "check and rename":
        monkeypatch.setattr(os, "link", failing(errno.EPERM))
    real_folder.make({"a": "a", "b": "b", "d/1": "1", "e/2": "2"})
    (real_folder.root / "link").symlink_to("a")
    plan = staged(real_folder, "a -> x", "b -> y", "d -> z", "e -> f", "link -> moved")
    real_folder.make({"x": "theirs", "z/": None})
    (real_folder.root / "y").symlink_to("nowhere")
    assert [skip.path for skip in apply(plan).skipped] == ["a", "b", "d/"]
    untouched = {"a": "a", "b": "b", "d/1": "1", "x": "theirs", "y": "-> nowhere", "z/": None}
    assert real_folder.read() == {**untouched, "f/2": "2", "moved": "-> a"}


@pytest.mark.parametrize("swapped", ["in", "out"])
def test_a_folder_swapped_for_a_symlink_mid_run_lets_nothing_out_or_in(real_folder, swapped):
    root, outside = real_folder.root, Folder(real_folder.root.parent / "outside")
    real_folder.make({"in/deep/a": "a", "in/deep/b": "b"})
    seen = {}

    def swap():  # the link leads to the very folder that was there a moment ago
        (root / swapped).rename(outside.root / swapped)
        (root / swapped).symlink_to(outside.root / swapped)
        seen.update(outside.read())

    plan = staged(real_folder, "in/deep/a -> out/deep/a", "in/deep/b -> out/deep/b")
    assert "link" in apply(plan, progress=after_step(1, swap)).skipped[0].reason
    undo(root)
    assert outside.read() == seen


def test_a_folder_moved_out_of_the_root_mid_run_receives_nothing_more(real_folder):
    outside = Folder(real_folder.root.parent / "outside")
    plan = staged(real_folder.make({"a": "a", "b": "b"}), "a -> out/a", "b -> out/b")
    apply(plan, progress=after_step(1, lambda: (plan.root / "out").rename(outside.root / "out")))
    assert (outside.read(), real_folder.read()) == ({"out/a": "a"}, {"out/b": "b"})


@pytest.mark.parametrize("place", [".", "inner", ".."])
def test_runs_in_the_same_or_nested_folders_do_not_interleave(real_folder, monkeypatch, place):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0.1)
    other = Folder(real_folder.root / "inner")
    other.root = (real_folder.root / place).resolve()
    plan = staged(other.make({"a": "a"}), "a -> b")
    with paused_run(real_folder), pytest.raises(FileagentError, match="Another run is at work"):
        apply(plan)
    assert apply(plan).complete  # the lock died with its process


def test_runs_in_unrelated_folders_do_not_wait_for_each_other(real_folder):
    other = Folder(real_folder.root.with_name("folder 2")).make({"a": "a"})
    with paused_run(real_folder):
        assert apply(staged(other, "a -> b")).complete


def test_a_run_is_unfinished_only_once_its_process_is_dead(real_folder):
    with paused_run(real_folder):
        assert unfinished(real_folder.root) == []
    assert unfinished(real_folder.root) == history() != []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_or_hold_newlines_come_back_byte_for_byte(real_folder):
    before = {"caf\udce9/\udcff.txt": "1", "two\nlines": "2"}
    real_folder.make(before)
    apply(staged(real_folder, "caf\udce9/\udcff.txt -> 1", "rmdir caf\udce9", "two\nlines -> 2"))
    assert undo(real_folder.root).complete
    assert real_folder.read() == before


def test_a_run_over_many_folders_holds_few_descriptors(real_folder):
    real_folder.make({f"{n}/a": "a" for n in range(100)})
    plan = staged(real_folder, *(f"{n}/a -> new/{n}/a" for n in range(100)))
    counts = [len(os.listdir("/dev/fd"))]
    apply(plan, progress=lambda *_: counts.append(len(os.listdir("/dev/fd"))))
    assert max(counts) <= counts[0] + 3
    assert len(os.listdir("/dev/fd")) <= counts[0]
