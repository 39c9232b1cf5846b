"""Kill runs and undos at random points, and check that nothing is lost or doubled.

    python scripts/crash_test.py --kills 200 --files 5000 --seed 1

It works in a temporary folder, with journals of its own. Needs fork, so not Windows.
"""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from fileagent.disk.apply import apply, finish
from fileagent.disk.history import history, ids_with, unfinished
from fileagent.disk.undo import undo
from fileagent.workspace.plan import Outcome, Plan
from fileagent.workspace.view import Workspace

Tree = dict[str, bytes | None]  # path to content; None for a folder
GROUP = 10


def read_tree(root: Path) -> Tree:
    tree: Tree = {}
    for parent, folders, files in os.walk(root):
        prefix = parent.removeprefix(str(root))
        tree.update((f"{prefix}/{name}", None) for name in folders)
        for name in files:
            with open(f"{parent}/{name}", "rb", buffering=0) as file:
                tree[f"{prefix}/{name}"] = file.read()
    return tree


def build(root: Path, files: int, rng: random.Random) -> Plan:
    """Fill the folder, and plan set moves, chains, cycles, folder moves and removals in it."""
    groups = [f"group {number}" for number in range(max(4, files // GROUP))]
    for group in groups:
        (root / group).mkdir(parents=True)
        for number in range(GROUP):
            (root / group / f"{number}.txt").write_text(f"{group}/{number}")
    workspace = Workspace(root)

    def move(source: str, target: str) -> None:
        entry = workspace.find(source.split("/"))
        assert entry
        *folders, name = target.split("/")
        workspace.move(entry, folders, name)

    rng.shuffle(groups)
    for index, group in enumerate(groups):
        if index % 4 == 0:  # empty the folder and remove it
            for number in range(GROUP):
                move(f"{group}/{number}.txt", f"sorted/{number}/{rng.randrange(9)}/{group}.txt")
            workspace.remove_folder(workspace.children(workspace.top)[workspace.key(group)])
        elif index % 4 == 1:  # move the folder, then what is in it
            move(group, f"archive/{group}")
            for number in range(GROUP):
                move(f"archive/{group}/{number}.txt", f"archive/{group}/old/{number}.txt")
        else:  # a chain, which every other time closes into a cycle
            move(f"{group}/0.txt", f"{group}/spare")
            for number in range(1, GROUP):
                move(f"{group}/{number}.txt", f"{group}/{number - 1}.txt")
            if index % 4 == 3:
                move(f"{group}/spare", f"{group}/{GROUP - 1}.txt")
    return workspace.plan


def kill_during(work: Callable[..., Outcome], rng: random.Random) -> None:
    """Run `work` in a child, and kill that just after it passes a random share of its steps."""
    share = 0 if rng.random() < 0.1 else rng.random()  # 0: while it locks and writes its intent
    reading, writing = os.pipe()

    def progress(label: str, done: int, total: int) -> None:
        if done >= share * total:
            os.write(writing, b".")

    child = os.fork()
    if child == 0:
        try:
            progress("", 0, 1)
            work(progress=progress)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(writing)
    os.read(reading, 1)
    time.sleep(rng.uniform(0, 0.0003 if share else 0.05))
    os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os.close(reading)
    check(status in (0, -signal.SIGKILL), "the child failed before it was killed")


def check(holds: bool, problem: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {problem}")


def contents(tree: Tree) -> Counter[bytes]:
    return Counter(content for content in tree.values() if content is not None)


def one_round(plan: Plan, before: Tree, after: Tree, rng: random.Random) -> str | None:
    """Kill once, recover, and end on the starting tree. None if the kill came too early or late."""
    root, victim = plan.root, rng.choice(["run", "undo"])
    if victim == "undo":
        apply(plan)
    kill_during(partial(apply, plan) if victim == "run" else partial(undo, root), rng)
    check(contents(read_tree(root)) == contents(before), f"a killed {victim} lost or doubled files")
    cut_short, recovery = unfinished(root), rng.choice(["finish", "undo"])
    landed = "mid-work" if cut_short else "while writing its intent" if ids_with(".part") else None
    if cut_short and recovery == "finish":
        check(finish(root, cut_short[0].id).complete, f"a killed {victim} could not be finished")
        check(read_tree(root) == (after if victim == "run" else before), "finish left a wrong tree")
    if any(not record.undoes and record.state != "undone" for record in history(root)):
        check(undo(root).complete, f"the undo after a killed {victim} was not complete")
    check(read_tree(root) == before, f"the undo after a killed {victim} left a wrong tree")
    check(not unfinished(root), "a run is still reported as unfinished")
    return landed and f"{victim} killed {landed}" + (f", then {recovery}" if cut_short else "")


def restamped(plan: Plan) -> Plan:
    """The same plan for the restored tree, where a removed folder is back under a new inode."""
    steps = [
        step._replace(stamp=step.stamp._replace(inode=(plan.root / step.source).stat().st_ino))
        if step.action == "rmdir" and step.stamp
        else step
        for step in plan.steps
    ]
    return Plan(plan.root, steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, started = random.Random(options.seed), time.monotonic()
    tally: Counter[str] = Counter()
    misses = 0
    with tempfile.TemporaryDirectory(prefix="fileagent-crash-") as scratch:
        home, root = Path(scratch, "home"), Path(scratch, "folder")
        os.environ["FILEAGENT_HOME"] = str(home)
        plan = build(root, options.files, rng)
        before = read_tree(root)
        check(apply(plan).complete, "the plan does not apply")
        after = read_tree(root)
        undo(root)
        while tally.total() < options.kills:
            shutil.rmtree(home, ignore_errors=True)
            if kind := one_round(restamped(plan), before, after, rng):
                tally[kind] += 1
            else:
                misses += 1
                check(misses < 50 + 10 * options.kills, "the kills keep missing; use more --files")
    for kind, count in sorted(tally.items()):
        print(f"{count:5}  {kind}")
    print(
        f"{tally.total()} kills, {contents(before).total():,} files, {len(plan.steps):,} steps: "
        f"nothing lost or doubled, every tree restored ({time.monotonic() - started:.0f} s; "
        f"{misses} more kills fell outside the work and are not counted)"
    )


if __name__ == "__main__":
    main()
