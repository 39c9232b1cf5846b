"""The text form of tool calling: `Thought:`, `Action: tool[arguments]`, `Finish[answer]`."""

import ast
import json
import re
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool

from .calling import BROKEN
from .instructions import extended

_FORMAT = "Action: tool[arguments as a JSON object]"
_REQUESTS = {
    "thought": "Write only your next Thought.",
    "action": "Now write only the Action.",
    "step": f"That was no valid step. Write one line: {_FORMAT}, or Action: Finish[answer].",
}
_EXAMPLES = """Two examples, whose tools may differ from yours:

Task: put the lease in Home
Thought: I should move that one file.
Action: move_file[{"source": "lease", "target": "Home/"}]
Observation: Error: No file "lease" here. Did you mean "lease.pdf"?
Thought: I should try the suggested name.
Action: move_file[{"source": "lease.pdf", "target": "Home/"}]
Observation: Staged 1 change.
Thought: Nothing is left to do.
Action: Finish[I moved lease.pdf to Home.]

Task: 有几个字体文件？
Thought: I should count them.
Action: list_files[{"kind": ["font"]}]
Observation: 2 files, 310 KB.
Thought: I have the count.
Action: Finish[有 2 个字体文件。]"""
_LABEL = r"^[ \t>*`]*{}[ \t\d*]*[:：][ \t*`]*"
_ACTION = re.compile(
    _LABEL.format("Action") + r"\s*`*(\w+)\s*[\[［【(（]|^[ \t*`]*(Finish)\s*[\[［【]", re.I | re.M
)
_NEXT_LABEL = re.compile(
    _LABEL.format("(?:Observation|Thought|Action)") + r"|^Finish\[", re.I | re.M
)
_FULL_WIDTH = str.maketrans("，：＝｛｝［］“”‘’", ",:={}[]\"\"''")


def with_instructions(
    history: Sequence[BaseMessage], tools: Sequence[BaseTool], think: bool
) -> list[BaseMessage]:
    lines = [
        f"Work in steps. In each, write one {_FORMAT} and stop; its Observation follows.",
        *(["Before each action, write one line that starts with Thought:"] if think else []),
        "To end, write Action: Finish[answer]. The tools:",
        *(f"- {t.name}: {t.description} Arguments: {json.dumps(t.args)}" for t in tools),
        "\n" + (_EXAMPLES if think else re.sub(r"Thought: .*\n", "", _EXAMPLES)),
    ]
    return extended(history, "\n".join(lines), text_tools=[t.name for t in tools], think=think)


def ask_for(part: str) -> HumanMessage:
    return HumanMessage(_REQUESTS[part], response_metadata={"asks_for": part})


def is_interim(message: BaseMessage) -> bool:
    """Whether a reply without calls is a thought or a slip, and so no final answer."""
    return bool(message.response_metadata.get("interim"))


def step_text(thought: str, tool: str, arguments: dict[str, Any] | str) -> str:
    inside = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return (f"Thought: {thought}\n" if thought else "") + f"Action: {tool}[{inside}]"


def as_text(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """Rewrite calls and results as the plain text that such a model reads."""
    written: list[BaseMessage] = []
    for message in messages:
        data = {"original": message}  # for the built-in model, and never sent to an endpoint
        if isinstance(message, ToolMessage):
            message = HumanMessage(f"Observation: {message.text}", response_metadata=data)
        elif isinstance(message, AIMessage):
            steps = [step_text(message.text, c["name"], c["args"]) for c in message.tool_calls]
            if message.response_metadata.get("interim") == "thought":
                steps = [f"Thought: {message.text}"]
            elif not steps and not is_interim(message):
                steps = [step_text("", "Finish", message.text)]
            text = "\n".join(steps) or message.text
            if isinstance(written[-1], AIMessage):  # a thought and its action are one turn
                text = f"{written.pop().text}\n{text}"
            message = AIMessage(text, response_metadata=data)
        written.append(message)
    return written


def read_thought(reply: AIMessage) -> AIMessage:
    return _rewritten(reply, _thought(reply.text), interim="thought")


def read_step(reply: AIMessage, tools: Sequence[BaseTool], call_id: str) -> AIMessage:
    """Take the first action. Whatever follows it, such as an invented observation, is dropped."""
    text = re.sub(r"^\s*```\w*[ \t]*$", "", reply.text, flags=re.MULTILINE)
    match = _ACTION.search(text)
    rest = _NEXT_LABEL.split(text[match.end() :])[0] if match else ""
    closed = re.match(r"(.*)[\]］】)）]", rest, re.DOTALL)
    if not match or not closed:
        return _rewritten(reply, reply.text, interim="malformed")
    name, inside, thought = match[1] or match[2], closed[1].strip(), _thought(text)
    if name.lower() == "finish":
        return _rewritten(reply, inside, thought=thought)
    keys = next((list(tool.args) for tool in tools if tool.name == name), [])
    step = _rewritten(reply, thought)
    step.tool_calls = [{"name": name, "args": _arguments(inside, keys), "id": call_id}]
    return step


def _thought(text: str) -> str:
    text = _ACTION.split(text.replace("```", ""))[0]
    return _NEXT_LABEL.split(re.sub(_LABEL.format("Thought"), "", text.strip(), count=1))[0].strip()


def _rewritten(reply: AIMessage, content: str, **notes: str) -> AIMessage:
    metadata = {**reply.response_metadata, **notes}
    return AIMessage(content, response_metadata=metadata, usage_metadata=reply.usage_metadata)


def _arguments(text: str, keys: list[str]) -> dict[str, Any]:
    """Read `{"a": 1}`, `a=1`, or bare values in the order of the tool's arguments."""
    for attempt in (text, text.translate(_FULL_WIDTH)):  # names may hold full-width marks
        for read in (json.loads, _python_arguments):
            try:
                value = json.loads(json.dumps(read(attempt)))  # Python has sets and bytes too
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                continue
            if isinstance(value, dict):
                return value
    if text.startswith(("{", "｛")):
        return {BROKEN: text}
    parts = [text] if len(keys) == 1 else re.split(r"\s*[,，]\s*", text)
    pairs = [re.fullmatch(r"(\w+)\s*[=＝]\s*(.*)", part) for part in parts]
    if all(pair and pair[1] in keys for pair in pairs):
        return {pair[1]: pair[2].strip("\"'“”") for pair in pairs if pair}
    if len(parts) > len(keys):
        return {BROKEN: text}
    return {key: part.strip("\"'“”") for key, part in zip(keys, parts, strict=False)}


def _python_arguments(text: str) -> Any:
    if text.startswith("{"):
        return ast.literal_eval(text)
    call = ast.parse(f"f({text})", mode="eval").body
    if not isinstance(call, ast.Call) or call.args:
        raise ValueError(text)
    return {word.arg: ast.literal_eval(word.value) for word in call.keywords}
