"""Whether two wordings of a sentence give the same figures, dates, names and sample result."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from ..formatting import one_line
from .documents import MONTHS

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_STATED = re.compile(
    rf"""“(?P<name>[^“”]*)”
    |(?P<result>(within|above)\ the\ tolerable|No\ conclusion\ yet)
    |(?P<iso>\d{{4}}-\d\d-\d\d)
    |(?P<day>\d\d?)\ (?P<month>{"|".join(MONTHS)})[a-z]*\ (?P<year>\d{{4}})
    |(?P<clock>\d\d?:\d\d)(?P<second>:\d\d(\.\d+)?)?
    |(?P<number>((?<![\w-])[-−])?\d{{1,30}}(,\d{{3}}){{0,10}}(\.(?P<decimals>\d{{1,30}}))?)
     (?P<unit>%|\ (days?|d|hours?|h|minutes?|min|seconds?|s)\b)?""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class _Stated:
    kind: str
    value: str | float
    rounding: float = 0  # how far the true value may lie from it

    def agrees_with(self, other: "_Stated") -> bool:
        if isinstance(self.value, str) or isinstance(other.value, str):
            shorter, longer = sorted((str(self.value), str(other.value)), key=len)
            is_cut = shorter.endswith("…") and longer.startswith(shorter[:-1]) and len(shorter) > 20
            return self == other or is_cut
        is_near = abs(self.value - other.value) <= max(self.rounding, other.rounding) * 1.000001
        return self.kind == other.kind and is_near


def words_of(sentence: str) -> str:
    """The sentence without what it states."""
    return _STATED.sub("#", sentence)


def contradicts(recorded: str, recomputed: str) -> bool:
    """Whether a figure, date or name was replaced by another. A wording may add or drop one.

    >>> contradicts("Waits 1.5 hours; 4 of 994 cases do.", "4 cases wait 90 min or more.")
    False
    >>> contradicts("Waits 1.5 hours; 4 of 994 cases do.", "5 cases wait 90 min or more.")
    True
    """
    theirs, ours = (list(map(_stated, _STATED.finditer(text))) for text in (recorded, recomputed))
    if words_of(recorded) == words_of(recomputed):
        return not all(map(_Stated.agrees_with, theirs, ours))
    return bool(_unmatched_kinds(theirs, ours) & _unmatched_kinds(ours, theirs))


def paired_sentences(recorded: list[str], recomputed: list[str]) -> list[tuple[str, str]]:
    """Those that differ, each with the most alike of the others, or with "" if there is none."""
    theirs, ours = _without(recorded, recomputed), _without(recomputed, recorded)
    if len(theirs) == len(ours):
        return list(zip(theirs, ours, strict=True))
    pairs = []
    for sentence in theirs:
        alike = get_close_matches(sentence, ours, n=1, cutoff=0.5)
        pairs.append((sentence, ours.pop(ours.index(alike[0])) if alike else ""))
    return pairs + [("", sentence) for sentence in ours]


def _without(sentences: list[str], others: list[str]) -> list[str]:
    known = set(others)
    return [sentence for sentence in sentences if sentence not in known]


def _unmatched_kinds(these: list[_Stated], others: list[_Stated]) -> set[str]:
    """A wording may repeat a name, but each number needs a match of its own."""
    kinds, left = set(), list(others)
    for one in these:
        if (match := next(filter(one.agrees_with, left), None)) is None:
            kinds.add(one.kind)
        elif one.kind != "name":
            left.remove(match)
    return kinds


def _stated(match: re.Match[str]) -> _Stated:
    if (name := match["name"]) is not None:
        is_number = re.fullmatch("[0-9]{1,15}", name)  # which another wording may not quote
        return _Stated("number", int(name)) if is_number else _Stated("name", one_line(name))
    if match["result"]:
        return _Stated("result", match["result"])
    if match["iso"]:
        return _Stated("date", match["iso"])
    if match["month"]:
        month = MONTHS.index(match["month"]) + 1
        return _Stated("date", f"{match['year']}-{month:02}-{int(match['day']):02}")
    if match["clock"]:
        hour, minute = map(int, match["clock"].split(":"))
        if not match["second"]:
            return _Stated("clock", hour * 3600 + minute * 60 + 30, 30)
        return _Stated("clock", hour * 3600 + minute * 60 + int(match["second"][1:3]))
    value = float(match["number"].replace(",", "").replace("−", "-"))
    rounding, unit = 0.5 / 10 ** len(match["decimals"] or ""), (match["unit"] or "").strip()
    if unit in ("", "%"):
        return _Stated(unit or "number", value, rounding)
    return _Stated("duration", value * _SECONDS[unit[0]], rounding * _SECONDS[unit[0]])
