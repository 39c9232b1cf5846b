"""The process that `pdf.py` starts. It imports nothing of fileagent, so that it starts quickly.

A request is a line of JSON and then the PDF's bytes; the reply is a line of JSON. On a file that
takes too much time or memory, the process just dies.
"""

import base64
import faulthandler
import json
import math
import os
import re
import sys
import threading
import time
from contextlib import closing, suppress
from typing import Any

import pypdfium2

_MAX_CHARACTERS, _PAGE_DISTANCE = 20_000, 20_000  # for a page's layout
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
            with closing(pypdfium2.PdfDocument(data)) as document:
                reply = _JOBS[request.pop("job")](document, **request)
        except pypdfium2.PdfiumError as error:
            reply = {"error": "encrypted" if error.err_code in _LOCKED else "damaged"}
        faulthandler.cancel_dump_traceback_later()
        del data  # not kept while waiting for the next file
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()


def _text(document: Any, limit: int, max_pages: int, max_seconds: float) -> dict[str, object]:
    deadline = time.monotonic() + max_seconds
    pages: list[str] = []
    length, has_scans = 0, False
    for number in range(min(len(document), max_pages)):
        with closing(document[number]) as page:
            text = page.get_textpage().get_text_range()
            has_scans = has_scans or (len(text.strip()) < 20 and _has_picture(page))
        # PDFium marks where a hyphen split a word across two lines.
        pages.append(text.replace("\r\n", "\n").replace("\ufffe", ""))
        length += len(pages[-1])
        if length > limit or time.monotonic() > deadline:
            break
    complete = len(pages) == len(document) and not has_scans
    return {"words": "\n".join(pages)[: limit + 1], "complete": complete}


def _layout(document: Any) -> dict[str, object]:
    pieces: list[list[Any]] = []
    for order, number in enumerate(sorted({0, 1, len(document) - 1} & {*range(len(document))})):
        with closing(document[number]) as page:
            own = _pieces(page.get_textpage(), order * _PAGE_DISTANCE + page.get_height())
            if not number and sum(len(piece[0]) for piece in own) < 40 and _has_picture(page):
                return {"pieces": []}  # a scan, with at most a scanner's stamp
            pieces += own
    return {"pieces": pieces}


def _pieces(text_page: Any, offset: float) -> list[list[Any]]:
    """Words, joined where no more than a space parts them."""
    raw, rectangle = pypdfium2.raw, pypdfium2.raw.FS_RECTF()
    handle, count = text_page.raw, min(text_page.count_chars(), _MAX_CHARACTERS)
    text = text_page.get_text_range(0, count)
    if len(text) != count:  # then its positions are not PDFium's
        text = "".join(chr(min(raw.FPDFText_GetUnicode(handle, n), 0xFFFD)) for n in range(count))
    words = list(re.finditer(r"[^\s\ufffe\x02]+[\ufffe\x02]?", text))
    angles = [
        raw.FPDFText_GetCharAngle(handle, word.start()) for word in words[:: len(words) // 5 + 1]
    ]
    turns = round(sorted(angles)[len(angles) // 2] / (math.pi / 2)) % 4 if angles else 0

    def edges(index: int) -> tuple[float, float, float, float]:
        raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
        left, top, right, bottom = (
            rectangle.left,
            -rectangle.top,
            rectangle.right,
            -rectangle.bottom,
        )
        for _ in range(turns):
            left, top, right, bottom = top, -right, bottom, -left
        return left, top + offset, right, bottom + offset

    pieces: list[list[Any]] = []
    for word in words:
        (left, top, _, bottom), (_, end_top, right, _) = edges(word.start()), edges(word.end() - 1)
        height, letters = bottom - top, word[0].replace("\ufffe", "-").replace("\x02", "-")
        last = pieces[-1] if pieces else None
        if last and abs(last[4] - bottom) < height / 3 and -height < left - last[3] < 0.6 * height:
            space = " " * (left - last[3] > height / 10)  # PDFium adds some that are not there
            last[0], last[3] = last[0] + space + letters, right
        elif height > 0 and (right > left or abs(end_top - top) > height):
            pieces.append([letters, left, top, max(right, left + 1), bottom])
    return pieces


def _pictures(document: Any, count: int, long_side: int) -> dict[str, object]:
    pages = []
    for number in range(min(len(document), count)):
        with closing(document[number]) as page:
            if _has_picture(page) or not page.get_textpage().count_chars():
                bitmap = page.render(scale=long_side / max(page.get_size()), grayscale=True)
                pixels = base64.b64encode(bytes(bitmap.buffer)).decode()
                pages.append([bitmap.stride, bitmap.height, pixels])
    return {"pages": pages}


def _has_picture(page: Any) -> bool:
    return any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))


_JOBS: dict[str, Any] = {"text": _text, "layout": _layout, "pictures": _pictures}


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
