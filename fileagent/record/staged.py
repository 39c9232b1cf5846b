"""A plan kept for later: what an MCP client has staged, until `fileagent apply` reviews it."""

import hashlib
import json
import os
from itertools import repeat
from pathlib import Path
from typing import Any

from ..common.errors import FileagentError
from ..common.places import home_folder
from ..common.storage import read_json, write_file
from ..workspace.plan import Plan, Skip, Step

FORMAT_VERSION = 1


def staged_path(root: Path) -> Path:
    return home_folder() / "staged" / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:24]}.json"


def save_staged(plan: Plan) -> None:
    if not plan.steps:
        return drop_staged(plan.root)
    data = {"version": FORMAT_VERSION, **vars(plan), "root": str(plan.root)}
    data["steps"] = [step.stored() for step in plan.steps]
    data["note_kinds"] = [step.note.kind for step in plan.steps]
    return write_file(staged_path(plan.root), json.dumps(data) + "\n")


def load_staged(root: Path) -> Plan:
    def build(data: dict[str, Any]) -> Plan:
        steps = list(map(Step.from_stored, data["steps"], data.get("note_kinds", repeat("other"))))
        return Plan(root, steps, [Skip(*skip) for skip in data["skipped"]], data["new_folders"])

    path = staged_path(root)
    return read_json(path, "staged plan", FORMAT_VERSION, build) if path.exists() else Plan(root)


def drop_staged(root: Path) -> None:
    try:
        staged_path(root).unlink(missing_ok=True)
    except OSError as error:
        raise FileagentError(f"Could not remove {staged_path(root)}: {error.strerror}.") from None
