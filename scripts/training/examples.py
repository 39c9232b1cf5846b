"""Training examples: a filled sentence, a folder for it, and its calls run by the real tools."""

import random
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, get_args

from fileagent.agent.models.builtin import notation
from fileagent.agent.models.builtin.grammar import TEMPLATE_FIELDS, TEMPLATE_WORDS, may_cut
from fileagent.agent.models.builtin.prompt import (
    END,
    Conversation,
    Mode,
    Round,
    Turn,
    reply_text,
    suggestion,
)
from fileagent.common.errors import ToolError
from fileagent.selection.amounts import parse_age
from fileagent.tools.catalog import TOOLS
from fileagent.tools.results import Failure, Said
from fileagent.tools.tool import Call
from fileagent.workspace.lookup import named_in
from fileagent.workspace.view import Workspace

from .filling import Filler, pick, with_slips
from .worlds import World

Example = list[tuple[str, bool]]  # pieces of text, each with whether it is to be learned
_JOINTS = {
    "en": ", and |, then |. Also, |; |. After that, |. And |. Oh, and |. | and then ",
    "zh": "，然后|；|。另外|，还有，|。顺便|，|。再有就是",
}
_COPIED = {key for key, argument in notation.ARGUMENTS.items() if argument.type is not bool}
_COPIED -= {"type", "skiptype", "ext", "date", "pick", "keep", "order", "case", "pad"}
_COPIED |= {"file", "as", "merge", "mkdir", "read"}


class Line(NamedTuple):
    language: str
    text: str
    source: str


class Rejected(Exception):
    """The line's calls are not grounded in its sentence, or the tools refuse them."""


def read_lines() -> list[Line]:
    return [
        Line(path.suffixes[0][1:], text.strip(), path.name)
        for path in sorted(Path(__file__).with_name("phrasings").glob("*.txt"))
        for text in path.read_text("utf-8").splitlines()
        if " => " in text
    ]


def examples(lines: list[Line], seed: int) -> Iterator[Example]:
    """An endless stream, which goes through every line once per pass."""
    rng = random.Random(seed)
    simple = [line for line in lines if _is_simple(line.text)]
    # Lines of several steps or turns are few, and plain sentences are the ones most typed.
    lines = lines + [line for line in lines if re.search(" >> | ## ", line.text)] * 2
    lines += [line for line in lines if line.source.startswith("plain")]
    while True:
        for line in rng.sample(lines, len(lines)):
            if (
                re.fullmatch(r".* => file <file>\| (to <dir>|as <new>)", line.text)
                and rng.random() < 0.6
            ):
                continue  # learned long before the rest
            if _is_simple(line.text) and rng.random() < 0.15:
                line = _joined(line, rng.choice(simple), rng)
            with suppress(Rejected):
                yield make_example(line, rng)


def _is_simple(text: str) -> bool:
    """One short instruction that selects something, and so can stand beside another."""
    sentence, _, calls = text.rpartition(" => ")
    alone = re.search(r" ## | ;; | >> |skip|keep|files (to|rename|case|replace|deep)", text)
    return calls.startswith("file") and not alone and len(sentence.encode()) < 60


def _joined(first: Line, second: Line, rng: random.Random) -> Line:
    if first.language != second.language:
        return first
    one, calls = first.text.rsplit(" => ", 1)
    renumbered = re.sub(r"<([a-z]+)(\d?)>", lambda m: f"<{m[1]}{int(m[2] or 1) + 4}>", second.text)
    two, more = renumbered.rsplit(" => ", 1)
    sentence = one.rstrip(".!?。！？") + pick(rng, _JOINTS[first.language]) + two
    return first._replace(text=f"{sentence} => {calls} ;; {more}")


def make_example(line: Line, rng: random.Random) -> Example:
    filler = Filler(
        rng, line.language, flat_folders=bool(re.search(r"as <(dir|src)|>/|/<", line.text))
    )
    turns = []
    for text in line.text.split(" ## "):
        sentence, calls = text.rsplit(" => ", 1)
        sentence = filler.sentence(with_slips(sentence, calls, rng))
        gap = " " if line.language == "en" else ""
        if rng.random() < 0.04:
            sentence = filler.remark("openers") + gap + sentence
        if rng.random() < 0.04 and calls != "hello":
            stop = "" if re.search(r"[.?!。？！]$", sentence) else "." if gap else "，"
            sentence += stop + gap + filler.remark("closers")
        replies = [
            reply.split(" ;; ") for reply in filler.calls(_without_idle_date(calls)).split(" >> ")
        ]
        turns.append((sentence, replies))
    sentence, replies = turns[-1]
    shown = [said for said, _ in turns] + [call for _, earlier in turns[:-1] for call in earlier[0]]
    _check_grounded(shown, [call for reply in replies for call in reply])
    previous = None
    with tempfile.TemporaryDirectory() as scratch:
        world = World(Path(scratch), filler, sentence, disturbed=len(turns) == 1)
        if len(turns) > 1:
            previous = Turn(turns[0][0], [Round(calls) for calls in world.prepare(turns[0][1])])
        planned = world.prepare(replies)
        workspace = Workspace(scratch)
        mode: Mode = rng.choices(get_args(Mode), [92, 3, 5] if len(planned) < 2 else [8, 1, 2])[0]
        conversation = Conversation(named_in(workspace, sentence), Turn(sentence), previous, mode)
        failed = _play(conversation, workspace, planned, world.expects_error)
    answer = replies[0][0] if not planned else "cannot" if failed else "done"
    return _pieces(conversation, answer, rng)


def _without_idle_date(calls: str) -> str:
    """Ages and rankings go by the modification time anyway, so saying so is only noise."""
    moments = re.findall(r"(?:older|newer) ([^|;]+)", calls)
    ages = all("<age" in text or parse_age(text, datetime.now()) for text in moments)
    if ages and not re.search(r"since |during |\{(year|month|day|date|time|quarter)", calls):
        return calls.replace("| date modified", "")
    return calls


def _play(
    talk: Conversation, workspace: Workspace, planned: list[list[Call]], may_fail: bool
) -> bool:
    """Run the calls, trying again wherever a tool suggests a name. Tell whether one failed."""
    queue = [[call] for calls in planned for call in calls] if talk.mode else planned[:]
    failed = False
    while queue:
        done, retries = Round(queue.pop(0)), []
        for call in done.calls:
            try:
                result = (
                    Said("")
                    if call.name == "undo"
                    else TOOLS[call.name].run(workspace, call.arguments)
                )
            except ToolError as error:
                result = Failure.of(error)
                if path := suggestion(result):
                    key = "source" if "source" in call.arguments else "path"
                    retries.append(Call(call.name, {**call.arguments, key: path}))
                elif may_fail:
                    failed = True
                else:
                    raise Rejected(str(error)) from None
            done.results.append(result)
        talk.turn.rounds.append(done)
        queue[:0] = [retries] if retries else []
    return failed


def _pieces(talk: Conversation, answer: str, rng: random.Random) -> Example:
    rounds = talk.turn.rounds
    if talk.mode == "think":  # earlier thoughts are not kept, so one step is learned at a time
        step = rng.choices(range(len(rounds) + 1), [2] * len(rounds) + [1])[0]
        calls = rounds[step].calls if step < len(rounds) else []
        retry = step > 0 and bool(suggestion(rounds[step - 1].results[0]))
        talk.turn.rounds = rounds[:step]
        reply = reply_text(calls) if calls else answer + END
        return [
            (talk.prompt, False),
            (f"{_thought(reply.removesuffix(END), retry)}\n{reply}", True),
        ]
    if len(rounds) == 1 and answer == "done" and rng.random() < 0.85:
        return talk.pieces()[:-1]  # "ok, done" is learned quickly
    return [*talk.pieces(), (answer + END, True)]


def _thought(reply: str, retry: bool) -> str:
    verb, fields = notation.fields_of(reply)
    keys = [key for key in dict(fields) if key in notation.SELECTING]
    words = {"in": "folder", "deep": "subfolder", "larger": "size", "smaller": "size"}
    words |= dict.fromkeys(("older", "newer", "since", "during"), "date")
    words |= dict.fromkeys(("starts", "ends", "what", "skip"), "name")
    words |= {"contains": "content", "about": "meaning", "pick": "rank", "keep": "rank"}
    by = " and ".join(dict.fromkeys(words.get(key, key.removeprefix("skip")) for key in keys))
    action = "move" if "to" in dict(fields) else "rename"
    thoughts = {
        "file": f"I should {action} one named item.",
        "files": f"I should {action} files chosen by {by}."
        if by
        else f"I should {action} all files.",
        "list": "I should look at the folder.",
        "done": "Nothing is left to do.",
        "cannot": "That failed, so I should say why.",
        "decline": "This is not something I can do.",
        "hello": "There is no task here.",
    }
    return "I should try the suggested name." if retry else thoughts.get(verb, "One call does it.")


def _check_grounded(sentences: list[str], calls: list[str]) -> None:
    """Hold the data to what the grammar will let the model write."""

    def copied(value: str) -> bool:
        return any(
            may_cut(text, match.start()) and may_cut(text, match.start() + len(value))
            for text in sentences
            for match in re.finditer(f"(?={re.escape(value)})", text)
        )

    fixed = {"", ".", "_", "-", "_Trash", *TEMPLATE_WORDS, *notation.SPELLED}
    known = "|".join(TEMPLATE_FIELDS)
    for call in calls:
        for key, value in notation.fields_of(call)[1] if call not in notation.ANSWERS else ():
            if key not in _COPIED or copied(value):
                continue
            parts = re.split(
                rf"[-_. ()]*\{{(?:(?:{known})\}}[-_. ()]*|date:|label:)|\}}[-_. ]*|/", value
            )
            if bad := [part for part in parts if part not in fixed and not copied(part)]:
                raise Rejected(f"{bad[0]!r} is not in the sentence")
