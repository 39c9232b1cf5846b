"""Plain text, whose encoding has to be guessed.

Statistical detectors need a few sentences, and a note may hold two characters. So these are rules.
"""

import codecs
import re
from typing import BinaryIO

from .records import Text, Unreadable

SAMPLE_BYTES = 4096
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CONTROL_BYTE = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")  # logs hold bells and escapes
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
_TWO_ACCENTS_IN_A_WORD = re.compile(
    rb"(?<=[A-Za-z])[\xc0-\xff]{2}(?![\x80-\xff])|(?<![\x80-\xff])[\xc0-\xff]{2}(?=[A-Za-z])"
)


def read(file: BinaryIO, limit: int) -> Text:
    """Decode enough of the file for `limit` characters."""
    data = file.read(4 * limit + SAMPLE_BYTES)  # a character takes at most four bytes
    complete = not file.read(1)
    # Unless it is the end, a character cut in half is held back instead of counting as an error.
    decoder = codecs.getincrementaldecoder(_encoding_of(data))("replace")
    return Text(decoder.decode(data, final=complete).rstrip("\0"), complete)


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    start = data[:SAMPLE_BYTES]
    unpadded = start.rstrip(b"\0")  # a crash can leave zeros after the end of a log
    is_binary = len(_CONTROL_BYTE.findall(unpadded or start)) > len(unpadded) // 100
    if (is_binary or b"\0" in start) and (utf16 := _utf16_encoding(start)):
        return utf16
    if is_binary:
        raise Unreadable("it is not text")

    # The encodings that are left agree on ASCII, so judge from where it first ends.
    if not (first := _HIGH_BYTE.search(data)):
        return "utf-8"
    sample = data[max(0, first.start() - 1) : first.start() + SAMPLE_BYTES]
    if _is_utf8(sample):
        return "utf-8"
    if is_gbk(sample):
        return "gb18030"  # a superset of GBK
    # Chinese in UTF-16 need not hold a single zero byte. As Western text, its case is a jumble.
    western = start.decode("cp1252", "replace")
    if western.isprintable() and (western.islower() or western.istitle() or western.isupper()):
        return "cp1252"
    return _utf16_encoding(start) or "cp1252"


def _is_utf8(sample: bytes) -> bool:
    text = sample.decode("utf-8", "replace")
    runs = _NOT_ASCII.findall(text)
    letters = "".join(runs)
    if letters.count("\ufffd") > len(letters) // 5:
        return False
    # A few GBK words are valid UTF-8 by chance ("学习" reads "ѧϰ"), but then in no one alphabet.
    is_word = text.strip() == letters or all(len(run) > 1 for run in runs)
    if is_word and len(letters) <= 4 and max(letters) < "\u0800":
        in_one_alphabet = any(_fits(letters, f"cp{page}") for page in range(1250, 1259))
        return in_one_alphabet or not _fits(sample.decode("gbk", "replace"), "gb2312")
    return True


def is_gbk(sample: bytes) -> bool:
    """Tell Chinese from Western text, which often decodes as GBK too ("Müller" as "M黮ler")."""
    text = sample.decode("gb18030", "replace")
    if len(sample) >= SAMPLE_BYTES:
        text = text[:-1]  # it may have been cut in half
    if "\ufffd" in text:
        return False
    # An accented letter pairs up with an ASCII one, which gives a rare character. Two accented
    # letters can give an everyday one, but then it stands alone in a Latin word ("Größe").
    rest = _TWO_ACCENTS_IN_A_WORD.sub(b"", sample).decode("gb18030", "replace")
    everyday = sum(_fits(letter, "gb2312") for letter in rest if not letter.isascii())
    return everyday > sum(not letter.isascii() for letter in text) / 3


def _utf16_encoding(start: bytes) -> str | None:
    """Return the byte order in which this reads as text, if there is one."""
    if len(start) % 2:
        return None
    readings = {name: start.decode(name, "replace") for name in ("utf-16-le", "utf-16-be")}
    likely = [
        name for name, text in readings.items() if sum(map(_is_everyday, text)) > 0.8 * len(text)
    ]
    # ASCII in the wrong order can look like Chinese, but hardly the other way round.
    return max(likely, key=lambda name: sum(map(str.isascii, readings[name])), default=None)


def _is_everyday(letter: str) -> bool:
    if letter < "\u0700":  # Latin, Greek, Cyrillic, Hebrew, Arabic
        return letter.isprintable() or letter in "\t\r\n"
    return _fits(letter, "gb2312")


def _fits(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True
