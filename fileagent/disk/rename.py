"""A rename that never replaces anything, by the best means that the disk offers."""

import ctypes
import errno
import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ..workspace.jail import Handle

_NO_SUCH_FLAG = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)
_NO_HARD_LINKS = (errno.EPERM, errno.EMLINK, *_NO_SUCH_FLAG)

if sys.platform == "win32":
    _native, _NO_REPLACE = None, 0
else:
    import posix

    _CALL, _NO_REPLACE = ("renameatx_np", 4) if sys.platform == "darwin" else ("renameat2", 1)
    _native = getattr(ctypes.CDLL(None, use_errno=True), _CALL, None)


class Spot(NamedTuple):
    """A name in an open folder."""

    folder: Handle
    name: str

    def status(self) -> os.stat_result | None:
        try:
            return self.folder.status(self.name)
        except FileNotFoundError:
            return None

    def holds(self, inode: int) -> bool:
        status = self.status()
        return status is not None and status.st_ino == inode

    def is_listed(self) -> bool:
        """Whether the name exists as spelt. Asking for its status may ignore case."""
        folder = self.folder
        return self.name in os.listdir(folder.path if folder.fd is None else folder.fd)

    def unlink(self) -> None:
        os.unlink(self.folder.at(self.name), dir_fd=self.folder.fd)


def rename_no_replace(
    source: Spot, target: Spot, has_kernel: bool, before_linking: Callable[[], None] = lambda: None
) -> None:
    """Rename, or raise FileExistsError. `before_linking` warns that it will take two steps."""
    if has_kernel and _rename_natively(source, target):
        return
    if target.status():
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target.name)
    if has_kernel and _link_and_unlink(source, target, before_linking):
        return
    # Windows refuses a taken name by itself. Elsewhere this last resort rests on the check above.
    os.rename(
        source.folder.at(source.name),
        target.folder.at(target.name),
        src_dir_fd=source.folder.fd,
        dst_dir_fd=target.folder.fd,
    )


def kernel_knows(fd: int | None) -> bool:
    """A call through ctypes goes past `os`, so the descriptor must mean the same folder to both."""
    with suppress(OSError):
        return fd is not None and os.path.samestat(posix.fstat(fd), os.fstat(fd))
    return False


def _rename_natively(source: Spot, target: Spot) -> bool:
    """One atomic call. False where the system or the disk (NFS, some FUSE) does not have it."""
    if _native is None:
        return False
    old, new = os.fsencode(source.name), os.fsencode(target.name)
    if _native(source.folder.fd, old, target.folder.fd, new, _NO_REPLACE) == 0:
        return True
    code = ctypes.get_errno()
    if code in _NO_SUCH_FLAG:
        return False
    raise OSError(code, os.strerror(code), source.name)


def _link_and_unlink(source: Spot, target: Spot, before_linking: Callable[[], None]) -> bool:
    """A link never replaces either. False for a folder, and on a disk without hard links."""
    status = source.folder.status(source.name)
    if stat.S_ISDIR(status.st_mode):
        return False
    before_linking()
    try:
        os.link(
            source.name,
            target.name,
            src_dir_fd=source.folder.fd,
            dst_dir_fd=target.folder.fd,
            follow_symlinks=False,
        )
    except OSError as error:
        if error.errno in _NO_HARD_LINKS:
            return False
        raise
    try:
        if source.holds(status.st_ino):  # if it was saved over just now, that file must stay
            source.unlink()
    except OSError:
        with suppress(OSError):
            if source.holds(status.st_ino):
                target.unlink()
        raise
    return True
