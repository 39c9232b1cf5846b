"""Small but valid PDF, Word, JPEG and MP3 files, for building the folders that cases describe.

The same arguments always give the same bytes. `mark` makes otherwise equal files differ without
changing their text or tags, so that they do not count as duplicates.
"""

import io
import struct
import zipfile
from datetime import datetime
from html import escape

_OFFICE = "http://schemas.openxmlformats.org"


def pdf(text: str, mark: str = "") -> bytes:
    """Build a PDF that shows the text, Western or Chinese; a form feed starts a new page."""
    pages = text.split("\f")
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
        # Viewers bring their own stand-in for this standard Chinese font, so none is embedded.
        (
            "<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UTF16-H"
            " /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light"
            " /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >> /W [1 95 500]"
            " /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6"
            " /FontBBox [0 -200 1000 900] /ItalicAngle 0 /Ascent 880 /Descent -120"
            " /CapHeight 880 /StemV 90 >> >>] >>"
        ),
    ]
    for page in pages:
        lines = page.splitlines()
        # The page grows to fit, because a wrapped line would split a phrase that a case looks for.
        width = max(595, 100 + 10 * max(map(len, lines), default=0))
        height = max(842, 100 + 14 * len(lines))
        drawing = f"BT 14 TL 50 {height - 50} Td\n{''.join(map(_pdf_line, lines))}ET"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {width} {height}]"
            " /Resources << /Font << /Western 3 0 R /Chinese 4 0 R >> >>"
            f" /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
    return pdf_of_objects([source.encode() for source in objects], mark)


def _pdf_line(line: str) -> str:
    try:
        return f"/Western 10 Tf <{line.encode('cp1252').hex()}> '\n"
    except UnicodeEncodeError:
        return f"/Chinese 10 Tf <{line.encode('utf-16-be').hex()}> '\n"


def pdf_of_objects(objects: list[bytes], mark: str = "") -> bytes:
    """Number the objects from 1 (the catalog) and add the index that a PDF ends with."""
    out = bytearray(b"%%PDF-1.5\n%% %s\n" % mark.encode().hex().encode())
    index = [b"0000000000 65535 f \n"]
    for source in objects:
        index.append(b"%010d 00000 n \n" % len(out))
        out += b"%d 0 obj\n%s\nendobj\n" % (len(index) - 1, source)
    trailer = b"trailer\n<< /Root 1 0 R /Size %d >>\nstartxref\n%d\n" % (len(index), len(out))
    return bytes(out) + b"xref\n0 %d\n" % len(index) + b"".join(index) + trailer + b"%%EOF\n"


def docx(text: str, mark: str = "") -> bytes:
    """Build a Word document with a paragraph for each line."""
    body = "".join(
        f'<w:p><w:r><w:t xml:space="preserve">{escape(line)}</w:t></w:r></w:p>'
        for line in text.splitlines()
    )
    return zip_of_parts(
        {
            "[Content_Types].xml": (
                f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
                '<Default Extension="xml" ContentType="application/xml"/>'
                '<Default Extension="rels"'
                ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
                '<Override PartName="/word/document.xml" ContentType="application/'
                'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
            ),
            "_rels/.rels": (
                f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
                '<Relationship Id="main" Target="word/document.xml"'
                f' Type="{_OFFICE}/officeDocument/2006/relationships/officeDocument"/>'
                "</Relationships>"
            ),
            "word/document.xml": (
                f'<w:document xmlns:w="{_OFFICE}/wordprocessingml/2006/main">'
                f"<!-- {mark.encode().hex()} --><w:body>{body}</w:body></w:document>"
            ),
        }
    )


def zip_of_parts(parts: dict[str, str]) -> bytes:
    """Pack named texts into a zip archive that does not depend on the clock."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def jpeg(taken: datetime | None = None, camera: str | None = None, mark: str = "") -> bytes:
    """Build a grey 8 by 8 picture; the camera's first word is its make, the rest its model."""
    only_zero = b"\x01" + bytes(16)  # a Huffman table with one code, one bit long, that means 0
    segments = [
        (0xE1, b"Exif\0\0" + exif(taken, camera))
        if taken or camera
        else (0xE0, b"JFIF\0\1\1\0\0\1\0\1\0\0"),
        (0xFE, b"sample " + mark.encode()),
        (0xDB, b"\0" + b"\1" * 64),  # quantisation
        (0xC0, struct.pack(">BHHBBBB", 8, 8, 8, 1, 1, 0x11, 0)),  # size; one channel
        (0xC4, b"\x00" + only_zero + b"\x10" + only_zero),
        (0xDA, bytes([1, 1, 0, 0, 63, 0])),  # the pixels follow
    ]
    header = b"".join(struct.pack(">BBH", 0xFF, kind, len(x) + 2) + x for kind, x in segments)
    return b"\xff\xd8" + header + b"\x3f\xff\xd9"


def exif(taken: datetime | None = None, camera: str | None = None) -> bytes:
    """Build the TIFF block in which pictures of every format keep their date and camera."""
    make, _, model = (camera or "").partition(" ")
    photo = _tiff_directory({0x9003: f"{taken:%Y:%m:%d %H:%M:%S}"} if taken else {}, start=8)
    main_start = 8 + len(photo)
    fields: dict[int, str | int] = {0x010F: make, 0x0110: model, 0x8769: 8 if taken else 0}
    main = _tiff_directory({tag: value for tag, value in fields.items() if value}, main_start)
    return b"II*\0" + struct.pack("<I", main_start) + photo + main


def _tiff_directory(fields: dict[int, str | int], start: int) -> bytes:
    entries, long_values = struct.pack("<H", len(fields)), b""
    values_start = start + 2 + 12 * len(fields) + 4
    for tag, value in fields.items():
        if isinstance(value, int):
            entries += struct.pack("<HHII", tag, 4, 1, value)
        elif len(text := value.encode() + b"\0") <= 4:
            entries += struct.pack("<HHI4s", tag, 2, len(text), text)
        else:
            entries += struct.pack("<HHII", tag, 2, len(text), values_start + len(long_values))
            long_values += text + bytes(len(text) % 2)  # values start at even offsets
    return entries + bytes(4) + long_values


def mp3(
    artist: str | None = None, album: str | None = None, title: str | None = None, mark: str = ""
) -> bytes:
    """Build a quarter of a second of silence with an ID3v2.4 tag."""
    texts = {b"TPE1": artist, b"TALB": album, b"TIT2": title, b"TSSE": f"sample {mark}"}
    frames = b""
    for name, text in texts.items():
        if text:
            value = b"\3" + text.encode()  # 3 says UTF-8
            frames += name + _id3_size(value) + b"\0\0" + value
    silence = b"\xff\xfb\x14\xc0" + bytes(92)  # 24 ms: 32 kbit/s, 48 kHz, mono
    return b"ID3\4\0\0" + _id3_size(frames) + frames + silence * 10


def _id3_size(data: bytes) -> bytes:
    # Seven bits to the byte, so that a size never looks like the start of a sound frame.
    return bytes(len(data) // 128**place % 128 for place in (3, 2, 1, 0))
