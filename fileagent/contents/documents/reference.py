"""A document's own number, and not the customer's, the order's or the tax office's."""

import re
from collections.abc import Iterator

from .page import Found, Label, Page, Place, words_pattern
from .wording import DOCUMENT, NUMBER
from .written_dates import DATE, is_date

_NUMBERED = words_pattern(rf"""
    {DOCUMENT}[ -]?{NUMBER}|(?:invoice|bill) ref(?:erence)?
    (?:{NUMBER}|ref\.) ?(?:de la |de l'|du |del? |d')?{DOCUMENT}
    (?:发票|收据|账单|单据|票据|小票|凭证|对账单|通知书?|结算单)(?:号码|编号|单?号)
""")
_PLAIN = words_pattern(rf"{NUMBER}(?<!id)|serie y (?:numero|folio)|编号|单号|号码|流水号|文号")
_TITLE = words_pattern(DOCUMENT + "|发票|收据|账单|小票")
_OURS = words_pattern(r"""
    our ref(?:erence)?|unser zeichen|aktenzeichen|(?:ons )?kenmerk|onze ref(?:erentie)?
    (?:nos|notre|nuestra|n/) ?ref(?:s|erence|erencia)?
""")
_ANY = words_pattern(r"ref(?:erence|erencia|erentie|erenz)?(?: no| number)?")
_OF_A_LETTER = re.compile(r"^[一-龥]{2,8} ?〔\d{4}〕 ?\d+ ?号$", re.MULTILINE)
_VALUE = re.compile(
    r"(?:[#:] ?)?((?:[A-Z]{1,4} (?=\d))?[A-Za-z\d][\w/.-]*"
    r"(?: ?/ ?\d+| \d{3,}(?![\w.,/-])| \d\d$)*)(?= |$"
    r"|[,;)]|[^ -~])",
    re.ASCII,
)
_OF_ANOTHER = re.compile(
    r"(?:original|ursprung|origin|rectifica|betreft|原)[a-z]* ?$"
    r"|\b(?:to|for|per|selon|suivant|laut|segun|volgens|zur?|unserer|sur|op|la|of|de) $"
)


def reference(page: Page) -> Found | None:
    return next(_candidates(page), None)


def _candidates(page: Page) -> Iterator[Found]:
    """The surest first."""
    numbered, titles = _own(page, _NUMBERED), _own(page, _TITLE)
    for label in sorted(numbered + titles, key=lambda each: each.box.row):
        for place, value in _values(page, label):
            is_entry = re.search(r"\d[.,]\d\d$", page.rows[label.box.row][-1].key) and label.start
            is_title = place.box is label.box and _could_follow_title(label, value) and not is_entry
            if label in numbered or is_title:
                yield label.found(value, place)
    for kind in (_PLAIN, _OURS, _TITLE, _ANY):
        for label in titles if kind is _TITLE else page.labels(kind):
            for place, value in _values(page, label) if _is_label(label) else ():
                is_whole = place.text.lstrip("# ") == value and _could_follow_title(label, value)
                if len(value) > 2 and (kind is not _TITLE or is_whole):
                    yield label.found(value, place)
    for label in page.labels(_OF_A_LETTER):
        yield Found(label.box.text.replace(" ", ""), label.box.text)


def _is_label(label: Label) -> bool:
    return label.stands_alone and not re.search(r"[a-z], $", label.box.key[: label.start])


def _own(page: Page, kind: re.Pattern[str]) -> list[Label]:
    labels = page.labels(kind)
    return [label for label in labels if not _OF_ANOTHER.search(label.box.key[: label.start])]


def _values(page: Page, label: Label) -> list[tuple[Place, str]]:
    return [(place, value) for place in page.places(label) if (value := _value_at(place))]


def _value_at(place: Place) -> str:
    if (date := DATE.match(place.key)) and is_date(date):
        return ""
    match = _VALUE.match(place.text)
    value = match[1].rstrip(".-/") if match else ""
    is_amount = re.match(r"[\d.,]+[.,]\d\d(?![\w/.-])", place.text)
    return value if re.search(r"\d", value) and not is_amount else ""


def _could_follow_title(label: Label, value: str) -> bool:
    """With no word such as "number", it must not be a year, a page or a quarter."""
    is_plain = re.fullmatch(r"\d{1,2}|(?:19|20)\d\d|\d\d?/\d\d?|[QT][1-4](?:.20\d\d)?", value)
    return not is_plain and len(label.box.key[: label.start].split()) < 3
