"""The process that `pdf.py` starts. It imports nothing of fileagent, so that it starts quickly.

A request is a line of JSON and then the PDF's bytes; the reply is a line of JSON. On a file that
takes too much time or memory, the process just dies.
"""

import faulthandler
import json
import os
import sys
import threading
import time
from contextlib import closing, suppress

import pypdfium2

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)


def serve() -> None:
    """Answer requests until the other end closes."""
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    replies.write(b"ready\n")
    replies.flush()
    while line := requests.readline():
        request = json.loads(line)
        data = requests.read(request.pop("size"))
        # This timer runs outside Python, so it also ends a call that is stuck in native code.
        faulthandler.dump_traceback_later(request.pop("kill_seconds"), exit=True)
        try:
            reply = _extract(data, **request)
        except pypdfium2.PdfiumError as error:
            reply = {"error": "encrypted" if error.err_code in _LOCKED else "damaged"}
        faulthandler.cancel_dump_traceback_later()
        del data  # not kept while waiting for the next file
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()


def _extract(data: bytes, limit: int, max_pages: int, max_seconds: float) -> dict[str, object]:
    deadline = time.monotonic() + max_seconds
    pages: list[str] = []
    length, has_scans = 0, False
    with closing(pypdfium2.PdfDocument(data)) as document:
        for number in range(min(len(document), max_pages)):
            with closing(document[number]) as page:
                text = page.get_textpage().get_text_range()
                pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                has_scans = has_scans or (len(text.strip()) < 20 and any(pictures))
            # PDFium marks where a hyphen split a word across two lines.
            pages.append(text.replace("\r\n", "\n").replace("\ufffe", ""))
            length += len(pages[-1])
            if length > limit or time.monotonic() > deadline:
                break
        complete = len(pages) == len(document) and not has_scans
        return {"words": "\n".join(pages)[: limit + 1], "complete": complete}


def _limit_memory(max_bytes: int) -> None:
    if sys.platform == "win32":
        return  # only the time limit holds there
    import resource

    def die_when_over() -> None:
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < max_bytes:
            time.sleep(0.05)
        os._exit(1)

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # no core file in the user's folder
    if sys.platform == "darwin":  # macOS does not enforce the limit below
        threading.Thread(target=die_when_over, daemon=True).start()
    else:
        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_AS, (max_bytes, max_bytes))


if __name__ == "__main__":
    _limit_memory(int(sys.argv[1]))
    serve()
