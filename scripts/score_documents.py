"""Score the facts read from documents: python scripts/score_documents.py FOLDER [SET...]

The documents in scripts/documents are model-written and model-labelled. Chromium and LibreOffice
print them to PDF in FOLDER, once. The rules were tuned on every set but "unseen".
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from fileagent.contents.facts import Facts, Missing
from fileagent.workspace.view import Workspace

FACTS = "date", "sender", "reference", "total"
Case = dict[str, Any]


def read_set(name: str) -> list[Case]:
    text = (Path(__file__).parent / "documents" / f"{name}.jsonl").read_text("utf-8")
    return [json.loads(line) for line in text.splitlines()]


def print_all(cases: list[Case], folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    folder.mkdir(parents=True, exist_ok=True)
    missing = [case for case in cases if not (folder / f"{case['name']}.pdf").exists()]
    if not missing:
        return
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for case in missing:
            if case["program"] == "browser":
                tab.set_content(case["html"])
                tab.pdf(path=folder / f"{case['name']}.pdf", format="A4")
            else:
                Path(scratch, f"{case['name']}.html").write_text(case["html"], "utf-8")
        if pages := list(Path(scratch).iterdir()):
            office = [
                "soffice",
                "--headless",
                "--writer",
                "--convert-to",
                "pdf",
                "--outdir",
                folder,
            ]
            subprocess.run([*office, *pages], check=True, capture_output=True)


def verdict(value: str, truth: str | list[str]) -> str:
    """Case and spaces do not count. An empty value is right where the page has none."""
    forms = [truth] if isinstance(truth, str) else truth
    same = any("".join(value.lower().split()) == "".join(form.lower().split()) for form in forms)
    return "right" if same else "wrong" if value else "empty"


def score(name: str, folder: Path) -> None:
    cases, tallies = read_set(name), {fact: Counter[str]() for fact in FACTS}
    print_all(cases, folder)
    workspace = Workspace(folder)
    facts = Facts(workspace)
    for case in cases:
        entry = workspace.find([f"{case['name']}.pdf"])
        assert entry
        for fact in FACTS:
            try:
                value, line = facts.papers.stated(entry, fact)
            except Missing:
                value = line = ""
            tallies[fact][result := verdict(value, case[fact])] += 1
            if result != "right" and name != "unseen":
                print(f"{case['name']} {fact}: {value!r} from {line!r}, not {case[fact]!r}")
    for fact, tally in tallies.items():
        print(name, fact, dict(sorted(tally.items())))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["FILEAGENT_HOME"] = home  # so that nothing comes from the cache
        for each in sys.argv[2:] or ["unseen"]:
            score(each, Path(sys.argv[1]))
