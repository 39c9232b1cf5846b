"""A grammar, made for each task, under which the model can write only valid calls.

Every name in a call is a stretch of the task, a path that the model was shown, or a word of a
fixed vocabulary. It cannot be garbled, since no other spelling is allowed.
"""

import json
import re
from collections.abc import Collection, Iterable

from ....selection.arguments import Argument
from ....selection.fields import FIELDS
from ....workspace.kinds import EXTENSIONS, KINDS
from . import notation
from .prompt import Conversation

TEMPLATE_FIELDS = [form for field in FIELDS.values() for form in field.forms]
TEMPLATE_WORDS = ("Season", "第", "季", "年", "月", "日")
MAX_CALLS = 12
# Any other argument takes one of its choices, a digit, or else a stretch of the task.
_SHAPES = {
    "in": "path", "topic": "path", "type": "type", "skiptype": "type", "ext": "type",
    "pick": "rank", "keep": "rank", "to": "template", "rename": "template",
    "replace": "text", "by": "text",
}  # fmt: skip
_CALLS = {
    "move_file": '"file " path "| to " path ("| as " span)?',
    "rename_file": '"file " path "| as " span',
    "move_files": '"files " act-0',
    "list_files": '"list" (" " list-0)?',
    "merge_folders": '"merge " path "| to " path',
    "make_folder": '"mkdir " path',
    "remove_empty_folders": '"prune" (" in " path)?',
    "read_file": '"read " path',
    "undo": '"undo"',
}


def grammar(conversation: Conversation, tools: Collection[str]) -> str:
    """The grammar, in llama.cpp's GBNF, of the next reply."""
    calls = [rule for name, rule in _CALLS.items() if name in tools]
    more = "" if conversation.mode else f' ("\\n" call){{0,{MAX_CALLS - 1}}}'
    thought = '[A-Za-z ,.]{5,120} "\\n" ' if conversation.mode == "think" else ""
    types = {*KINDS, "tar.gz", *_spelled_extensions(" ".join(conversation.sentences))}
    copying = [f"{name}:" for name, field in FIELDS.items() if field.copies_option]
    rules = {
        "root": f"{thought}({_any_of(notation.ANSWERS)}{f' | call{more}' if calls else ''})",
        "call": " | ".join(calls) or '"done"',
        "known": _any_of([".", "_Trash", *conversation.paths]),
        # If "/" could be both a separator and a piece, llama.cpp would try every way to read the
        # token "////////…", and never end.
        "path": '(known | span) ("/" piece)* "/"?',
        "type": _any_of(sorted(types.union(*EXTENSIONS.values()))),
        "rank": '("largest" | "smallest" | "newest" | "oldest") " " [1-9] [0-9]{0,3}',
        "text": f"span | {_any_of([*notation.SPELLED, '_', '-', '.'])}",
        "field": f'"{{" ({_any_of(TEMPLATE_FIELDS)} | ({_any_of(copying)}) span) "}}"',
        "marks": "[-/_. ()]{0,3}",
        "word": f"span | {_any_of(TEMPLATE_WORDS)}",
        "template": "path | (path | word)? (marks field (marks word)?)+ marks",
        **_ordered("list", notation.SELECTING, last_may_end=0),
        **_ordered("act", notation.ARGUMENTS, len(notation.SELECTING)),
        **_spans(conversation.sentences),
    }
    return "\n".join(f"{name} ::= {rule}" for name, rule in rules.items())


def may_cut(text: str, position: int) -> bool:
    """Whether a copied stretch may start or end here: not inside a word or a number."""
    pair = text[max(position - 1, 0) : position + 1]
    plural = re.match(r"s\b", text[position:], re.ASCII)
    return bool(plural) or not re.fullmatch(r"[a-zà-ÿ]{2}|[A-Z]{2}|[A-Z][a-z]|\d\d", pair)


def _spelled_extensions(text: str) -> set[str]:
    """Words that could be an extension: short, after a dot, or before "file". Plurals too."""
    pattern = r"(?<=\.)[a-z0-9]+|[a-z0-9]+(?= ?(?:file|文件|格式))|\b[a-z0-9]{1,4}s?\b"
    words = re.findall(pattern, text.lower(), re.ASCII)
    return {*words, *(word.removesuffix("s") or word for word in words)}


def _any_of(texts: Iterable[str]) -> str:
    return " | ".join(json.dumps(text, ensure_ascii=False) for text in texts)


def _shape(key: str, argument: Argument) -> str:
    if argument.choices:
        return f"({_any_of(argument.choices[1:])})"  # the first is the default
    return _SHAPES.get(key, "[1-9]" if argument.type is int else "span")


def _ordered(prefix: str, keys: dict[str, Argument], last_may_end: int) -> dict[str, str]:
    """Fields in the order that training used. A call can end only from `last_may_end` on."""
    rules = {}
    for index, (key, argument) in enumerate(keys.items()):
        field = f'"{key}"' if argument.type is bool else f'"{key} " {_shape(key, argument)}'
        if argument.is_list:
            field = f'{field} ("| " {field}){{0,7}}'
        if index + 1 < len(keys):
            later = f"{prefix}-{index + 1}"
            field = f'{field} ("| " {later}){"?" if index >= last_may_end else ""} | {later}'
        rules[f"{prefix}-{index}"] = field
    return rules


def _spans(sentences: list[str]) -> dict[str, str]:
    """One rule per character: write it, then go on to the next or, between words, stop."""
    rules, starts = {}, {}
    for number, text in enumerate(sentences):
        for position, character in enumerate(text):
            name, rule = f"s{number}-{position}", _any_of([character])
            if position + 1 < len(text):
                may_end = character != " " and may_cut(text, position + 1)
                rule += f" s{number}-{position + 1}{'?' if may_end else ''}"
            rules[name] = rule
            if character != " " and may_cut(text, position):
                starts[name] = character
    pieces = " | ".join(name for name, character in starts.items() if character != "/")
    return {"span": " | ".join(starts), "piece": pieces or "known", **rules}
