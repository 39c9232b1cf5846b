"""What happens during a run, as plain records that can be shown, saved and compared."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..tools.tool import Call


@dataclass
class Event:
    kind: Literal["request", "thought", "call", "result", "error", "notice", "answer"]
    step: int  # the model call that it belongs to, from 1
    text: str = ""
    tool: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)

    @property
    def line(self) -> str:
        return Call(self.tool, self.arguments).text if self.kind == "call" else self.text
