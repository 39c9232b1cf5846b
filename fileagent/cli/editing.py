"""The question before a plan is applied, and the ways to change the plan there."""

import re

import click

from ..common.errors import UsageError
from ..common.text import counted, printable
from ..jobs.likewise import likewise
from ..report.plan import plan_lines, whole_plan
from ..workspace import revise
from ..workspace.plan import Plan
from .screen import Screen

_QUESTION = "Apply? [y]es, [N]o, [l]ist all, [d]rop a group, [e]dit:"


def reviewed(screen: Screen, plan: Plan) -> Plan | None:
    """The plan as it is approved, or None if it is declined."""
    while True:
        answer = screen.ask(_QUESTION).lower()
        if answer in ("y", "yes"):
            return plan
        if answer in ("", "n", "no", "q", "quit", "exit"):
            return None
        if answer[0] == "l":
            screen.page(whole_plan(plan))
        elif answer[0] in "de":
            plan = _dropped(screen, plan, answer) if answer[0] == "d" else _edited(screen, plan)
            screen.lines(plan_lines(plan))


def _dropped(screen: Screen, plan: Plan, answer: str) -> Plan:
    groups = list(revise.groups(plan.moves).values())
    typed = answer if re.search(r"\d", answer) else screen.ask("Which group numbers?")
    numbers = [int(number) for number in re.findall(r"\d{1,9}", typed)]
    if not numbers or "-" in typed or not all(1 <= number <= len(groups) for number in numbers):
        screen.warn(f"Give numbers from 1 to {len(groups)}, as in: d 1 3")
        return plan
    return revise.without(plan, [move for number in numbers for move in groups[number - 1]])


def _edited(screen: Screen, plan: Plan) -> Plan:
    text = revise.as_text(plan)
    while True:
        try:
            text = click.edit(text, require_save=False) or ""
            return _with_the_rest(screen, plan, revise.from_text(plan, text))
        except (click.ClickException, UnicodeError) as error:
            screen.warn(f"{error}. Check the EDITOR variable. The plan is unchanged.")
            return plan
        except UsageError as error:
            screen.warn(str(error))
            if not screen.confirm("Go back to your edits?"):
                return plan


def _with_the_rest(screen: Screen, before: Plan, edited: Plan) -> Plan:
    if not (offer := likewise(before, edited)):
        return edited
    screen.say(f"Your edit, as a rule: {offer.words}.")
    screen.lines(["For example:", *(f"  {printable(line)}" for line in offer.changes[:3])])
    question = f"Do the same to {counted(len(offer.changes), 'other name')}?"
    return offer.plan if screen.confirm(question) else edited
