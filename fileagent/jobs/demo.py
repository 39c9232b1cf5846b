"""The demo workspace: a copy of workspace_template/ that can be reset at any time."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..common.errors import FileagentError, UsageError
from ..common.places import demo_folder

DEMO_WAIT_SECONDS = 60.0
MANIFEST = "manifest.json"  # git and wheels keep neither empty folders nor dates


def template_folder() -> Path:
    package = Path(__file__).parents[1]
    installed = package / "workspace_template"
    return installed if installed.is_dir() else package.parent / "workspace_template"


def reset_demo() -> Path:
    """It takes no path, and empties only a folder that it made itself."""
    demo = demo_folder()
    mark = demo.with_suffix(".made-by-fileagent")
    if demo.is_symlink() or (demo.exists() and not mark.exists()):
        raise UsageError(
            f"{demo} was not made by fileagent, so it is not reset. "
            "Move it away, or set FILEAGENT_HOME to another folder."
        )
    template = template_folder()
    manifest = json.loads((template / MANIFEST).read_text("utf-8"))
    try:
        demo.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        mark.touch()
        if demo.exists():
            shutil.rmtree(demo)
        for name in manifest["folders"]:
            (demo / name).mkdir(parents=True, exist_ok=True)
        for name, days in manifest["days_old"].items():
            shutil.copyfile(template / name, demo / name)
            modified = time.time() - days * 86400
            os.utime(demo / name, (modified, modified))
    except OSError as error:
        raise FileagentError(
            f"Could not reset {demo}: {error.strerror}. Set FILEAGENT_HOME to a writable folder."
        ) from None
    return demo


@contextmanager
def demo_in_use() -> Iterator[None]:
    """Take turns on the demo workspace, or one run would reset it under another."""
    from filelock import FileLock, Timeout

    demo = demo_folder()
    lock = FileLock(demo.with_suffix(".lock"), timeout=DEMO_WAIT_SECONDS)
    try:
        demo.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock.acquire()
    except Timeout:
        raise FileagentError(f"Another run is using {demo}. Try again when it has ended.") from None
    except OSError as error:
        raise FileagentError(
            f"Could not use {demo}: {error.strerror}. Set FILEAGENT_HOME to a writable folder."
        ) from None
    try:
        yield
    finally:
        lock.release()


def kept_demo() -> Path:
    return demo_folder() if demo_folder().is_dir() else reset_demo()


def snapshot(root: Path) -> list[str]:
    """Every path below the root, sorted, with folders ending in "/"."""
    paths = []
    for parent, folders, files in os.walk(root):
        here = Path(parent).relative_to(root)
        paths += [f"{(here / name).as_posix()}/" for name in folders]
        paths += [(here / name).as_posix() for name in files]
    return sorted(paths)
