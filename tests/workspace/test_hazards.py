"""Folders of the kinds on which file organisers are known to lose or misplace files."""

import os
import unicodedata

import pytest

from fileagent.common.errors import ToolError
from fileagent.evals.samples import jpeg
from tests.folders import call, move_file, move_files, named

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


def test_merging_keeps_a_saved_page_apart_from_its_namesake(folder):
    folder.make(named("b/p.html", "b/p_files/1.png", "a/p.html", "a/p_files/2.png"))
    folder.run(call("merge_folders", source="b", target="a"))
    assert {"a/p (2).html", "a/p (2)_files/1.png", "a/p_files/2.png"} < set(folder.read())


def test_merging_leaves_what_is_listed_however_deep(folder):
    start = named("b/v.mkv", "b/v.srt", "b/sub/x.log", "b/sub/y.txt")
    folder.make(start | {".fileagentignore": "*.log\n*.srt"})
    folder.run(call("merge_folders", source="b", target="a"))
    assert set(folder.left) == {"b/v.srt", "b/sub/x.log"}
    assert {"a/v.mkv", "a/sub/y.txt", *folder.left} < set(folder.read())


def test_the_insides_of_a_repository_are_not_merged(folder):
    folder.make(named("r/.git/HEAD", "r/src/a.py"))
    with pytest.raises(ToolError, match="repository"):
        folder.stage(call("merge_folders", source="r/src", target="code"))


def test_a_sidecar_that_stays_with_its_file_is_reported(folder):
    folder.make({"a.jpg": jpeg(), "a.xmp": "x"}).stage(move_files(to="{year}", date="taken"))
    assert folder.left == {"a.jpg": "it has no date taken", "a.xmp": "it stays with a.jpg"}


def test_a_sidecar_named_as_an_exception_stays(folder):
    folder.make(named("f.mkv", "f.srt")).run(move_files(to="Films", skip=["f.srt"]))
    assert set(folder.read()) == {"Films/f.mkv", "f.srt"}


def test_a_file_and_its_sidecars_move_all_or_not_at_all(folder):
    folder.make(named("a.jpg", "a.xmp", "A.xmp")).stage(move_files(ext=["jpg"], rename="b"))
    assert not folder.plan.steps


def test_a_copy_set_aside_never_ousts_its_original(folder):
    folder.make({"letters/a.txt": "same", "letters/old/a.txt": "same"})
    folder.date("letters/a.txt", "2020-01-01").date("letters/old/a.txt", "2020-01-01")
    for _ in range(2):
        folder.run(move_files(duplicates=True, subfolders=True, to="D"))
    assert set(folder.read()) == {"letters/a.txt", "D/a.txt", "letters/old/"}


def test_a_repository_is_not_reused_as_the_folder_for_a_kind(folder):
    folder.make(named("scripts/.git/HEAD", "a.py")).run(move_files(to="{kind}"))
    assert "Code/a.py" in folder.read()


def test_a_reason_is_not_cut_at_a_full_stop_in_a_name(folder):
    folder.make(named("Dr. Who_1.txt", "Dr. Who")).stage(move_files(ext=["txt"], to="{part:1}"))
    assert folder.left == {"Dr. Who_1.txt": '"Dr. Who" is a file, not a folder'}
