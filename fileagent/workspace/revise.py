"""Changing a plan during review: by groups, or as text in an editor."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ..common.errors import ToolError, UsageError
from ..common.text import printable
from .lookup import means_folder
from .plan import Note, Plan, Skip, Step
from .view import Workspace

_HELP = """# Change the path after "=>" to send a file elsewhere, or delete its line.
# Keep the number and the text before "=>". Paths start at the top folder.
"""


def groups(steps: Iterable[Step]) -> dict[str, list[Step]]:
    """The moves by destination folder, the largest group first."""
    grouped: dict[str, list[Step]] = {}
    for step in steps:
        if step.action == "move":
            grouped.setdefault(step.target.rpartition("/")[0], []).append(step)
    return dict(sorted(grouped.items(), key=lambda group: -len(group[1])))


def restage(plan: Plan, steps: Iterable[Step], workspace: Workspace | None = None) -> Plan:
    """A plan of just these steps. Any that no longer works without the others is left out."""
    workspace, refused = workspace or Workspace(plan.root), []
    for step in steps:
        try:
            _stage(workspace, step)
        except ToolError as error:
            refused.append(Skip(step.source or step.target, error.reason))
    return replace(workspace.plan, skipped=plan.skipped + refused)


def as_text(plan: Plan) -> str:
    return _HELP + "".join(f"{number} {_line(step)}\n" for number, step in enumerate(plan.steps, 1))


def from_text(plan: Plan, text: str) -> Plan:
    """Read back an edited `as_text`. A line that cannot work is an error that names it."""
    workspace = Workspace(plan.root)
    for position, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                _stage(workspace, _edited(workspace, plan, line.strip()))
            except ToolError as error:
                raise UsageError(f"Line {position}: {error}") from None
    return replace(workspace.plan, skipped=plan.skipped)


def _line(step: Step) -> str:
    return printable(f"{step.source} => {step.target}" if step.action == "move" else step.text)


def _edited(workspace: Workspace, plan: Plan, line: str) -> Step:
    match = re.fullmatch(r"(\d{1,9})\s+(.*)", line)
    if not match or not 1 <= int(match[1]) <= len(plan.steps):
        raise ToolError("It must start with the number that it had.", "Put that back.")
    step = plan.steps[int(match[1]) - 1]
    if match[2] == _line(step).strip():
        return step
    start = printable(step.source).lstrip() + " =>"
    if step.action != "move" or not match[2].startswith(start):
        raise ToolError('Only the path after "=>" can be changed. Put the rest back.')
    target = match[2].removeprefix(start).strip()
    if not target:
        raise ToolError("The new path is empty.", "Give one, or delete the line.")
    workspace.jail.split(target)  # it refuses a path that leaves the folder
    # A name that was not touched keeps its backslashes, and the spaces that an editor trims.
    old = {
        printable(name).strip(): name for name in (*step.source.split("/"), *step.target.split("/"))
    }
    parts = [
        part
        for name in target.split("/")
        for part in ([old[name.strip()]] if name.strip() in old else workspace.jail.split(name))
    ]
    entry, name = workspace.find(step.source.split("/")), step.target.rpartition("/")[2]
    if entry and parts[-1:] != [name] and means_folder(workspace, entry, target):
        parts.append(name)
    return step._replace(target="/".join(parts), note=Note("other", "edited"))


def _stage(workspace: Workspace, step: Step) -> None:
    if step.action == "mkdir":
        workspace.make_folder(step.target.split("/"))
        return
    entry = workspace.find(step.source.split("/"))
    if entry is None or (not step.is_folder and entry.stamp != step.stamp):
        raise ToolError("It is not there as planned.", "It has changed, or needs an earlier step.")
    if step.action == "rmdir":
        workspace.remove_folder(entry)
    else:
        *folder, name = step.target.split("/")
        workspace.move(entry, folder, name, step.note)
