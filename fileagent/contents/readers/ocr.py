"""The words on a scan or a picture of paper, with the extra "ocr"."""

from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, BinaryIO

from .records import Piece, Unreadable

PICTURES = frozenset("jpg jpeg jfif png tif tiff bmp webp".split())
PAGES, SECONDS_A_FILE = 2, 5
_LONG_SIDE, _MAX_PIXELS = 1800, 80_000_000


@cache
def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def read(file: BinaryIO, ext: str) -> list[Piece]:
    """The lines of the first pages, one page below the other."""
    pieces: list[Piece] = []
    for number, picture in enumerate(_pages(file, ext)):
        result, offset = _engine()(picture), number * 2 * _LONG_SIDE
        for text, corners in zip(result.txts, result.boxes, strict=True) if result.txts else ():
            (left, top), (right, bottom) = corners.min(0).tolist(), corners.max(0).tolist()
            pieces.append((text, left, top + offset, right, bottom + offset))
    return pieces


def _pages(file: BinaryIO, ext: str) -> Iterator[Any]:
    from PIL import Image, ImageOps

    if ext == "pdf":
        from . import pdf

        for size, pixels in pdf.pictures(file, PAGES, _LONG_SIDE):
            yield Image.frombytes("L", size, pixels).convert("RGB")
        return
    with Image.open(file, formats=("JPEG", "PNG", "TIFF", "BMP", "WEBP")) as picture:
        picture.draft("RGB", (_LONG_SIDE, _LONG_SIDE))
        if picture.width * picture.height > _MAX_PIXELS:
            raise Unreadable("it is too large to read (over 80 megapixels)")
        picture.thumbnail((_LONG_SIDE, _LONG_SIDE))
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
        yield Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert(
            "RGB"
        )


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
