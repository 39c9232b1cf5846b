"""Fill the generated blocks of docs/ from the code: python scripts/sync_docs.py"""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from fileagent.cli import commands
from fileagent.selection.actions import ACTIONS
from fileagent.selection.fields import FIELDS
from fileagent.selection.filters import FILTERS
from fileagent.selection.templates import FIELD_HELP
from fileagent.tools.catalog import TOOLS

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(<!-- (?!end)(.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def source(path: str, name: str = "") -> str:
    """One definition, or else all that follows a file's imports."""
    text = (ROOT / path).read_text("utf-8")
    nodes, lines = ast.parse(text).body, text.splitlines()
    if name:
        node = next(node for node in nodes if getattr(node, "name", "") == name)
        lines = lines[min(n.lineno for n in (node, *node.decorator_list)) - 1 : node.end_lineno]
    else:
        imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        lines = lines[imports[-1].end_lineno :]
    return f"```python\n# {path}\n" + "\n".join(lines).strip() + "\n```"


def helps(command: click.Command, context: click.Context) -> Iterator[str]:
    for name, child in getattr(command, "commands", {}).items():
        inner = click.Context(child, context, name, terminal_width=100)
        inner.meta["help_all"] = True
        if not isinstance(child, click.Group):
            title = inner.command_path.removeprefix("fileagent ")
            yield f"### {title}\n\n```text\n{child.get_help(inner)}\n```"
        yield from helps(child, inner)


def table(heading: str, rows: Iterable[tuple[str, str | None]]) -> str:
    lines = (f"| `{name}` | {text} |" for name, text in rows)
    return "\n".join([f"| {heading} | meaning |", "| --- | --- |", *lines])


def generated(marker: str) -> str:
    if marker.startswith("source: "):
        return source(*marker.split()[1:])
    if marker == "commands":
        return "\n\n".join(
            helps(
                commands,
                click.Context(commands, info_name="fileagent", **commands.context_settings),
            )
        )
    if marker == "tools":
        rows = []
        for name, tool in TOOLS.items():
            fields = list(tool.arguments)
            arguments = ", ".join(fields) if len(fields) < 4 else "path, …"
            rows.append((f"{name}({arguments})", tool.description))
        return table("tool", rows)
    if marker == "fields":
        forms = ("`, `".join(f"{{{form}}}" for form in f.forms[:2]) for f in FIELDS.values())
        return table("field", zip(forms, (field.help for field in FIELDS.values()), strict=True))
    declared = {"selection": FILTERS, "actions": ACTIONS}[marker].values()
    return table("argument", ((a.name, a.help.replace(FIELD_HELP, "see below")) for a in declared))


def synced(page: Path) -> str:
    return BLOCK.sub(lambda m: f"{m[1]}{generated(m[2])}\n{m[3]}", page.read_text("utf-8"))


if __name__ == "__main__":
    for page in ROOT.glob("docs/**/*.md"):
        page.write_text(synced(page), "utf-8")
