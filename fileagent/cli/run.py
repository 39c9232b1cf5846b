"""The default command: one task, on the demo workspace or on a real folder."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..common.errors import UsageError
from ..jobs.demo import demo_in_use, kept_demo, reset_demo, snapshot
from ..jobs.rules import Rule, rule_path, save_rule
from ..record.run import Run, save_run, to_json
from ..workspace.view import Workspace
from . import flags
from .lab import show_end, show_start
from .review import offer_recovery, settle
from .screen import Screen

if TYPE_CHECKING:
    from ..agent.runner import Agent


@click.command()
@flags.task
@flags.folder("A real folder. Without it, the demo workspace is used.")
@flags.applying
@click.option("--keep", is_flag=True, help="Do not reset the demo workspace first.")
@click.option("--save-rule", metavar="NAME", help="Keep the calls as a rule.")
@flags.save
@flags.loop
@flags.watching
@flags.agent
def run(words: tuple[str, ...], root: Path | None, **given: Any) -> int:
    """Do a task. The word "run" can be left out.

    \b
    fileagent "sort inbox by type"
    fileagent --dir ~/Desktop "把图片放到 照片"
    fileagent --dir . --dry-run --save-rule logs "logs older than a month to Old"
    """
    task, settings = flags.task_from(words, root), flags.settings_from(given, root)

    screen, rule = Screen(quiet=given["as_json"]), given["save_rule"]
    if rule is not None and rule_path(rule).exists():
        raise UsageError(f"The rule {rule_path(rule)} exists. Choose another name, or remove it.")
    if root is None:
        record = _on_demo(screen, flags.agent_from(given, settings, screen), task, given)
    else:
        workspace = Workspace(root, screen.progress)
        offer_recovery(screen, workspace.root, may_ask=not (given["yes"] or given["dry_run"]))
        agent = flags.agent_from(given, settings, screen)
        from ..agent.tasks import stage_task

        record, _ = stage_task(agent, workspace, task)
        proposed = record.moves
        settle(screen, record, workspace.plan, given["yes"], given["dry_run"])
        if rule is not None and record.status == "done" and record.moves != proposed:
            screen.warn("A rule keeps the calls, not your changes to the plan. Check its file.")
    if rule is not None:
        with screen.reporting_errors():
            _keep_rule(screen, rule, record)
    if given["save"]:
        with screen.reporting_errors():
            save_run(record, given["save"])
    if given["as_json"]:
        click.echo(to_json(record))
    return int(record.status == "incomplete" or screen.has_failed)


def _on_demo(screen: Screen, agent: "Agent", task: str, given: dict[str, Any]) -> Run:
    from ..jobs.compare import run_demo

    with demo_in_use():
        root = kept_demo() if given["keep"] else reset_demo()
        show_start(screen, str(root), snapshot(root), task)
        record = run_demo(agent, root, task, given["dry_run"])
    show_end(screen, record)
    return record


def _keep_rule(screen: Screen, name: str, record: Run) -> None:
    if record.status == "incomplete" or not record.staging_calls:
        screen.warn("No rule was saved: the run was not completed, or made no call that moves.")
    else:
        path = save_rule(Rule(name, record.task, record.staging_calls))
        screen.say(f"Saved the rule {path}")


COMMANDS = [run]
