"""What the built-in model reads. Training and running share this, so they cannot drift apart."""

import re
from dataclasses import dataclass, field
from typing import Literal

from ....common.text import printable
from ....tools.results import Failure, Result
from ....tools.tool import Call
from . import notation

START, REPLY, END = "<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>"
_PATHS = ("path", "to", "target")
Mode = Literal["", "step", "think"]  # several calls a reply; one; one, after a thought


@dataclass
class Round:
    calls: list[Call]
    results: list[Result] = field(default_factory=list)


@dataclass
class Turn:
    task: str
    rounds: list[Round] = field(default_factory=list)


@dataclass
class Conversation:
    named: list[str]  # the entries of the folder that the task mentions
    turn: Turn
    previous: Turn | None = None
    mode: Mode = ""

    def pieces(self) -> list[tuple[str, bool]]:
        """The prompt in pieces, each with whether the model wrote it in this turn."""
        opening = ""
        if self.previous:
            calls = [call for done in self.previous.rounds for call in done.calls]
            opening = f"{START}{plain(self.previous.task)}{REPLY}{reply_text(calls[-4:])}"
        header = [self.mode, "| ".join(map(plain, self.named))]
        lines = "".join(f" {line}\n" for line in header if line)
        pieces = [(f"{opening}{START}{lines} {plain(self.turn.task)}{REPLY}", False)]
        for done in self.turn.rounds:
            pieces.append((reply_text(done.calls), True))
            pieces.append(("\n".join(map(observation, done.results)) + REPLY, False))
        return pieces

    @property
    def prompt(self) -> str:
        return "".join(text for text, _ in self.pieces())

    @property
    def sentences(self) -> list[str]:
        return [plain(turn.task) for turn in (self.turn, self.previous) if turn]

    @property
    def paths(self) -> list[str]:
        """The paths that the model has been shown, and so may write."""
        hints = (suggestion(result) for done in self.turn.rounds for result in done.results)
        rounds = self.previous.rounds if self.previous else []
        used = [call.arguments.get(key) for done in rounds for call in done.calls for key in _PATHS]
        return [plain(str(path)).rstrip("/") for path in (*self.named, *hints, *used) if path]


def plain(text: str) -> str:
    """One line, in which nothing can pose as a marker of the format."""
    return printable(re.sub(r"[\r\n\t]+", " ", text.strip())).replace("|", "¦")


def reply_text(calls: list[Call]) -> str:
    return "\n".join(plain_call(call) for call in calls) + END


def plain_call(call: Call) -> str:
    return printable(notation.write(call)).replace("<|", "<¦")


def suggestion(result: Result) -> str:
    return result.suggestion if isinstance(result, Failure) else ""


def observation(result: Result) -> str:
    """A tool's result, cut to what the next decision needs. File contents never get here."""
    if path := suggestion(result):
        return f"maybe {plain(path)}"
    return "error" if isinstance(result, Failure) else "ok"
