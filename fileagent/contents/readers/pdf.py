"""PDF text, read by a worker process.

PDFium is native code: a call into it cannot be interrupted, and a small file can make it fill the
memory. In a process of its own, that costs one file instead of the run. One worker serves all
files, because starting it takes far longer than reading a typical PDF.
"""

import atexit
import base64
import json
import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any, BinaryIO

from .records import DAMAGED, ENCRYPTED, NO_TEXT, TOO_COSTLY, NoText, Piece, Text, Unreadable

MAX_PAGES = 2000
MAX_SECONDS = 5.0  # no further page is begun after this
KILL_SECONDS = 10.0
MAX_MEMORY_BYTES = 1_000_000_000
_NO_LETTER = re.compile(
    "[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]"
)  # a font with no table of letters
_REASONS = {"encrypted": ENCRYPTED, "damaged": DAMAGED}


def read(file: BinaryIO, limit: int) -> Text:
    """Return the text of the pages, or of as many as the bounds allow."""
    reply = _worker.ask(file, "text", limit=limit, max_pages=MAX_PAGES, max_seconds=MAX_SECONDS)
    if not reply["words"].strip():
        raise NoText(NO_TEXT)
    return Text(reply["words"], reply["complete"] and not _is_garbled(reply["words"]))


def layout(file: BinaryIO) -> list[Piece]:
    """The words of the first two pages and the last, with their places. A scan has none."""
    pieces: list[Piece] = _worker.ask(file, "layout")["pieces"]
    return [] if _is_garbled("".join(piece[0] for piece in pieces)) else pieces


def pictures(file: BinaryIO, count: int, long_side: int) -> list[tuple[tuple[int, int], bytes]]:
    """The size and the grey pixels of each of the first pages that shows a picture."""
    pages = _worker.ask(file, "pictures", count=count, long_side=long_side)["pages"]
    return [((width, height), base64.b64decode(pixels)) for width, height, pixels in pages]


def _is_garbled(words: str) -> bool:
    return len(_NO_LETTER.findall(words)) > len(words) // 10


class _Worker:
    """The process behind `pdf_worker.py`, started when needed and again after it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def ask(self, file: BinaryIO, job: str, **options: float) -> Any:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        if b"%PDF-" not in file.read(1024):
            raise Unreadable(DAMAGED)
        file.seek(0)
        with self._lock:
            try:
                reply = json.loads(self._ask(file, size, {"job": job, **options}))
            except BaseException:
                self.stop()  # after Ctrl-C too: the next file must not get this one's reply
                raise
        if "error" in reply:
            raise Unreadable(_REASONS[reply["error"]])
        return reply

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:  # closes the pipes and waits
                pass

    def _ask(self, file: BinaryIO, size: int, request: dict[str, object]) -> bytes:
        process = self._running()
        assert process.stdin and process.stdout
        request |= {"size": size, "kill_seconds": KILL_SECONDS}
        process.stdin.write(json.dumps(request).encode() + b"\n")
        while size:
            if not (chunk := file.read(min(size, 1 << 20))):
                raise Unreadable("it changed while being read")
            process.stdin.write(chunk)
            size -= len(chunk)
        process.stdin.flush()
        if not (reply := process.stdout.readline()):
            raise Unreadable(TOO_COSTLY)
        return reply

    def _running(self) -> subprocess.Popen[bytes]:
        if self._process and self._process.poll() is None:
            return self._process
        self.stop()
        script = os.path.join(os.path.dirname(__file__), "pdf_worker.py")
        with suppress(OSError):
            self._process = subprocess.Popen(
                # By path and with -P: under -m, a json.py in the user's folder would be run.
                [sys.executable, "-P", script, str(MAX_MEMORY_BYTES)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            if self._process.stdout and self._process.stdout.readline() == b"ready\n":
                return self._process
        raise Unreadable("the PDF reader did not start (is pypdfium2 installed?)")


_worker = _Worker()
atexit.register(_worker.stop)
