"""The ways in which a file's name can match a partner's: each gives keys, and equal keys match."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from ..workspace.companions import leader_stems
from ..workspace.kinds import kind_of
from ..workspace.names import folded, split_name
from .episodes import episode_in

RuleName = Literal["auto", "name", "stem", "episode", "part", "id"]
_TOKEN = re.compile(r"\d+|[\u2e80-\ud7ff]|[^\W\d_\u2e80-\ud7ff]+")
_CAMEL_CASE = re.compile("(?<=[a-z])(?=[A-Z])")
_ID = re.compile(r"(?<![\d(（])\d{3,}(?![\dp)）])")
_LONGEST_PART = 12  # tokens


class Rule(NamedTuple):
    words: str
    of_file: Callable[[str], Iterable[str]]
    of_partner: Callable[[str], Iterable[str]]


def _stem(name: str) -> str:
    """A cell or a folder's name may hold a dot with no extension after it."""
    return split_name(name)[0] if kind_of(name) != "other" else name


def _number_or_text(text: str) -> str:
    return (text.lstrip("0") or "0") if text.isdigit() else folded(text)


def _stems(name: str) -> set[str]:
    """The stem, and that of the file which it would follow: "f" for "f.en.srt"."""
    return {_number_or_text(stem) for stem in (_stem(name), *leader_stems(name))}


def _tokens(text: str) -> list[str]:
    """Words and numbers, so that "12" is no part of "112". A spreadsheet drops leading zeros."""
    found = _TOKEN.findall(folded(_CAMEL_CASE.sub(" ", text)))
    return [f"<{token.lstrip('0')}>" if token[0].isdigit() else token for token in found]


def _parts(name: str) -> Iterator[str]:
    tokens = _tokens(split_name(name)[0])
    for start in range(len(tokens)):
        part = ""
        for token in tokens[start : start + _LONGEST_PART]:
            yield (part := part + token)


def _as_part(text: str) -> list[str]:
    key = "".join(_tokens(re.sub(r"\s*[(（]\d{4}[)）]$", "", _stem(text))))  # a show's year
    return [key] if len(key) > 1 else []


def _ids(name: str) -> set[str]:
    return {digits.lstrip("0") for digits in _ID.findall(_stem(name))}


def _episodes(name: str) -> list[str]:
    episode = episode_in(name)
    return [f"{episode.season or 1}x{episode.number}"] if episode.number else []


RULES: dict[str, Rule] = {  # the strictest first
    "name": Rule("the whole name", lambda name: [folded(name)], lambda text: [folded(text)]),
    "stem": Rule(
        "the name without its extension",
        lambda name: {_number_or_text(split_name(name)[0]), *_stems(name)},
        _stems,
    ),
    "episode": Rule("the episode", _episodes, _episodes),
    "part": Rule("a part of the name", _parts, _as_part),
    "id": Rule("a number that they share", _ids, _ids),
}
