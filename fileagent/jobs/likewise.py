"""From a name edited in the review to the same edit of the plan's other names."""

from dataclasses import replace
from typing import NamedTuple

from ..common.errors import FileagentError
from ..selection.by_example import learn
from ..workspace import revise
from ..workspace.names import split_name
from ..workspace.plan import Plan, Step


class Offer(NamedTuple):
    words: str
    changes: list[str]
    plan: Plan


def likewise(before: Plan, edited: Plan) -> Offer | None:
    """None if no one rule explains the edits, or it changes no other name, or makes a clash."""
    planned = {step.source: _stem(step) for step in before.steps}
    moves = [s for s in edited.steps if s.action == "move" and s.note.kind != "follows"]
    examples = {s for s in moves if planned.get(s.source, _stem(s)) != _stem(s)}
    others = [step for step in moves if step not in examples]
    if not examples or not others:
        return None
    pairs = [(planned[step.source], _stem(step)) for step in moves if step in examples]
    try:
        program, _ = learn(pairs, [_stem(step) for step in others])
        stems = {step: program.apply(_stem(step)) for step in others}
        renamed = {
            s: _renamed(s, stem) for s, stem in stems.items() if stem not in (None, _stem(s))
        }
        wanted = replace(edited, steps=[renamed.get(step, step) for step in edited.steps])
        plan = revise.from_text(edited, revise.as_text(wanted))
    except FileagentError:
        return None
    changes = [f"{_name(old)} → {_name(new)}" for old, new in renamed.items()]
    return Offer(program.words, changes, plan) if changes else None


def _name(step: Step) -> str:
    return step.target.rpartition("/")[2]


def _stem(step: Step) -> str:
    return _name(step) if step.is_folder else split_name(_name(step))[0]


def _renamed(step: Step, stem: str | None) -> Step:
    folder, ext = step.target.removesuffix(_name(step)), _name(step).removeprefix(_stem(step))
    return step._replace(target=f"{folder}{stem}{ext}")
