"""One task: from a sentence to a staged plan and its record."""

from collections.abc import Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, HumanMessage
from langchain_core.tools import BaseTool
from langsmith import tracing_context

from ..common.text import printable_lines
from ..record.event import Event
from ..record.run import Run
from ..tools.catalog import TOOLS
from ..tools.overrides import unused
from ..tools.tool import Tool
from ..workspace.view import Workspace
from .instructions import naming, system_message
from .options import check_task
from .runner import Agent, Transcript, drive
from .toolbox import file_tools, relevant


def stage_task(
    agent: Agent,
    workspace: Workspace,
    task: str,
    memory: Sequence[BaseMessage] = (),
    more_tools: Sequence[Tool] = (),
) -> tuple[Run, Transcript]:
    """Run the loop with the file tools, changing nothing on disk."""
    tools = file_tools(workspace, agent.may_share, more_tools, agent.flags)
    run, transcript = run_task(agent, tools, task, [system_message(workspace, task), *memory])
    run.root = str(workspace.root)
    run.take_calls(run.staging_calls)
    run.take_plan(workspace.plan)
    if run.moves and (ignored := unused(run.staging_calls, agent.flags)):
        run.status, run.stopped = "incomplete", f"the reading has no use for {', '.join(ignored)}"
        transcript.report(Event("notice", run.model_calls, f"Check the plan: {run.stopped}."))
    return run, transcript


def run_task(
    agent: Agent, tools: Sequence[BaseTool], task: str, history: Sequence[BaseMessage] = ()
) -> tuple[Run, Transcript]:
    """Run the loop with any tools. The transcript's messages start with the task."""
    question = HumanMessage(printable_lines(check_task(task)))
    if agent.options.relevant_tools:
        tools = relevant(tools, question.text)
    run = Run(loop=agent.options.loop, task=task, root="")
    transcript = drive(agent, tools, [*history, question], run)
    transcript.messages.insert(0, question)
    return run, transcript


def calls_tools(model: BaseChatModel) -> bool:
    """Try a model on a made-up task. Nothing of the user's is sent, and the tool is not run."""
    tool = TOOLS["move_file"]
    schema = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    question = [naming(["a.txt", "archive/"]), HumanMessage("Move a.txt to archive")]
    with tracing_context(enabled=False):
        return bool(model.bind_tools([schema]).invoke(question).tool_calls)
