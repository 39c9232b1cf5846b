"""No loop at all: one reply, whose results the model never sees. It cannot correct itself."""

from collections.abc import Iterator, Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool

from ..calling import run_tool
from ..instructions import ONE_ROUND, extended


def run(
    model: BaseChatModel, tools: Sequence[BaseTool], history: Sequence[BaseMessage]
) -> Iterator[BaseMessage]:
    reply = model.bind_tools(tools).invoke(extended(history, ONE_ROUND, one_round=True))
    yield reply
    for call in reply.tool_calls:
        yield run_tool(tools, call)
