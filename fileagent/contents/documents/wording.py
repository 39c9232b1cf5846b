"""Words that several facts need, in English, Chinese, German, French, Dutch and Spanish.

All patterns in this package are written in lower case and without accents, as `Box.key` is.
"""

from .page import words_pattern

DOCUMENT = (
    r"(?:invoice|receipt|credit (?:note|memo)|statement|bill|document|folio|certificate"
    r"|[a-z]*(?:rechnung|gutschrift|quittung|beleg|auszug|bescheid)s?|(?:kassen|kassa)?bon"
    r"|facture|avoir|recu|ticket|releve|justificatif|avis|quittance"
    r"|note(?: d'honoraires| de credit)?"
    r"|[a-z]*(?:factuur|nota|afschrift|afrekening)|kwitantie|declaratie"
    r"|factura(?: simplificada| rectificativa)?|recibo|extracto|abono|nota de credito|documento"
    r"|(?:inv|re|rg|rechn|fact|fra|doc)\.)"
)
NUMBER = r"(?:number|nummer|numero|num\.?|nr\.?|nro\.?|n\.? ?o\.?|#|id)"
TITLE = words_pattern(f"{DOCUMENT}|quot(?:e|ation)|estimate|devis|发票|收据|账单|小票|对账单|通知")
