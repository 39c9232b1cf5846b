"""Applying a rule to files once they have stopped changing."""

from pathlib import Path

from ..common.errors import FileagentError, UsageError
from ..common.storage import check_in_place
from ..disk.apply import apply
from ..workspace.plan import Outcome, Stamp, Step
from ..workspace.revise import restage
from ..workspace.view import Workspace
from .rules import Rule


class Watcher:
    """It polls, as a file that has stopped changing sends no event, and nor does a network disk."""

    def __init__(self, rule: Rule, root: Path, settle: float) -> None:
        if any(call.arguments.get("pick") for call in rule.calls):
            raise UsageError("A rule with pick would take more files at each look. Use keep.")
        self._rule, self._root, self._settle = rule, root.resolve(), settle
        self._first_seen: dict[Stamp | str, float] = {}
        self._handled: set[Stamp] = set()  # so that an undo, or a failure, is not gone over again

    def look(self, now: float) -> Outcome | None:
        """Move what has been still for long enough, if anything has."""
        check_in_place(self._root)
        workspace = Workspace(self._root)
        run = self._rule.stage(workspace)
        if run.stopped:
            raise FileagentError(run.answer)
        plan = workspace.plan
        keys = [step.stamp or step.target for step in plan.steps]
        self._first_seen = {key: self._first_seen.get(key, now) for key in keys}
        ready = [
            step
            for family in _families(plan.steps)
            if all(self._is_ready(step, now) for step in family)
            for step in family
        ]
        plan = restage(plan, ready)
        if not plan.steps:
            return None
        outcome = apply(plan, run.task)
        self._handled.update(step.stamp for step in plan.steps if step.stamp)
        return outcome

    def _is_ready(self, step: Step, now: float) -> bool:
        waited = now - self._first_seen[step.stamp or step.target]
        return waited >= self._settle and step.stamp not in self._handled


def _families(steps: list[Step]) -> list[list[Step]]:
    """Each file with its sidecars, which must wait for each other."""
    families: list[list[Step]] = []
    for step in steps:
        if step.note.kind != "follows" or not families:
            families.append([])
        families[-1].append(step)
    return families
