import os
from datetime import datetime, timedelta

import pytest
from pyfakefs.helpers import set_uid

from fileagent.common.errors import ToolError
from fileagent.evals.samples import docx, jpeg, mp3
from tests.folders import list_files, move_files, named


@pytest.fixture
def chosen(folder):
    """The files that a selection moves, out of a mixed folder."""
    folder.make(
        {
            "Screenshot 1.png": "x" * 10,
            "cat.JPG": jpeg(datetime(2019, 8, 3), "Canon EOS R6"),
            "quote-roof.txt": "Status: open\nOwner: Kim" + " " * 3000,
            "quoted.txt": "Status: unpaid\nOwner: open",
            "scan7.docx": docx("QUOTE\nNew fence, paid."),
            "报价2021年3月.txt": "状态：已付款".encode("gbk"),
            "song.mp3": mp3("Oda", "Tides", "One"),
            "nil.csv": "",
            "sub/deep.csv": "x",
        }
    )
    folder.date("quoted.txt", (datetime.now() - timedelta(days=200)).isoformat())

    def choose(**filters):
        folder.stage(move_files(to="out", **filters))
        return {step.source for step in folder.plan.steps}

    return choose


@pytest.mark.parametrize(
    ("filters", "files"),
    [
        ({"kind": ["screenshot"]}, {"Screenshot 1.png"}),
        ({"kind": "photos", "ext": [".MP3"]}, {"Screenshot 1.png", "cat.JPG", "song.mp3"}),
        ({"kind": ["spreadsheet"], "subfolders": True}, {"nil.csv", "sub/deep.csv"}),
        ({"kind": ["spreadsheet"], "subfolders": True, "skip": ["sub"]}, {"nil.csv"}),
        ({"ext": ["csv"], "subfolders": True, "skip": ["./sub/"]}, {"nil.csv"}),
        ({"ext": ["csv"], "subfolders": True, "skip": ["sub\\*.csv"]}, {"nil.csv"}),
        ({"ext": '["csv", "mp3"]'}, {"nil.csv", "song.mp3"}),
        ({"ext": "csv, MP3s"}, {"nil.csv", "song.mp3"}),
        ({"ext": ["*"], "empty": True}, {"nil.csv"}),
        ({"newer": "this year", "date": "modified", "ext": ["csv"]}, {"nil.csv"}),
        ({"since": "3 months", "kind": ["jpg"]}, {"cat.JPG"}),
        ({"kind": ["image"], "pick": "newest 1", "date": "taken"}, {"cat.JPG"}),
        ({"path": "sub"}, {"sub/deep.csv"}),
        ({"name": ["QUOTE"]}, {"quote-roof.txt", "quoted.txt"}),
        ({"name": ["s*.mp?"]}, {"song.mp3"}),
        ({"starts": ["sc"], "skip_kind": ["image"]}, {"scan7.docx"}),
        ({"ends": ["roof"]}, {"quote-roof.txt"}),
        ({"what": ["quotes"]}, {"quote-roof.txt", "scan7.docx"}),
        ({"ext": ["txt"], "skip": ["quotes"]}, {"报价2021年3月.txt"}),
        ({"contains": ["paid", "已付款"]}, {"scan7.docx", "报价2021年3月.txt"}),
        ({"label": "status", "contains": ["open"]}, {"quote-roof.txt"}),
        ({"kind": ["document"], "lacks": ["owner"]}, {"scan7.docx", "报价2021年3月.txt"}),
        ({"larger": "3 kb", "ext": ["txt"]}, {"quote-roof.txt"}),
        ({"smaller": "11"}, {"Screenshot 1.png", "nil.csv"}),
        ({"empty": True}, {"nil.csv"}),
        ({"older": "six months"}, {"quoted.txt"}),
        ({"newer": "半年", "name": ["quote"]}, {"quote-roof.txt"}),
        ({"during": "2021年3月"}, {"报价2021年3月.txt"}),
        ({"during": "2021年3月", "date": "modified"}, set()),
        ({"older": "2020"}, {"cat.JPG"}),
        ({"since": "2019", "kind": ["jpg"]}, {"cat.JPG"}),
        ({"newer": "2019", "kind": ["jpg"]}, set()),
        ({"camera": "佳能"}, {"cat.JPG"}),
        ({"camera": "Canon R5"}, set()),
        ({"artist": "oda", "album": "Tides"}, {"song.mp3"}),
        ({"pick": "smallest two"}, {"nil.csv", "Screenshot 1.png"}),
        ({"name": ["quote"], "keep": "newest 1"}, {"quoted.txt"}),
    ],
)
def test_a_filter_selects_just_its_files(chosen, filters, files):
    assert chosen(**filters) == files


@pytest.mark.parametrize(
    "filters",
    [
        {"larger": "big"},
        {"older": "ages"},
        {"pick": "best 3"},
        {"keep": "newest 2 weeks"},
        {"keep": "newest 1 per folder"},
        {"new_ext": "."},
        {"name": [""]},
        {"about": " "},
        {"camera": " "},
        {"kind": ["paperwork"]},
    ],
)
def test_a_value_that_cannot_be_read_is_an_error(chosen, filters):
    with pytest.raises(ToolError):
        chosen(**filters)


def test_could_not_read_is_not_no_match(folder):
    folder.make({"bad.docx": "not a zip"}).stage(move_files(contains=["x"], to="out"))
    assert folder.left["bad.docx"].startswith("could not read it")


def test_an_unreadable_subfolder_is_reported_and_the_rest_is_done(folder):
    folder.make(named("shut/a.txt", "open/b.txt"))
    os.chmod(folder.root / "shut", 0)
    set_uid(1000)
    try:
        folder.stage(move_files(subfolders=True, to="out"))
    finally:
        set_uid(0)
    assert [step.source for step in folder.plan.steps] == ["open/b.txt"]
    assert folder.left == {"shut/": "could not read the folder"}


def test_a_listing_names_each_duplicate_with_its_original(folder):
    folder.make({"a.txt": "same", "old/b.txt": "same", "c.txt": "else"}).date("a.txt", "2020-01-01")
    assert folder.stage(list_files(duplicates=True, subfolders=True)).endswith("= a.txt")


def test_large_files_that_differ_only_at_the_end_are_no_duplicates(folder):
    folder.make({"a": "x" * 70_000 + "1", "b": "x" * 70_000 + "2"})
    assert folder.stage(list_files(duplicates=True)).startswith("0 files")


@pytest.mark.parametrize(
    "typed",
    [
        b"/outer/folder/keep.txt\rPrivate/  # mine\r*.log\ra [1].txt",
        b"keep.txt\nPrivate/\n*.LOG\na [1].txt\n",
        b'\xef\xbb\xbf# mine\r\n  "keep.txt"  \r\n.\\Private\\\r\n*.log\r\na [1].txt',
        "keep.txt\r\nprivate\r\n*.log\r\na [1].txt\r\n".encode("utf-16"),
    ],
)
def test_the_ignore_file_works_as_people_save_it(folder, typed):
    folder.make(
        named("keep.txt", "Private/p.txt", "x.log", "a [1].txt", "go.txt")
        | {".fileagentignore": typed}
    )
    folder.stage(move_files(subfolders=True, to="out"))
    assert [step.source for step in folder.plan.steps] == ["go.txt"]


def test_the_ignore_file_may_be_saved_as_a_text_file(folder):
    folder.make({"a.md": "x", ".fileagentignore.txt": "a.md"}).stage(move_files(to="out"))
    assert not folder.plan.steps


def test_an_exception_may_be_a_nested_folder_or_hold_a_dot(folder):
    folder.make(named("a/b/1.txt", "shop.com bill.txt", "a/2.txt"))
    folder.stage(move_files(subfolders=True, skip=["a/b", "shop.com"], to="out"))
    assert [step.source for step in folder.plan.steps] == ["a/2.txt"]


def test_a_copy_is_found_though_its_original_fits_no_filter(folder):
    folder.make({"a.txt": "same", "a (1).txt": "same", "b (1).txt": "else"})
    folder.stage(move_files(duplicates=True, name=["(1)"], to="_Trash"))
    assert [step.source for step in folder.plan.steps] == ["a (1).txt"]


@pytest.mark.parametrize("test", ["contains", "lacks"])
def test_a_format_that_is_not_read_is_reported_by_every_call(folder, test):
    search = move_files(to="out", **{test: ["x"]})
    result = folder.make(named("old.doc", "book.mobi", "a.png")).stage(search, search)
    assert "could not read" in result
    assert set(folder.left) == {"old.doc", "book.mobi", "a.png"}
