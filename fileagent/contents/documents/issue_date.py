"""The day on which a document was issued, and not when it is due, was ordered or delivered."""

import re
from collections.abc import Iterator

from .page import Box, Found, Label, Page, Place, words_pattern
from .wording import DOCUMENT, NUMBER
from .written_dates import DATE, date_of, is_date

_CREDITED = words_pattern("credit(?: note)? date|gutschriftsdatum|date de l'avoir")
_ISSUED = words_pattern(rf"""
    (?:{DOCUMENT}|issue|issuing|billing|ausstellungs|erstell(?:ungs)?|brief)[ -]?(?:date|datum)
    (?:date|datum|fecha(?: y hora)?)(?: of| de la| de l'| du| del?| d'| van| der)? ?(?:{DOCUMENT}
    issued?|facturation|emission|emision|expedicion|edition|etablissement|uitgifte)
    (?:rechnungs|factuur)-? ?(?:/|und|en) ?[a-z]+datum|issued(?: on)?|invoiced on|tax point
    dagtekening
    (?:ausgestellt|erstellt) am|(?:aangemaakt|opgesteld|opgemaakt) op
    (?:emise?|etablie?|editee?|delivree?) le
    (?:emitid|expedid)[ao](?: el)?
    (?:开票|开具|出账|账单|签发|制单|出具|填开|填制|单据|发票|开单|收据)(?:日期|时间|日)
""")
_AFTER_TITLE = words_pattern(
    rf"(?:{DOCUMENT}|{NUMBER})(?: \S+){{0,4}}? (?:vom|du|van|del?|dated|d\.d\.|of)"
)
_PLAIN = words_pattern(r"(?:date|datum|fecha)(?: ?(?:/|&|and|et|y|und|en) ?[a-z]+)?|dated|日期")
_PAID = words_pattern("""
    date paid|paid on|(?:payment|purchase|transaction|sale) date|date of (?:purchase|sale|payment)
    (?:produced|generated|printed|prepared|created)(?: on)?
    kaufdatum|date d'achat|fecha de compra|(?:交易|收款|打印|销售|结账|支付)?(?:时间|日期)
""")
_WEEKDAY = re.compile(r"(?:[a-z]{2,10}\.?,? )?(?:(?:den|le|el|a) )?")
_OWN = re.compile(r"(?:your|tax|ihre|votre|uw|je|su|tu) ")
_PLACE = re.compile(
    r"(?:[^\d:,]{2,40}(?:, ?(?:den |le |a |op |am )?| le | den | a )"
    r"|[^:]*[·|•] |du |vom |le |den )?"
    r"(?:(?:mo|tu|we|th|fr|sa|su|di|mi|do|so|lu|ma|me|je|ju|ve|vi|wo|vr|za|zo)[a-z]*\.?,? )?"
)
_OTHER_DATE = re.compile(
    r"due|order|deliver|ship|period|valid|until|from|arriv|depart|check|birth|fallig|liefer|bestell"
    r"|leistung|zeitraum|zahlbar|bis\b|echeance|commande|livr|avant|verval|lever|uiterlijk|venc"
    r"|hasta|pedido|entrega|limite|到期|截止|订|期间|还款|交货"
)


def issue_date(page: Page) -> Found | None:
    """The best kind of label decides. If its dates disagree or are ambiguous, there is none."""
    for kind in (_CREDITED, _ISSUED, _AFTER_TITLE, _PLAIN, None, _PAID):
        found = list(_labelled(page, kind) if kind else _unlabelled(page))
        if kind in (_ISSUED, _AFTER_TITLE):  # a later one is of another document
            found = found[:1]
        elif kind is None:  # a till prints the time too
            found = [each for each in found if re.search(r"\d[:h]\d\d", each[1])] or found
        if days := {date_of(match, page) for match, _ in found}:
            day = days.pop()
            return Found(day.isoformat(), found[0][1]) if day and not days else None
    return None


def _labelled(page: Page, kind: re.Pattern[str]) -> Iterator[tuple[re.Match[str], str]]:
    for label in page.labels(kind):
        if kind is not _ISSUED and not (label.stands_alone or _is_in_title(label, kind)):
            continue
        for place in page.places(label):
            if (match := _date_at(place)) and not (place.is_below and _is_column(page, place.box)):
                yield match, label.found("", place).line
                break


def _is_in_title(label: Label, kind: re.Pattern[str]) -> bool:
    return kind is _AFTER_TITLE and bool(_OWN.fullmatch(label.box.key[: label.start]))


def _date_at(place: Place) -> re.Match[str] | None:
    match = _first_date(key := place.key)
    return match if match and _WEEKDAY.fullmatch(key[: match.start()]) else None


def _first_date(key: str) -> re.Match[str] | None:
    return next(filter(is_date, DATE.finditer(key)), None)


def _is_column(page: Page, box: Box) -> bool:
    """Whether it is one of a list of dates, as on a bank statement."""
    others = page.above(box), page.below(box)
    return any(other and _date_at(Place(other, 0)) for other in others)


def _unlabelled(page: Page) -> Iterator[tuple[re.Match[str], str]]:
    """A date on its own, as on a receipt, or after the place, as in a letter."""
    for label in page.labels(DATE):
        box = label.box
        start, rest = box.key[: label.start], box.key[label.end :]
        if not (match := _first_date(box.key)) or match.start() != label.start:
            continue
        is_alone = _PLACE.fullmatch(start) and re.match(
            r"\.?$|,? +(?:[·|•a-] +|at |um |om )?\d\d?[:h]\d\d| [·|•]", rest
        )
        if not is_alone or _first_date(rest) or _OTHER_DATE.search(start):
            continue
        if not start:
            near = [each.key for each in (page.before(box), page.above(box)) if each]
            is_in_table = len(page.rows[box.row]) > 2 and re.search(
                r"[.,]\d\d\b", page.rows[box.row][-1].key
            )
            is_other = any(_OTHER_DATE.search(key) and not re.search(r"\d", key) for key in near)
            if is_other or _is_column(page, box) or (is_in_table and page.beside(box)):
                continue
        yield match, box.text
