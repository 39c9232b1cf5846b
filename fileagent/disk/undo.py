"""Take a run back. An undo is a plan like any other: checked, journalled, and open to undo."""

import os
from contextlib import suppress
from pathlib import Path

from ..common.errors import FileagentError
from ..common.text import quoted
from ..workspace.jail import Handle
from ..workspace.plan import Outcome, Plan, Step
from ..workspace.view import Progress, Workspace
from .apply import carry_out, check_steps, header_for, locked_and_recovered, no_such_run, opened
from .history import Record, history
from .journal import Journal, new_id
from .mover import Mover
from .recovery import catch_up, unmark
from .rewind import Rewind
from .trace import Trace, still_in_force


def undo_plan(root: str | os.PathLike[str], run_id: str | None = None) -> tuple[Record, Plan]:
    """What `undo` would do now. The plan's `skipped` names what cannot be restored."""
    workspace = Workspace(root)
    with opened(workspace.jail) as handle:
        record, plan, _ = _way_back(workspace.root, handle, run_id)
    return record, plan


def undo(
    root: str | os.PathLike[str], run_id: str | None = None, progress: Progress | None = None
) -> Outcome:
    """Take back the given run, or else the newest that is neither an undo nor undone."""
    jail, undo_id = Workspace(root).jail, new_id()
    with locked_and_recovered(jail, undo_id) as handle:
        record, plan, blocked = _way_back(jail.root, handle, run_id)
        if blocked and not plan.steps:
            return Outcome("", skipped=plan.skipped)
        # Journalled even with no steps, since that is what marks the run as undone.
        header = header_for(undo_id, plan, record.task)
        header = header._replace(undoes=record.id, left=tuple(plan.skipped), blocked=blocked)
        journal = Journal.create(header, plan.steps)
        unmark(record.id)
        return carry_out(handle, journal, progress)


def _way_back(root: Path, handle: Handle, run_id: str | None) -> tuple[Record, Plan, bool]:
    """The run, the plan that reverses it, and whether something is in that plan's way."""
    workspace, records = Workspace(root), history(root)
    record = _chosen(root, records, run_id)
    trace = Trace(workspace.key)
    hops = trace.follow(_changes(workspace, handle, record))
    # Later runs, and earlier tries at this undo, say where the files have gone since.
    backwards, undos = {record.id: False}, []
    for later in reversed(records[: records.index(record)]):
        with suppress(FileagentError):  # a damaged journal must not block this one
            later_hops = trace.follow(_changes(workspace, handle, later))
            if later.undoes in backwards:
                backwards[later.id] = not backwards[later.undoes]
                undos.append((backwards[later.id], later_hops))
    rewind = Rewind(workspace, trace.top, still_in_force(hops, undos))
    if record.state == "undone" and not rewind.steps:
        raise FileagentError(
            f'Run {record.id} is already undone. "fileagent history" lists the other runs.'
        )
    check_steps(workspace, rewind.steps)
    plan = Plan(root, rewind.steps, [*rewind.blocked.values(), *rewind.gone])
    return record, plan, bool(rewind.blocked)


def _chosen(root: Path, newest_first: list[Record], run_id: str | None) -> Record:
    for record in newest_first:
        if record.id == run_id or (not run_id and not record.undoes and record.state != "undone"):
            return record
    if run_id:
        raise no_such_run(root, run_id)
    raise FileagentError(
        f'There is nothing to undo in {quoted(str(root))}. "fileagent history" lists the runs.'
    )


def _changes(workspace: Workspace, handle: Handle, record: Record) -> list[Step]:
    journal = Journal.load(record.id)
    check_steps(workspace, journal.steps)
    catch_up(Mover(handle, journal))
    return journal.changes
