"""Folders of the kinds on which file organisers are known to lose or misplace files."""

import os
import unicodedata

import pytest

from fileagent.errors import ToolError
from fileagent.evals.samples import jpeg
from tests.folders import move_file, move_files, named

# A taken name and a freed name are in tests/test_tools.py.


def test_a_file_is_never_used_as_a_destination_folder(folder):
    with pytest.raises(ToolError, match='"Box" is a file, not a folder'):
        folder.make(named("x.md", "y.md", "Box")).stage(move_files(ext=["md"], to="Box"))


def test_a_folder_may_have_a_dot_in_its_name(folder):
    folder.make(named("x.md", "y.md")).run(move_files(ext=["md"], to="2019.12/"))
    assert set(folder.read()) == {"2019.12/x.md", "2019.12/y.md"}


def test_a_file_without_an_extension_is_not_sorted_by_one(folder):
    folder.make(named("x.csv", "Y.CSV", "Makefile", ".bashrc", "Thumbs.db")).run(
        move_files(to="{ext}")
    )
    assert set(folder.read()) == {"csv/x.csv", "csv/Y.CSV", "Makefile", ".bashrc", "Thumbs.db"}
    assert folder.left["Makefile"] == "it has no extension"
    assert "hidden" in folder.left[".bashrc"]


def test_a_clash_keeps_a_double_extension_whole(folder):
    folder.make(named("db.tar.gz", "Old/db.tar.gz")).run(move_files(kind=["archive"], to="Old"))
    assert folder.read() == {"Old/db.tar.gz": "Old/db.tar.gz", "Old/db (2).tar.gz": "db.tar.gz"}


def test_an_unfinished_download_and_its_placeholder_stay(folder):
    waiting = named("a.iso", "a.iso.part", "b.iso", "b.Xy12_abc.iso.part", "c.crdownload")
    folder.make(waiting | named("d.iso")).run(move_files(to="Discs"))
    assert folder.read() == waiting | {"Discs/d.iso": "d.iso"}


def test_a_file_that_office_has_open_stays(folder):
    busy = named("minutes.docx", "~$nutes.docx", "q.xlsx", "~$q.xlsx", "o.odt", ".~lock.o.odt#")
    folder.make(busy | named("shut.docx")).run(move_files(to="Work"))
    assert folder.read() == busy | {"Work/shut.docx": "shut.docx"}


def test_the_insides_of_projects_and_bundles_stay(folder):
    whole = named(
        "site/.git/HEAD",
        "site/a.svg",
        "Paint.app/b.svg",
        "env/pyvenv.cfg",
        "env/c.svg",
        "node_modules/d.svg",
    )
    folder.make(whole | named("loose/e.svg"))
    folder.run(
        move_files(ext=["svg"], subfolders=True, to="Art"), move_files(path="site", to="Art")
    )
    assert folder.read() == whole | {"Art/e.svg": "loose/e.svg", "loose/": None}
    assert folder.left["site/"] == "it is a repository"


def test_sidecars_follow_their_file_and_share_its_new_stem(folder):
    folder.make(
        {"P1.jpg": jpeg()} | named("P1.AAE", "P1.jpg.xmp", "P1.mov", "2018/P1.AAE", "n.txt")
    )
    folder.date("P1.jpg", "2018-05-05").date("P1.AAE", "2020-01-01")
    folder.run(move_files(kind=["image"], to="{year}"))
    moved = {f"2018/P1 (2).{ending}" for ending in ("jpg", "AAE", "jpg.xmp", "mov")}
    assert set(folder.read()) == moved | {"2018/P1.AAE", "n.txt"}


def test_subtitles_and_a_saved_page_keep_together(folder):
    folder.make(named("f.mkv", "f.en.srt", "page.html", "page_files/i.png"))
    folder.run(
        move_files(ext=["png"], subfolders=True, to="Pics"),
        move_file("f.mkv", "Films/g.mkv"),
        move_file("page.html", "Web/"),
    )
    assert set(folder.read()) == {
        "Films/g.mkv",
        "Films/g.en.srt",
        "Web/page.html",
        "Web/page_files/i.png",
    }


def test_a_name_typed_composed_finds_the_decomposed_file_and_keeps_its_bytes(folder):
    name, place = (unicodedata.normalize("NFD", text) for text in ("Menü.txt", "Café"))
    folder.make({name: "x", f"{place}/": None}).run(move_file("Menü.txt", "Café"))
    assert folder.read() == {f"{place}/{name}": "x"}


def test_a_plain_space_finds_a_narrow_one(folder):
    folder.make({"4.30\u202fPM.png": "x"}).run(move_file("4.30 PM.png", "S/"))
    assert folder.read() == {"S/4.30\u202fPM.png": "x"}


def test_links_and_empty_files_are_no_duplicates_and_the_unmarked_copy_is_kept(folder):
    folder.make({"t.txt": "same", "Copy of t.txt": "same", "t (2).txt": "diff", "n1": "", "n2": ""})
    folder.date("Copy of t.txt", "2001-01-01")
    os.symlink("t.txt", folder.root / "soft.txt")
    os.link(folder.root / "t (2).txt", folder.root / "hard.txt")
    folder.run(move_files(duplicates=True, to="Twice"))
    assert [step.target for step in folder.plan.steps] == ["Twice/Copy of t.txt"]


def test_a_date_is_put_in_front_only_once(folder):
    folder.make(named("gas.txt", "2020-02-02_tax.txt")).date("gas.txt", "2021-07-09")
    for _ in range(2):
        folder.run(move_files(rename="{date}_{name}", date="modified"))
    assert set(folder.read()) == {"2021-07-09_gas.txt", "2020-02-02_tax.txt"}


def test_a_name_that_would_grow_too_long_is_left_and_reported(folder):
    long = "字" * 83 + ".md"
    folder.make(named(long, "s.md")).run(move_files(rename="draft_{name}"))
    assert set(folder.read()) == {long, "draft_s.md"}
    assert "too long" in folder.left[long]
