"""Dates as documents spell them. Babel knows the months' names."""

import re
from contextlib import suppress
from datetime import date
from functools import cache

from .page import Page, key_of, words_pattern

_DAY = r"(?:1er|\d\d?(?:st|nd|rd|th|o)?)"
DATE = re.compile(
    rf"""(?<![\w/.-])(?<!\d,)(?:
      (?P<first>\d\d?)(?P<mark>[./-])\ ?(?P<second>\d\d?)(?P=mark)\ ?(?P<year>(?:19|20)?\d\d)
    | (?P<d>{_DAY})[ ./-]*(?:de\ |of\ )?(?P<month>[a-z]{{3,10}})[ .,/-]+
      (?:del?\ )?(?P<y>(?:19|20)?\d\d)
    | (?P<name>[a-z]{{3,10}})\.?\ (?P<nd>{_DAY})(?:\ ?,)?\ ?(?P<ny>(?:19|20)\d\d)
    )(?![\d/]|[.,-]\d|:\d)
    | (?<![a-z\d/.-])(?P<iso>(?:19|20)\d\d\ ?[-./年]\ ?\d\d?\ ?[-./月]\ ?\d\d?)
      (?![\d/]|[.-]\d)(?:\ ?日)?
    | (?P<hanzi>[二一][〇零○九][〇零○一-龥]{{2}}年[一-龥]{{1,2}}月[一-龥]{{1,3}}日)""",
    re.VERBOSE | re.ASCII,
)
_ENGLISH = words_pattern("the|and|of|to|for|your|invoice|due|amount|receipt|tax|payment|paid")
_CONTINENTAL = words_pattern(
    "de|la|le|du|et|el|und|der|die|fur|van|het|een|datum|fecha|facture|factura|factuur|rechnung"
    "|tva|iva|btw|mwst|ust|ttc"
)
_AMERICAN = re.compile(r"\b[A-Z]{2},? \d{5}(?:-\d{4})?$|[Ss]ales [Tt]ax", re.MULTILINE)
_BRITISH = re.compile(r"[£₹]|\b(?:GBP|ABN|GSTIN|Rs)\b|\b[A-Z]{1,2}\d[\dA-Z]? \d[A-Z]{2}\b")


def day_comes_first(page: Page) -> bool | None:
    """By the document's other dates, else by its language. None if neither tells."""
    pairs = [(int(m["first"]), int(m["second"])) for m in DATE.finditer(page.keys) if m["first"]]
    orders = {a > 12 for a, b in pairs if (a > 12) != (b > 12)}
    if orders:
        return orders.pop() if len(orders) == 1 else None
    if len(_CONTINENTAL.findall(page.keys)) > len(_ENGLISH.findall(page.keys)):
        return True
    text = "\n".join(box.text for box in page.boxes)
    is_american, is_british = bool(_AMERICAN.search(text)), bool(_BRITISH.search(text))
    return is_british if is_american != is_british else None


def is_date(match: re.Match[str]) -> bool:
    """The pattern also fits such words as "12 chairs 20"."""
    name = match["month"] or match["name"]
    return not name or name in _months()


def date_of(match: re.Match[str], page: Page) -> date | None:
    """None if there is no such day, or if day and month could be either way round."""
    if match["iso"]:
        year, month, day = map(int, re.findall(r"\d+", match["iso"]))
    elif match["hanzi"]:
        year, month, day = map(_from_hanzi, re.split("[年月]", match["hanzi"][:-1], maxsplit=2))
    elif match["first"]:
        year, day, month = int(match["year"]), int(match["first"]), int(match["second"])
        if month > 12:
            day, month = month, day
        elif day <= 12 and day != month and match["mark"] != ".":
            if (is_day_first := day_comes_first(page)) is None:
                return None
            day, month = (day, month) if is_day_first else (month, day)
    else:
        year, month = (
            int(match["y"] or match["ny"]),
            _months().get(match["month"] or match["name"], 0),
        )
        day = int(re.sub(r"\D", "", match["d"] or match["nd"]))
    if year < 100:
        year += 2000 if 2000 + year <= date.today().year + 1 else 1900
    with suppress(ValueError):
        return date(year, month, day) if 1950 <= year <= date.today().year + 1 else None
    return None


def _from_hanzi(text: str) -> int:
    tens, mark, ones = text.partition("十")
    digits = f"{tens or '一'}{ones or '〇'}" if mark else text
    return int("".join(str(max("〇一二三四五六七八九".find(each), 0)) for each in digits))


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    names: dict[str, int] = {}
    for language in ("es", "nl", "fr", "de_AT", "de", "en"):
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=language).items():
                key = key_of(name.strip("."))
                names |= {key: number, key[:3] if key[:3] != "jui" else key: number}
    return names
