"""Plans written as text, and ways to cut a run short."""

import errno
import os
from contextlib import contextmanager

import pytest

from fileagent.disk.journal import Journal
from fileagent.workspace.view import Workspace

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, links or descriptors")


def staged(folder, *steps):
    """A plan from steps such as "a.txt -> docs/a.txt", "mkdir new" and "rmdir old"."""
    workspace = Workspace(folder.root)
    for step in steps:
        action, _, path = step.partition(" ")
        if action == "mkdir":
            workspace.make_folder(path.split("/"))
        elif action == "rmdir":
            workspace.remove_folder(workspace.find(path.split("/")))
        else:
            source, target = (path.split("/") for path in step.split(" -> "))
            workspace.move(workspace.find(source), target[:-1], target[-1])
    return workspace.plan


def after_step(number, action):
    """A progress callback that does something in the middle of a run."""
    return lambda label, done, total: done == number and action()


def interrupt():
    raise KeyboardInterrupt


def failing(code):
    def fail(*args, **kwargs):
        raise OSError(code, os.strerror(code))

    return fail


full_disk = failing(errno.ENOSPC)


class Killed(BaseException):
    """Nothing catches it or cleans up after it, so it leaves what a kill would."""


@contextmanager
def killed_at(moment):
    """Die at one of the moments just before and just after each line of the journal."""
    write, passed = Journal._write, []

    def tick():
        passed.append(None)
        if len(passed) > moment:
            raise Killed

    def dying_write(self, line):
        tick()
        write(self, line)
        tick()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Journal, "_write", dying_write)
        yield
