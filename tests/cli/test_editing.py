"""Changing a plan: in an editor, and as a table."""

import csv
import random
from pathlib import Path

import pytest

from tests.folders import named

FILM = named("a 1.mkv", "a 1.en.srt", "b 2.mkv", "b 2.srt", "2024 notes.txt")


@pytest.fixture
def edit(cli, real_folder, monkeypatch):
    def run(change, *typed):
        monkeypatch.setattr("click.edit", lambda text, **_: change(text))
        flags = "--dir", real_folder.make(FILM).root, "--kind", "video", "--to", "V"
        return cli(*flags, typed=["e", *typed, "y"])

    return run


def test_a_line_with_no_number_adds_a_file(edit, real_folder):
    edit(lambda text: text + "2024 notes.txt => Notes/\n")
    assert real_folder.read()["Notes/2024 notes.txt"] == "2024 notes.txt"


def test_followers_go_with_an_edited_line_and_stay_with_a_deleted_one(edit, real_folder):
    edit(lambda text: text.replace("V/a 1.mkv", "W/c.mkv").replace("3 b 2.mkv", "#"))
    assert set(real_folder.read()) == {
        "W/c.mkv",
        "W/c.en.srt",
        "b 2.mkv",
        "b 2.srt",
        "2024 notes.txt",
    }


@pytest.mark.parametrize(("answer", "stem"), [("y", "02 - b"), ("n", "b 2")])
def test_editing_one_name_offers_the_same_for_the_rest(edit, real_folder, answer, stem):
    done = edit(lambda text: text.replace("V/a 1.mkv", "V/01 - a.mkv"), answer)
    assert "b 2.mkv → 02 - b.mkv" in done.out
    assert {"V/01 - a.en.srt", f"V/{stem}.mkv", f"V/{stem}.srt"} <= set(real_folder.read())


def test_dropping_a_group_drops_every_step_of_its_files(cli, real_folder):
    real_folder.make(named("a.txt", "b.pdf"))
    calls = ('to = "One"', 'path = "One"\nto = "{ext}"')
    Path("r.toml").write_text("".join(f'[[calls]]\ntool = "move_files"\n{c}\n' for c in calls))
    done = cli("rules", "run", "r.toml", "--dir", real_folder.root, typed=["d 1", "y"])
    assert "Plan: 2 moves" in done.out
    assert {"a.txt", "pdf/b.pdf"} <= set(real_folder.read())


@pytest.mark.parametrize("seed", range(5))
def test_an_exported_plan_holds_no_formula_and_applies_as_it_is(cli, real_folder, seed):
    rng, marks = (
        random.Random(seed),
        ["=", "+", "-", "@", ";", ",", '"', " ", "\n", "\t", "税", "1", "\\"],
    )
    names = {"".join(rng.choices(marks, k=4)) + ".txt" for _ in range(30)} | {"007", "a;=1+1"}
    flags = "--dir", real_folder.make(named(*names)).root
    cli(*flags, "--to", "=x", "--export", "plan.csv", "--yes")
    assert real_folder.read() == named(*names)
    for separator in ",;\t":
        with open("plan.csv", encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    done = cli("apply", "plan.csv", *flags, "--yes")
    assert real_folder.read() == {f"=x/{name}": name for name in names}, done
    assert "exists" in cli(*flags, "--to", "y", "--export", "plan.csv").err


def test_an_edited_table_swaps_names_and_keeps_sets_together(cli, real_folder):
    flags = "--dir", real_folder.make(FILM | named("x.txt", "y.txt")).root
    cli(*flags, "--kind", "video", "--to", "V", "--export", "plan.csv")
    text = Path("plan.csv").read_text("utf-8-sig").replace("./V/a 1.mkv", "W/c.mkv")
    text = text.replace('"./V/b 2.mkv"', "") + ",x.txt,y.txt\n,y.txt,x.txt\n"
    Path("plan.csv").write_text(text.replace(",", ";"), "utf-16")
    assert "the file that it follows has no row" in cli("apply", "plan.csv", *flags, "--yes").out
    moved = {new: old for new, old in real_folder.read().items() if new != old}
    assert moved == {
        "W/c.mkv": "a 1.mkv",
        "W/c.en.srt": "a 1.en.srt",
        "x.txt": "y.txt",
        "y.txt": "x.txt",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("from,to\nb 2.mkv,V/\na 1.mkv,../out.mkv", "outside"),
        ("from,to\nc.mkv,V/", 'No file "c.mkv"'),
        ("from,to\na 1.mkv,V/\na 1.mkv,W/", "two rows"),
        ("this,that\na 1.mkv,V/", 'the columns "from" and "to"'),
        ("action,from,to\ncopy,a 1.mkv,V/", "is no action"),
    ],
)
def test_a_wrong_table_names_its_fault_and_moves_nothing(cli, real_folder, text, cause):
    Path("plan.csv").write_text(text)
    done = cli("apply", "plan.csv", "--dir", real_folder.make(FILM).root, "--yes")
    assert (done.status, real_folder.read()) == (2, FILM) and cause in done.err


def test_the_ready_rule_tidies_and_leaves_recent_files_and_shortcuts(cli, real_folder):
    old = named("a.pdf", "setup.exe", "Mail.lnk", "disk.iso") | {"a (1).pdf": "a.pdf"}
    real_folder.make(old | named("new.exe", "new.pdf"))
    for name in old:
        real_folder.date(name, "2020-01-01")
    assert "tidy" in cli("rules", "list").out
    for _ in range(2):
        cli("rules", "run", "tidy", "--dir", real_folder.root, "--yes")
        assert set(real_folder.read()) == {
            *("Documents/a.pdf", "_Trash/a (1).pdf", "_Trash/setup.exe", "Installers/disk.iso"),
            *("Mail.lnk", "new.exe", "new.pdf"),
        }
