"""Score selection by meaning, with the right call given: python scripts/score_meaning.py [FILE]

The cases are model-written and model-labelled. The thresholds were set on meaning_cases.jsonl, and
meaning_unseen.jsonl, the default, set none.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from fileagent.evals.cases import Case
from fileagent.tools.catalog import TOOLS
from fileagent.workspace.view import Workspace


def outcome(wanted: dict[str, str], arguments: dict[str, str]) -> str:
    """`wanted` maps "name|text" to the folder that it should reach, or to "" if it stays."""
    files = {entry.partition("|")[0]: {"text": entry.partition("|")[2]} for entry in wanted}
    right = {(entry.partition("|")[0], folder) for entry, folder in wanted.items() if folder}
    with tempfile.TemporaryDirectory() as scratch:
        Case.model_validate({"id": "-", "task": "-", "files": files}).build(Path(scratch))
        workspace = Workspace(scratch)
        TOOLS["move_files"].run(workspace, arguments)
    moved = {(step.source, step.target.rpartition("/")[0]) for step in workspace.steps}
    return "all right" if moved == right else "some left" if moved < right else "some misplaced"


def main() -> None:
    tallies: dict[str, Counter[str]] = {"about": Counter(), "{topic}": Counter()}
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("meaning_unseen.jsonl")
    for line in path.read_text("utf-8").splitlines():
        case = json.loads(line)
        if "topic" in case:
            wanted = dict.fromkeys(case["yes"], "Out") | dict.fromkeys(case["no"], "")
            tallies["about"][outcome(wanted, {"about": case["topic"], "to": "Out"})] += 1
            continue
        wanted = dict.fromkeys(case["stays"], "")
        for folder, files in case["folders"].items():
            wanted |= {f"{folder}/{name}": "" for name in ["", *files["has"]]}
            wanted |= dict.fromkeys(files["gets"], folder)
        tallies["{topic}"][outcome(wanted, {"to": "{topic}"})] += 1
    for name, tally in tallies.items():
        print(name, dict(sorted(tally.items())))


if __name__ == "__main__":
    main()
