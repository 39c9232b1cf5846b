"""What happens during a run, as plain records that can be shown, saved and compared."""

import json
from typing import Any, Literal

from pydantic import BaseModel

from .text import printable


class Event(BaseModel):
    kind: Literal["request", "thought", "call", "result", "error", "notice", "answer"]
    step: int  # the model call that it belongs to, from 1
    text: str = ""
    tool: str = ""
    arguments: dict[str, Any] = {}

    @property
    def line(self) -> str:
        return call_text(self.tool, self.arguments) if self.kind == "call" else self.text


def call_text(tool: str, arguments: dict[str, Any]) -> str:
    pairs = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
    return printable(f"{tool}({', '.join(pairs)})")
