"""Jobs whose cost could easily outgrow their input. benchmark.py runs each at two sizes."""

import gc
import os
import sys
import tempfile
import time
from pathlib import Path

import fileagent
from fileagent.jobs.mcp_session import Session
from fileagent.jobs.rules import Rule
from fileagent.jobs.watch import Watcher
from fileagent.tools.catalog import TOOLS
from fileagent.tools.tool import Call
from fileagent.workspace.view import Workspace


def touch(root: Path, count: int, start: int = 0) -> list[str]:
    names = [f"file{number}.{('jpg', 'srt', 'txt')[number % 3]}" for number in range(start, count)]
    for name in names:
        (root / name).touch()
    return names


def ignore_file(root: Path, tenths: int) -> float:
    touch(root, 500 * tenths)
    shapes = "file{}.bak", "*.ext{}", "build{}/", "**/cache{}/*.tmp", "!keep{}.log"
    lines = (shapes[number % 5].format(number) for number in range(150 * tenths))
    (root / ".fileagentignore").write_text("\n".join(lines))
    started = time.perf_counter()
    assert TOOLS["move_files"].run(Workspace(root), {"to": "x"}).count == 500 * tenths
    return time.perf_counter() - started


def calls_in_one_reply(root: Path, tenths: int) -> float:
    calls = [("move_file", {"source": name, "target": "x/"}) for name in touch(root, 300 * tenths)]
    model, started = fileagent.ScriptedModel([calls, "Done."]), time.perf_counter()
    assert len(fileagent.run("move them", root, model=model).moves) == len(calls)
    return time.perf_counter() - started


def calls_through_mcp(root: Path, tenths: int) -> float:
    names, session, started = touch(root, 70 * tenths), Session(root, False), time.perf_counter()
    for name in names:
        session.call("move_file", {"source": name, "target": "x/"})
    return time.perf_counter() - started


def memory_of_watch(root: Path, tenths: int) -> float:
    """Peak megabytes, after batches of 500 files have passed through. It needs Linux."""
    watcher = Watcher(Rule("r", "", [Call("move_files", {"to": "x"})]), root, settle=0)
    for batch in range(4 * tenths):
        touch(root, 500 * (batch + 1), start=500 * batch)
        assert watcher.look(now=batch)
        (root / "x").rename(root / f"batch{batch}")
    # getrusage would give the peak of the benchmark that started this process, if that is higher.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1e3


if __name__ == "__main__":
    gc.set_threshold(100_000)  # as the command does
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FILEAGENT_HOME"] = f"{scratch}/home"
        job, size = globals()[sys.argv[1]], int(sys.argv[2])
        for name, tenths in (("warm-up", 1), ("measured", size)):
            Path(scratch, name).mkdir()
            figure = job(Path(scratch, name), tenths)
        print(figure)
