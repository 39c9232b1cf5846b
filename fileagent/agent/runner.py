"""Drives any loop: turns its messages into events, and stops it when it must."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool
from langsmith import tracing_context

from ..common.errors import ModelError
from ..common.text import counted, shortened
from ..record.event import Event, call_text
from .loops import load_loop
from .models.base import label_of
from .models.supervised import StepLimit, SupervisedModel
from .options import Options
from .text_protocol import is_interim
from .toolbox import reveals_contents

MAX_REPEATS = 3
MODEL_FAILED = "the model failed"


@dataclass
class Agent:
    """A model, and how it is to be run."""

    model: BaseChatModel
    options: Options = field(default_factory=Options)
    fallback: Callable[[], BaseChatModel] | None = None
    show: Callable[[Event], None] = lambda event: None
    pause: Callable[[str], None] | None = None
    may_share: Callable[[], bool] = lambda: True


@dataclass
class Transcript:
    model: str = ""
    messages: list[BaseMessage] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    answer: str = ""
    stopped: str = ""  # why the run ended before its work did
    ended_on_error: bool = False
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0


def drive(agent: Agent, tools: Sequence[BaseTool], history: Sequence[BaseMessage]) -> Transcript:
    loop, listener = load_loop(agent.options), _Listener(agent.show)
    done, started = listener.transcript, time.monotonic()
    model = SupervisedModel(
        model=agent.model,
        fallback=agent.fallback,
        max_calls=agent.options.max_steps,
        report=listener.report,
    )
    messages: Any = loop(model, tools, history)
    # With its variables set, LangSmith would upload file names unasked.
    with tracing_context(enabled=agent.options.trace), closing(messages):
        try:
            for message in messages:
                listener.hear(message)
                _ask_user(agent, listener.waiting)
                if listener.is_repeating:
                    done.stopped = "the model kept repeating the same call"
                    break
        except StepLimit as limit:
            done.stopped = f"{limit} (--max-steps raises it)"
        except ModelError as error:
            done.stopped = f"{MODEL_FAILED}: {error}"
    listener.close()
    done.model, done.model_calls = label_of(model.model), model.calls
    done.input_tokens, done.output_tokens = model.input_tokens, model.output_tokens
    done.seconds = time.monotonic() - started
    return done


def _ask_user(agent: Agent, waiting: list[ToolCall]) -> None:
    """Ask here, not inside a tool: LangGraph runs those in threads, which Ctrl-C cannot end."""
    if any(reveals_contents(call["name"], call["args"]) for call in waiting):
        agent.may_share()  # it remembers the answer, for the tool to find
    if waiting and agent.pause:
        agent.pause(call_text(waiting[0]["name"], waiting[0]["args"]))


class _Listener:
    def __init__(self, show: Callable[[Event], None]) -> None:
        self.transcript = Transcript()
        self._show, self._step = show, 0
        self.waiting: list[ToolCall] = []
        self._seen: Counter[tuple[str, str]] = Counter()

    @property
    def is_repeating(self) -> bool:
        """Only once every call has its result: a history must never end on an open call."""
        return not self.waiting and max(self._seen.values(), default=0) >= MAX_REPEATS

    def report(self, event: Event) -> None:
        self._step = event.step
        self.transcript.events.append(event)
        self._show(event)

    def hear(self, message: BaseMessage) -> None:
        done, notes = self.transcript, message.response_metadata
        done.messages.append(message)
        if isinstance(message, ToolMessage):
            call = self.waiting.pop(0)
            self._seen[call_text(call["name"], call["args"]), message.text] += 1
            done.ended_on_error |= message.status == "error"
            self._say("error" if message.status == "error" else "result", message.text)
        elif not isinstance(message, AIMessage):
            self._say("notice", message.text)
        elif message.tool_calls or is_interim(message):
            self._say("thought", message.text)
            self.waiting = list(message.tool_calls)
            done.ended_on_error &= not self.waiting
        else:
            self._say("thought", notes.get("thought", ""))
            done.answer = message.text.strip()
            done.ended_on_error |= bool(notes.get("failed"))
            done.stopped = "the model declined" if notes.get("declined") else ""
        if self.waiting:
            call = self.waiting[0]
            self.report(
                Event(kind="call", step=self._step, tool=call["name"], arguments=call["args"])
            )

    def close(self) -> None:
        """Give the answer or, where the model gave none, an account of what the run had."""
        done = self.transcript
        if not done.answer:
            results = [
                message.text for message in done.messages if isinstance(message, ToolMessage)
            ]
            parts = [f"Stopped: {done.stopped.rstrip('.')}." if done.stopped else "No answer."]
            if results:
                last = shortened(results[-1].partition("\n")[0], 200)
                parts.append(f"After {counted(len(results), 'call')}, the last result was: {last}")
            done.answer = " ".join(parts)
        for call in self.waiting:  # left open, it would make a chat's next request a 400
            failed = ToolMessage("Error: The run stopped.", tool_call_id=call["id"], status="error")
            done.messages.append(failed)
        self._say("answer", done.answer)

    def _say(self, kind: Any, text: str) -> None:
        if text.strip() or kind == "result":
            self.report(Event(kind=kind, step=self._step, text=text))
