"""For benchmark.py: seconds for the text of 500 PDFs, for their facts, and for those again."""

import gc
import os
import tempfile
import time
from pathlib import Path

import pypdfium2
from score_documents import print_all, read_set

from fileagent.tools.catalog import TOOLS
from fileagent.workspace.view import Workspace

FILING = {"date": "document", "to": "{year}", "rename": "{date} {reference} {total}"}


def text_of_all(root: Path) -> None:
    for path in root.iterdir():
        pypdfium2.PdfDocument(path)[0].get_textpage().get_text_range()


def facts_of_all(root: Path) -> None:
    assert TOOLS["move_files"].run(Workspace(root), FILING).count > 400


if __name__ == "__main__":
    gc.set_threshold(100_000)  # as the command does
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FILEAGENT_HOME"] = f"{scratch}/home"
        printed, root = Path(scratch, "printed"), Path(scratch, "folder")
        print_all([case for case in read_set("first") if case["program"] == "browser"], printed)
        root.mkdir()
        originals = [path.read_bytes() for path in sorted(printed.iterdir())]
        for number in range(500):  # a comment at the end makes each a file of its own
            data = originals[number % len(originals)] + b"%%%d\n" % number
            (root / f"{number}.pdf").write_bytes(data)
        seconds = []
        for job in (text_of_all, facts_of_all, facts_of_all):
            started = time.perf_counter()
            job(root)
            seconds.append(time.perf_counter() - started)
    print(seconds)
