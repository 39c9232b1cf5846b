"""The jailed tools, dressed as LangChain tools."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException

from ..common.errors import ToolError
from ..tools.catalog import TOOLS, Tool
from ..workspace.view import Workspace

RELEVANT_TOOLS = 3
# These fields would carry a file's words into the names that a result shows.
_QUOTES_CONTENTS = re.compile(r"\{(heading|label|artist|album|title|track|genre|camera)\b")


def reveals_contents(tool: str, arguments: dict[str, Any]) -> bool:
    return tool == "read_file" or bool(_QUOTES_CONTENTS.search(str(arguments)))


def file_tools(
    workspace: Workspace, may_share: Callable[[], bool] = lambda: True
) -> list[BaseTool]:
    """Tools that stage on `workspace`. `may_share` is asked before contents reach the model."""

    def dressed(tool: Tool) -> BaseTool:
        def run(**arguments: Any) -> str:
            if reveals_contents(tool.name, arguments) and not may_share():
                raise ToolError(
                    "The user has not allowed file contents to leave this machine. Go by names, "
                    "or tell them to run again with --share-contents."
                )
            with workspace.lock:
                return tool.run(workspace, arguments)

        return StructuredTool(
            name=tool.name, description=tool.description, args_schema=tool.schema, func=run
        )

    return [dressed(tool) for tool in TOOLS.values()]


def forgiving(tools: Sequence[BaseTool]) -> list[BaseTool]:
    """The same tools for somebody else's agent, which would end its run on our ToolError."""

    def with_errors_returned(tool: BaseTool) -> BaseTool:
        def run(**arguments: Any) -> Any:
            try:
                return tool.invoke(arguments)
            except ToolError as error:
                raise ToolException(f"Error: {error}") from None

        return tool.model_copy(update={"func": run, "handle_tool_error": True})

    return [with_errors_returned(tool) for tool in tools]


def relevant(tools: Sequence[BaseTool], task: str) -> list[BaseTool]:
    """The few tools closest in meaning to the task. Looking and moving are always offered."""
    from ..contents.embedding import embed

    always = ("list_files", "move_file", "move_files", "undo")
    others = [tool for tool in tools if tool.name not in always]
    vectors = embed([task, *(f"{t.name.replace('_', ' ')}: {t.description}" for t in others)])
    room = RELEVANT_TOOLS if len(others) == len(tools) else RELEVANT_TOOLS - 1
    closest = {others[index].name for index in (-vectors[1:] @ vectors[0]).argsort()[:room]}
    return [tool for tool in tools if tool.name in always or tool.name in closest]
