"""One task on one workspace: from a sentence to a staged plan and its record."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from langchain_core.tools import BaseTool

from ..common.text import is_chinese, printable_lines
from ..record.run import Run
from ..tools.restate import restate
from ..workspace.view import Workspace
from .instructions import system_prompt
from .options import check_task
from .runner import Agent, Transcript, drive
from .toolbox import file_tools, relevant


def stage_task(
    agent: Agent,
    workspace: Workspace,
    task: str,
    memory: Sequence[BaseMessage] = (),
    extra_tools: Sequence[BaseTool] = (),
) -> tuple[Run, list[BaseMessage]]:
    """Run the loop, changing nothing on disk. Also returns this turn's messages."""
    question = HumanMessage(printable_lines(check_task(task)))
    history = [SystemMessage(system_prompt(workspace, task)), *memory, question]
    tools = [*file_tools(workspace, agent.may_share), *extra_tools]
    transcript = converse(agent, tools, history)
    run = record_of(transcript, agent, task, str(workspace.root))
    run.understood = [restate(call, is_chinese(task)) for call in run.staging_calls]
    run.take_plan(workspace.plan)
    return run, [question, *transcript.messages]


def converse(agent: Agent, tools: Sequence[BaseTool], history: Sequence[BaseMessage]) -> Transcript:
    if agent.options.relevant_tools:
        tools = relevant(tools, history[-1].text)
    return drive(agent, tools, history)


def record_of(transcript: Transcript, agent: Agent, task: str, root: str) -> Run:
    shared = {
        name: value for name, value in vars(transcript).items() if name in Run.__dataclass_fields__
    }
    return Run(
        **shared,
        loop=agent.options.loop,
        task=task,
        root=root,
        status="incomplete" if transcript.stopped or transcript.ended_on_error else "planned",
        tool_calls=sum(event.kind == "call" for event in transcript.events),
    )
