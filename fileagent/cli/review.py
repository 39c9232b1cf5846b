"""Between a plan and the disk: showing it, asking, applying, and runs that were cut short."""

import os
import re
import shlex
from pathlib import Path

import click

from ..common.errors import UsageError
from ..common.text import quoted
from ..disk.apply import apply, finish
from ..disk.history import unfinished
from ..disk.undo import undo
from ..record.run import Run
from ..report.plan import outcome_lines, plan_lines, whole_plan
from ..workspace import revise
from ..workspace.plan import Outcome, Plan
from .screen import Screen

_QUESTION = "Apply? [y]es, [N]o, [l]ist all, [d]rop a group, [e]dit:"


def settle(screen: Screen, run: Run, plan: Plan, yes: bool, dry_run: bool) -> None:
    """Show the plan, apply what is approved, and note in `run` what happened."""
    if not plan.steps and not plan.skipped:
        if run.understood:
            _show(screen, run, plan)
        if run.status == "planned" and not dry_run:
            run.status = "done"
        return
    _show(screen, run, plan)
    if dry_run or (run.stopped and (yes or not screen.can_ask)):
        screen.say(f"Nothing was changed{'' if dry_run else ', as the run did not finish'}.")
        return
    if plan.steps and not yes:
        if not screen.can_ask:
            screen.say("Nothing was changed. Add --yes to apply this plan.")
            return
        approved = _review(screen, plan)
        if approved is None:
            run.status = "incomplete"
            screen.say("Declined. Nothing was changed.")
            return
        plan = approved
        run.take_plan(plan)
    if conclude(screen, run, apply(plan, run.task, screen.progress)).done:
        screen.say(f"To take it back: {command('undo', plan.root)}", "dim")


def conclude(screen: Screen, run: Run, outcome: Outcome) -> Outcome:
    run.take_outcome(outcome)
    screen.lines(outcome_lines(outcome))
    return outcome


def command(name: str, root: Path) -> str:
    path = f'"{root}"' if os.name == "nt" else shlex.quote(str(root))
    return f"fileagent {name} --dir {path}"


def offer_recovery(screen: Screen, root: Path, may_ask: bool = True) -> None:
    for record in unfinished(root):
        screen.warn(f"The run {record.id} here, {quoted(record.task)}, was cut short.")
        choice = "l"
        if may_ask and screen.can_ask:
            choice = screen.ask("[f]inish it, [u]ndo it, or [L]eave it?").lower()[:1]
        if choice in ("f", "u"):
            action = finish if choice == "f" else undo
            screen.lines(outcome_lines(action(record.root, record.id, screen.progress)))
        else:
            ways = (f"\n  {command(verb, root)} --id {record.id}" for verb in ("finish", "undo"))
            screen.warn(f"Every file is at its old place or its new one. Next:{''.join(ways)}")


def _show(screen: Screen, run: Run, plan: Plan) -> None:
    screen.gap()
    for line in run.understood[:6]:
        screen.say(f"Understood: {line}")
    if len(run.understood) > 6:
        screen.say(f"Understood: … and {len(run.understood) - 6:,} more calls")
    screen.lines(plan_lines(plan))


def _review(screen: Screen, plan: Plan) -> Plan | None:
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
    folders = list(revise.groups(plan.steps))
    typed = answer if re.search(r"\d", answer) else screen.ask("Which group numbers?")
    numbers = [int(number) for number in re.findall(r"\d{1,9}", typed)]
    if not numbers or "-" in typed or not all(1 <= number <= len(folders) for number in numbers):
        screen.warn(f"Give numbers from 1 to {len(folders)}, as in: d 1 3")
        return plan
    gone = {folders[number - 1] for number in numbers}
    kept = (s for s in plan.steps if s.action != "move" or s.target.rpartition("/")[0] not in gone)
    return revise.restage(plan, kept)


def _edited(screen: Screen, plan: Plan) -> Plan:
    text = revise.as_text(plan)
    while True:
        try:
            text = click.edit(text, require_save=False) or ""
            return revise.from_text(plan, text)
        except (click.ClickException, UnicodeError) as error:
            screen.warn(f"{error}. Check the EDITOR variable. The plan is unchanged.")
            return plan
        except UsageError as error:
            screen.warn(str(error))
            if not screen.confirm("Go back to your edits?"):
                return plan
