"""The loop as a graph: a model node, a tool node, and an edge that chooses between them."""

from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool
from langgraph.graph import END, START, MessagesState, StateGraph

from ..calling import run_tool


def build(model: BaseChatModel, tools: Sequence[BaseTool]) -> Any:
    model_with_tools = model.bind_tools(tools)

    def calls_in(state: MessagesState) -> Any:
        return getattr(state["messages"][-1], "tool_calls", [])

    def ask_model(state: MessagesState) -> dict[str, Any]:
        return {"messages": [model_with_tools.invoke(state["messages"])]}  # added to the state

    def run_tools(state: MessagesState) -> dict[str, Any]:
        return {"messages": [run_tool(tools, call) for call in calls_in(state)]}

    def next_node(state: MessagesState) -> str:
        return "tools" if calls_in(state) else END

    graph = StateGraph(MessagesState)
    graph.add_node("model", ask_model)
    graph.add_node("tools", run_tools)
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", next_node, ["tools", END])
    graph.add_edge("tools", "model")  # this edge is the loop
    return graph.compile()


def run(
    model: BaseChatModel, tools: Sequence[BaseTool], history: Sequence[BaseMessage]
) -> Iterator[BaseMessage]:
    for update in build(model, tools).stream({"messages": list(history)}, stream_mode="updates"):
        for change in update.values():
            yield from change["messages"]
