"""The jailed tools over the Model Context Protocol, on standard input and output."""

from functools import partial
from pathlib import Path
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import __version__
from ..common.errors import FileagentError
from ..common.text import printable_lines
from ..tools.catalog import TOOLS
from .mcp_session import Session

_NO_ARGUMENTS = {"type": "object", "properties": {}, "additionalProperties": False}


def _tools(session: Session) -> list[types.Tool]:
    described = [(t.name, t.description, t.schema, not t.changes_files) for t in TOOLS.values()]
    for name, action in session.actions.items():
        described.append((name, action.__doc__ or "", _NO_ARGUMENTS, name == "show_plan"))
    return [
        types.Tool(
            name=name,
            description=description,
            input_schema=schema,
            annotations=types.ToolAnnotations(
                read_only_hint=read_only,
                destructive_hint=name in session.actions and not read_only,  # the rest only add
                open_world_hint=False,
            ),
        )
        for name, description, schema, read_only in described
    ]


def serve(root: Path, allow_apply: bool) -> None:
    session, one_at_a_time = Session(root, allow_apply), anyio.CapacityLimiter(1)

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_tools(session))

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in (*TOOLS, *session.actions):
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name!r}.")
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
