"""Calendar dates, and the order of day and month that a whole column implies."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from ...errors import ChoiceNeededError, InputError
from ...formatting import day, quoted

Readings = dict[str, date]  # an order of the parts, such as "dmy", -> the date it gives
ANY_ORDER = "any"
ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first", "ydm": "year, day, month"}

# English, German, Dutch, French, Spanish, Portuguese and Italian, without accents.
_MONTH_STARTS = (
    "jan ene gen",
    "feb fev",
    "mar mrz mrt maa maer",
    "apr avr abr",
    "may mai mei mag",
    "jun juin giu",
    "jul juil lug",
    "aug aou ago",
    "sep set",
    "oct okt out ott",
    "nov",
    "dec dez dic",
)
_MONTHS = [(tuple(starts.split()), month) for month, starts in enumerate(_MONTH_STARTS, start=1)]
_ISO = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")
_FILLER = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\b(de|of|at)\b")


def date_readings(text: str) -> Readings:
    """Every way to read a date.

    >>> sorted(date_readings("03/04/2024")), date_readings("4 March 2024")
    (['dmy', 'mdy'], {'any': datetime.date(2024, 3, 4)})
    """
    if len(text) > 60:
        return {}
    if iso := _ISO.fullmatch(text):
        return _readings(iso.groups())
    if not text.isascii():
        text = re.sub("[年月日]", " ", text)
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    text = _FILLER.sub(" ", text.lower()).strip()
    if re.fullmatch(r"[0-9]{8}", text):
        split = (text[:2], text[2:4], text[4:])
        return _readings((text[:4], text[4:6], text[6:])) or _readings(split)
    if not re.fullmatch(r"[a-z0-9\s/.,-]+", text):
        return {}
    return _readings(tuple(re.findall(r"[0-9]+|[a-z]+", text)))


def _readings(parts: tuple[str, ...]) -> Readings:
    if len(parts) != 3:
        return {}
    named = [position for position, part in enumerate(parts) if part.isalpha()]
    if len(parts[0]) == 4 and parts[0].isdigit():
        # Nobody writes year, day, month, so that reading has to be asked for.
        orders = {ANY_ORDER: "ymd", "ydm": "ydm"}
    elif named:
        orders = {ANY_ORDER: "mdy" if named == [0] else "dmy"}
    else:
        orders = {order: order for order in ("dmy", "mdy", "ymd")}
    found = {name: _date(dict(zip(order, parts, strict=True))) for name, order in orders.items()}
    return {name: value for name, value in found.items() if value}


def _date(parts: dict[str, str]) -> date | None:
    year, month, day_number = parts["y"], parts["m"], parts["d"]
    if len(year) not in (2, 4) or len(day_number) > 2:
        return None
    try:
        by_name = (number for starts, number in _MONTHS if month.startswith(starts))
        month_number = int(month) if len(month) <= 2 else next(by_name, 0)
        century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
        return date(century + int(year), month_number, int(day_number))
    except ValueError:
        return None


def read_date(readings: Readings, order: str | None) -> date | None:
    return readings.get(order or ANY_ORDER) or readings.get(ANY_ORDER)


def order_of(date_format: str) -> str:
    """The order of parts in a format such as `dmy`, `DD/MM/YYYY` or `%d.%m.%Y %H:%M`."""
    words = {"dayfirst": "dmy", "monthfirst": "mdy", "yearfirst": "ymd", "iso": "ymd"}
    if order := words.get(re.sub(r"[\W_\d]", "", date_format.lower())):
        return order
    if "%" in date_format:
        spelled = date_format.replace("%F", "%Y%m%d").replace("%D", "%m%d%y").replace("%j", "%m%d")
        letters = "".join(re.findall(r"%-?([demyYbB])", spelled)).lower()
        letters = letters.replace("b", "m").replace("e", "d")
    else:
        letters = "".join(re.findall("[dmy]", date_format.lower()))
    order = "".join(dict.fromkeys(letters))
    if order not in ORDERS:
        raise InputError(
            f"--date-format {quoted(date_format)} does not say the order of day, month and year. "
            "Give dmy, mdy, ymd or a pattern such as %d/%m/%Y."
        )
    return order


def settle_order(dates: Iterable[tuple[str, Readings]], column: str) -> str | None:
    """The one order that reads every date; None where no date depends on it."""
    open_ones = {text: readings for text, readings in dates if readings.keys() - {ANY_ORDER, "ydm"}}
    if not open_ones:
        return None
    orders = [order for order in ORDERS if all(order in it for it in open_ones.values())]
    if "ymd" in orders and len(orders) > 1:
        # Two-digit years. Days taken for years scatter a log over decades.
        spans = {order: _span([it[order] for it in open_ones.values()]) for order in orders}
        if spans["ymd"] > 365 and spans["ymd"] > 3 * min(spans.values()):
            orders.remove("ymd")
    disputed = [text for text, it in open_ones.items() if len({it[order] for order in orders}) != 1]
    if not disputed:
        return orders[0]
    if orders:
        example = min(disputed)
        raise ChoiceNeededError(
            f"The dates in the column {quoted(column)}, such as {quoted(example)}, "
            "can be read in more than one way.",
            setting="date_format",
            choices={order: _meaning(order, open_ones[example][order]) for order in orders},
        )
    raise _mixed(open_ones, column)


def _span(dates: list[date]) -> int:
    return (max(dates) - min(dates)).days


def _meaning(order: str, value: date) -> str:
    return f"{ORDERS[order]}, which gives {day(value)}"


def _mixed(dates: dict[str, Readings], column: str) -> ChoiceNeededError:
    fits = {order: sum(order in readings for readings in dates.values()) for order in ORDERS}
    usual = max(fits, key=lambda order: fits[order])
    odd = min(text for text, readings in dates.items() if usual not in readings)
    other = next(iter(dates[odd]))
    example = min(t for t, readings in dates.items() if usual in readings and other not in readings)
    return ChoiceNeededError(
        f"The column {quoted(column)} mixes dates such as {quoted(example)} and {quoted(odd)}. "
        "Mend the file, or choose one order and leave the other dates empty.",
        setting="date_format",
        choices={order: ORDERS[order] for order in (usual, other)},
    )
