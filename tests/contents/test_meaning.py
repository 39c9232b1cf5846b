import pytest
from langchain_core.tools import tool

from fileagent.agent.toolbox import file_tools, relevant
from fileagent.contents import meaning
from fileagent.workspace.view import Workspace
from tests.folders import move_files, named

pytestmark = pytest.mark.model


def test_a_topic_is_found_by_names_and_words_in_either_language(real_folder):
    real_folder.make(
        named("黑洞与星系.txt", "mortgage.txt", "k2_x9.bin")
        | {"n1.txt": "Saturn's rings through the telescope."}
    )
    real_folder.run(move_files(about="astronomy", to="Sky"))
    assert set(real_folder.read()) == {
        "Sky/黑洞与星系.txt",
        "Sky/n1.txt",
        "mortgage.txt",
        "k2_x9.bin",
    }


def test_files_go_into_the_folders_that_exist_and_a_misfit_stays(real_folder):
    real_folder.make(
        named("football fixtures.txt", "piano sonata.txt", "DSC_1.png", "k2_x9.bin")
        | dict.fromkeys(["Sport/", "Music/", "Photos/"])
    )
    real_folder.run(move_files(to="{topic}"))
    assert set(real_folder.read()) == {
        "Sport/football fixtures.txt",
        "Music/piano sonata.txt",
        "Photos/DSC_1.png",
        "k2_x9.bin",
    }
    assert real_folder.left == {"k2_x9.bin": "it fits no folder clearly"}


def test_only_relevant_tools_are_offered(real_folder):
    @tool
    def weather(city: str) -> str:
        """Tell the weather forecast."""
        return city

    tools = [*file_tools(Workspace(real_folder.root)), weather]
    assert "weather" in {each.name for each in relevant(tools, "will it rain?")}
    names = {each.name for each in relevant(tools, "get rid of the empty folders")}
    assert {"remove_empty_folders", "list_files"} <= names
    assert "weather" not in names


def test_among_many_files_only_those_past_the_first_cut_are_judged(real_folder, monkeypatch):
    asked, judge = [], meaning.log_odds
    monkeypatch.setattr(meaning, "_ALWAYS_JUDGED", 2)
    monkeypatch.setattr(meaning, "log_odds", lambda *of: asked.append(of[0]) or judge(*of))
    others = "tax return.txt", "football match.txt", "car insurance.txt", "piano lesson.txt"
    real_folder.make(named("comet through the telescope.txt", *others))
    real_folder.stage(move_files(about="astronomy", to="Sky"))
    assert [move.source for move in real_folder.plan.moves] == ["comet through the telescope.txt"]
    assert 2 <= len(asked) < 5
