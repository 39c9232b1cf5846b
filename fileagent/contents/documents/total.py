"""What a document comes to, with tax."""

import re
from decimal import Decimal
from itertools import accumulate, combinations
from typing import NamedTuple

from .page import Found, Label, Page, Place, words_pattern

_CURRENCY = (
    r"(?:[a-z]{0,3}[$€£¥₹]|eur|euros?|usd|gbp|chf|cad|aud|nzd|mxn|cny|rmb|inr|rs\.?|元|人民币)"
)
_AMOUNT = re.compile(
    rf"[-−( ]*(?P<before>{_CURRENCY} ?)?[-− ]*"
    r"(?P<whole>\d{1,3}(?:[.,' ]\d{3})+|\d{1,9})(?:[.,](?P<cents>\d\d?|[-–]+))?"
    rf"(?![\d/]|[.,-]\d| ?%)(?P<after> ?{_CURRENCY})?"
)
_WITH_TAX = r"\(?(?:in[ck]l?(?:\. ?|usief |uding |usive | )|con |with |mit )(?:\d+ ?% )?[a-z.]+\)?"
_GRAND = words_pattern(rf"""
    (?:grand|invoice|order|gross|receipt|bill|credit(?: note)?|factuur|eind|rechnungs) ?totaa?l
    total (?:invoice|gross)(?: amount| value)?
    (?:total|totaal|gesamt|summe|amount|bedrag|betrag)[a-z]*(?: [a-z]+)? (?:{_WITH_TAX}
    \(?brutto\)?)
    (?:rechnungs|gesamt|brutto|end|gutschrifts?)(?:betrag|summe|preis)|invoice amount
    (?:totaal|factuur|nota) ?bedrag
    (?:total|montant)(?: total| general| de l'avoir| avoir)? \(?(?:t\.?t\.?c\.?
    tvac)\)?(?: en votre faveur)?|montant total|total general
    (?:importe )?total (?:de la |del? )?(?:factura|facture|recibo|abono)|importe (?:total|factura)
    total \(?iva incl[a-z.]*\)?
    total (?:new |current )?charges|价税合计|总计|总金额|合计金额|金额合计
""")
_PLAIN = words_pattern("""
    total (?:amount|fees?|costs?|price)|totaa?l|gross|brutto|gesamt(?:kosten)?|summe
    [一-龥]{0,4}合计|总额|总价
""")
_DUE = words_pattern(r"""
    (?:total )?(?:amount|balance|total) (?:due|payable|to pay|paid|charged|received|credited
    refunded)(?: (?:on|by) [a-z\d ,./-]+\d{4})?
    total (?:credit|refund)|to pay|please pay(?: by [a-z\d ,./-]+\d{4})?
    zu zahlen(?:der betrag)?|zahl(?:ungs)?betrag
    (?:net|total|montant|reste|somme) (?:a payer|a regler|du|paye|regle)(?: ttc)?|a payer
    (?:totaal )?te (?:betalen|voldoen|ontvangen)(?: bedrag)?|totaal (?:betaald|tegoed)|this bill
    montant (?:preleve|debite)(?: le \S+)?
    (?:total |importe |liquido )?a (?:pagar|abonar|percibir|ingresar)|total pagado
    (?:本期)?(?:应付|实付|应收|实收|应缴|应还)(?:金额|总额|款|合计|费用)?
""")
_AMOUNT_ALONE = words_pattern("""
    (?:amount|betrag|montant|bedrag|importe|金额)(?: ?:|$)
    (?:(?:sum|amount|total) of|[a-z]*betrag (?:von|in hohe von)|[a-z]*bedrag van)
    (?:montant|somme|importe|cantidad)(?: total)? de
""")
_ASIDE = re.compile(
    r"\([^()\d]*(?:\)|$)|\([^()]*\)|/? ?total\b|(?:in|en) (?=[a-z€]{1,4}\b)|[ :.*=]+"
    r"|[小大]写|人民币|[零壹贰叁肆伍陆柒捌玖拾佰仟万圆元角分整正⊗ⓧ]{2,}"
)
_NET = re.compile(r"net|excl|\bht\b|ohne|sin iva|before|不含")
_NOT_OWED = re.compile(rf"{_NET.pattern}|sub|sous|zwischen|balance|saldo|solde|stand|余额|小计")
_LESS = re.compile(r"discount|rabatt|remise|korting|descuento|retencion|irpf|优惠|折扣|抵扣")
_CARRIED = re.compile(r"previous|brought forward|vorige|anterior|precedent|上期")


class _Sum(NamedTuple):
    amount: Decimal
    row: int
    line: str


def total(page: Page) -> Found | None:
    grand, plain, due = (_sums(page, kind) for kind in (_GRAND, _PLAIN, _DUE))
    if not (sums := grand or plain or due or _worked_out(page)):
        sums = _sums(page, _AMOUNT_ALONE)
        if len({each.amount for each in sums}) != 1:
            return None
    best = max(sums)
    for later in (each for each in plain + due if each.row > best.row and each.amount):
        between = " ".join(box.key for row in page.rows[best.row + 1 : later.row] for box in row)
        # What was called the total may still have had tax to add, or a discount to take off.
        is_more = later.amount > best.amount and not grand and not _CARRIED.search(page.keys)
        if is_more or (later.amount < best.amount and _LESS.search(between)):
            best = later
    return Found(f"{best.amount:.2f}", best.line)


def _sums(page: Page, kind: re.Pattern[str]) -> list[_Sum]:
    beside: list[_Sum] = []
    below: list[_Sum] = []
    for label in page.labels(kind):
        if kind is _PLAIN and not label.stands_alone:
            continue
        for place in _places(page, label):
            if (amount := _amount_at(place)) is None:
                continue
            if not place.is_below:
                beside.append(_Sum(amount, label.box.row, label.found("", place).line))
            elif not _heads_a_column(page, label, place, kind):
                below.append(_Sum(amount, label.box.row, label.found("", place).line))
    return beside or below


def _worked_out(page: Page) -> list[_Sum]:
    """With no label that we know: the last amount, if those above it or beside it add up to it."""
    rows = [[_amount_at(Place(box, 0)) for box in row] for row in page.rows]
    numbers = [number for number, row in enumerate(rows) if row[-1] and len(row) > 1]
    if not numbers:
        return []
    *beside, last = filter(None, rows[numbers[-1]])
    above = [rows[number][-1] or Decimal() for number in reversed(numbers[:-1])]
    is_sum = last in list(accumulate(above))[1:] or last in map(sum, combinations(beside[-5:], 2))
    line = " ".join(box.text for box in page.rows[numbers[-1]])
    return [_Sum(last, numbers[-1], line)] if is_sum and not _NOT_OWED.search(line.lower()) else []


def _places(page: Page, label: Label) -> list[Place]:
    """Past asides such as "(EUR)". A row of sums ends with the one that holds the others."""
    box, end = label.box, label.end
    while aside := _ASIDE.match(box.key, end):
        if _NET.search(aside[0]):
            return []
        end = aside.end()
    if not re.fullmatch(_CURRENCY + r"?[ :]*", box.key[end:]):
        return [Place(box, end)]
    row = []
    for each in page.beside(box):
        rest = Place(each, 0)
        while aside := _ASIDE.match(each.key, rest.start):
            rest = Place(each, aside.end())
        if _amount_at(rest) is not None:
            row.append(rest)
        elif not re.fullmatch(rf"{_CURRENCY}?|\d{{1,3}}", rest.key):
            break
    under = page.below(box)
    return row[-1:] or [Place(each, 0, True) for each in [under] if each]


def _heads_a_column(page: Page, label: Label, place: Place, kind: re.Pattern[str]) -> bool:
    further = page.below(place.box)
    is_of_items = kind in (_PLAIN, _AMOUNT_ALONE) and len(page.rows[label.box.row]) > 2
    return is_of_items or bool(further and _amount_at(Place(further, 0)) is not None)


def _amount_at(place: Place) -> Decimal | None:
    """A whole number is an amount only with its currency: it may be a count."""
    match = _AMOUNT.match(place.key)
    if not match or not (match["cents"] or match["before"] or match["after"]):
        return None
    return Decimal(re.sub(r"\D", "", match["whole"]) + "." + (match["cents"] or "").strip("-–"))
