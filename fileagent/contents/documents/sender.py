"""Who issued a document. Few label it, so each name on the page gathers evidence."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .page import Box, Found, Page
from .party_names import FROM, TO, Name, is_same, names_in, unwrapped

_ENOUGH, _LEAD = 3.0, 1.0
_POSTAL = re.compile(
    r"\b\d{4,5}\b ?[a-z]|[a-z] \d{5}\b|\b[a-z]{1,2}\d\w? \d[a-z]{2}\b|[路街道]\d+ ?号"
)
_OF_A_FIRM = re.compile(
    r"www\.|\b(?:tel|phone|telefon|fax|iban|kvk|siret|siren|rcs|hrb|abn|ein|registered|capital|nif"
    r"|cif|uid|ust-id|hst|gst)\b"
)
_ATTENTION = re.compile(
    r"^(?:attn|attention|t\.a\.v|z\. ?hd?|a l'attention|c/o|herrn?|frau|a/a|att\.)"
)
_DOMAIN = re.compile(
    r"(?:@|www\.|//)([a-z\d-]{4,})\.|\b([a-z\d-]{4,})\.(?:com|example|de|fr|nl|es|co)\b"
)
_NAMED = re.compile(r"(?:(?<![一-龥])名 ?|^)称 ?:", re.MULTILINE)
_INITIAL = re.compile(r"[A-Z]\. \w+$")
_BANK = re.compile(r"bank|banque|banco|sparkasse|银行")
_YOUR = re.compile(r"\b(?:your|ihre|votre|uw|su) (?:vat|uid|ust|tva|btw|nif)")
_CLOSING = re.compile(
    r"regards|sincerely|faithfully|gru(?:ß|ss)e|salutations|cordialement|groet|atentamente"
)


def sender(page: Page) -> Found | None:
    recipients = _recipients(page)
    names = [name for box in page.boxes for name in names_in(box, 0)]
    if name := _labelled(page) or _by_evidence(page, names, recipients):
        fuller = (each for each in names if each.has_legal_form and is_same(each, name))
        name = name if name.has_legal_form else next(fuller, name)
        return Found(unwrapped(page, name), name.box.text)
    return None


def _headed_by(page: Page, pattern: re.Pattern[str]) -> Iterator[tuple[Box, int]]:
    """Where the name starts after each label that is a heading, or has a colon."""
    for label in page.labels(pattern):
        rest = label.box.key[label.end :].strip()
        is_phrase = " " in label.box.key[label.start : label.end] and pattern is FROM
        if label.start == 0 and (rest[:1] in ":" or is_phrase):
            places = page.places(label)
            is_heading = len(places) == 2 and (
                places[0].box.left - label.box.right > 6 * label.box.height
                or TO.match(places[0].key)
                or FROM.match(places[0].key)
            )
            yield from ((place.box, place.start) for place in places[bool(is_heading) :][:1])


def _labelled(page: Page) -> Name | None:
    for box, start in _headed_by(page, FROM):
        if name := next(names_in(box, start), None):
            return name
    # A VAT 发票 names the buyer and then the seller, beside headings that run down the page.
    named = [place for label in page.labels(_NAMED) for place in page.places(label)[:1]]
    if len(named) >= 2 and re.search("销.*售|销货", page.keys, re.DOTALL):
        return next(names_in(named[-1].box, named[-1].start), None)
    return None


def _recipients(page: Page) -> set[Box]:
    boxes = {box for box, _ in _headed_by(page, TO)}
    boxes |= {page.above(box) or box for box in page.boxes if _ATTENTION.match(box.key)}
    return boxes | {line for box in boxes for line in page.block(box, 2)}


def _by_evidence(page: Page, names: list[Name], recipients: set[Box]) -> Name | None:
    addressed = (n for n in names if n.box in recipients and n.box.row < 0.6 * len(page.rows))
    theirs = {name.core for name in addressed if name.has_legal_form}
    names = [name for name in names if name.box not in recipients and name.core not in theirs]
    domains = {(one or other).replace("-", "") for one, other in _DOMAIN.findall(page.keys)}
    signs: dict[Name, dict[str, float]] = defaultdict(dict)
    first = next((name for name in names if _could_head(page, name)), None)
    for number, name in enumerate(names):
        if number < 8 or name.has_legal_form or name.box.row > len(page.rows) - 6:
            same = next((known for known in signs if is_same(known, name)), name)
            own = _signs(page, name, domains, is_first=name is first)
            if same is not name and "it comes first" not in signs[same]:
                own.pop("it stands at the foot", 0)  # a payment slip repeats the payer
            signs[same] |= own
            if same is not name:
                signs[same]["it is repeated"] = 1
    ranked = sorted(((sum(own.values()), name) for name, own in signs.items()), key=lambda r: -r[0])
    issuers = [name for _, name in ranked if name.has_legal_form and _states_itself(signs[name])]
    is_brand = ranked and not (ranked[0][1].has_legal_form or _states_itself(signs[ranked[0][1]]))
    if len(issuers) == 1 and is_brand:
        return issuers[0]  # the firm behind a brand
    best, second = [*(score for score, _ in ranked), 0, 0][:2]
    return ranked[0][1] if best >= _ENOUGH and best - second >= _LEAD else None


def _could_head(page: Page, name: Name) -> bool:
    """Below a letterhead that is a picture, the first name is the recipient's."""
    is_high = name.box.top - name.box.row * name.box.height < 9 * page.usual_height
    is_firm = name.has_legal_form or name.box.row < 2 or _POSTAL.search(_block(page, name.box))
    return bool(is_high and is_firm and not _INITIAL.match(name.text))


def _block(page: Page, box: Box) -> str:
    return " ".join(line.key for line in page.block(box, 5))


def _states_itself(signs: dict[str, float]) -> bool:
    marks = "a firm's details follow", "it starts a return address or a footer"
    return any(mark in signs for mark in marks) and min(signs.values()) > 0


def _signs(page: Page, name: Name, domains: set[str], is_first: bool) -> dict[str, float]:
    box, above = name.box, page.above(name.box)
    block = _block(page, box)
    is_at_top, is_at_foot = box.row < 6, box.row >= max(len(page.rows) - 4, 8)
    is_at_foot &= not re.search(
        r"\d[.,]\d\d ?\S?$", page.rows[box.row][-1].key
    )  # a statement's entry
    starts_block = is_first or not above or box.top - above.bottom > box.height / 2
    has_address = _POSTAL.search(box.key) and (
        name.has_legal_form or re.search(r"\d[^\d/]+\d{4}", box.key)
    )
    has_details = starts_block and (_OF_A_FIRM.search(block) or "@" in block)
    heads_address = starts_block and _POSTAL.search(block)
    is_firm = name.has_legal_form or has_details
    is_run_on = has_address or _OF_A_FIRM.search(box.key)
    is_spelled = len(name.core) > 3 and any(d in name.core or name.core in d for d in domains)
    signs = {
        "it has a legal form": (name.has_legal_form, 0.5),
        "it comes first": (is_first and is_at_top, 2.5 if box.row < 2 else 1.5),
        "it is large": (is_at_top and box.height > 1.2 * page.usual_height, 2),
        "a web address spells it": (is_spelled, 3),
        "it starts a return address or a footer": (is_run_on, 2.5),
        "it stands at the foot": (is_at_foot and (is_firm or heads_address), 3.5 if is_firm else 2),
        "it heads an address": (heads_address, 1),
        "a firm's details follow": (has_details, 1.5),
        "it signs": (above and _CLOSING.search(above.key), 1.5),
        "it is where the money goes": (not is_at_top and _BANK.search(name.core), -3),
        "it is spoken to": (_YOUR.search(block), -1.5),
    }
    return {sign: weight for sign, (holds, weight) in signs.items() if holds}
