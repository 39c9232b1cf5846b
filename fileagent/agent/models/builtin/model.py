"""The built-in model behind LangChain's chat model interface."""

from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from ....common.errors import ModelError
from ....tools.catalog import TOOLS
from ....tools.results import Said
from ... import text_protocol as protocol
from ...instructions import briefing
from ..base import ToolSchemas
from ..llama import LocalModel
from . import notation, transcript
from .answers import answer_text
from .decision import Decision
from .grammar import grammar
from .prompt import Conversation, Round

MAX_TASK_CHARACTERS = 500
REPLY_TOKENS = 300


class BuiltinModel(LocalModel):
    name: str | None = "built-in"
    context_tokens: int = 2048
    uses_chat_template: bool = False

    def request_text(self, messages: list[BaseMessage], tools: ToolSchemas, stop: list[str]) -> str:
        return transcript.read(messages, tools)[0].prompt

    def reply(self, messages: list[BaseMessage], tools: ToolSchemas, stop: list[str]) -> AIMessage:
        conversation, offered = transcript.read(messages, tools)
        _check_suitable(conversation, offered)
        decision, more_requests = self._decide(conversation, offered), []
        if briefing(messages).get("one_round") and decision.only_looks:
            # It would look first and wait. Told that no result will come, it goes on without.
            conversation.turn.rounds.append(Round(decision.calls, [Said("")] * len(decision.calls)))
            more_requests.append(conversation.prompt)
            decision = decision.then(self._decide(conversation, offered))
        words = answer_text(decision.answer, conversation.turn) if decision.answer else ""
        reply = _message(conversation, messages[-1], decision, words)
        reply.response_metadata = _metadata(decision) | {"more_requests": more_requests}
        reply.usage_metadata = {
            "input_tokens": decision.read,
            "output_tokens": decision.written,
            "total_tokens": decision.read + decision.written,
        }
        return reply

    def _decide(self, conversation: Conversation, offered: list[str]) -> Decision:
        completion = self.complete(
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
        return Decision.of(completion, conversation)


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


def _metadata(decision: Decision) -> dict[str, Any]:
    answer = decision.answer
    return {
        "confidence": decision.confidence,
        "declined": answer == "unsure" or answer in notation.DECLINES,
        "unable": answer in ("unsure", "decline general"),  # a fallback model may do better
        "failed": answer == "cannot",
    }


def _message(talk: Conversation, last: BaseMessage, decision: Decision, words: str) -> AIMessage:
    """Write the model's decision in the form of tool calling that the loop uses."""
    thought, calls, asked = decision.thought, decision.calls, last.response_metadata.get("asks_for")
    if not talk.mode:
        return AIMessage(words, tool_calls=[{"name": n, "args": a, "id": None} for n, a in calls])
    if asked == "thought":
        return AIMessage(f"Thought: {thought}")
    thought = "" if asked == "action" else thought
    return AIMessage(protocol.step_text(thought, *(calls[0] if calls else ("Finish", words))))
