"""What happens during a run, as plain records that can be shown, saved and compared."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from ..common.text import printable


@dataclass
class Event:
    kind: Literal["request", "thought", "call", "result", "error", "notice", "answer"]
    step: int  # the model call that it belongs to, from 1
    text: str = ""
    tool: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)

    @property
    def line(self) -> str:
        return call_text(self.tool, self.arguments) if self.kind == "call" else self.text


def call_text(tool: str, arguments: dict[str, Any]) -> str:
    pairs = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
    return printable(f"{tool}({', '.join(pairs)})")
