"""From LangChain's messages, in either form of tool calling, to the model's conversation."""

import re

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage

from ....common.errors import ModelError
from ....tools.catalog import Call
from ... import text_protocol as protocol
from ...instructions import named_entries
from ..base import ToolSchemas
from .prompt import Conversation, Mode, Round, Turn


def read(messages: list[BaseMessage], tools: ToolSchemas) -> tuple[Conversation, list[str]]:
    """Return the conversation, and the names of the tools on offer."""
    system = "\n".join(message.text for message in messages if isinstance(message, SystemMessage))
    offered = [tool["function"]["name"] for tool in tools]
    mode: Mode = ""
    in_text = protocol.is_asked_for(messages)
    if in_text:
        mode = "think" if f"\n{protocol.THINK}" in system else "step"
        offered = re.findall(r"^- (\w+): ", system, re.MULTILINE)
    turns: list[Turn] = []
    for message in messages:
        text, rounds = message.text, turns[-1].rounds if turns else []
        if isinstance(message, AIMessage):
            calls = (protocol.read_step(message, [], "") if in_text else message).tool_calls
            rounds += [Round([Call(c["name"], c["args"]) for c in calls])] if calls else []
        elif isinstance(message, ToolMessage) or (
            in_text and text.startswith(protocol.OBSERVATION)
        ):
            if rounds:
                rounds[-1].results.append(text.removeprefix(protocol.OBSERVATION))
        elif not isinstance(message, SystemMessage) and text not in protocol.PROMPTS:
            turns.append(Turn(text))
    if not turns or not turns[-1].task.strip():
        raise ModelError("The built-in model was given no task. Send it a human message.")
    previous = turns[-2] if len(turns) > 1 else None
    return Conversation(named_entries(system), turns[-1], previous, mode), offered
