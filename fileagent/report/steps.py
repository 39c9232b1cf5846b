"""Trees and steps as styled text. Each line has a mark, so colour is never needed."""

from collections.abc import Collection

from rich.text import Text

from ..common.text import printable, printable_lines
from ..record.event import Event
from ..record.run import Run
from ..tools.results import ERROR

_TREE_LINES = 60
_LOOKS = {
    "request": ("sent", "dim"),
    "thought": ("think", "italic"),
    "call": ("call", "bold cyan"),
    "result": ("result", ""),
    "error": ("error", "red"),
    "notice": ("note", "yellow"),
    "answer": ("answer", "green"),
}


def tree(paths: list[str], marked: Collection[str] = (), mark: str = "") -> Text:
    """An indented tree of sorted paths, with `mark` before the marked ones."""
    parents = {path[: end + 1] for path in paths for end, c in enumerate(path) if c == "/"}
    ordered = sorted({*paths, *parents}, key=lambda path: path.split("/"))
    lines = []
    for path in ordered[:_TREE_LINES]:
        *above, name = path.rstrip("/").split("/")
        label = printable(name) + ("/" if path.endswith("/") else "")
        style = "bold" if path.endswith("/") else ""
        if path in marked:
            style = "green" if mark == "+" else "yellow"
        lines.append(Text(f"{mark if path in marked else ' '} {'  ' * len(above)}{label}", style))
    if len(ordered) > _TREE_LINES:
        lines.append(Text(f"  … and {len(ordered) - _TREE_LINES:,} more", "dim"))
    return Text("\n").join(lines) if lines else Text("  (nothing)", "dim")


def after_tree(run: Run) -> Text:
    return tree(run.after, set(run.after) - set(run.before) | set(run.changes.values()), "+")


def before_tree(run: Run) -> Text:
    return tree(run.before, set(run.before) - set(run.after) | set(run.changes), "-")


def labelled(event: Event, most_lines: int | None = None) -> tuple[Text, Text]:
    label, style = _LOOKS[event.kind]
    text = event.line.removeprefix(ERROR) if event.kind == "error" else event.line
    lines = printable_lines(text).split("\n")
    if most_lines and len(lines) > most_lines + 1 and event.kind == "result":
        lines[most_lines:] = [f"… and {len(lines) - most_lines} more lines"]
    return Text(label, "dim"), Text("\n".join(lines), style)


def cost(run: Run) -> str:
    tokens = f"{run.input_tokens:,} + {run.output_tokens:,} tokens"
    calls = f"{run.model_calls} model calls, {run.tool_calls} tool calls"
    return f"{calls}, {tokens}, {run.seconds:.1f} s"
