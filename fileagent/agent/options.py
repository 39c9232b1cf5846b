"""How a task is run. This module is light, so that --help can read it."""

from dataclasses import dataclass
from typing import Literal

from ..common.errors import UsageError

LOOPS = ("handwritten", "create_agent", "graph", "react", "oneshot")
DEFAULT_TASK = "请检查 inbox，把 a.txt 移动到 archive，然后告诉我整理后的目录变化。"
MAX_TASK_CHARACTERS = 8000
Thoughts = Literal["inline", "separate", "none"]


@dataclass(frozen=True)
class Options:
    loop: str = "handwritten"
    max_steps: int = 12
    thoughts: Thoughts = "inline"
    relevant_tools: bool = False
    trace: bool = False

    def __post_init__(self) -> None:
        if self.loop not in LOOPS:
            raise UsageError(f"There is no loop {self.loop!r}. Use one of: {', '.join(LOOPS)}.")
        if self.max_steps < 1:
            raise UsageError("max_steps must be at least 1.")


def check_task(task: str) -> str:
    if not task.strip():
        raise UsageError('The task is empty. Say what to do, as in "move the pdfs to Papers".')
    if len(task) > MAX_TASK_CHARACTERS:
        raise UsageError(f"The task is over {MAX_TASK_CHARACTERS:,} characters long. Shorten it.")
    return task.strip()
