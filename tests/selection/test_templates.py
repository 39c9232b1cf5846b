from datetime import datetime

import pytest

from fileagent.common.errors import ToolError
from fileagent.evals.samples import jpeg, mp3
from tests.folders import move_files, named


@pytest.mark.parametrize(
    ("name", "arguments", "end"),
    [
        ("a.pdf", {"to": "{kind}/{year}/{month}"}, "Documents/2021/07/a.pdf"),
        ("a.pdf", {"to": "{kind:zh}/{year}-{quarter}"}, "文档/2021-Q3/a.pdf"),
        ("IMG-20180203-WA0001.png", {"to": "{year}"}, "2018/IMG-20180203-WA0001.png"),
        ("tax 2016.pdf", {"to": "{year}", "date": "name"}, "2016/tax 2016.pdf"),
        ("Ann Lee_essay-2.txt", {"to": "{part:1}"}, "Ann Lee/Ann Lee_essay-2.txt"),
        ("show.s03e01.mkv", {"to": "{initial}/Season {season}"}, "S/Season 3/show.s03e01.mkv"),
        ("a.pdf", {"rename": "{name} {date:DD.MM.YYYY}"}, "a 09.07.2021.pdf"),
        ("a.pdf", {"rename": "{date:19991231_2359}_{name}"}, "20210709_0830_a.pdf"),
        ("a.pdf", {"rename": "{date:3 March 2001} {name}"}, "9 July 2021 a.pdf"),
        ("a.pdf", {"rename": "{date:YYYY-MM-DD hh.mm}_{name}.{ext}"}, "2021-07-09 08.30_a.pdf"),
        ("a.tar.gz", {"rename": "old_{name}", "to": "x"}, "x/old_a.tar.gz"),
        ("a.pdf", {"number": "scan_007.pdf"}, "scan_007.pdf"),
        ("My Trip.JPG", {"replace": " ", "by": "-", "case": "lower"}, "my-trip.jpg"),
        ("it's late.txt", {"case": "title"}, "It's Late.txt"),
        ("v 2.txt", {"replace": "v", "by": "ver"}, "ver 2.txt"),
        ("a COPY.txt", {"replace": "copy"}, "a.txt"),
        ("03 - tune (live).mp3", {"replace": "{digits}"}, "tune (live).mp3"),
        ("tune (live).mp3", {"replace": "{brackets}"}, "tune.mp3"),
        ("ep3.mp4", {"pad": 2}, "ep03.mp4"),
        ("a.jpeg", {"replace": "jpeg", "by": "jpg"}, "a.jpg"),
        ("a.txt.bak", {"replace": ".bak"}, "a.txt"),
        ("a_final.pdf", {"replace": "_final.pdf"}, "a.pdf"),
        ("v1.2 notes.txt", {"replace": "v1"}, "v1.2 notes.txt"),
        ("2nd re\u0301sume\u0301.txt", {"case": "title"}, "2nd Re\u0301sume\u0301.txt"),
        ("A.txt", {"rename": "Old_{name}", "case": "lower"}, "old_a.txt"),
        ("a b.txt", {"rename": "my {name}", "replace": " ", "by": "_"}, "my_a_b.txt"),
        ("4711_order.txt", {"rename": "{year}_{name}"}, "2021_4711_order.txt"),
        ("a.txt", {"rename": "trip", "number": "01"}, "trip_01.txt"),
        ("a.txt", {"rename": "{name}", "number": "01"}, "a_01.txt"),
        ("a.txt", {"to": "{subfolder}/{year}"}, "2021/a.txt"),
        ("x/a.txt", {"to": "{subfolder}/Old"}, "x/Old/a.txt"),
        ("scan 15.03.2023 10.30.pdf", {"to": "{date}"}, "2023-03-15/scan 15.03.2023 10.30.pdf"),
        ("scan 04.03.2023 10.30.pdf", {"to": "{date}"}, "2021-07-09/scan 04.03.2023 10.30.pdf"),
        ("a.htm", {"new_ext": ".html"}, "a.html"),
    ],
)
def test_a_template_gives_its_name_and_a_second_run_changes_nothing(folder, name, arguments, end):
    folder.make({name: "x"}).date(name, "2021-07-09T08:30")
    for _ in range(2):
        folder.run(move_files(subfolders=True, **arguments))
        assert folder.read() == {end: "x"}


def test_sorting_by_type_reuses_a_folder_that_fits(folder):
    folder.make(named("a.png", "b.zip", "photos/old.png")).run(move_files(to="{kind}"))
    assert set(folder.read()) == {"photos/a.png", "photos/old.png", "Archives/b.zip"}


def test_subfolders_are_kept_or_flattened(folder):
    folder.make(named("x/y/a.otf", "x/b.md", "z/b.md"))
    for _ in range(2):
        folder.run(
            move_files(subfolders=True, ext=["otf"], to="Type/{subfolder}"),
            move_files(subfolders=True, ext=["md"], to="."),
        )
    assert {name for name in folder.read() if name[-1] != "/"} == {
        "Type/x/y/a.otf",
        "b.md",
        "b (2).md",
    }


def test_counters_go_in_natural_order_and_pass_through_chains_and_rings(folder):
    folder.make({"1.md": "sm", "2.md": "large", "10.md": "mid"}).run(move_files(number="2"))
    assert folder.read() == {"2.md": "sm", "3.md": "large", "4.md": "mid"}
    folder.run(move_files(number="2", order="largest"))
    assert folder.read() == {"2.md": "large", "3.md": "mid", "4.md": "sm"}


def test_many_equal_names_each_get_a_number(folder):
    folder.make(named(*(f"d{n}/i.html" for n in range(4)))).run(
        move_files(subfolders=True, to="all")
    )
    assert {"all/i.html", "all/i (2).html", "all/i (3).html", "all/i (4).html"} <= set(
        folder.read()
    )


def test_a_value_from_a_tag_or_a_file_never_adds_a_path_level(folder):
    folder.make({"s.mp3": mp3("../AC/DC", "..", "T"), "n.md": "# ../../etc/x\nRef: a\\b"})
    folder.run(
        move_files(ext=["mp3"], to="{artist}"),
        move_files(ext=["md"], to="{label:Ref}", rename="{heading}"),
    )
    assert set(folder.read()) == {"-AC-DC/s.mp3", "a-b/-..-etc-x.md"}


def test_an_empty_field_skips_the_file(folder):
    folder.make({"s.mp3": mp3(title="T")}).run(move_files(to="{artist}/{title}"))
    assert folder.left == {"s.mp3": "it has no artist"}


def test_a_picture_is_dated_by_capture_then_name_then_change_and_the_plan_says_which(folder):
    folder.make(
        {
            "20100101.jpg": jpeg(datetime(2005, 12, 31, 23, 59)),
            "20110101.jpg": jpeg(),
            "c.jpg": jpeg(),
        }
    )
    folder.date("c.jpg", "2015-06-01").stage(move_files(to="{year}"))
    notes = [(step.target[:4], step.note.text) for step in folder.plan.steps]
    assert notes == [
        ("2005", "date taken"),
        ("2011", "date in the name"),
        ("2015", "date modified"),
    ]
    folder.stage(move_files(to="{year}", date="taken"))
    assert folder.left == {"c.jpg": "it has no date taken"}


@pytest.mark.parametrize(
    "template", ["{nope}", "{name.__class__}", "{year", "{date:??}", "{n:999}"]
)
def test_a_wrong_template_is_the_calls_error(folder, template):
    with pytest.raises(ToolError):
        folder.make(named("a.txt")).stage(move_files(to=template))


@pytest.mark.parametrize(
    ("start", "arguments", "end"),
    [
        (["a.md", "a_old.md"], {"rename": "{name}_old"}, {"a_old.md", "a_old (2).md"}),
        (["a.md", "b.md", "c.md"], {"rename": "x"}, {"x.md", "x (2).md", "x (3).md"}),
        (["x/a.md"], {"rename": "{folder}_{name}", "to": "All"}, {"All/x_a.md", "x/"}),
    ],
)
def test_names_from_a_clash_or_a_former_folder_survive_a_second_run(folder, start, arguments, end):
    folder.make(named(*start)).run(move_files(subfolders=True, **arguments))
    assert set(folder.read()) == end
    assert folder.stage(move_files(subfolders=True, **arguments)).startswith("Nothing")


def test_numbering_by_a_date_goes_oldest_first(folder):
    folder.make(named("a.md", "b.md")).date("b.md", "2001-01-01")
    folder.run(move_files(number="p1", date="modified"))
    assert folder.read() == {"p1.md": "b.md", "p2.md": "a.md"}


def test_keeping_the_structure_looks_in_subfolders_and_tar_means_every_tar_file(folder):
    folder.make(named("x/a.tar.xz", "b.gz")).run(move_files(ext=["tar"], to="T/{subfolder}"))
    assert set(folder.read()) == {"T/x/a.tar.xz", "x/", "b.gz"}


@pytest.mark.parametrize("arguments", [{"to": "Scans"}, {"to": "Scans", "subfolders": True}, {}])
@pytest.mark.parametrize("naming", [{"number": "scan_001"}, {"rename": "scan_{n:3}"}])
def test_numbering_carries_on_after_the_numbers_that_exist(folder, arguments, naming):
    place, numbering = "Scans/" if arguments else "", move_files(**naming, **arguments)
    folder.make(named("x.pdf", "y.pdf")).run(numbering)
    folder.make(named("a.pdf")).run(numbering)
    ends = {f"{place}scan_00{n}.pdf": f"{name}.pdf" for n, name in enumerate("xya", 1)}
    assert folder.read() == ends
    assert "nothing is staged" in folder.stage(numbering)


def test_files_that_all_have_a_number_are_numbered_afresh(folder):
    folder.make(named("scan_001.pdf", "scan_004.pdf")).run(move_files(number="scan_001"))
    assert set(folder.read()) == {"scan_001.pdf", "scan_002.pdf"}


def test_a_counter_in_front_carries_on_too(folder):
    for name in ("b.mp4", "a.mp4"):
        folder.make(named(name)).run(move_files(rename="{n:2} {name}"))
    assert set(folder.read()) == {"01 b.mp4", "02 a.mp4"}


@pytest.mark.parametrize(
    ("arguments", "end"),
    [
        ({"to": "{folder}/{year}"}, "trip/2021/a.jpg"),
        ({"to": "{year}/{folder}"}, "2021/trip/a.jpg"),
        ({"to": "{folder} {year}"}, "trip 2021/a.jpg"),
        ({"to": "Out/{folder}/{kind}"}, "Out/trip/Images/a.jpg"),
        ({"to": "{folder}/{year}", "rename": "{folder}_{name}"}, "trip/2021/trip_a.jpg"),
        ({"to": "{subfolder}/Old", "rename": "{folder}_{name}"}, "trip/Old/trip_a.jpg"),
        ({"to": "Old/{subfolder}", "rename": "{folder}_{name}"}, "Old/trip/trip_a.jpg"),
        ({"to": "{subfolder}/{year}", "rename": "{folder}-{n}"}, "trip/2021/trip-1.jpg"),
    ],
)
def test_a_folders_name_is_used_only_once(folder, arguments, end):
    folder.make({"trip/a.jpg": "x"}).date("trip/a.jpg", "2021-07-09")
    for _ in range(2):
        folder.run(move_files(subfolders=True, **arguments))
        assert [path for path, content in folder.read().items() if content] == [end]
