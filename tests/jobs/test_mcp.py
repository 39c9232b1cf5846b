"""The MCP server, through the SDK's own client."""

import os
import sys

import anyio
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client

from fileagent.common.errors import FileagentError
from fileagent.jobs.mcp_server import Session
from tests.folders import call, move_file, move_files, named


def talk(root, *calls, flags=()):
    async def session():
        arguments = ["-m", "fileagent", "mcp", "--dir", str(root), *flags]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with (
            stdio_client(server, errlog=sys.__stderr__) as streams,
            ClientSession(*streams) as client,
        ):
            await client.initialize()
            tools = {tool.name for tool in (await client.list_tools()).tools}
            return tools, [await client.call_tool(*each) for each in calls]

    return anyio.run(session)


def test_a_client_only_stages_and_the_user_applies(cli, real_folder):
    root = real_folder.make(named("a.pdf", "b.txt")).root
    tools, (_, _, escape, applied, plan) = talk(
        root,
        move_files(ext=["pdf"], to="Papers"),
        move_file("Papers/a.pdf", "Papers/c.pdf"),
        move_file("b.txt", "../"),
        call("apply_plan"),
        call("show_plan"),
    )
    assert {"list_files", "move_file", "move_files", "show_plan"} <= tools
    assert not tools & {"apply_plan", "undo_last_run"}
    assert escape.is_error and applied.is_error
    assert "Plan: 2 moves" in plan.content[0].text
    assert real_folder.read() == named("a.pdf", "b.txt")

    assert cli("apply", "--dir", root, "--yes").status == 0
    assert real_folder.read() == {"Papers/c.pdf": "a.pdf", "b.txt": "b.txt"}
    assert "Nothing is staged" in cli("apply", "--dir", root, "--yes").err


def test_when_allowed_a_client_applies_and_undoes(real_folder):
    root, flags = real_folder.make(named("a.pdf")).root, ["--allow-apply"]
    talk(root, move_files(to="Papers"), call("apply_plan"), flags=flags)
    assert set(real_folder.read()) == {"Papers/a.pdf"}
    talk(root, call("undo_last_run"), flags=flags)
    assert set(real_folder.read()) == {"a.pdf"}


def test_names_that_are_not_utf8_are_served(real_folder):
    root = real_folder.make({"r\udcff/a\udcfe.pdf": "x"}).root / "r\udcff"
    _, (_, plan) = talk(root, move_files(to="Papers"), call("show_plan"))
    assert "a⟨dcfe⟩.pdf" in plan.content[0].text


def test_a_root_swapped_for_a_link_is_not_followed(real_folder):
    session, root = Session(real_folder.root, allow_apply=False), real_folder.root
    root.symlink_to(root.rename(root.with_name("other")))
    with pytest.raises(FileagentError, match="another folder"):
        session.call("list_files", {})
