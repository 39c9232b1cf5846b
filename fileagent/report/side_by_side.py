"""A comparison in the terminal: a column per loop, aligned step by step."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ..common.text import printable
from ..record.run import Comparison, Run
from .steps import after_tree, before_tree, labelled

_MIN_COLUMN, _RESULT_LINES = 34, 3
_MARKS = {"call": "→", "result": "←", "error": "✗", "thought": "~", "notice": "!", "answer": "="}


def side_by_side(comparison: Comparison, width: int, requests: bool) -> Iterator[RenderableType]:
    runs, differs = comparison.runs, comparison.first_difference
    yield Text(f"Task: {printable(runs[0].task)}", "bold")
    yield Text(f"Model: {printable(runs[0].model)}   Folder: {printable(runs[0].root)}", "dim")
    abreast = max((width - 8) // _MIN_COLUMN, 1)  # more loops than fit go into a second table
    for first in range(0, len(runs), abreast):
        yield _table(runs[first : first + abreast], differs, requests)
    if len(runs) > 1:
        parting = f"The calls first differ at step {differs} (≠)."
        steps = parting if differs else "The calls are the same."
        ends = "The end states match." if comparison.same_result else "The end states differ."
        yield Text(f"{steps} {ends}", "bold green" if comparison.same_result else "bold red")


def _table(runs: list[Run], differs: int | None, requests: bool) -> Table:
    table = Table(box=box.SQUARE, expand=True, show_lines=True, padding=(0, 1), show_edge=False)
    table.add_column("", no_wrap=True, style="dim")
    for run in runs:
        table.add_column(Text(printable(run.loop)), ratio=1, overflow="fold")
    table.add_row("before", *map(before_tree, runs))
    for step in sorted({event.step for run in runs for event in run.events}):
        cells = (_step(run, step, requests) for run in runs)
        table.add_row(f"{step} ≠" if step == differs else str(step), *cells)
    table.add_row("after", *map(after_tree, runs))
    table.add_row("status\ncalls\ntokens\ntime", *map(_totals, runs))
    return table


def _step(run: Run, step: int, requests: bool) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for event in run.events:
        if event.step == step and (requests or event.kind != "request"):
            grid.add_row(_MARKS.get(event.kind, "»"), labelled(event, _RESULT_LINES)[1])
    return grid


def _totals(run: Run) -> Text:
    return Text(
        f"{run.status}\n{run.model_calls} model, {run.tool_calls} tool\n"
        f"{run.input_tokens:,} in, {run.output_tokens:,} out\n{run.seconds:.1f} s"
    )
