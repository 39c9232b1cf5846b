"""Answering one tool call. Whatever the model got wrong goes back to it as the result."""

from collections.abc import Sequence

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.tools import BaseTool, ToolException
from pydantic import ValidationError

from ..common.errors import FileagentError, ToolError

BROKEN = "broken_arguments"  # the model layer puts arguments that are not JSON under this key


def run_tool(tools: Sequence[BaseTool], call: ToolCall) -> ToolMessage:
    by_name = {tool.name: tool for tool in tools}
    try:
        if call["name"] not in by_name:
            raise ToolError(f"There is no tool {call['name']!r}. Use one of: {', '.join(by_name)}.")
        if BROKEN in call["args"]:
            raise ToolError("The arguments could not be read. Send them as one JSON object.")
        result: ToolMessage = by_name[call["name"]].invoke({**call, "type": "tool_call"})
        return result
    except Exception as error:
        if isinstance(error, FileagentError) and not isinstance(error, ToolError):
            raise  # such as a failed download: nothing that the model could mend
        return ToolMessage(
            f"Error: {_explained(error)}",
            tool_call_id=call["id"],
            name=call["name"],
            status="error",
        )


def _explained(error: Exception) -> str:
    if isinstance(error, ValidationError):
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        return f"Wrong arguments ({'; '.join(faults)})."
    known = isinstance(error, ToolError | ToolException)
    return str(error) if known else f"{type(error).__name__}: {error}"
