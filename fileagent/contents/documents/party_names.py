"""What could be the name of a firm or a person, and the labels that stand before one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .page import Box, Page, words_pattern
from .wording import TITLE

FROM = words_pattern(r"""
    (?:bill(?:ed)? |invoice |receipt )?from|remit to|pay to|recu de
    seller|sold by|supplier|vendor|issued by|service provider|merchant|landlord
    bailleur(?: ou mandataire)?
    absender|verkaufer|verkauft (?:von|durch)|rechnungssteller|aussteller|lieferant|von
    emetteur|vendeur|vendu par|fournisseur|prestataire|expediteur|de|van|afzender|verkoper
    leverancier
    verkocht door|(?:datos del )?(?:emisor|vendedor|proveedor)|remitente|vendido por
    (?:销售方|销货单位|销方|收款单位|开票单位|收款方|供货单位|供应商|供方|卖方|开票方
    商户)(?:信息)?(?:名称)?(?:\([^()]*\))?
""")
TO = words_pattern(r"""
    (?:bill(?:ed)?|ship(?:ped)?|sold|invoiced?|deliver|issued) to|to|for|prepared for|received from
    (?:billing|shipping|delivery|invoice) address|customer|client[e]?|guest|buyer|recipient
    account holder
    an|kunde|rechnung an|(?:rechnungs|liefer)(?:adresse|anschrift|empfanger)|empfanger|gast
    auftraggeber
    (?:facturee?|facturer|livree?|adressee?) a|adresse de (?:facturation|livraison)|destinataire
    acheteur
    (?:factuur )?aan|klant|(?:factuur|aflever|bezorg|verzend)adres|debiteur|opdrachtgever
    klantgegevens
    (?:facturar|facturado|enviar) a|datos del (?:cliente|receptor)|destinatario|receptor|para
    titular|comprador
    direccion de (?:facturacion|envio)
    (?:购买方|购货单位|购方|客户|付款单位|付款方|交款单位|买方|需方|收货|户名|致)(?:信息)?(?:名称)?
""")
_LEGAL_FORM = re.compile(
    r"(?<=\w),? (?:gmbh(?: & co\.? kg)?|ges\.m\.b\.h\.|ag|kg|og|ohg|ug(?: \(haftungsbeschrankt\))?"
    r"|gbr|e\. ?[kuv]\.|eg|se"
    r"|ltd(?:\.$)?|limited|llc|llp|plc|inc\.?|corp\.?|corporation|(?:& )?co\.(?:,? ltd\.?)?"
    r"|pty\.? ltd\.?"
    r"|[bn]\.?v\.?|v\.?o\.?f\.?|bvba|sprl|s\.a\.u\.|s\.?a\.?r\.?l\.?|s\.?a\.?s\.?u?|eurl|sci|scop"
    r"|s\.?a\.?(?: de c\.?v\.?)?"
    r"|s\.?l\.?[up]?\.?|s\. ?coop\.?|c\.b\.|s\.?r\.?l\.?)(?![\w'])"
    r"|^(?:sarl|sas|eurl|sci|stichting) \D+"
    r"|有限(?:责任)?公司(?!.*分公司)|(?:公司|银行|医院|酒店|中心|事务所|工作室|商行|超市|[店厂局])$"
)
_SEPARATOR = re.compile(
    r" *[·•|▪∙] *| +[-–—/] +|[,;] (?!(?:inc|ltd|llc|s\.? ?[lac]|c\.b)\b)"
    r"| (?=(?:[a-z.]+ ?: |[一-龥]+:))"
)
_ARTICLE = re.compile("[a-z]+ ")  # so the name stands in a sentence
_NO_NAME = re.compile(
    r"\d{2}|^\d|[:@!?%€$£¥]|www\.|\.com\b|^\W|^(?:mr|mrs|ms|herrn?|frau|m|mme|monsieur|madame|dhr"
    r"|mevr|sra?|d|dna)\b\.? "
    r"|^(?:dear|sehr|geachte|estimad|thank|vielen|merci|bedankt|gracias|page|seite|pagina|copy"
    r"|kopie|original|paid)"
    r"|^(?:tel|fax|kvk|iban|madame|monsieur)\b|^(?:date|datum|fecha|total|description|beschreibung"
    r"|omschrijving|descripcion|designation|concepto|item|artikel)\b"
    r"|^(?:united |nederland$|deutschland$|france$|espana$|germany$|belgi\w+$|usa$)|\d[a-z]?$|尊敬"
    r"|谢谢|欢迎|税务局"
)


class Name(NamedTuple):
    text: str
    core: str  # its letters, without the legal form
    box: Box
    has_legal_form: bool


def unwrapped(page: Page, name: Name) -> str:
    """A long name, or one in large letters, may go on in the next line."""
    box = name.box
    for line in page.block(box, 1) if name.text == box.text else ():
        is_large = 1.1 * page.usual_height < box.height and not name.has_legal_form
        is_alike = abs(line.height - box.height) < 0.02 * box.height and any(names_in(line, 0))
        is_form = line.key.isascii() and _LEGAL_FORM.fullmatch(f"x {line.key}", 1)
        if is_form or (is_large and is_alike and line.top - box.bottom < box.height / 3):
            return f"{name.text} {line.text}"
    return name.text


def names_in(box: Box, start: int) -> Iterator[Name]:
    """A box's first part if it could be a name, and any other that has a legal form."""
    ends = [match.span() for match in _SEPARATOR.finditer(box.key, start)]
    for number, (end, after) in enumerate([*ends, (len(box.key), 0)]):
        key, text = box.key[start:end], box.text[start:end]
        if form := _LEGAL_FORM.search(key):
            first = len(key) - len(key[key.rfind(":", 0, form.start()) + 1 :].lstrip())
            core = key[first : form.start() if form.start() and key.isascii() else form.end()]
            name = text[first : form.end()]
            if _could_be_name(key[first : form.end()], name) and not _ARTICLE.match(name):
                yield Name(name, re.sub(r"[\W_]", "", core), box, True)
        elif not number and _could_be_name(key, text):
            is_label = TITLE.search(key) or TO.fullmatch(key) or FROM.fullmatch(key)
            if not is_label and not re.match(r" \S* ?:", box.key[end:]):
                yield Name(text, re.sub(r"[\W_]", "", key), box, False)
        start = after


def _could_be_name(key: str, text: str) -> bool:
    words = text.split()
    plain = [word for word in words if word.islower() and len(word) > 3]
    is_prose = len(words) > 7 or (words[1:] and 2 * len(plain) > len(words) - text[0].islower())
    return 2 < len(key) < 60 and not is_prose and not _NO_NAME.search(key)


def is_same(one: Name, other: Name) -> bool:
    short, long = sorted((one.core, other.core), key=len)
    return short == long or (len(short.encode()) > 4 and short in long)
