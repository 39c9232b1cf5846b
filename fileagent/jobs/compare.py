"""Running a task on the demo workspace, and the same task through several loops."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..agent.runner import Agent
from ..agent.tasks import stage_task
from ..disk.apply import apply
from ..record.run import Comparison, Run
from ..workspace.view import Progress, Workspace
from .demo import demo_in_use, reset_demo, snapshot


def run_demo(agent: Agent, root: Path, task: str, dry_run: bool = False) -> Run:
    """Stage and apply without asking, between two snapshots of the whole workspace."""
    workspace, before = Workspace(root), snapshot(root)
    run, _ = stage_task(agent, workspace, task)
    if not run.stopped and not dry_run:
        started = time.monotonic()
        run.take_outcome(apply(workspace.plan, task))
        run.seconds += time.monotonic() - started
    run.before, run.after = before, snapshot(root)
    return run


def compare_loops(
    agent: Agent,
    task: str,
    loops: Sequence[str],
    root: Path | None,
    progress: Progress | None = None,
) -> Comparison:
    """Each loop starts from a fresh demo workspace. A real folder is only planned on."""
    runs: list[Run] = []
    for loop in loops:
        if progress:
            progress("Running the loops", len(runs), len(loops))
        each = replace(agent, options=replace(agent.options, loop=loop))
        if root is None:
            with demo_in_use():
                runs.append(run_demo(each, reset_demo(), task))
        else:
            runs.append(stage_task(each, Workspace(root), task)[0])
    return Comparison(runs=runs)


def loop_sources(loops: Sequence[str]) -> dict[str, str]:
    files = {path.stem: path for path in Path(__file__).parents[1].glob("agent/loops/*.py")}
    return {loop: files[loop].read_text("utf-8") for loop in loops if loop in files}
