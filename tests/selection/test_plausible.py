"""Unknown is not no, and a value is plausible or empty."""

import base64
import os
from datetime import datetime, timedelta

import pytest

from fileagent.contents.dates import date_in_name
from fileagent.evals.samples import docx, jpeg
from fileagent.selection.episodes import episode_in
from tests.folders import move_files, named
from tests.samples import mp4

HEAD = "From: a@example.com\nSubject: Kettle\nMIME-Version: 1.0\n"
BASE64 = base64.b64encode("保修 warranty".encode("gbk")).decode()
ATTACHED = (
    f'{HEAD}Content-Type: multipart/mixed; boundary="b"\n\n--b\n\nSee the file.\n--b\n'
    "Content-Type: application/pdf\nContent-Transfer-Encoding: base64\n\nJVBERg==\n--b--\n"
)
RECORDING = (b"G\x40\0\x10" + b"\xff" * 184) * 3
NEXT_YEAR = f"{datetime.now() + timedelta(days=200):%Y%m%d}"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.eml", f"{HEAD}Content-Type: text/plain; charset=gbk\n"
                  f"Content-Transfer-Encoding: base64\n\n{BASE64}"),
        ("a.eml", f"{HEAD}Content-Transfer-Encoding: quoted-printable\n\nthe warr=\nanty"),
        ("a.eml", f"Subject: =?gbk?B?{BASE64}?=\n\nHello"),
        ("a.mbox", f"From a Mon\n{HEAD}\nHello\n\nFrom b Tue\n{HEAD}"
                   "Content-Transfer-Encoding: quoted-printable\n\nwarr=\nanty"),
        ("a.html", "<p><b>W</b>ar&shy;rant&#121;</p>"),
        ("a.rtf", r"{\rtf1\ansi war{\b ran}\'74y\par}"),
        ("a.json", r'{"note": "see\nwarrant\u0079"}'),
        ("a.xml", "<n>warrant&#x79;</n>"),
        ("a.ics", "SUMMARY:warr\r\n anty"),
        ("a.memo", "the warranty"),
    ],
)  # fmt: skip
def test_encoded_words_are_found(folder, name, content):
    folder.make({name: content, "lunch.txt": "soup", "nil.txt": ""})
    folder.run(
        move_files(lacks=["warranty"], to="_Trash"), move_files(contains=["warranty"], to="W")
    )
    assert set(folder.read()) == {f"W/{name}", "_Trash/lunch.txt", "_Trash/nil.txt"}


@pytest.mark.parametrize("test", ["contains", "lacks"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.eml", ATTACHED),
        ("a.eml", f"{HEAD}Content-Type: text/plain; charset=nonsense\n\nHello"),
        ("a.vcf", "NOTE;ENCODING=QUOTED-PRINTABLE:=77arranty"),
        ("a.msg", b"\xd0\xcf\x11\xe0" + bytes(99)),
        ("a.txt", b"\0\1\2\3" * 50),
        ("a.jpg", jpeg()),
        ("a.zip", "PK"),
        ("a.docx", docx("")),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_cannot_be_read_fits_neither_a_filter_nor_its_opposite(folder, test, name, content):
    folder.make({name: content}).stage(move_files(to="_Trash", **{test: ["warranty"]}))
    assert folder.plan.steps == []
    assert folder.left[name].startswith("could not read")


@pytest.mark.parametrize(
    ("name", "season"),
    [
        ("Show.1920x1080.S02E01.mkv", "2"),
        ("Show.Trailer.1920x1080.mkv", ""),
        ("Show 720x480.avi", ""),
        ("Show 3x07.mkv", "3"),
        ("Show Season 12.mkv", "12"),
        ("Show S00E01.mkv", "0"),
        ("Season 2024 review.mkv", ""),
        ("Film 5.1x264.mkv", ""),
        ("icon 24x24.png", ""),
        ("print 10x15.jpg", ""),
        ("某剧 第二季 第3集.mp4", "2"),
    ],
)
def test_a_season_is_plausible_or_empty(name, season):
    assert episode_in(name).season == season


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("received_2004111873920465.jpg", None),
        ("received_2004111812345678.jpg", None),
        ("a3f20190412b7c9d04e1.png", None),
        ("20190412-b7c9-4d04-91aa-0123456789ab.png", None),
        ("20041118_101556789012345678_123_n.jpg", None),
        ("order 2019-11-4711.pdf", None),
        ("wall 1920x1080.png", None),
        ("IMG_2020.jpg", None),
        ("VID_20870412_031544.mp4", None),
        (f"VID_{NEXT_YEAR}.mp4", None),
        (f"tickets {NEXT_YEAR}.pdf", NEXT_YEAR),
        ("IMG20210612101500.jpg", "20210612"),
        ("IMG_2021-06-12.jpg", "20210612"),
        ("PXL_20240616_093012447.jpg", "20240616"),
        ("20240616093012447.jpg", "20240616"),
        ("scan 19651224.tif", "19651224"),
    ],
)
def test_a_date_in_a_name_is_plausible_or_empty(name, date):
    found = date_in_name(name, year_is_enough="order" not in name)
    assert (found and f"{found.moment:%Y%m%d}") == date


def test_a_clock_in_the_future_or_never_set_is_not_believed(folder):
    folder.make(
        {"a.jpg": jpeg(datetime(2087, 1, 2)), "b.jpg": jpeg(datetime(2000, 1, 1)), "c.md": ""}
    )
    folder.date("a.jpg", "2023-05-05").date("b.jpg", "2023-05-05").date("c.md", "2087-01-01")
    folder.run(move_files(to="{year}"))
    assert set(folder.read()) == {"2023/a.jpg", "2023/b.jpg", "c.md"}
    assert folder.left == {"c.md": "its date lies in the future"}


def test_the_local_time_in_a_videos_name_beats_the_utc_in_its_header(folder):
    utc = datetime(2021, 12, 31, 17, 30)
    folder.make({"VID_20220101_013000.mp4": mp4(utc), "clip.mp4": mp4(utc)})
    folder.run(move_files(to="{year}"))
    assert set(folder.read()) == {"2022/VID_20220101_013000.mp4", "2021/clip.mp4"}


@pytest.mark.parametrize("ext", [".fastq.gz", ".nii.gz", ".csv.zst", ".sql.bz2", ".tar.xz"])
def test_a_compressed_file_keeps_both_extensions(folder, ext):
    folder.make(named(f"liver{ext}", "v1.2.gz")).run(move_files(number="s_01"))
    assert set(folder.read()) == {f"s_01{ext}", "s_02.gz"}


def test_a_ts_file_is_a_recording_or_code_by_what_it_holds(folder):
    folder.make({"news.ts": RECORDING, "a.ts": "Go()", "b.mts": "export {}", "c.MTS": bytes(9)})
    assert folder.stage(move_files(ext=["ts"], to="x")).startswith("Staged 2")
    assert folder.stage(move_files(kind=["video"], to="x")).count(" → ") == 2
    folder.run(move_files(to="{kind}"))
    assert set(folder.read()) == {"Videos/news.ts", "Videos/c.MTS", "Code/a.ts", "Code/b.mts"}


@pytest.mark.parametrize(
    ("link", "target"), [("now", "b.txt"), ("deep/er/now", "../../b.txt"), ("now", "{root}/b.txt")]
)
def test_a_copy_that_a_link_points_to_is_never_an_extra(folder, link, target):
    folder.make({"a.txt": "same", "b.txt": "same", "c.txt": "same", "deep/er/": None})
    os.symlink(target.format(root=folder.root), folder.date("a.txt", "2020-01-01").root / link)
    folder.stage(move_files(duplicates=True, to="_Trash"))
    assert [step.source for step in folder.plan.steps] == ["c.txt"]
    assert folder.left["b.txt"] == "a link points to it"


@pytest.mark.parametrize(
    ("keep", "kept"), [("newest 1", "a3 b2"), ("oldest 1", "a1 b1"), ("newest 2", "a2 a3 b1 b2")]
)
def test_keep_chooses_within_each_set_of_copies(folder, keep, kept):
    for name in ("a1", "a2", "a3", "b1", "b2"):
        folder.make({name: name[0]}).date(name, f"202{name[1]}-01-01")
    folder.run(move_files(duplicates=True, keep=keep, to="_Trash"))
    assert {name for name in folder.read() if "/" not in name} == set(kept.split())
