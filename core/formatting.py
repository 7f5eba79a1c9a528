"""Numbers, times and names as people write them. Everything here returns plain text."""

import math
import re
from collections.abc import Iterable
from datetime import date, datetime

MISSING = "–"
NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"  # a pattern, for `re` and for Polars
_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
_UNITS = (("day", "d", 86400), ("hour", "h", 3600), ("minute", "min", 60), ("second", "s", 1))


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "case"), counted(1200, "activity", "activities")
    ('1 case', '1,200 activities')
    """
    return f"{count:,.0f} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """A share that never rounds to none or all unless it is.

    >>> percent(0.25), percent(0.038), percent(0.00001), percent(0.99999), percent(1)
    ('25%', '3.8%', '<0.1%', '>99.9%', '100%')
    """
    if math.isnan(share):
        return MISSING
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def number(value: float) -> str:
    """
    >>> number(20000), number(1234.5), number(0.004321)
    ('20,000', '1,234.5', '0.00432')
    """
    if math.isnan(value):
        return MISSING
    return f"{value:.3g}" if 0 < abs(value) < 1 else f"{value:z,.2f}".rstrip("0").rstrip(".")


def money(value: float, currency: str = "") -> str:
    """
    >>> money(20000), money(1234.5, "EUR"), money(0.3 - 0.1 - 0.2)
    ('20,000', '1,234.50 EUR', '0')
    """
    if math.isnan(value):
        return MISSING
    figure = f"{value:z,.2f}".removesuffix(".00") if abs(value) < 1e18 else f"{value:.3g}"
    return f"{figure} {currency}".rstrip()


def duration(seconds: float, *, short: bool = False) -> str:
    """
    >>> duration(240), duration(90000), duration(5400, short=True), duration(0.25)
    ('4 minutes', '1 day', '1.5 h', '0.25 seconds')
    """
    if math.isnan(seconds):
        return MISSING
    word, sign, size = next((unit for unit in _UNITS if abs(seconds) >= unit[2]), _UNITS[-1])
    value = seconds / size
    figure = number(round(value, 3 if abs(value) < 1 else 1 if abs(value) < 10 else 0))
    return f"{figure} {sign if short else word if figure == '1' else word + 's'}"


def day(moment: date | None) -> str:
    """
    >>> day(date(2024, 3, 4))
    '4 Mar 2024'
    """
    return f"{moment.day} {moment:%b %Y}" if moment else MISSING


def day_and_time(moment: datetime) -> str:
    """On the moment's own clock, which is named if it is known.

    >>> day_and_time(datetime.fromisoformat("2024-03-04T09:05:30Z"))
    '4 Mar 2024 at 09:05 UTC'
    """
    return f"{day(moment)} at {moment:%H:%M %Z}".rstrip()


def one_line(text: str) -> str:
    r"""Also without direction overrides, which would turn round the figures that follow a name.

    >>> one_line("\u202ePay\n12")
    'Pay 12'
    """
    return _OVERRIDES.sub("", " ".join(text.splitlines()))


def shortened(text: str, most: int = 60) -> str:
    """The text on one line, cut to at most `most` characters."""
    line = one_line(text)
    return line if len(line) <= most else line[: most - 1] + "…"


def quoted(name: str) -> str:
    """A name from the log, set off from the sentence around it."""
    return f"“{shortened(name)}”"


def listed(items: Iterable[str], joiner: str = "and", *, most: int = 5) -> str:
    """
    >>> listed("abc"), listed("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    shown = list(items)
    if len(shown) > most + 1:
        shown = [*shown[:most], f"{len(shown) - most:,} more"]
    return f"{', '.join(shown[:-1])} {joiner} {shown[-1]}" if len(shown) > 1 else "".join(shown)
