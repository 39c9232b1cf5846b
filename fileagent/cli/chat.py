"""A conversation about one folder."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import FileagentError, ToolError, UsageError
from . import flags

if TYPE_CHECKING:
    from ..agent.memory import Conversation
    from ..agent.runner import Agent
    from .screen import Screen


@click.command()
@flags.folder("A real folder. Without it, the demo workspace is reset and used.")
@click.option("--resume", metavar="ID", help="Carry on a saved conversation.")
@click.option("--keep", is_flag=True, help="Do not reset the demo workspace first.")
@flags.yes
@flags.debug
@flags.loop
@flags.watching
@flags.agent
def chat(root: Path | None, resume: str | None, **given: Any) -> None:
    """Talk about one folder: "now the pictures too", "undo that".

    \b
    fileagent chat --dir ~/Desktop
    """
    settings = flags.settings_from(given, root)
    from ..agent.memory import Conversation
    from ..files.demo import kept_demo, reset_demo
    from ..files.jail import Jail
    from ..places import demo_folder
    from .review import offer_recovery
    from .screen import Screen

    with suppress(ImportError):  # gives input() line editing; Windows has its own
        import readline  # noqa: F401
    screen = Screen()
    if resume:
        talk = Conversation.load(resume)
        if root and Jail(root).root != talk.root:
            raise UsageError(f"That conversation is about {talk.root}. Leave out --dir.")
        settings = flags.settings_from(given, talk.root)
    else:
        talk = Conversation(Jail(root or (kept_demo() if given["keep"] else reset_demo())).root)
    yes = given["yes"] or talk.root == demo_folder().resolve()
    offer_recovery(screen, talk.root)
    agent = flags.agent_from(given, settings, screen)
    screen.say(f'Talking about {talk.root}. Type "exit" or Ctrl-D to leave.', "bold")
    try:
        while (task := input("\n> ").strip()) not in ("exit", "quit", "退出"):
            if task:
                try:
                    _take_turn(screen, agent, talk, task, yes)
                except FileagentError as error:
                    screen.warn(str(error))
    except EOFError:
        screen.say("")
    finally:
        if talk.turns:
            screen.say(f"To carry on: fileagent chat --resume {talk.id}", "dim")


def _take_turn(
    screen: "Screen", agent: "Agent", talk: "Conversation", task: str, yes: bool
) -> None:
    from langchain_core.messages import AIMessage
    from langchain_core.tools import tool

    from ..agent.tasks import stage_task
    from ..files.workspace import Workspace
    from .folders import take_back
    from .review import settle

    workspace, to_undo = Workspace(talk.root, screen.progress), list[str]()

    @tool
    def undo() -> str:
        """Take back the last changes of this conversation. Call no other tool with it."""
        if len(to_undo) == len(talk.applied):
            raise ToolError("This conversation has no changes left to undo.")
        to_undo.append(talk.applied[-1 - len(to_undo)])
        return "Staged the undo of the last changes."

    run, messages = stage_task(agent, workspace, task, talk.window(), [undo])
    for run_id in to_undo if not run.stopped else ():
        try:
            if not take_back(screen, talk.root, run_id, yes, dry_run=False).applied:
                break
        except FileagentError as error:  # undone meanwhile, from the command line
            screen.warn(str(error))
        talk.applied.pop()
    plan = workspace.plan
    settle(screen, run, plan, yes, dry_run=False)
    if run.id:
        talk.applied.append(run.id)
    if not isinstance(messages[-1], AIMessage):
        messages.append(AIMessage(run.answer))
    if plan.steps and not run.applied:  # or the model would think that the files had moved
        messages[-1] = AIMessage(f"{run.answer}\n(This plan was not applied. Nothing moved.)")
    talk.turns.append(messages)
    talk.save()


COMMANDS = [chat]
