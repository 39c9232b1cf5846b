"""The same loop from LangChain: create_agent builds it, and middleware adjusts it."""

from collections.abc import Iterator, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, ToolMessage
from langchain_core.tools import BaseTool

from ..calling import run_tool


def run(
    model: BaseChatModel, tools: Sequence[BaseTool], history: Sequence[BaseMessage]
) -> Iterator[BaseMessage]:
    @wrap_tool_call
    def errors_go_back(request: Any, handler: Any) -> ToolMessage:
        # Left to itself, create_agent ends the run when a tool raises.
        return run_tool(tools, request.tool_call)

    agent: Any = create_agent(model, tools, middleware=[errors_go_back])
    # Left to itself, it also runs one reply's calls in threads, in any order.
    config = {"max_concurrency": 1}
    for update in agent.stream({"messages": list(history)}, config, stream_mode="updates"):
        for change in update.values():
            yield from change["messages"]
