"""One contract for every loop: the same scripted runs, the faulty ones included."""

from pathlib import Path

import langchain.agents  # noqa: F401  (before pyfakefs hides its files)
import pytest
from langchain.tools import ToolRuntime, tool
from langchain_core.messages import AIMessage, ToolMessage

import fileagent
from fileagent import ScriptedModel
from fileagent.agent import text_protocol
from fileagent.agent.loops import create_agent, graph, handwritten, oneshot, react  # noqa: F401
from fileagent.agent.options import LOOPS, Options
from fileagent.agent.runner import Agent
from fileagent.agent.tasks import stage_task
from fileagent.common.errors import ModelError
from fileagent.workspace.view import Workspace
from tests.folders import list_files, move_file, named

LOOPING = [loop for loop in LOOPS if loop != "oneshot"]
MOVE = move_file("inbox/a.txt", "archive/")
BROKEN = AIMessage(
    "",
    invalid_tool_calls=[{"name": "move_file", "args": '{"source": "in', "id": "x", "error": None}],
)
BROKEN_TEXT = AIMessage('Action: move_file[{"source": "in]')
CUT_OFF = AIMessage(
    "",
    tool_calls=[
        {"name": "move_file", "args": {"source": "inbox/a.txt", "target": "arc/"}, "id": "x"}
    ],
    response_metadata={"finish_reason": "length"},
)
assert fileagent.run and fileagent.apply


@pytest.fixture
def play(folder):
    folder.make(named("inbox/a.txt", "inbox/b.txt"))

    def run(loop, *script, fallback=None, **options):
        if loop == "react":
            script = [BROKEN_TEXT if line is BROKEN else line for line in script]
        run.model = ScriptedModel(script)
        agent = Agent(run.model, Options(loop, **options), fallback)
        record, transcript = stage_task(agent, Workspace(folder.root), "the task")
        run.messages = transcript.messages
        asked = [
            call["id"] for m in run.messages if isinstance(m, AIMessage) for call in m.tool_calls
        ]
        answered = [m.tool_call_id for m in run.messages if isinstance(m, ToolMessage)]
        assert sorted(answered) == sorted(asked)
        return record

    return run


def texts(record, kind):
    return [event.text for event in record.events if event.kind == kind]


@pytest.mark.parametrize("loop", LOOPS)
def test_every_call_of_a_reply_is_answered_in_order(play, loop):
    chain = [move_file(f"inbox/{'a' * n}.txt", f"inbox/{'a' * (n + 1)}.txt") for n in range(1, 9)]
    record = play(loop, chain, "Done.")
    assert record.status == "planned"
    assert record.changes == {"inbox/a.txt": f"inbox/{'a' * 9}.txt"}
    acts = [event.kind for event in record.events if event.kind != "request"]
    assert acts == ["call", "result"] * 8 + ["answer"]


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize(
    ("fault", "hint"),
    [
        (("delete_all", {}), "There is no tool 'delete_all'"),
        (("move_file", {"src": "a"}), "It takes: source, target"),
        (BROKEN, "one JSON object"),
        (move_file("a.txt", "archive/"), 'Did you mean "inbox/a.txt"'),
        (move_file("inbox/a.txt", "../out/"), "outside the folder"),
    ],
)
def test_a_wrong_call_goes_back_with_a_hint_and_only_a_loop_recovers(play, loop, fault, hint):
    record = play(loop, fault, MOVE, "Done.")
    assert hint in texts(record, "error")[0]
    if loop == "oneshot":
        assert (record.status, record.moves) == ("incomplete", [])
    else:
        assert (record.status, record.answer) == ("planned", "Done.")
        assert hint in play.model.requests[1][-1].text
        assert record.changes == {"inbox/a.txt": "archive/a.txt"}


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("fault", ["", CUT_OFF])
def test_an_empty_or_cut_off_reply_is_never_acted_on(play, loop, fault):
    assert play(loop, fault, MOVE, "Done.").changes == {"inbox/a.txt": "archive/a.txt"}
    record = play(loop, fault, fault)
    assert (record.status, record.moves) == ("incomplete", [])
    assert "reply was" in record.answer


@pytest.mark.parametrize("loop", LOOPS)
def test_a_failing_model_ends_the_run_or_hands_over_to_the_fallback(play, loop):
    assert "no answer" in play(loop, ModelError("no answer")).stopped
    record = play(loop, ModelError("no answer"), fallback=lambda: ScriptedModel([MOVE, "Done."]))
    assert (record.status, len(record.moves)) == ("planned", 1)
    assert "takes over" in texts(record, "notice")[0]


@pytest.mark.parametrize("loop", LOOPING)
def test_the_step_limit_stops_the_run_with_a_closing_account(play, loop):
    record = play(loop, list_files(), MOVE, list_files(), max_steps=2)
    assert (record.status, record.model_calls, len(record.moves)) == ("incomplete", 2, 1)
    assert "limit of 2" in record.answer
    assert "Staged 1 change" in record.answer
    with pytest.raises(fileagent.FileagentError, match="did not finish"):
        fileagent.apply(record)


@pytest.mark.parametrize("loop", LOOPING)
def test_a_model_that_repeats_itself_is_stopped(play, loop):
    record = play(loop, *[list_files()] * 9)
    assert (record.status, record.tool_calls) == ("incomplete", 3)
    assert "repeating" in record.answer


@pytest.mark.parametrize("loop", ["handwritten", "create_agent", "graph"])
def test_repeated_ids_and_broken_arguments_are_mended_before_they_are_sent_back(play, loop):
    again = AIMessage("", id="same", tool_calls=[{"name": "list_files", "args": {}, "id": "x"}])
    assert play(loop, BROKEN, again, again, "Done.").answer == "Done."
    calls = [c for m in play.model.requests[-1] if isinstance(m, AIMessage) for c in m.tool_calls]
    assert len({call["id"] for call in calls}) == 3
    assert calls[0]["args"] == {}


@pytest.mark.parametrize("loop", LOOPS)
def test_step_pauses_before_each_call(folder, loop):
    paused, script = [], [[list_files(), list_files(path=".")], "Done."]
    stage_task(
        Agent(ScriptedModel(script), Options(loop), pause=paused.append),
        Workspace(folder.root),
        "look",
    )
    assert [call.text for call in paused] == ["list_files()", 'list_files(path=".")']


def test_create_agent_gives_a_tool_its_runtime():
    @tool
    def count_messages(runtime: ToolRuntime) -> str:
        """Count the messages so far."""
        return f"{len(runtime.state['messages'])} before {runtime.tool_call_id}"

    model = ScriptedModel([("count_messages", {}), "Done."])
    record = fileagent.ask("count", [count_messages], model=model, loop="create_agent")
    assert (texts(record, "result"), record.status) == (["2 before call_1_1"], "done")


@pytest.mark.parametrize("loop", LOOPS)
def test_a_result_carries_its_data(play, loop):
    play(loop, [move_file("a.txt", "archive/"), MOVE], "Done.")
    failure, staged = (m.artifact for m in play.messages if isinstance(m, ToolMessage))
    assert (failure.suggestion, staged.per_folder) == ("inbox/a.txt", {"archive": 1})


def test_empty_null_and_repeated_ids_are_replaced(play):
    calls = [{"name": "list_files", "args": {}, "id": id} for id in ("", None, "x", "x", "call_1")]
    play("oneshot", AIMessage("", tool_calls=calls))
    ids = [call["id"] for call in play.messages[1].tool_calls]
    assert ids == ["call_1", "call_2", "x", "call_3", "call_4"]


def test_the_handwritten_loop_stays_a_short_text():
    assert len(Path(handwritten.__file__).read_text().splitlines()) <= 28


@pytest.mark.parametrize(
    "text",
    [
        'Action: move_file[{"source": "inbox/a.txt", "target": "archive/"}]'
        "\nObservation: ok\nAction: Finish[made up]",
        "Thought：好。\nAction：move_file【｛“source”：“inbox/a.txt”，“target”：“archive/”｝】",
        "```text\nThought 1: go\nAction 1: move_file["
        '\n{"source": "inbox/a.txt",\n "target": "archive/"}\n]\n```',
        "**Action:** `move_file[inbox/a.txt, archive/]`",
        "Action: move_file(source='inbox/a.txt', target='archive/')",
    ],
)
def test_react_reads_an_action_however_it_is_dressed(play, text):
    record = play("react", AIMessage(text), "Really done.")
    assert (record.changes, record.answer) == ({"inbox/a.txt": "archive/a.txt"}, "Really done.")


def test_react_asks_again_after_a_malformed_step(play):
    record = play("react", AIMessage("I would move it."), MOVE, AIMessage("Finish[a [b]]"))
    assert play.model.requests[1][-1].text == text_protocol.ask_for("step").text
    assert (len(record.moves), record.answer) == (1, "a [b]")


def test_react_can_think_in_a_call_of_its_own_or_not_at_all(play):
    record = play(
        "react",
        AIMessage("Thought: move it"),
        MOVE,
        AIMessage("stop"),
        "Done.",
        thoughts="separate",
    )
    assert (texts(record, "thought"), record.model_calls) == (["move it", "stop"], 4)
    assert play.model.requests[2][2].text.startswith("Thought: move it\nAction: move_file[")
    play("react", MOVE, "Done.", thoughts="none")
    assert "Thought" not in play.model.requests[0][0].text


@pytest.mark.parametrize("arguments", ['{{"path": "inbox"}}', "path=...", "{'path': {1, 2}}"])
def test_react_survives_python_that_is_not_json(play, arguments):
    record = play("react", AIMessage(f"Action: list_files[{arguments}]"), "Done.")
    assert (len(texts(record, "error")), record.answer) == (1, "Done.")


@pytest.mark.parametrize("loop", LOOPS)
def test_a_run_that_ends_inside_a_tool_leaves_no_call_open(play, loop, monkeypatch):
    def offline(*_):
        raise ModelError("no network")

    monkeypatch.setattr("fileagent.tools.catalog.Search", offline)
    assert "no network" in play(loop, [list_files(), MOVE]).stopped


@pytest.mark.parametrize("loop", LOOPING)
def test_no_loop_has_a_lower_limit_of_its_own(play, loop):
    script = [list_files(name=str(number)) for number in range(30)]
    assert play(loop, *script, "Done.", max_steps=40).answer == "Done."
