"""What the model wrote, read as calls or an answer, and how sure it was."""

import math
from dataclasses import dataclass, replace
from typing import Any

from ....common.text import is_chinese
from ....tools.catalog import changes_files
from ....tools.tool import Call
from . import notation
from .prompt import Conversation

# Below this it declines. Chinese takes more tokens, so its least likely one is less likely.
MIN_CONFIDENCE, MIN_CONFIDENCE_IN_CHINESE = 0.75, 0.6


@dataclass
class Decision:
    thought: str
    calls: list[Call]
    answer: str  # its kind, when there are no calls
    confidence: float
    read: int  # tokens
    written: int

    @classmethod
    def of(cls, completion: dict[str, Any], talk: Conversation) -> "Decision":
        choice, usage = completion["choices"][0], completion["usage"]
        lines = choice["text"].split("\n")
        confidence = confidence_in(lines, choice["logprobs"]["content"], bool(talk.turn.rounds))
        thought = lines.pop(0) if talk.mode == "think" else ""
        answer = lines[0] if lines and lines[0] in notation.ANSWERS else ""
        least = MIN_CONFIDENCE_IN_CHINESE if is_chinese(talk.turn.task) else MIN_CONFIDENCE
        if choice["finish_reason"] == "length" or confidence < least:
            answer = "unsure"
        calls = [] if answer else [notation.read(line) for line in dict.fromkeys(lines)]
        tokens = usage["prompt_tokens"], usage["completion_tokens"]
        return cls(thought, calls, answer, confidence, *tokens)

    @property
    def only_looks(self) -> bool:
        return bool(self.calls) and not any(changes_files(call.name) for call in self.calls)

    def then(self, later: "Decision") -> "Decision":
        """This decision and the next, as one reply."""
        both = later if later.answer == "unsure" else replace(later, answer="")
        both.calls = [] if both.answer else self.calls + later.calls
        return replace(both, read=self.read + later.read, written=self.written + later.written)


def confidence_in(lines: list[str], tokens: list[dict[str, Any]], has_looked: bool) -> float:
    """The probability of the least likely token. Doubt about a listing or a thought is harmless."""
    changes = [bool(tool := notation.tool_of(line)) and changes_files(tool) for line in lines]
    number, lowest = 0, 0.0
    for token in tokens:
        breaks = token["token"].count("\n")
        counts = all(changes[number : number + breaks + 1])
        if has_looked and (breaks or token is tokens[-1]):
            counts = False  # the doubt is whether to look again now or in the next reply
        # Doubt over the opening verb, or over naming the date to use, seldom changes a result.
        weight = 0.5 if token is tokens[0] or token["token"] == " date" else 1
        lowest = min(lowest, weight * token["logprob"]) if counts else lowest
        number += breaks
    return math.exp(lowest)
