"""One MCP client's work on a folder. Its plan lives on disk, where `fileagent apply` finds it."""

import os
import time
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..common.errors import ToolError
from ..common.storage import check_in_place
from ..common.text import printable
from ..disk.apply import apply
from ..disk.journal import private_folder
from ..disk.undo import undo
from ..record.staged import add_to_staged, drop_staged, load_staged, save_staged, staged_path
from ..report.plan import outcome_lines, plan_lines
from ..selection.arguments import checked
from ..tools.catalog import TOOLS
from ..tools.tool import Tool
from ..workspace.plan import Plan, Skip, Stamp
from ..workspace.revise import restage
from ..workspace.view import Workspace

_SHORT_PLAN = 20  # steps


class Session:
    def __init__(self, root: Path, allow_apply: bool) -> None:
        self._root = Workspace(root).root
        actions = [self.show_plan, self.discard_plan]
        actions += [self.apply_plan, self.undo_last_run] if allow_apply else []
        self.actions = {action.__name__: action for action in actions}
        by_hand = f'The user applies it with: fileagent apply --dir "{self._root}"'
        self.next_step = "Call apply_plan to carry it out." if allow_apply else printable(by_hand)
        self._known = self._stored()  # the plan as this client last left it
        self._has_unseen_changes = False
        self._view: Workspace | None = None
        self._view_expires = 0.0

    def call(self, name: str, arguments: dict[str, Any]) -> str:
        check_in_place(self._root)
        with FileLock(private_folder("staged") / f"{staged_path(self._root).stem}.lock"):
            if (stored := self._stored()) != self._known:
                self._has_unseen_changes, self._view = stored is not None, None
            try:
                if name not in self.actions:
                    return self._run(TOOLS[name], arguments)
                checked({}, arguments)  # a "dry_run" that is ignored would move files
                self._view = None
                return self.actions[name]()
            finally:
                self._known = self._stored()

    def _run(self, tool: Tool, arguments: dict[str, Any]) -> str:
        """The folder changes during a session, so a view is kept only for a burst of calls."""
        view, self._view = self._view, None
        if view and len(view.steps) > _SHORT_PLAN and time.monotonic() < self._view_expires:
            try:
                result = tool.run(view, arguments)
            except ToolError:
                pass  # the folder as it is now may allow it
            else:
                if tool.changes_files:
                    add_to_staged(view.call_plan)
                self._view = view
                return str(result)
        started = time.monotonic()
        view, staged = Workspace(self._root), load_staged(self._root)
        earlier = restage(staged, staged.steps, view)
        view.remarks += staged.remarks
        result = tool.run(view, arguments)
        if tool.changes_files:
            save_staged(_with_skips(view.plan, earlier.skipped))
        if tool.changes_files or len(earlier.steps) == len(staged.steps):
            # Ten times what it cost, so that reading afresh never takes most of the time.
            self._view, self._view_expires = view, started + 10 * (time.monotonic() - started)
        return str(result)

    def _stored(self) -> Stamp | None:
        path = staged_path(self._root)
        return Stamp.of(path.stat()) if os.path.exists(path) else None

    def show_plan(self) -> str:
        """Show what is staged. Nothing has moved until the plan is applied."""
        plan, self._has_unseen_changes = load_staged(self._root), False
        return "\n".join([*plan_lines(plan), *([self.next_step] if plan.steps else [])])

    def discard_plan(self) -> str:
        """Forget what is staged."""
        drop_staged(self._root)
        self._has_unseen_changes = False
        return "Nothing is staged now."

    def apply_plan(self) -> str:
        """Carry out the staged plan. It can be undone."""
        if self._has_unseen_changes:
            raise ToolError(
                "Another client has changed the plan, so it is not the one that you saw.",
                "Nothing was moved. Call show_plan, and apply it if it is still right.",
            )
        outcome = apply(load_staged(self._root), "staged over MCP")
        drop_staged(self._root)
        return "\n".join(outcome_lines(outcome))

    def undo_last_run(self) -> str:
        """Take back the last run in this folder."""
        return "\n".join(outcome_lines(undo(self._root)))


def _with_skips(plan: Plan, earlier: list[Skip]) -> Plan:
    moved = {step.source for step in plan.steps}
    plan.skipped = [s for s in dict.fromkeys(earlier + plan.skipped) if s.path not in moved]
    return plan
