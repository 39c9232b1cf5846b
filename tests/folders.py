"""A folder stated as a dict: path to content, and None for an empty folder ending in "/"."""

import os
from datetime import datetime
from pathlib import Path

from fileagent.disk.apply import apply
from fileagent.tools.catalog import TOOLS
from fileagent.workspace.view import Workspace


def move_file(source, target, **more):
    return "move_file", {"source": source, "target": target, **more}


def move_files(**arguments):
    return "move_files", arguments


def list_files(**arguments):
    return "list_files", arguments


def call(tool, **arguments):
    return tool, arguments


def named(*names):
    """Files that hold their own first name, so that a tree shows where each came from."""
    return {name: name for name in names}


class Folder:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True)

    def make(self, tree):
        for name, content in tree.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if name.endswith("/"):
                path.mkdir(exist_ok=True)
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def stage(self, *calls):
        """Run (tool, arguments) pairs, and return the last result. Nothing moves."""
        workspace = Workspace(self.root)
        results = [TOOLS[name].run(workspace, arguments) for name, arguments in calls]
        self.plan = workspace.plan
        return str(results[-1])

    def run(self, *calls):
        result = self.stage(*calls)
        assert apply(self.plan).complete
        return result

    @property
    def left(self):
        return dict(self.plan.skipped)

    def date(self, name, when):
        moment = datetime.fromisoformat(when).timestamp()
        os.utime(self.root / name, (moment, moment))
        return self

    def read(self):
        tree = {}
        for parent, folders, files in os.walk(self.root):
            for name in folders + files:
                path = Path(parent, name)
                relative = path.relative_to(self.root).as_posix()
                if path.is_symlink():
                    tree[relative] = f"-> {os.readlink(path)}"
                elif path.is_file():
                    tree[relative] = path.read_bytes().decode(errors="replace")
                elif not os.listdir(path):
                    tree[relative + "/"] = None
        return tree
