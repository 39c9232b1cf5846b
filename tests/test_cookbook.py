"""Every job of docs/cookbook.md does what its table shows, and is safe to run twice."""

import re
import shlex
from pathlib import Path

import pytest

JOBS = re.split(
    r"^### ", (Path(__file__).parents[1] / "docs/cookbook.md").read_text("utf-8"), flags=re.M
)[1:]
ROW = re.compile(r"^\| `(.+?)`(?:, changed (\S+))? \| (?:`(.+)`|stays) \|$", re.MULTILINE)
LIST = re.compile(r"^`(.+)`:\n\n```csv\n((?s:.*?))```", re.MULTILINE)


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.split("\n")[0])
def test_a_job_ends_as_its_table_shows_and_can_be_undone(cli, real_folder, monkeypatch, job):
    rows, lists = ROW.findall(job), dict(LIST.findall(job))
    before = real_folder.make(lists | {name: name for name, _, _ in rows}).read()
    for name, changed, _ in rows:
        if changed:
            real_folder.date(name, changed)
    monkeypatch.chdir(real_folder.root)
    command = [*shlex.split(re.search(r"^fileagent (.+)", job, re.MULTILINE)[1]), "--json"]

    done = cli(*command, "--yes").json
    assert done["status"] == "done", done
    assert real_folder.read() == lists | {after or name: name for name, _, after in rows}
    is_warned = any("only once" in remark for remark in done["remarks"])
    assert bool(cli(*command).json["moves"]) == is_warned
    cli("undo", "--dir", ".", "--yes")
    assert real_folder.read() == before
