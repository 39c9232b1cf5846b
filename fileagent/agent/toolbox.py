"""The jailed tools as LangChain tools. Each result carries its data as the message's artifact."""

from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, StructuredTool

from ..common.errors import ToolError
from ..tools.catalog import TOOLS
from ..tools.overrides import overridden
from ..tools.results import Failure, Result
from ..tools.tool import Call, Tool
from ..workspace.view import Workspace

RELEVANT_TOOLS = 3
_NO_CONSENT = (
    "The user has not allowed file contents to leave this machine. Go by names, "
    "or tell them to run again with --share-contents."
)


class _FileTool(StructuredTool):
    """A refusal is a result. An exception would lose its data, and end somebody else's agent."""

    def run(self, *args: Any, **kwargs: Any) -> Any:
        message = super().run(*args, **kwargs)
        if isinstance(message, ToolMessage) and isinstance(message.artifact, Failure):
            message.status = "error"
        return message


def file_tools(
    workspace: Workspace,
    may_share: Callable[[], bool] = lambda: True,
    more: Sequence[Tool] = (),
    flags: dict[str, Any] | None = None,
) -> list[BaseTool]:
    """Tools that stage on `workspace`. `may_share` is asked before contents reach the model."""

    def wrapped(tool: Tool) -> BaseTool:
        def run(**arguments: Any) -> tuple[str, Result]:
            arguments = overridden(Call(tool.name, arguments), flags or {}).arguments
            try:
                if tool.reveals_contents(arguments) and not may_share():
                    raise ToolError(_NO_CONSENT)
                with workspace.lock:
                    result = tool.run(workspace, arguments)
            except ToolError as error:
                result = Failure.of(error)
            return str(result), result

        return _FileTool(
            name=tool.name,
            description=tool.description,
            args_schema=tool.schema,
            func=run,
            response_format="content_and_artifact",
        )

    return [wrapped(tool) for tool in (*TOOLS.values(), *more)]


def relevant(tools: Sequence[BaseTool], task: str) -> list[BaseTool]:
    """The few tools closest in meaning to the task. Looking and moving are always offered."""
    from ..contents.embedding import embed

    always = ("list_files", "move_file", "move_files", "undo")
    others = [tool for tool in tools if tool.name not in always]
    vectors = embed([task, *(f"{t.name.replace('_', ' ')}: {t.description}" for t in others)])
    room = RELEVANT_TOOLS if len(others) == len(tools) else RELEVANT_TOOLS - 1
    closest = {others[index].name for index in (-vectors[1:] @ vectors[0]).argsort()[:room]}
    return [tool for tool in tools if tool.name in always or tool.name in closest]
