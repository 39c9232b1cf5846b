"""The built-in model behind LangChain's chat model interface."""

from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from ....errors import ModelError
from ....tools import TOOLS, Call
from ... import text_protocol as protocol
from ..base import ToolCallingModel, ToolSchemas
from ..llama import Llama
from . import notation, transcript
from .answers import answer_text
from .confidence import MIN_CONFIDENCE, confidence_in
from .grammar import grammar
from .prompt import Conversation

MAX_TASK_CHARACTERS = 500
CONTEXT_TOKENS, REPLY_TOKENS = 2048, 300


class BuiltinModel(ToolCallingModel):
    name: str | None = "built-in"
    path: Path
    min_confidence: float = MIN_CONFIDENCE
    _llama: Llama

    def model_post_init(self, context: Any) -> None:
        """Load now, so that no loop's time includes it."""
        super().model_post_init(context)
        self._llama = Llama(self.path, CONTEXT_TOKENS, chat_template=False)

    def request_text(self, messages: list[BaseMessage], tools: ToolSchemas, stop: list[str]) -> str:
        return transcript.read(messages, tools)[0].prompt

    def reply(self, messages: list[BaseMessage], tools: ToolSchemas, stop: list[str]) -> AIMessage:
        conversation, offered = transcript.read(messages, tools)
        _check_suitable(conversation, offered)
        completion = self._llama.complete(
            {
                "prompt": conversation.prompt,
                "grammar": grammar(conversation, offered),
                "temperature": 0,
                "n_probs": 1,
                "n_predict": REPLY_TOKENS,
                # A new task starts cold, so that no loop of a comparison gains from another.
                "cache_prompt": bool(conversation.turn.rounds),
            }
        )
        choice, usage = completion["choices"][0], completion["usage"]
        lines, tokens = choice["text"].split("\n"), choice["logprobs"]["content"]
        confidence = confidence_in(lines, tokens, has_looked=bool(conversation.turn.rounds))
        thought = lines.pop(0) if conversation.mode == "think" else ""
        answer = lines[0] if lines and lines[0] in notation.ANSWERS else ""
        if choice["finish_reason"] == "length" or confidence < self.min_confidence:
            answer = "unsure"
        calls = [] if answer else [notation.read(line) for line in dict.fromkeys(lines)]
        words = answer_text(answer, conversation.turn) if answer else ""
        reply = _message(conversation, messages[-1].text, thought, calls, words)
        reply.response_metadata = _metadata(answer) | {"confidence": confidence, "wrote": lines}
        reply.usage_metadata = {
            "input_tokens": usage["prompt_tokens"],
            "output_tokens": usage["completion_tokens"],
            "total_tokens": usage["total_tokens"],
        }
        return reply


def _check_suitable(conversation: Conversation, offered: list[str]) -> None:
    if offered and not TOOLS.keys() & offered:
        raise ModelError(
            "The built-in model knows only fileagent's own tools. "
            "For others, set BASE_URL, MODEL and API_KEY, or MODEL=path.gguf."
        )
    if len(conversation.turn.task) > MAX_TASK_CHARACTERS:
        raise ModelError(
            f"The built-in model reads up to {MAX_TASK_CHARACTERS} characters. "
            "Split the task, or set a stronger model with BASE_URL and MODEL."
        )
    if conversation.previous and len(conversation.previous.task) > MAX_TASK_CHARACTERS:
        conversation.previous = None


def _metadata(answer: str) -> dict[str, Any]:
    return {
        "declined": answer == "unsure" or answer in notation.DECLINES,
        "unable": answer in ("unsure", "decline general"),  # a fallback model may do better
        "failed": answer == "cannot",
    }


def _message(
    talk: Conversation, asked: str, thought: str, calls: list[Call], words: str
) -> AIMessage:
    """Write the model's decision in the form of tool calling that the loop uses."""
    if talk.mode not in ("step", "think"):
        return AIMessage(words, tool_calls=[{"name": n, "args": a, "id": None} for n, a in calls])
    if asked == protocol.ASK_THOUGHT:
        return AIMessage(f"Thought: {thought}")
    thought = "" if asked == protocol.ASK_ACTION else thought
    return AIMessage(protocol.step_text(thought, *(calls[0] if calls else ("Finish", words))))
