"""A folder stated as a dict: path to content, and None for an empty folder ending in "/"."""

import os
from datetime import datetime
from pathlib import Path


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

    def date(self, name, when):
        moment = datetime.fromisoformat(when).timestamp()
        os.utime(self.root / name, (moment, moment))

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
