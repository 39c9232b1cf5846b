"""The manual is true: its commands and examples run, and its links and blocks are current."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from fileagent.jobs.rules import load_rule

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text("utf-8")
    for page in sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
}


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(?!# fileagent/)(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for text in PAGES.values() for block in pattern.findall(text)]


def test_generated_blocks_are_current():
    synced = runpy.run_path(str(ROOT / "scripts/sync_docs.py"))["synced"]
    stale = [page.name for page, text in PAGES.items() if synced(page) != text]
    assert not stale, "run python scripts/sync_docs.py"


def test_links_and_cited_tests_exist():
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    for page, text in PAGES.items():
        prose = re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE)
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", prose):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
        for name in re.findall(r"`(test_\w+)`", prose):
            assert f"def {name}(" in tests, f"{page.name}: {name}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_table_is_well_formed(page):
    prose = re.sub(r"^```.*?^```", "", PAGES[page], flags=re.DOTALL | re.MULTILINE)
    for table in re.findall(r"^\|.*(?:\n(?!<!--).+)*", prose, re.MULTILINE):
        head, rule, *rows = table.split("\n")
        assert re.fullmatch(r"(\| --- )+\|", rule), rule
        for row in (head, *rows):
            assert row[0] == row[-1] == "|" and row.count("`") % 2 == 0, row
            assert row.replace("\\|", "").count("|") == rule.count("|"), row


@pytest.mark.model
@pytest.mark.parametrize(
    "session",
    [part for block in blocks("console") for part in block.split("$ ")[1:]],
    ids=lambda part: part.split("\n")[0],
)
def test_a_lessons_command_shows_what_it_says(cli, session):
    command, *expected = session.splitlines()
    output = cli(*shlex.split(command)[1:]).out
    assert expected
    assert all(line in output for line in expected), output


@pytest.mark.model
@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split("\n")[0])
def test_a_python_example_runs(code):
    Path("test_example.py").write_text(code, "utf-8")
    runner = ["-m", "pytest", "-q"] if "def test_" in code else []
    done = subprocess.run(
        [sys.executable, *runner, "test_example.py"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_example_rule_loads():
    Path("example.toml").write_text(blocks("toml")[0])
    assert load_rule("example.toml").calls[0].arguments["older"] == "a month"
