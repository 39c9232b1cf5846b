"""Formats that are text, but not the text that a person reads: mail, HTML, RTF and escapes."""

import email
import email.policy
import html
import json
import re
from collections.abc import Callable
from html.parser import HTMLParser
from typing import cast

from ...common.text import decoded
from .records import Text

_INLINE = set("a abbr b code em font i mark s small span strong sub sup u wbr".split())
_HEADERS = "Subject", "From", "To", "Cc", "Date"


def read(data: bytes, ext: str, is_whole: bool) -> Text:
    if ext in ("eml", "mbox", "mht", "mhtml"):
        letters = re.split(rb"(?m)^From \S+ .*\n", data) if ext == "mbox" else [data]
        texts = [_mail(letter) for letter in letters if letter.strip()]
        words = "\n".join(text.words for text in texts)
        return Text(words, is_whole and all(text.complete for text in texts))
    source = decoded(data, any_language=True, is_whole=is_whole)
    is_encoded = ext in ("vcf", "ics") and "=quoted-printable" in source.lower()
    return Text(_UNESCAPE.get(ext, str)(source), is_whole and not is_encoded)


def _mail(data: bytes) -> Text:
    """An attachment that is not text may say anything, so the text is then not complete."""
    message = email.message_from_bytes(
        data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default
    )
    lines, complete = [], True
    for part in message.walk():
        lines += [f"{name}: {part[name]}" for name in _HEADERS if part[name]]
        lines += filter(None, [part.get_filename()])
        if part.get_content_maintype() == "text":
            try:
                body, charset = (
                    cast(bytes, part.get_payload(decode=True)),
                    part.get_content_charset(),
                )
                text = body.decode(charset) if charset else decoded(body, any_language=True)
                lines.append(_html(text) if part.get_content_subtype() == "html" else text)
            except (ValueError, LookupError):
                complete = False
        elif not part.is_multipart() and not part["Content-ID"]:  # a logo has one
            complete = False
        complete = complete and not part.defects
    return Text("\n".join(lines), complete)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._hidden = tag in ("script", "style")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self.pieces.append("" if tag in _INLINE else "\t" if tag in ("td", "th") else "\n")

    def handle_data(self, data: str) -> None:
        self.pieces.append("" if self._hidden else re.sub(r"\s+", " ", data))


def _html(source: str) -> str:
    page = _Page()
    page.feed(source)
    page.close()
    lines = (re.sub(r" ?\t[\t ]*", "\t", line).strip() for line in "".join(page.pieces).split("\n"))
    return "\n".join(filter(None, lines))


def _rtf(source: str) -> str:
    from striprtf.striprtf import rtf_to_text

    return str(rtf_to_text(source))  # type: ignore[no-untyped-call]


def _escapes(source: str) -> str:
    return re.sub(r"(?:\\u[0-9a-fA-F]{4})+|\\[nt\\]", lambda m: json.loads(f'"{m[0]}"'), source)


_UNESCAPE: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("html", "htm", "xhtml"), _html),
    **dict.fromkeys(("xml", "svg", "gpx", "kml"), html.unescape),
    **dict.fromkeys(("json", "jsonl", "ndjson", "ipynb", "properties"), _escapes),
    **dict.fromkeys(("ics", "vcf"), lambda source: re.sub(r"\r?\n[ \t]", "", source)),
    "rtf": _rtf,
}
