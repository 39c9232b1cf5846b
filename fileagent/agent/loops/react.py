"""ReAct as first published: thoughts and actions in plain text, for models with no tool calling."""

from collections.abc import Iterator, Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool

from .. import text_protocol as protocol
from ..calling import run_tool
from ..options import Thoughts

STOP = ["\nObservation"]  # left to run on, a model invents the result of its own action


def run(
    model: BaseChatModel,
    tools: Sequence[BaseTool],
    history: Sequence[BaseMessage],
    thoughts: Thoughts = "inline",
) -> Iterator[BaseMessage]:
    messages = protocol.with_instructions(history, tools, think=thoughts != "none")
    while True:
        prompt = protocol.as_text(messages)
        if thoughts == "separate":
            reply = model.invoke([*prompt, protocol.ask_for("thought")], stop=["\nAction"])
            messages.append(protocol.read_thought(reply))
            yield messages[-1]
            prompt = [*protocol.as_text(messages), protocol.ask_for("action")]
        step = protocol.read_step(model.invoke(prompt, stop=STOP), tools, f"step_{len(messages)}")
        messages.append(step)
        yield step
        if step.tool_calls:
            messages.append(run_tool(tools, step.tool_calls[0]))
        elif protocol.is_interim(step):  # neither an action nor Finish: ask again
            messages.append(protocol.ask_for("step"))
        else:
            return
        yield messages[-1]
