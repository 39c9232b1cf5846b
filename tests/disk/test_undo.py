import os
import random
import shutil
from contextlib import suppress

import pytest

from fileagent.common.errors import FileagentError, ToolError, UsageError
from fileagent.disk.apply import apply
from fileagent.disk.history import history
from fileagent.disk.undo import undo, undo_plan
from fileagent.workspace.plan import Skip
from fileagent.workspace.view import Workspace
from tests.disk.staging import Killed, killed_at, staged


def run(folder, *steps):
    outcome = apply(staged(folder, *steps))
    assert outcome.complete
    return outcome.id


def states():
    return [record.state for record in reversed(history())]


def test_undo_removes_the_folders_that_the_run_made_and_restores_those_it_removed(folder):
    before = {"in/a": "a", "empty/": None, "kept/": None}
    run(folder.make(before), "in/a -> kept/x/y/a", "rmdir in", "rmdir empty")
    assert undo(folder.root).complete
    assert folder.read() == before


def test_a_folder_that_the_run_made_stays_if_something_else_is_in_it(folder):
    run(folder.make({"a": "a"}), "a -> new/a")
    folder.make({"new/theirs": "theirs"})
    assert undo(folder.root).complete
    assert folder.read() == {"a": "a", "new/theirs": "theirs"}


def test_undo_makes_a_folder_again_that_the_user_removed_once_it_was_empty(folder):
    run(folder.make({"in/deep/a": "a"}), "in/deep/a -> a")
    shutil.rmtree(folder.root / "in")
    assert undo(folder.root).complete
    assert folder.read() == {"in/deep/a": "a"}


def test_the_preview_of_an_undo_changes_nothing_and_equals_the_result(folder):
    run_id = run(folder.make({"a": "a", "b": "b"}), "a -> x/a", "b -> y/b")
    before = folder.make({"b": "new"}).read()
    record, plan = undo_plan(folder.root)
    assert (record.id, folder.read(), states()) == (run_id, before, ["done"])
    outcome = undo(folder.root)
    assert (outcome.done, outcome.skipped) == (plan.steps, plan.skipped)


def test_a_file_edited_since_goes_back_with_its_edits(folder):
    run(folder.make({"a": "a", "b": "b"}), "a -> x/a", "b -> x/b")
    folder.make({"x/a": "edited in place", "x/b.swap": "saved by renaming"})
    os.replace(folder.root / "x/b.swap", folder.root / "x/b")
    assert undo(folder.root).complete
    assert folder.read() == {"a": "edited in place", "b": "saved by renaming"}


def test_undo_never_overwrites_and_can_be_run_again_once_the_way_is_clear(folder):
    run(folder.make({"a": "a", "b": "b"}), "a -> x/a", "b -> x/b")
    folder.make({"a": "new"})
    for _ in range(2):
        outcome = undo(folder.root)
        assert outcome.skipped == [Skip("x/a", '"a" is in the way; move that and undo again')]
        assert folder.read() == {"a": "new", "x/a": "a", "b": "b"}
    (folder.root / "a").rename(folder.root / "mine")
    assert undo(folder.root).complete
    assert folder.read() == {"a": "a", "b": "b", "mine": "new"}
    assert states() == ["undone", "done", "done"]


def test_a_second_try_finds_a_file_whose_folder_the_first_try_moved(folder):
    run(folder.make({"d/a": "a"}), "d -> e", "e/a -> a")
    folder.make({"e/a": "new"})
    assert not undo(folder.root).complete
    (folder.root / "d/a").unlink()
    assert undo(folder.root).complete
    assert folder.read() == {"d/a": "a"}


def test_undo_leaves_alone_a_new_file_under_a_name_that_the_run_only_passed_through(folder):
    run(folder.make({"a": "a", "b": "b"}), "a -> spare", "b -> a", "spare -> c")
    folder.make({"spare": "theirs"})
    assert undo(folder.root).complete
    assert folder.read() == {"a": "a", "b": "b", "spare": "theirs"}


def test_undo_does_not_move_another_folder_that_took_the_name(folder):
    run(folder.make({"d/a": "a"}), "d -> e")
    (folder.root / "e").rename(folder.root / "f")
    folder.make({"e/theirs": "theirs"})
    assert undo(folder.root).skipped == [Skip("e/", "another folder has taken its place")]
    assert folder.read() == {"e/theirs": "theirs", "f/a": "a"}


def test_a_file_deleted_since_is_named_and_does_not_hold_up_older_runs(folder):
    run(folder.make({"a": "a", "b": "b"}), "a -> x/a")
    run(folder, "b -> c")
    (folder.root / "c").unlink()
    assert undo(folder.root).skipped == [Skip("c", "no longer there")]
    assert undo(folder.root).complete
    assert folder.read() == {"a": "a"}


def test_a_file_that_the_user_put_back_is_not_reported_missing(folder):
    run(folder.make({"a": "a"}), "a -> b")
    (folder.root / "b").rename(folder.root / "a")
    assert undo(folder.root).complete


def test_repeating_undo_walks_back_through_the_runs(folder):
    first = run(folder.make({"a": "a"}), "a -> b")
    run(folder, "b -> c")
    for name in "ba":
        undo(folder.root)
        assert folder.read() == {name: "a"}
    with pytest.raises(FileagentError, match="nothing to undo"):
        undo(folder.root)
    with pytest.raises(FileagentError, match="already undone"):
        undo(folder.root, first)


def test_an_undo_is_taken_back_by_its_id(folder):
    run(folder.make({"a": "a"}), "a -> x/a")
    undo(folder.root, undo(folder.root).id)
    assert (folder.read(), states()) == ({"x/a": "a"}, ["done", "undone", "done"])
    undo(folder.root)
    assert folder.read() == {"a": "a"}


def test_undoing_an_older_run_leaves_what_a_later_run_moved(folder):
    first = run(folder.make({"a": "a", "b": "b", "d/c": "c"}), "a -> x", "d/c -> d/renamed")
    run(folder, "x -> y", "b -> x", "d -> e")
    assert "later run" in undo(folder.root, first).skipped[0].reason
    assert folder.read() == {"y": "a", "x": "b", "e/c": "c"}


@pytest.mark.parametrize("run_id", ["unknown", "../../etc/passwd"])
def test_an_unknown_id_is_refused(folder, run_id):
    with pytest.raises(UsageError, match="There is no run"):
        undo(folder.root, run_id)


def random_plan(folder, rng):
    """Few names, so that chains, cycles and reused folders come up often."""
    workspace = Workspace(folder.root)

    def entries(parent):
        for entry in workspace.children(parent).values():
            yield entry
            if entry.is_folder:
                yield from entries(entry)

    for _ in range(rng.randrange(1, 25)):
        entry = rng.choice(list(entries(workspace.top)))
        *parts, name = rng.choices(["a", "b", "c", "名 (2)"], k=rng.choice([1, 1, 2, 2, 3]))
        with suppress(ToolError):
            match rng.randrange(6):
                case 0:
                    workspace.make_folder([*parts, name])
                case 1 | 2:
                    workspace.remove_folder(entry)
                case _:
                    workspace.move(entry, parts, name)
    leaves = (e for e in entries(workspace.top) if not (e.is_folder and workspace.children(e)))
    contents = folder.read()
    return workspace.plan, {e.shown: None if e.is_folder else contents[e.origin] for e in leaves}


@pytest.mark.parametrize("seed", [*range(8), 26, 34, 59, 212, 213, 282])
def test_random_plans_give_their_preview_and_undo_gives_the_starting_tree(real_folder, seed):
    folder = real_folder  # many times quicker than pyfakefs
    rng = random.Random(seed)
    trees = [folder.make({"a": "1", "b/a": "2", "b/c/": None, "new\nline": "3"}).read()]
    for _ in range(3):
        plan, preview = random_plan(folder, rng)
        assert apply(plan).complete
        assert folder.read() == preview
        trees += [preview] if plan.steps else []
    while len(trees) > 1:
        if rng.random() < 0.5:  # a first try that dies on the way
            steps = undo_plan(folder.root)[1].steps
            with suppress(Killed), killed_at(rng.randrange(2 * len(steps) + 1)):
                undo(folder.root)
        start, outcome = folder.read(), undo(folder.root)
        assert (outcome.skipped, outcome.failed, folder.read()) == ([], [], trees[-2])
        if rng.random() < 0.3:
            assert undo(folder.root, outcome.id).complete
            assert folder.read() == start
        else:
            trees.pop()


@pytest.mark.parametrize("taken_away", ["Docs", "Docs/b"])
def test_an_undo_that_missed_files_can_be_tried_again_once_they_are_back(folder, taken_away):
    older = run(folder.make({"a": "a", "b": "b", "c": "c"}), "c -> d")
    run(folder, "a -> Docs/a", "b -> Docs/b")
    away = (folder.root / taken_away).rename(folder.root.with_name("away"))
    assert not undo(folder.root).complete
    (folder.root / taken_away).parent.mkdir(exist_ok=True)
    away.rename(folder.root / taken_away)
    assert undo(folder.root).complete
    assert {path for path, content in folder.read().items() if content} == {"a", "b", "d"}
    assert undo_plan(folder.root)[0].id == older


def test_an_undo_that_found_nothing_does_not_count_and_takes_no_stranger_later(folder):
    run(folder.make({"a": "a"}), "a -> b")
    (folder.root / "b").unlink()
    undo(folder.root)
    with pytest.raises(FileagentError, match="Put back the files"):
        undo(folder.make({"b": "another file"}).root)
    assert states() == ["done", "done"]


@pytest.mark.parametrize("replaced", [False, True])
def test_runs_are_undone_after_their_folder_was_renamed(real_folder, replaced):
    folder, old = real_folder, real_folder.root
    run(folder.make({"a": "a", "d/b": "b"}), "d -> e")
    run(folder, "a -> x/a")
    folder.root = old.rename(old.with_name("new name"))
    if replaced:
        old.mkdir()
    assert undo(folder.root).complete and undo(folder.root).complete
    assert (folder.read(), states()[:2]) == ({"a": "a", "d/b": "b"}, ["undone", "undone"])


def test_a_copy_of_a_folder_does_not_share_its_runs(real_folder):
    run(real_folder.make({"a": "a"}), "a -> b")
    copy = shutil.copytree(real_folder.root, real_folder.root.with_name("c"), copy_function=os.link)
    with pytest.raises(FileagentError, match="nothing to undo"):
        undo(copy)
