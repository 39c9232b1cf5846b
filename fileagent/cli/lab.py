"""Commands for learning: compare, replay, reset and graph."""

from pathlib import Path
from typing import Any

import click

from ..agent.options import Options
from ..common.settings import load_settings
from ..common.storage import write_file
from ..common.text import counted
from ..jobs.demo import demo_in_use, reset_demo
from ..record.run import Comparison, Run, load_runs, save_run, to_json
from ..report.side_by_side import side_by_side
from ..report.steps import after_tree, cost, tree
from ..tools.results import skip_lines
from ..tools.tool import Call
from ..workspace.jail import Jail
from ..workspace.plan import Skip
from . import flags
from .review import offer_recovery
from .screen import Screen

_html = click.option(
    "--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write it as one page."
)


@click.command()
@flags.task
@click.option("--loops", default="handwritten,create_agent", show_default=True, metavar="A,B",
              callback=flags.loop_list, help="Any of the loops of --loop.")  # fmt: skip
@flags.folder("A real folder, which is not changed.")
@_html
@flags.save
@flags.as_json
@flags.debug
@flags.watching
@flags.agent
def compare(words: tuple[str, ...], root: Path | None, loops: list[str], **given: Any) -> int:
    """Run one task through several loops, side by side.

    \b
    fileagent compare
    fileagent compare --loops oneshot,react --html lesson.html "move my trip plan to archive"
    """
    task, settings = flags.task_from(words, root), flags.settings_from(given, root)
    for loop in loops:
        Options(loop)
    from ..jobs.compare import compare_loops

    screen = Screen(quiet=given["as_json"])
    if root:
        offer_recovery(screen, Jail(root).root, may_ask=False)  # compare changes nothing there
    agent = flags.agent_from(given, settings, screen)
    if not given["step"]:
        agent.show = lambda event: None  # the steps are shown afterwards, side by side
    comparison = compare_loops(agent, task, loops, root, screen.progress)
    _show_comparison(screen, comparison, given["show_requests"])
    with screen.reporting_errors():
        _write_page(screen, comparison, given["html"])
    if given["save"]:
        with screen.reporting_errors():
            save_run(comparison, given["save"])
    if given["as_json"]:
        click.echo(to_json(comparison))
    return int(screen.has_failed or any(run.status == "incomplete" for run in comparison.runs))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@_html
@flags.watching
@flags.debug
def replay(file: Path, html: Path | None, step: bool, show_requests: bool) -> None:
    """Show a saved run again, with no model and no moves.

    \b
    fileagent compare --save runs.json
    fileagent replay runs.json
    """
    comparison, screen = load_runs(file), Screen()
    screen.say("A replay of a saved run: no model is called, and nothing moves.", "yellow")
    if len(comparison.runs) > 1:
        _show_comparison(screen, comparison, show_requests)
    else:
        run = comparison.runs[0]
        show_start(screen, run.root, run.before, run.task)
        for event in run.events:
            screen.event(event, show_requests)
            if step and event.kind == "call" and screen.can_ask:
                screen.pause(Call(event.tool, event.arguments))
        show_end(screen, run)
    _write_page(screen, comparison, html)


@click.command()
@flags.debug
def reset() -> None:
    """Reset the demo workspace, and print where it is."""
    load_settings()
    with demo_in_use():
        click.echo(reset_demo())


@click.command()
@flags.debug
def graph() -> None:
    """Print the graph loop as a Mermaid diagram."""
    from ..agent.loops.graph import build
    from ..agent.models.scripted import ScriptedModel

    click.echo(build(ScriptedModel([]), []).get_graph().draw_mermaid())


def show_start(screen: Screen, root: str, before: list[str], task: str) -> None:
    screen.say(f"Workspace: {root}", "dim")
    screen.say("Before", "bold")
    screen.show(tree(before))
    screen.say(f"\nTask: {task}", "bold")


def show_end(screen: Screen, run: Run) -> None:
    screen.say("\nAfter", "bold")
    screen.show(after_tree(run))
    screen.say("")
    for line in run.understood:
        screen.say(f"Understood: {line}")
    moves = counted(len(run.moves), "move")
    screen.say(f"Made {moves}." if run.applied else f"Staged {moves}; nothing was changed.", "bold")
    for title, skips in (("Stays", run.skipped), ("Failed", run.failed)):
        for line in skip_lines(title, [Skip(skip.path, skip.reason) for skip in skips]):
            screen.say(line)
    screen.say(f"{run.loop} loop, {run.model} model: {cost(run)}", "dim")


def _show_comparison(screen: Screen, comparison: Comparison, requests: bool) -> None:
    for part in side_by_side(comparison, screen.console.width, requests):
        screen.show(part)


def _write_page(screen: Screen, comparison: Comparison, path: Path | None) -> None:
    if path:
        from ..jobs.compare import loop_sources
        from ..report.html import page

        write_file(path, page(comparison, loop_sources([run.loop for run in comparison.runs])))
        screen.say(f"Wrote {path}")


COMMANDS = [compare, replay, reset, graph]
