"""The show, season and episode in a name. "1920x1080" and "24x24" are sizes."""

import re
from typing import NamedTuple

from ..workspace.kinds import kind_of
from ..workspace.names import split_name
from .amounts import with_digits

_START = r"(?<![a-z\d])"
_NUMERAL = r"[\d零一二两三四五六七八九十百]{1,5}"
_EPISODE = rf"{_START}(?:episode|ep|e)[ ._-]?(?P<episode>\d{{1,4}})(?![\dp])"
_PATTERNS = [  # the surest first
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?<![a-z])s(?P<season>\d{1,2}|(?:19|20)\d\d)[ ._-]?ep?(?P<episode>\d{1,4})(?!\d)",
        rf"{_START}(?:season|series|staffel|saison)[ ._-]?(?P<season>\d\d?)(?!\d)"
        rf"(?:[ ._,-]*{_EPISODE})?",
        rf"第(?P<season>{_NUMERAL})季(?:\D{{0,3}}?(?P<episode>{_NUMERAL})[集话話])?",
        rf"{_START}(?P<season>\d\d?)x(?!(?P=season)\b|26[45])(?P<episode>\d\d\d?)"
        r"(?!\d|x\d|[ ._]?(?:cm|mm|in|px|m)\b)",
        rf"第(?P<episode>{_NUMERAL})[集话話]",
        _EPISODE,
    )
]


class Episode(NamedTuple):
    show: str = ""
    season: str = ""
    number: str = ""


def episode_in(name: str) -> Episode:
    stem = split_name(name)[0]
    for pattern in _PATTERNS:
        match = pattern.search(stem)
        if not match or ("x" in match[0].lower() and kind_of(name) == "image"):
            continue
        numbers = (match.groupdict().get(group) for group in ("season", "episode"))
        show = re.sub(r"^\[.*?\]|[._\s]+", " ", stem[: match.start()]).strip(" -([")
        return Episode(show, *(str(int(with_digits(n))) if n else "" for n in numbers))
    return Episode()
