"""What users have stored must open in every later release. Never edit a sample: add a new one."""

import shutil
from pathlib import Path

import pytest

from fileagent.agent.memory import Conversation, conversation_path
from fileagent.common.errors import UsageError
from fileagent.evals.scoring import read_results
from fileagent.jobs.rules import load_rule
from fileagent.record.run import load_runs
from fileagent.record.staged import load_staged, staged_path
from fileagent.workspace.plan import Stamp

SAMPLES = Path(__file__).parents[1] / "formats"  # the journal's is read in disk/test_journal.py


def stored(sample, path):
    path.parent.mkdir(parents=True)
    shutil.copy(SAMPLES / sample, path)


def test_a_version_1_rule_opens():
    rule = load_rule(str(SAMPLES / "rule-v1.toml"))
    assert rule.task == "整理"
    assert rule.calls == [("move_files", {"ext": ["txt"], "to": "文档"})]


def test_a_version_1_conversation_opens():
    stored("conversation-v1.json", conversation_path("c1"))
    talk = Conversation.load("c1")
    question, asked, result, answer = talk.window()
    assert (question.text, answer.text, talk.root, talk.applied) == (
        "整理",
        "好了",
        Path("/data"),
        ["r1"],
    )
    assert asked.tool_calls[0]["id"] == result.tool_call_id


def test_a_version_1_staged_plan_opens():
    stored("staged-v1.json", staged_path(Path("/data")))
    plan = load_staged(Path("/data"))
    assert [step.stored() for step in plan.steps] == [
        ("move", "a.txt", "文档/a.txt", Stamp(7, 1, 9), False, "")
    ]
    assert plan.skipped[0].path == ".b.txt"


def test_a_version_2_staged_plan_opens_without_its_torn_last_line():
    stored("staged-v2.jsonl", staged_path(Path("/data")))
    plan = load_staged(Path("/data"))
    assert [(step.target, step.note.kind) for step in plan.steps] == [
        ("文档/a.mkv", "other"),
        ("文档/a.srt", "follows"),
        ("b.txt", "other"),
    ]
    assert (plan.skipped, plan.new_folders) == ([], ["文档/"])


def test_a_version_1_saved_run_replays(cli):
    (run,) = load_runs(SAMPLES / "run-v1.json").runs
    assert (run.changes, run.answer, run.model_calls) == ({"a.txt": "文档/a.txt"}, "好了", 2)
    assert 'move_files(ext=["txt"], to="文档")' in cli("replay", SAMPLES / "run-v1.json").out


def test_version_1_eval_results_open():
    (result,) = read_results(SAMPLES / "results-v1.jsonl").values()
    assert (result.id, result.faults, result.model_calls) == ("c", [], 2)


@pytest.mark.parametrize(("text", "message"), [('{"version": 2}', "Upgrade"), ("[1", "damaged")])
def test_a_newer_or_damaged_file_gets_a_clear_error(text, message):
    Path("run.json").write_text(text)
    with pytest.raises(UsageError, match=message):
        load_runs(Path("run.json"))
