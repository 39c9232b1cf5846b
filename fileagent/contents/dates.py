"""The date in a file's name, taken only where it cannot as well be something else."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from ..workspace.kinds import kind_of

_DATE = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?:(?P<m>[01]\d)(?P<d>[0-3]\d)"
    r"(?=(?:(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d(?:\d{3})?)?)?(?!\d))"  # alone, or with its time
    r"|[-_. 年](?P<month>[01]?\d)(?:[-_. 月](?P<day>[0-3]?\d))?(?!\d))"
    r"(?:(?:[-_ T]| at )?(?P<time>[0-2]?\d[-_.:][0-5]\d[-_.:][0-5]\d|[0-2]\d[0-5]\d[0-5]\d)"
    r"(?:\s(?P<half>[AP]M))?)?"
)
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-.])(\d\d?)\2((?:19|20)\d\d)(?!\2?\d)")
_EPOCH = re.compile(r"^(?:mmexport|wx_camera_|FB_IMG_)(1\d{9})\d{3}(?!\d)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_NO_DATE = re.compile(
    r"""  (?<![0-9a-f])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}    # a UUID
        | (?<![0-9a-z])(?=\d*[a-f]+\d+[a-f]|\d+[a-f]\d)[0-9a-f]{12,}  # a hash
        | (?<!\d)\d+_\d{15,}(?:_\d+)?_[no]\b                          # Facebook's ids
        | (?<!\d)\d{3,4}\ ?[x×]\ ?\d{3,4}(?!\d)                       # a picture's size
        | (?<![a-z])(?:img|dsc[nf]?|dji|gopr|mvi|pict|imgp)[_-]?\d{4}(?![-_.]\d\d[-_.]\d\d|\d)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SOURCE = "date in the name"
_NEVER_SET = {datetime(year, 1, 1) for year in (1970, 1980, 2000)}  # a clock with no battery


class Dated(NamedTuple):
    moment: datetime
    source: str
    known: str = "day"  # or "month" or "year": a name may give no more than that
    line: str = ""  # of a document, where it stands


def could_be_taken(moment: datetime) -> bool:
    """A day's grace, as the camera may have been in another time zone."""
    return moment.year >= 1826 and moment not in _NEVER_SET and not is_ahead(moment, days=1)


def is_ahead(moment: datetime, days: int) -> bool:
    return moment > datetime.now() + timedelta(days=days)


def date_in_name(name: str, year_is_enough: bool = False) -> Dated | None:
    # A paper may be named for next spring's trip. Nothing was photographed then.
    days_ahead = 1 if kind_of(name) in ("image", "video") else 366
    found = _dates_in(_NO_DATE.sub("?", name), year_is_enough)
    return next((each for each in found if not is_ahead(each.moment, days_ahead)), None)


def _dates_in(name: str, year_is_enough: bool) -> Iterator[Dated]:
    if match := _EPOCH.match(name):
        yield Dated(datetime.fromtimestamp(int(match[1])), _SOURCE)
    # Turned round, lest "15.03.2023 10.30" be read as the 30th of October.
    text = _YEAR_LAST.sub(_year_first, name)
    for match in _DATE.finditer(text):
        month, day = match["m"] or match["month"], match["d"] or match["day"]
        if not day and len(month) == 1 and "年" not in match[0]:
            continue  # "budget 2023-1" is more likely a version than January
        if not day and re.match(r"-\d{3}", text[match.end("month") :]):
            continue  # "2019-11-4711" is a serial number
        clock = re.sub(r"\D", "", match["time"] or "").zfill(6)
        hour = int(clock[:2])
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"] == "PM")
        time = (hour, int(clock[2:4]), int(clock[4:])) if hour < 24 else (0, 0, 0)
        with suppress(ValueError):
            moment = datetime(int(match["year"]), int(month), int(day or 1), *time)
            yield Dated(moment, _SOURCE, "day" if day else "month")
    for year in _YEAR.findall(name) if year_is_enough else ():
        yield Dated(datetime(int(year), 1, 1), _SOURCE, "year")


def _year_first(date: re.Match[str]) -> str:
    month, day = sorted((int(date[1]), int(date[3])))
    return "?" if month != day <= 12 else f"{date[4]}-{month:02}-{day:02}"  # never a guess
