"""The agent loop, by hand: ask the model, run the tools that it asks for, and ask again."""

from collections.abc import Iterator, Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool

from ..calling import run_tool


def run(
    model: BaseChatModel, tools: Sequence[BaseTool], history: Sequence[BaseMessage]
) -> Iterator[BaseMessage]:
    messages = list(history)  # the model remembers nothing: this list is all that it knows
    model_with_tools = model.bind_tools(tools)
    while True:
        reply = model_with_tools.invoke(messages)
        messages.append(reply)
        yield reply
        if not reply.tool_calls:
            return  # a reply without calls is the answer
        for call in reply.tool_calls:  # every call needs a result, even a wrong call
            result = run_tool(tools, call)
            messages.append(result)
            yield result
