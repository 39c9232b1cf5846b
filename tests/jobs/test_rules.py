import shlex
import subprocess
import sys

import pytest

from fileagent.common.errors import FileagentError, UsageError
from fileagent.disk.undo import undo
from fileagent.jobs.rules import Rule, load_rule, rule_path, save_rule
from fileagent.jobs.watch import Watcher
from fileagent.tools.tool import Call
from fileagent.workspace.view import Workspace
from tests.folders import list_files, move_file, move_files, named

TEXT = 'version = 1\n\n[[calls]]\ntool = "move_files"\next = ["pdf"]\nto = "文件"\n'
PDFS = Rule("pdfs", "", [Call(*move_files(ext=["pdf", "mkv"], to="out"))])


def written(data):
    rule_path("r").parent.mkdir(parents=True, exist_ok=True)
    rule_path("r").write_bytes(data)
    return load_rule("r")


def test_a_saved_rule_replays_with_no_model_and_no_langchain(cli, model_says, real_folder):
    model_says(list_files(), move_file("nope", "x/"), move_files(ext=["pdf"], to="Papers"), "ok")
    root = real_folder.make(named("a.pdf", "b.txt")).root
    cli("--dir", root, "--dry-run", "--save-rule", "papers", "pdfs to Papers")
    assert 'All pdf files: move to "Papers"' in cli("rules", "list").out
    assert cli("--dir", root, "--save-rule", "papers", "again").status == 2

    command = [sys.executable, "-X", "importtime", "-m", "fileagent", "rules", "run", "papers"]
    done = subprocess.run([*command, "--dir", root, "--yes"], capture_output=True, text=True)
    assert (done.returncode, set(real_folder.read())) == (0, {"Papers/a.pdf", "b.txt"})
    assert "langchain" not in done.stderr
    assert undo(root).complete


def test_a_rule_with_a_failing_call_applies_nothing(cli, real_folder):
    save_rule(Rule("r", "", [*PDFS.calls, Call(*move_file("gone.txt", "x/"))]))
    done = cli("rules", "run", "r", "--dir", real_folder.make(named("a.pdf")).root, "--yes")
    assert (done.status, real_folder.read()) == (1, named("a.pdf"))
    assert "Call 2" in done.err


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "  \r\n ").encode("utf-16"),
        TEXT.replace('["pdf"]', "'pdf'").replace("version = 1", "").encode(),
    ],
)
def test_a_rule_works_as_people_save_it(folder, data):
    written(data).stage(workspace := Workspace(folder.make(named("a.pdf")).root))
    assert [step.target for step in workspace.steps] == ["文件/a.pdf"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"文件"', "“文件”", "line 6"),
        ("ext =", "extension =", "line 5"),
        ("move_files", "delete", "line 4"),
        ("[[calls]]", "[[call]]", "line 3"),
        ("version = 1", "version = 2", "Upgrade"),
        ("version = 1", 'version = "1"', "without quotes"),
    ],
)
def test_a_fault_in_a_rule_names_its_line(folder, old, new, message):
    with pytest.raises(UsageError, match=message):
        written(TEXT.replace(old, new).encode())


def test_watch_moves_a_file_only_once_it_has_stopped_changing(folder):
    watcher = Watcher(PDFS, folder.make({"a.pdf": "1", "b.pdf": "1"}).root, settle=10)
    assert watcher.look(now=0) is None
    folder.make({"b.pdf": "12"})
    watcher.look(now=11)
    assert set(folder.read()) == {"out/a.pdf", "b.pdf"}
    watcher.look(now=21)
    assert set(folder.read()) == {"out/a.pdf", "out/b.pdf"}


def test_watch_waits_for_sidecars_and_respects_an_undo(folder):
    watcher = Watcher(PDFS, folder.make({"f.mkv": "1", "f.srt": "1"}).root, settle=10)
    watcher.look(now=0)
    folder.make({"f.srt": "12"})
    assert watcher.look(now=11) is None
    assert watcher.look(now=21).complete
    undo(folder.root)
    assert watcher.look(now=30) is watcher.look(now=99) is None
    assert set(folder.read()) == {"f.mkv", "f.srt"}


def test_watch_does_not_follow_a_root_swapped_for_a_link(folder):
    watcher = Watcher(PDFS, folder.make(named("a.pdf")).root, settle=0)
    folder.root.symlink_to(folder.root.rename(folder.root.with_name("other")))
    with pytest.raises(FileagentError, match="another folder"):
        watcher.look(now=0)


def test_saving_a_rule_from_a_changed_plan_warns(cli, model_says, real_folder):
    model_says(move_files(to="{ext}"), "ok")
    root = real_folder.make(named("a.pdf", "b.txt")).root
    assert "not your changes" in cli("--dir", root, "--save-rule", "r", "x", typed=["d 1", "y"]).err
    upper = rule_path("r").rename("R.TOML")
    assert cli("rules", "run", upper, "--dir", root).status == 0


def test_watch_waits_while_a_file_inside_a_folder_grows(folder):
    rule = Rule("r", "", [Call("merge_folders", {"source": "inbox", "target": "Done"})])
    watcher = Watcher(rule, folder.make({"inbox/job/deep/video.bin": "1"}).root, settle=10)
    watcher.look(now=0)
    folder.make({"inbox/job/deep/video.bin": "12"})
    assert watcher.look(now=11) is None
    watcher.look(now=21)
    assert set(folder.read()) == {"Done/job/deep/video.bin"}


@pytest.mark.parametrize("to", ["Scans", ""])
def test_watch_carries_on_numbering_and_closes_no_gap(folder, to):
    place = f"{to}/".lstrip("/")
    folder.make(named(f"{place}scan_001.pdf", f"{place}scan_004.pdf", "a.pdf"))
    watcher = Watcher(Rule("r", "", [Call(*move_files(number="scan_001", to=to))]), folder.root, 0)
    watcher.look(now=0)
    assert watcher.look(now=1) is None
    assert set(folder.read()) == {f"{place}scan_00{number}.pdf" for number in (1, 4, 5)}


def test_watch_forgets_the_files_that_have_left(folder):
    watcher = Watcher(PDFS, folder.make(named("a.pdf", "b.pdf")).root, settle=0)
    watcher.look(now=0)
    watcher.look(now=1)
    assert not watcher._handled and not watcher._first_seen


@pytest.mark.parametrize("shell", ["COLUMNS=0 {} | cat", "{} | head -1", "{} 2>&1 | true"])
def test_neither_no_columns_nor_a_closed_pipe_hides_or_stops_the_moves(real_folder, shell):
    save_rule(PDFS)
    root = real_folder.make(named("a.pdf")).root
    command = shlex.join([sys.executable, "-m", "fileagent", "rules", "run", "pdfs", "--yes"])
    line = shell.format(f"{command} --dir {shlex.quote(str(root))}")
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (set(real_folder.read()), done.stderr) == ({"out/a.pdf"}, "")
    assert done.stdout.startswith("Understood") or shell.endswith("true")
