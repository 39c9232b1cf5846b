import json
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage

from fileagent.common.errors import ModelError
from fileagent.disk.history import history
from fileagent.evals.cases import SUITE, read_cases
from fileagent.evals.summary import wilson
from tests.folders import move_file, move_files

CASE = {"task": "t", "files": {"a.txt": {}, "b.pdf": {"text": "B"}}, "moves": {"a.txt": "re:x/.*"}}


def write(*cases):
    lines = (json.dumps({"id": str(number), **case}) for number, case in enumerate(cases))
    Path("cases.jsonl").write_text("\n".join(lines))
    return "cases.jsonl"


def test_eval_tells_right_from_declined_from_misplaced_and_resumes(cli, model_says):
    grouped = CASE | {
        "moves": {},
        "groups": [["a.txt"], ["b.pdf"]],
        "says": ["SORTED"],
        "lang": "zh",
    }
    cases = write(CASE, CASE, CASE, grouped)
    model_says(
        move_file("a.txt", "x/"),
        "ok",
        AIMessage("No.", response_metadata={"declined": True}),
        move_files(to="x"),
        "ok",
        move_files(to="{ext}"),
        "sorted",
    )
    first = cli("eval", cases, "--json", "--results", "kept.jsonl")
    total, *_, chinese = first.json["scores"]
    assert (total["right"], total["declined"], total["misplaced"], chinese["right"]) == (2, 1, 1, 1)
    assert history() == []

    model = model_says()
    again = cli("eval", cases, "--results", "kept.jsonl", "--need", 51)
    assert (again.status, model.requests) == (1, [])
    assert "2/4  50%" in again.out


@pytest.mark.parametrize(
    "fault",
    [
        {"files": {"../x": {}}},
        {"files": {"l": {"link": ".."}, "l/x": {}}, "moves": {}},
        {"moves": {"nope": "x"}},
        {"moves": {"a.txt": "re:("}},
        {"id": "0"},
        {"task": " "},
        {"files": {"d/": {}}, "moves": {}, "groups": [["d/"]]},
    ],
)
def test_a_faulty_case_is_refused_with_its_line(cli, fault):
    done = cli("eval", write(CASE, CASE | fault))
    assert done.status == 2
    assert "line 2" in done.err


def test_the_interval_is_wilsons():
    assert wilson(8, 10) == pytest.approx((0.490, 0.943), abs=0.001)


def test_no_sentence_of_the_suite_is_a_training_sentence():
    phrasings = Path(__file__).parents[2].glob("scripts/training/phrasings/*.txt")
    lines = [line for path in phrasings for line in path.read_text("utf-8").splitlines()]
    trained = {line.split(" => ")[0].lower() for line in lines}
    assert len(trained) > 5000
    assert not trained & {case.task.lower() for case in read_cases(SUITE)}


def test_a_case_lost_to_an_outage_is_scored_again(cli, model_says):
    args = "eval", write(CASE), "--json", "--results", "new/kept.jsonl"
    model_says(ModelError("no answer"))
    assert cli(*args).json["scores"][0]["declined"] == 1
    model_says(move_file("a.txt", "x/"), "\ud83d")
    assert cli(*args).json["scores"][0]["right"] == 1
