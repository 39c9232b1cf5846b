"""The readers get text and tags out of intact files, and only `Unreadable` out of any other."""

import io
import random
import struct
import subprocess
import sys
import wave
import zipfile
import zlib
from contextlib import suppress
from datetime import datetime

import pytest
from PIL import Image, PngImagePlugin

from fileagent.contents.readers import (
    Tags,
    Text,
    Unreadable,
    has_tags,
    has_text,
    office,
    pdf,
    read_tags,
    read_text,
)
from fileagent.evals.samples import exif, pdf_of_objects, zip_of_parts
from tests import samples
from tests.samples import box

TAKEN = datetime(2023, 12, 31, 23, 59, 58)
CAMERA = "Apple iPhone 15"
WORDS = "Invoice <42> & café\n增值税发票 No. 7"
DOCUMENTS = {"pdf": samples.pdf, "docx": samples.docx, "pptx": samples.pptx, "odt": samples.odt}
PICTURES = {
    "jpg": samples.jpeg,
    "png": samples.png,
    "webp": samples.webp,
    "heic": samples.heic,
    "dng": exif,
}
EVERY_TYPE = {
    **{ext: build(WORDS) for ext, build in DOCUMENTS.items()},
    **{ext: build(TAKEN, CAMERA) for ext, build in PICTURES.items()},
    "xlsx": samples.xlsx([["total", 12]]),
    "txt": WORDS.encode("utf-16-le"),
    "mov": samples.mp4(TAKEN, creationdate="2024-01-01T07:59:58+0800"),
    "mp3": samples.mp3("artist", "album", "title"),
}


def text_of(data, ext, **options):
    return read_text(io.BytesIO(data), ext, **options)


def tags_of(data, ext):
    return read_tags(io.BytesIO(data), ext)


def word_file(xml):
    return zip_of_parts({"word/document.xml": xml})


def pdf_drawing(compressed):
    return pdf_of_objects(
        [
            b"<</Type/Catalog/Pages 2 0 R>>",
            b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>",
            b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream"
            % (len(compressed), compressed),
        ]
    )


def deflated_megabytes(pattern, megabytes):
    packer = zlib.compressobj()
    megabyte = pattern * (1_000_000 // len(pattern))
    first, other = (packer.compress(megabyte) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + other * (megabytes - 1)


def test_importing_the_readers_loads_no_library():
    code = (
        "import sys, fileagent.contents.readers;"
        "assert not {'pypdfium2', 'tinytag', 'pyexpat'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_unknown_types_are_refused():
    assert has_text("") and has_text("pdf") and has_tags("heic")
    assert not has_text("jpg") and not has_tags("txt")
    with pytest.raises(Unreadable, match="its type"):
        text_of(b"hello", "exe")
    with pytest.raises(Unreadable, match="its type"):
        tags_of(b"hello", "txt")


@pytest.mark.parametrize("ext", DOCUMENTS)
def test_a_document_gives_a_line_for_each_paragraph(ext):
    assert text_of(DOCUMENTS[ext](WORDS), ext) == Text(WORDS, complete=True)


@pytest.mark.parametrize("ext", [*DOCUMENTS, "txt"])
def test_text_over_the_limit_is_cut_and_says_so(ext):
    data = DOCUMENTS.get(ext, str.encode)("one\ntwo")
    assert text_of(data, ext, limit=7) == Text("one\ntwo", complete=True)
    assert text_of(data, ext, limit=6) == Text("one\ntw", complete=False)


def test_a_sheet_gives_a_line_for_each_row():
    data = samples.xlsx([["item", "价格"], ["item", 3.5]])
    assert text_of(data, "xlsx").words == "item\t价格\nitem\t3.5"


def test_slide_ten_comes_after_slide_nine():
    numbers = "\n".join(map(str, range(12)))
    assert text_of(samples.pptx(numbers), "pptx").words == numbers


def test_word_runs_are_joined_and_deleted_text_is_left_out():
    data = word_file(
        "<d><p><r><t>In</t></r><r><delText>x</delText><t>voice</t></r></p>"
        "<tr><tc><p><t>a</t></p><p><t>b</t></p></tc><tc><p><t>c</t></p></tc></tr></d>"
    )
    assert text_of(data, "docx").words == "Invoice\na b\tc"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"]
)
@pytest.mark.parametrize("words", ["发票", "合同", "hello", "A股 report\n第二行"])
def test_the_encoding_of_plain_text_is_found(words, encoding):
    if encoding.startswith("utf-16-"):
        words += " is attached"  # with no mark, only the zeros beside ASCII give it away
    assert text_of(words.encode(encoding), "txt") == Text(words, complete=True)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("联通", "gbk"),
        ("發票號碼 发票", "gbk"),
        ("這是一份保固說明", "big5"),
        ("請求書を送ります", "shift_jis"),
        ("Счёт на оплату", "cp1251"),
        ("x" * 300_000 + "发票", "utf-8"),
    ],
    ids=lambda value: value[-9:],
)
def test_an_encoding_is_found_from_very_little(words, encoding):
    assert text_of(words.encode(encoding), "txt").words == words


def test_a_few_chinese_bytes_in_english_are_unreadable_rather_than_garbled():
    with pytest.raises(Unreadable, match="encoding is unclear"):
        text_of(("Please send the signed copy back. " * 5 + "发票").encode("gbk"), "txt")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("start", ["", "a", "ab"])
def test_text_cut_inside_a_character_is_still_read(encoding, start):
    words = start + "请把发票寄到公司。" * 2000
    assert text_of(words.encode(encoding), "txt", limit=20) == Text(words[:20], complete=False)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("words", ["café", "Müller", "Größe", "élégant", "AÇÃO", "5 €", "it’s"])
def test_western_text_is_not_taken_for_chinese(words, encoding):
    assert text_of(words.encode(encoding), "txt").words == words


def test_line_ends_are_unified_and_an_empty_file_is_text():
    assert text_of(b"a\r\nb\rc\n", "csv").words == "a\nb\nc\n"
    assert text_of(b"", "") == Text("", complete=True)


@pytest.mark.parametrize("data", [bytes(100), samples.png(), random.Random(1).randbytes(5000)])
def test_binary_data_is_not_text(data):
    with pytest.raises(Unreadable, match="not text"):
        text_of(data, "")


def test_a_huge_file_is_not_read_whole(tmp_path):
    with (tmp_path / "huge").open("w+b") as file:
        file.write(b"line\n" * 1000)
        file.truncate(300_000_000)
        assert text_of(b"line\n" * 9000, "log", limit=5) == read_text(file, "log", limit=5)
        with pytest.raises(Unreadable, match=r"too large to read \(over 200 MB\)"):
            read_text(file, "pdf")


def test_a_pdf_without_text_is_unreadable_rather_than_empty():
    with pytest.raises(Unreadable, match=r"no text \(a scan\?\)"):
        text_of(samples.pdf(""), "pdf")


@pytest.mark.parametrize(
    ("ext", "data"),
    [
        ("docx", b"\xd0\xcf\x11\xe0" + bytes(508)),
        ("odt", zip_of_parts({"META-INF/manifest.xml": "<m><encryption-data/></m>"})),
        (
            "pdf",
            samples.pdf("secret").replace(
                b"/Root",
                b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/Root" % ((b"x" * 32,) * 2),
            ),
        ),
    ],
    ids=["docx", "odt", "pdf"],
)
def test_an_encrypted_document_says_so(ext, data):
    with pytest.raises(Unreadable, match="it is encrypted"):
        text_of(data, ext)


def test_a_long_pdf_is_read_up_to_the_page_bound(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 2)
    assert text_of(samples.pdf("a\fb\fc"), "pdf") == Text("a\nb", complete=False)


def test_a_pdf_that_takes_too_long_costs_only_itself(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pdf, "KILL_SECONDS", 0.05)
        with pytest.raises(Unreadable, match="too much time or memory"):
            text_of(pdf_drawing(deflated_megabytes(b"q Q ", 200)), "pdf")
    assert text_of(samples.pdf("next"), "pdf").words == "next"


@pytest.mark.skipif(sys.platform != "linux", reason="the system enforces the limit only there")
def test_a_pdf_that_unpacks_to_gigabytes_costs_only_itself():
    with pytest.raises(Unreadable, match="too much time or memory"):
        text_of(pdf_drawing(deflated_megabytes(b" ", 3000)), "pdf")
    assert text_of(samples.pdf("next"), "pdf").words == "next"


def test_a_zip_bomb_is_read_up_to_the_bound(monkeypatch):
    monkeypatch.setattr(office, "MAX_XML_BYTES", 100_000)
    data = word_file("<d><t>start</t>" + "<x/>" * 100_000 + "</d>")
    assert text_of(data, "docx") == Text("start", complete=False)


@pytest.mark.parametrize(
    "xml",
    ['<!DOCTYPE t [<!ENTITY a "aa">]><t>&a;</t>', "<a>" * 9999, f'<a b="{"x" * 5_000_000}"/>'],
    ids=["entities", "deep", "long tag"],
)
def test_hostile_xml_is_refused(xml):
    with pytest.raises(Unreadable):
        text_of(word_file(xml), "docx")


def test_a_compression_that_cannot_be_bounded_is_refused():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("word/document.xml", "<t>text</t>")
    with pytest.raises(Unreadable, match="damaged"):
        read_text(out, "docx")


@pytest.mark.parametrize("ext", PICTURES)
def test_a_picture_gives_its_date_and_camera_whatever_its_extension(ext):
    assert tags_of(PICTURES[ext](TAKEN, CAMERA), ext) == Tags(TAKEN, CAMERA)
    assert tags_of(PICTURES[ext](TAKEN, CAMERA), "jpg") == Tags(TAKEN, CAMERA)
    assert tags_of(PICTURES[ext](), ext) == Tags()


@pytest.mark.parametrize("ext", ["jpeg", "png", "webp", "tiff", "avif"])
def test_pictures_written_by_another_program_are_read(ext):
    fields = Image.Exif()
    fields.update({0x010F: "NIKON CORPORATION", 0x0110: "NIKON D750"})
    fields[0x8769] = {0x9003: "2023:12:31 23:59:58", 0x9011: "+08:00"}
    out = io.BytesIO()
    Image.new("RGB", (16, 16)).save(out, ext, exif=fields.tobytes())
    assert read_tags(out, ext) == Tags(TAKEN, "NIKON D750")


XMP = b'<rdf:Description xmp:ModifyDate="2025-01-01" photoshop:DateCreated="2023-12-31T23:59:58Z"/>'
IPTC = b"\x1c\x02\x37\0\x0820231231\x1c\x02\x3c\0\x0b235958+0800"


def saved(kind, **options):
    out = io.BytesIO()
    Image.new("RGB", (16, 16)).save(out, kind, **options)
    return out.getvalue()


def test_a_date_that_only_xmp_holds_is_read():
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", "<xmp:CreateDate>2023-12-31T23:59:58</xmp:CreateDate>")
    pictures = [saved(kind, xmp=XMP) for kind in ("jpeg", "webp")]
    pictures += [saved("png", pnginfo=text), saved("tiff", tiffinfo={700: XMP})]
    assert [tags_of(data, "jpg").taken for data in pictures] == [TAKEN] * 4


def test_a_date_that_only_iptc_holds_is_read_and_exif_comes_first():
    block = b"Photoshop 3.0\08BIM\4\4\0\0" + len(IPTC).to_bytes(4) + IPTC
    segment = b"\xff\xd8\xff\xed" + (len(block) + 2).to_bytes(2) + block
    assert tags_of(segment + samples.jpeg(None, CAMERA)[2:], "jpg") == Tags(TAKEN, CAMERA)
    assert tags_of(segment + samples.jpeg(datetime(2001, 2, 3))[2:], "jpg").taken.year == 2001


def test_a_bigtiff_is_read():
    fields = {0x010F: "Apple", 0x0110: "iPhone 15", 0x8769: {0x9003: "2023:12:31 23:59:58"}}
    data = saved("tiff", big_tiff=True, tiffinfo=fields)
    assert (data[:3], tags_of(data, "tif")) == (b"II+", Tags(TAKEN, CAMERA))


def test_raw_formats_that_are_not_tiff_are_read():
    preview = samples.jpeg(TAKEN, CAMERA)
    fuji = b"FUJIFILMCCD-RAW ".ljust(84) + struct.pack(">II", 92, len(preview)) + preview
    blocks = box(b"CMT1", exif(camera=CAMERA)) + box(b"CMT2", exif(TAKEN))
    canon_id = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
    canon = box(b"ftyp", b"crx ") + box(b"moov", box(b"uuid", canon_id, blocks))
    assert tags_of(fuji, "raf") == tags_of(canon, "cr3") == Tags(TAKEN, CAMERA)


def test_a_clock_that_was_never_set_gives_no_date():
    data = samples.jpeg(TAKEN).replace(b"2023:12:31 23:59:58", b"0000:00:00 00:00:00")
    assert tags_of(data, "jpg") == tags_of(samples.mp4(), "mp4") == Tags()


def test_loops_in_directories_and_boxes_end():
    assert tags_of(b"II*\0" + struct.pack("<IHHHIII", 8, 1, 0x8769, 4, 1, 8, 8), "tif") == Tags()
    for data in (b"\0\0\0\1free" + bytes(8), box(b"free") * 20_000):
        with pytest.raises(Unreadable):
            tags_of(data, "mp4")


def test_a_video_prefers_apples_local_time_to_its_header():
    assert tags_of(samples.mp4(TAKEN), "mp4") == Tags(TAKEN)
    data = samples.mp4(TAKEN, make="Apple", model="iPhone 15", creationdate="2024-01-01T07:59+0800")
    assert tags_of(data, "mov") == Tags(datetime(2024, 1, 1, 7, 59), CAMERA)


def test_a_song_gives_its_tags():
    data = samples.mp3("周杰伦", "Björk", "x" * 200)
    assert tags_of(data, "mp3") == Tags(artist="周杰伦", album="Björk", title="x" * 200)


def test_an_old_tag_in_gbk_is_read():
    old_tag = struct.pack("3s30s30s63xBB", b"TAG", "晴天".encode("gbk"), b"", 3, 13)
    sound = b"\xff\xfb\x14\xc0" + bytes(2000)
    assert tags_of(sound + old_tag, "mp3") == Tags(title="晴天", track="3", genre="Pop")


def test_a_song_without_tags_gives_empty_ones():
    out = io.BytesIO()
    with wave.open(out, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(100))
    assert read_tags(out, "wav") == tags_of(samples.mp3(), "mp3") == Tags()


@pytest.mark.parametrize("data", [b"", b"<html>404 Not Found</html>"])
@pytest.mark.parametrize("ext", sorted(EVERY_TYPE.keys() - {"txt"}))
def test_a_failed_download_is_damaged(ext, data):
    with pytest.raises(Unreadable, match="it is damaged"):
        (text_of if has_text(ext) else tags_of)(data, ext)


@pytest.mark.parametrize("ext", EVERY_TYPE)
def test_cut_and_mutated_files_raise_only_unreadable_and_print_nothing(ext, capfd):
    chance = random.Random(ext)
    for _ in range(100):
        data = bytearray(EVERY_TYPE[ext])
        for _ in range(chance.randrange(5)):
            data[chance.randrange(len(data))] = chance.choice([0, 1, 255, chance.randrange(256)])
        if chance.random() < 0.3:
            del data[chance.randrange(len(data)) :]
        file = io.BytesIO(data)
        with suppress(Unreadable):
            (read_text if has_text(ext) else read_tags)(file, ext)
        assert not file.closed
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("build", [samples.pdf, samples.docx, samples.jpeg, samples.mp3])
def test_only_the_mark_makes_equal_samples_differ(build):
    content = ["text"] if build in DOCUMENTS.values() else []
    assert build(*content, mark="a") == build(*content, mark="a") != build(*content, mark="b")


def test_the_sample_jpeg_opens_in_another_program():
    picture = Image.open(io.BytesIO(samples.jpeg(TAKEN, CAMERA)))
    assert picture.getpixel((7, 7)) == 128
    assert picture.getexif().get_ifd(0x8769) == {0x9003: "2023:12:31 23:59:58"}
