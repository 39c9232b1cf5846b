"""The same loop from LangChain: create_agent builds it, and middleware adjusts it."""

from collections.abc import Iterator, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ToolErrorMiddleware, wrap_tool_call
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool

from ..calling import error_text, tool_for


def run(
    model: BaseChatModel, tools: Sequence[BaseTool], history: Sequence[BaseMessage]
) -> Iterator[BaseMessage]:
    @wrap_tool_call
    def check_call(request: Any, handler: Any) -> Any:
        tool_for(tools, request.tool_call)  # refuses a bad call in the words of the other loops
        return handler(request)  # LangChain's tool node runs the tool

    # Left to itself, create_agent ends the run when a tool raises.
    errors_go_back = ToolErrorMiddleware(lambda error, request: error_text(error))
    agent: Any = create_agent(model, tools, middleware=[errors_go_back, check_call])
    # Left to itself, it also runs one reply's calls in threads, in any order.
    config = {"max_concurrency": 1}
    for update in agent.stream({"messages": list(history)}, config, stream_mode="updates"):
        for change in update.values():
            yield from change["messages"]
