"""The jailed tools over the Model Context Protocol, on standard input and output."""

from functools import partial
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import __version__
from ..common.errors import FileagentError, ToolError
from ..common.storage import check_in_place
from ..common.text import printable, printable_lines
from ..disk.apply import apply
from ..disk.undo import undo
from ..record.staged import drop_staged, load_staged, save_staged
from ..report.plan import outcome_lines, plan_lines
from ..tools.catalog import TOOLS
from ..workspace.revise import restage
from ..workspace.view import Workspace

_NO_ARGUMENTS = {"type": "object", "properties": {}}


class Session:
    """The staged plan lives on disk, where `fileagent apply` finds it and a restart keeps it."""

    def __init__(self, root: Path, allow_apply: bool) -> None:
        self._root = Workspace(root).root
        actions = [self.show_plan, self.discard_plan]
        actions += [self.apply_plan, self.undo_last_run] if allow_apply else []
        self._actions = {action.__name__: action for action in actions}
        by_hand = f'The user applies it with: fileagent apply --dir "{self._root}"'
        self.next_step = "Call apply_plan to carry it out." if allow_apply else printable(by_hand)

    def tools(self) -> list[types.Tool]:
        described = [(t.name, t.description, t.schema, not t.changes_files) for t in TOOLS.values()]
        for name, action in self._actions.items():
            described.append((name, action.__doc__ or "", _NO_ARGUMENTS, name == "show_plan"))
        return [
            types.Tool(
                name=name,
                description=description,
                input_schema=schema,
                annotations=types.ToolAnnotations(read_only_hint=read_only, open_world_hint=False),
            )
            for name, description, schema, read_only in described
        ]

    def call(self, name: str, arguments: dict[str, Any]) -> str:
        check_in_place(self._root)
        if name in self._actions:
            return self._actions[name]()
        if name not in TOOLS:
            raise ToolError(f"There is no tool {name!r}. List the tools to see them.")
        # Read afresh each time: a session lasts for hours, and the folder changes meanwhile.
        workspace, staged = Workspace(self._root), load_staged(self._root)
        earlier = restage(staged, staged.steps, workspace).skipped
        result = TOOLS[name].run(workspace, arguments)
        if TOOLS[name].changes_files:
            plan = workspace.plan
            moved = {step.source for step in plan.steps}
            plan.skipped = [s for s in dict.fromkeys(earlier + plan.skipped) if s.path not in moved]
            save_staged(plan)
        return str(result)

    def show_plan(self) -> str:
        """Show what is staged. Nothing has moved until the plan is applied."""
        plan = load_staged(self._root)
        return "\n".join([*plan_lines(plan), *([self.next_step] if plan.steps else [])])

    def discard_plan(self) -> str:
        """Forget what is staged."""
        drop_staged(self._root)
        return "Nothing is staged now."

    def apply_plan(self) -> str:
        """Carry out the staged plan. It can be undone."""
        outcome = apply(load_staged(self._root), "staged over MCP")
        drop_staged(self._root)
        return "\n".join(outcome_lines(outcome))

    def undo_last_run(self) -> str:
        """Take back the last run in this folder."""
        return "\n".join(outcome_lines(undo(self._root)))


def serve(root: Path, allow_apply: bool) -> None:
    session, one_at_a_time = Session(root, allow_apply), anyio.CapacityLimiter(1)

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=session.tools())

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        call = partial(session.call, params.name, params.arguments or {})
        try:
            text, failed = await anyio.to_thread.run_sync(call, limiter=one_at_a_time), False
        except FileagentError as error:
            text, failed = str(error), True
        content = types.TextContent(type="text", text=printable_lines(text))
        return types.CallToolResult(content=[content], is_error=failed)

    async def main() -> None:
        server = Server(
            "fileagent",
            version=__version__,
            instructions=f"These tools only stage a plan for one folder. {session.next_step}",
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(main)
