"""Files that only work as a set move, and are renamed and numbered, as one."""

import os
import random
from datetime import datetime

import pytest

from fileagent.disk.undo import undo
from fileagent.evals.samples import exif, jpeg
from tests.folders import call, list_files, move_file, move_files, named

# Each set as the endings that its names have after a shared stem. The leader comes first.
SETS = [
    [".CR2", ".CR2.xmp", "_01.CR2.xmp", "_02.CR2.xmp", ".CR2.pp3"],
    [".HEIC", "_HEVC.MOV", ".AAE"],
    [".jpg", ".jpg.json", ".jpg.supplemental-metadata.json", ".jpg.supplemen.json", ".jpg..json"],
    [".mkv", ".en.forced.srt", ".pt-BR.sdh.srt", ".German.srt", "-forced.idx", "-forced.sub"],
    [".mp4", ".chs&eng.ass", ".简体.srt", " [eng].srt", ".en.2.srt", ".nfo", ".info.json"],
    [".MP4", ".THM", ".LRV", ".SRT", "M01.XML"],
    [".flac", ".lrc", ".cue"],
    [".cue", ".bin"],
    [".cue", " (Track 01).bin", " (Track 02).bin"],
    [".zip", ".z01", ".z02"],
    [".rar", ".r00", ".r01"],
    [".part01.rar", ".part02.rar", ".part10.rar", ".part11.rar"],
    [".part1.rar", ".part2.rar", ".part10.rar"],
    [".7z.001", ".7z.002", ".7z.010"],
    [".tar.gz.001", ".tar.gz.002"],
    [".shp", ".shx", ".dbf", ".prj", ".cpg", ".shp.xml"],
    [".vcf.gz", ".vcf.gz.tbi", ".vcf.gz.md5"],
    [".iso", ".iso.sha256", ".iso.sig"],
]


@pytest.mark.parametrize("endings", SETS, ids=" ".join)
def test_a_set_is_numbered_as_one_and_moves_with_its_leader(folder, endings):
    folder.make({stem + ending: stem for stem in ("A b", "c") for ending in endings})
    for _ in range(2):
        folder.run(move_files(number="n_01"))
        numbered = {"n_01": "A b", "n_02": "c"}
        assert folder.read() == {new + end: old for new, old in numbered.items() for end in endings}
    folder.run(move_file("n_01" + endings[0], "out/"))
    assert {name for name in folder.read() if "/" in name} == {f"out/n_01{end}" for end in endings}


@pytest.mark.parametrize(
    ("leader", "follower", "renamed"),
    [
        ("GX010042.MP4", "GL010042.LRV", "new.LRV"),
        ("IMG_7(1).jpg", "IMG_7.jpg(1).json", "new.jpg.json"),
        ("IMG_7(1).jpg", "IMG_7.jpg.supplemental-metadata(1).json", "new.jpg.json"),
        ("x" * 50 + ".jpg", "x" * 46 + ".json", "new.jpg.json"),
        ("IMG_1234.HEIC", "IMG_O1234.AAE", "new.AAE"),
    ],
)
def test_a_follower_with_a_stem_of_its_own_follows_too(folder, leader, follower, renamed):
    folder.make(named(leader, follower)).run(call("rename_file", source=leader, name="new"))
    assert folder.read()[renamed] == follower


@pytest.mark.parametrize(
    "stranger", ["Road 2.en.srt", "Road.II.srt", "Road.2.en.srt", "Road.json", "Road.txt", "R.nfo"]
)
def test_a_file_that_only_looks_related_stays(folder, stranger):
    folder.make(named("Road.mkv", stranger)).run(move_files(kind=["video"], to="Films"))
    assert set(folder.read()) == {"Films/Road.mkv", stranger}


def test_a_raw_and_its_jpeg_share_a_number_and_a_year(folder):
    taken = datetime(2019, 5, 6)
    folder.make({"a.CR2": exif(taken), "a.JPG": jpeg(), "b.NEF": "unread", "b.jpg": jpeg(taken)})
    folder.run(move_files(kind=["image"], during="2019", to="{year}", number="p1"))
    assert set(folder.read()) == {"2019/p1.CR2", "2019/p1.JPG", "2019/p2.NEF", "2019/p2.jpg"}


@pytest.mark.parametrize(
    ("arguments", "end"),
    [
        ({"kind": ["raw"], "to": "x"}, {"x/a.CR2", "x/a.xmp", "a.JPG"}),
        ({"ext": ["jpg"], "to": "x"}, {"a.CR2", "a.xmp", "x/a.JPG"}),
        ({"to": "{ext}"}, {"cr2/a.CR2", "cr2/a.xmp", "jpg/a.JPG"}),
        ({"to": "x", "skip_kind": ["raw"]}, {"a.CR2", "a.xmp", "x/a.JPG"}),
        ({"ext": ["xmp"], "to": "x"}, {"a.CR2", "x/a.xmp", "a.JPG"}),
    ],
)
def test_a_task_about_the_difference_wins(folder, arguments, end):
    folder.make(named("a.CR2", "a.JPG", "a.xmp")).run(move_files(**arguments))
    assert set(folder.read()) == end


@pytest.mark.parametrize(
    "asking",
    [
        move_files(ext=["bin"], to="x"),
        move_files(larger="1 KB", to="x"),
        move_files(pick="largest 1", to="x"),
        move_file("g.bin", "x/"),
    ],
)
def test_one_part_stands_for_all_of_them(folder, asking):
    folder.make({"g.cue": "c", "g.bin": "b" * 2000, "n.txt": "n" * 50}).run(asking)
    assert set(folder.read()) == {"x/g.cue", "x/g.bin", "n.txt"}


def test_a_small_part_is_no_small_file(folder):
    folder.make({"g.cue": "c", "g.bin": "b" * 2000})
    assert folder.stage(list_files(smaller="1 KB")).startswith("0 files")


def test_a_pair_takes_one_place_in_a_ranking(folder):
    folder.make(named("a.CR2", "a.JPG", "b.CR2", "b.JPG")).date("a.JPG", "2020-01-01")
    folder.run(move_files(keep="newest 1", to="old"))
    assert set(folder.read()) == {"old/a.CR2", "old/a.JPG", "b.CR2", "b.JPG"}


def test_a_set_waits_for_a_part_that_is_still_downloading(folder):
    folder.make(named("a.7z.001", "a.7z.002", "a.7z.002.part")).stage(move_files(to="x"))
    assert (folder.plan.steps, folder.left["a.7z.001"]) == ([], "it stays with a.7z.002")


def test_an_edit_reaches_the_part_of_a_name_that_a_follower_has_alone(folder):
    folder.make(named("I1.JPEG", "I1_HEVC.MOV", "I1.JPEG.xmp"))
    folder.run(move_files(replace="_HEVC"), move_files(ext=["jpeg"], new_ext="jpg"))
    assert set(folder.read()) == {"I1.jpg", "I1.MOV", "I1.jpg.xmp"}


def test_a_set_formed_by_an_earlier_call_keeps_together(folder):
    folder.make(named("f.mkv", "subs.srt", "g.mkv", "g.srt"))
    folder.run(move_file("g.mkv", "x/"), move_file("subs.srt", "f.srt"), move_file("f.mkv", "x/"))
    assert set(folder.read()) == {"x/f.mkv", "x/f.srt", "x/g.mkv", "x/g.srt"}


@pytest.mark.parametrize("seed", range(40))
def test_no_call_splits_a_set_unasked_and_undo_gives_the_starting_tree(real_folder, seed):
    rng, folder, tree = random.Random(seed), real_folder, {}
    for number in range(10):
        place = rng.choice(["", "", "p/", "p/q/"])
        stem = rng.choice(["a", "b c", "名", "scan_001", "2020-01-02 x"])
        endings = rng.choice([*SETS, [".JPG", ".NEF", ".xmp"], [".txt"], [".pdf"]])
        if not any(path.startswith(place + stem) for path in tree):
            tree |= {place + stem + end: f"{number}:" + "x" * rng.randrange(99) for end in endings}
    folder.make(tree)
    for path in tree:
        folder.date(path, f"20{rng.randrange(10, 24)}-01-01")
    calls = []
    for _ in range(rng.randint(1, 3)):
        # None of these tells the members of a set apart.
        chosen = rng.choice([{}, {}, {"pick": "newest 2"}, {"keep": "largest 1"}, {"skip": ["q"]}])
        action = rng.choice(
            [
                {"to": rng.choice(["all", ".", "{year}", "{kind}", "{initial}/{subfolder}"])},
                {"number": "scan_001", "to": rng.choice(["", "all"])},
                {"rename": rng.choice(["same", "{date}_{name}", "{folder}-{n}"])},
                {"case": "upper"},
            ]
        )
        calls.append(move_files(subfolders=True, **chosen, **action))
    folder.run(*calls)
    sets = {}
    for path, content in folder.read().items():
        if content:
            sets.setdefault(content.partition(":")[0], []).append(path)
    for number, paths in sets.items():
        before = [path for path, content in tree.items() if content.startswith(f"{number}:")]
        assert shape(paths) == shape(before), calls
    if folder.plan.steps:
        assert undo(folder.root).complete
    assert folder.read() == tree


def shape(paths):
    """What is left of a set's paths once all that they share is taken away."""
    shared = len(os.path.commonprefix([path.lower() for path in paths]))  # noqa: RUF071
    return sorted(path[shared:].lower() for path in paths)
