"""A folder that a program or a device owns is left alone by set moves, and reported."""

import random
import stat
import subprocess
import sys
from types import SimpleNamespace

import pytest
from pathspec import GitIgnoreSpec

from fileagent.workspace.ignore_file import IgnoreFile
from fileagent.workspace.view import Entry, Workspace
from tests.folders import call, move_files, named

BUNDLES = "photolibrary aplibrary musiclibrary scriv sparsebundle pvm vmwarevm textbundle dtBase2"


@pytest.mark.parametrize(
    "inside",
    [
        *([f"{name}/a.jpg"] for name in ("@eaDir", "#recycle", "@Recycle", "#snapshot", "BDMV")),
        *([f"x.{ending}/a.jpg"] for ending in (*BUNDLES.split(), "cocatalog")),
        ["site/HEAD", "site/objects/4b/82", "site/refs/heads/main"],
        ["cache/CACHEDIR.TAG", "cache/a.jpg"],
        ["Books/metadata.db", "Books/metadata_db_prefs_backup.json", "Books/a/cover.jpg"],
        ["AppData/Roaming/a.jpg"],
    ],
    ids=lambda paths: paths[0],
)
def test_an_owned_folder_is_left_and_reported(folder, inside):
    folder.make(named(*inside, "mine/b.jpg")).run(move_files(subfolders=True, to="All"))
    assert set(folder.read()) == {*inside, "All/b.jpg", "mine/"}
    assert list(folder.left) == [inside[0].partition("/")[0] + "/"]


@pytest.mark.parametrize("name", ["Library", "AppData", "snap"])
@pytest.mark.parametrize("home", ["ours", "Users/ann/", "copy/", None])
def test_some_names_are_owned_only_in_a_home_folder(folder, monkeypatch, name, home):
    if home == "ours":
        monkeypatch.setenv("HOME", str(folder.root))
    place = home if home and "/" in home else ""
    folder.make(named(f"{place}{name}/a.jpg", "copy/.bashrc"))
    folder.stage(move_files(subfolders=True, to="All"))
    assert bool(folder.plan.steps) == (home is None)


def test_merging_leaves_a_network_disks_own_folders(folder):
    folder.make(named("a/x.jpg", "a/@eaDir/t.jpg")).run(
        call("merge_folders", source="a", target="b")
    )
    assert set(folder.read()) == {"b/x.jpg", "a/@eaDir/t.jpg"}


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ({"st_flags": stat.UF_HIDDEN}, "it is hidden or belongs to the system"),
        ({"st_flags": 0x40000000}, "could not read it: it is not downloaded"),
        ({"st_file_attributes": 0x400000}, "could not read it: it is not downloaded"),
    ],
)
def test_a_file_that_the_system_hides_or_has_not_downloaded_stays(
    folder, monkeypatch, flags, reason
):
    def flagged(self, name, parent, origin, status, plain=Entry.__init__):
        fields = ("st_mode", "st_ino", "st_size", "st_mtime_ns")
        if status:
            status = SimpleNamespace(**{field: getattr(status, field) for field in fields}, **flags)
        plain(self, name, parent, origin, status)

    monkeypatch.setattr(Entry, "__init__", flagged)
    folder.make({"a.txt": "same", "b.txt": "same"})
    for filters in ({"lacks": ["x"]}, {"duplicates": True}):
        folder.stage(move_files(to="_Trash", **filters))
        assert (folder.plan.steps, folder.left) == ([], {"a.txt": reason, "b.txt": reason})


@pytest.mark.parametrize("seed", range(20))
def test_the_index_of_patterns_lists_just_what_gitignore_does(folder, seed):
    rng, names = random.Random(seed), ["a", "ab.log", "b c", "keep.log", "x1"]
    pieces = [*names, "*", "*.log", "**", "a?", "x*"]

    def path(choices):
        return "/".join(rng.choices(choices, k=rng.randint(1, 3))) + rng.choice(["", "", "/"])

    lines = [rng.choice(["", "", "!", "/"]) + path(pieces) for _ in range(8)]
    ours = IgnoreFile.of(Workspace(folder.make({".fileagentignore": "\n".join(lines)}).root))
    plain = GitIgnoreSpec.from_lines(lines, backend="simple")
    for each in (path(names) for _ in range(100)):
        assert ours.lists(each) == plain.match_file(each), (each, lines)


def test_the_ignore_file_holds_in_an_ascii_locale(real_folder, monkeypatch):
    real_folder.make(named("合同.pdf", "a.pdf") | {".fileagentignore": "合同.pdf"})
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    flags = "--dir", real_folder.root, "--to", "x", "--yes"
    subprocess.run([sys.executable, "-m", "fileagent", *flags], check=True, capture_output=True)
    assert {"合同.pdf", "x/a.pdf"} <= set(real_folder.read())
