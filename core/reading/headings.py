"""What a column's heading says about its role.

Each role has patterns from the surest to the weakest, matched against the whole of `words`.
"""

import re
import unicodedata

_ID = r"(?:id|no|nr|num|number|key|ref|reference|code|nummer)"
_THING = (
    r"(?:purchase order|purchase requisition|sales order|order|po|invoice|inv|ticket|application"
    r"|claim|request|requisition|incident|patient|loan|document|doc|transaction|tx|txn|payment"
    r"|session|lead|job|shipment|contract|issue|process|workflow|beleg|auftrag|bestellung)"
)
_WHEN = r"(?:timestamp|time stamp|date ?time|date and time|time|date|ts|datum|zeit)"
_PARTY = (
    r"(?:customer|client|vendor|supplier|merchant|payee|payer|card|account|bank account|iban"
    r"|device|terminal|email|e mail|ip|ip address|address|phone|kunde|lieferant)"
)

_PATTERNS = {
    "case": (
        rf"case concept name|case ?{_ID}",
        rf"case|trace(?: ?{_ID})?|process instance(?: {_ID})?|case name|case identifier",
        rf"(?:fall|vorgangs?|zaak|caso|cas|dossier) ?{_ID}?|.* case {_ID}|case {_ID} .*",
        rf"{_THING} ?{_ID}|{_ID} {_THING}",
        rf"{_THING}|.* {_THING} {_ID}|(?:bestell|auftrags|rechnungs){_ID}|ebeln|belnr",
    ),
    "id": (rf"{_ID}|.* {_ID}",),
    "activity": (
        r"concept name",
        r"activity(?: ?(?:name|en|label))?",
        r"(?:event|task|step|action|operation|process step)(?: ?name)?|aktivitat|activiteit"
        r"|activite|actividad|atividade|attivita|tatigkeit|schritt|what",
        r"(?:activity|event|task|step|action) (?:type|description|code|de)|stage|milestone",
    ),
    "timestamp": (
        r"time timestamp|time ?stamp|event ?" + _WHEN + r"|zeitstempel|horodatage",
        rf"(?:complete|completed|completion|end|ended|finish|finished) ?(?:{_WHEN}|at|on)?",
        r"date ?time|date and time|.* (?:time ?stamp|date ?time)|time ?stamp .*|when",
        rf"date|datum|fecha|data|(?:activity|step|posting|transaction|change) {_WHEN}",
        rf"{_WHEN}|day|(?:created|changed|occurred|logged) (?:at|on)",
    ),
    "start": (
        rf"(?:time |activity |event )?(?:start|started|begin|beginn) ?(?:{_WHEN}|at|on)?",
        rf"{_WHEN} (?:start|started|begin)",
    ),
    "clock": (r".*(?:time|zeit|heure|hora|tijd).*",),
    "dated": (r".*(?:date|datum|timestamp)|(?:date|datum) .*|.*ed (?:at|on)",),
    "not a step": (
        r"(?:.* )?(?:due|deadline|birth|birthday|dob|expiry|expires|expected|planned|valid"
        r"|export|exported|extracted)(?: .*)?",
    ),
    "resource": (
        r"org resource|resource|ressource|performer|performed by|originator",
        rf"(?:resource|user|employee|agent|operator|clerk|staff|worker|actor) ?(?:name|{_ID})?",
        r"(?:executed|changed|done|handled|processed|modified|created|entered|posted) by|who|person"
        r"|benutzer|bearbeiter|mitarbeiter|medewerker|gebruiker|utilisateur|usuario",
    ),
    "amount": (
        r"amount|betrag|bedrag|montant|importe|valor|netwr|wrbtr|dmbtr",
        r"(?:.* )?(?:amount|amt|net worth|betrag)(?: .*)?",
        rf"(?:(?:{_THING}|net|gross|total) )?(?:value|total|sum)(?: (?:in )?[a-z]{{3}})?",
        r"revenue|(?:total )?price|(?:cost total|total costs?|costs?)",
    ),
    "part of an amount": (r"(?:.* )?(?:tax|vat|discount|fee|freight|open|paid|due|limit)(?: .*)?",),
    "currency": (r"(?:.* )?(?:currency|ccy|waers|wahrung|valuta|devise|moneda)(?: code| key)?",),
    "transition": (r"(?:.* )?life ?cycle(?: (?:transition|id|status|state))?",),
    "instance": (r"concept instance|activity instance(?: id)?",),
    "label": (
        r"(?:.* )?(?:is ?)?(?:fraud|fraudulent)(?: (?:flag|label|ind|indicator|found|reported))?",
        r"(?:is )?(?:label|anomaly|anomalous|suspicious)",
        r"class|target",
    ),
    "outcome": (
        r"(?:.* )?(?:status|decision|outcome|result|verdict|resolution|disposition|chargeback"
        r"|fraud|fraudulent|isfraud|label|anomaly|ground truth|last phase|final state"
        r"|entscheidung|ergebnis)(?: .*)?",
    ),
    # A person's circumstances are known beforehand, whatever they are called.
    "circumstance": (r".*(?:marital|civil|employment|housing|residen\w+|tax|vat) status",),
    "entity": (rf"(?:.* )?{_PARTY}(?: ?(?:{_ID}|name))?",),
    "bookkeeping": (
        r"variant(?: index)?|sorting|(?:case |row )?index|unnamed \d+|row(?: number)?"
        rf"|(?:event|row|line) ?{_ID}|identity id|source row|seq|sequence(?: {_ID})?",
    ),
    "code": (
        rf"(?:.* )?(?:{_ID}|zip|postcode|type|resource|actor|user|by|document|category|item"
        r"|company|plant|branch|cent(?:er|re))|id.*",
    ),
}
# pm4py and Disco prefix these with "case".
_MAY_DESCRIBE_A_CASE = ("amount", "label", "bookkeeping")
_COMPILED = {role: [re.compile(p) for p in patterns] for role, patterns in _PATTERNS.items()}


def words(heading: str) -> str:
    """
    >>> words("_CASE_KEY"), words("vendorNum"), words("Aktivität"), words("(case) Company")
    ('case key', 'vendor num', 'aktivitat', 'case company')
    """
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading[:200]))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).replace("#", " no ")
    return " ".join(re.findall(r"[a-z0-9]+", spaced.lower()))


def sureness(role: str, heading: str) -> int | None:
    """0 for the surest heading for this role, more for weaker ones, None for no match."""
    name = words(heading)
    if role in _MAY_DESCRIBE_A_CASE:
        name = name.removeprefix("case ")
    for level, pattern in enumerate(_COMPILED[role]):
        if pattern.fullmatch(name):
            return level
    return None


def suggests(role: str, heading: str) -> bool:
    return sureness(role, heading) is not None


def candidates(role: str, headings: list[str]) -> list[str]:
    """The headings that suggest this role, surest first."""
    levels = {heading: sureness(role, heading) for heading in headings}
    return sorted((h for h in headings if levels[h] is not None), key=lambda h: levels[h] or 0)
