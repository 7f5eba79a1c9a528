"""Ready rule files for common processes, and their fitting to a log's own names."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from ...conditions.attributes import column_names
from ...errors import InputError, not_found
from ...formatting import listed, quoted
from ...log import EventLog
from .rule import Rules, rule_from

TEMPLATES = {
    "purchase_to_pay": "Purchase to pay",
    "lending": "Lending",
    "onboarding": "Account onboarding",
}
_FOLDER = Path(__file__).resolve().parents[3] / "assets" / "rule_templates"
Sort = Literal["step", "column"]
_NAMING: dict[str, Sort] = {
    **dict.fromkeys(("activity", "activities", "needs", "first", "second"), "step"),
    **dict.fromkeys(("column", "by"), "column"),
}
_BUILT_IN = ("resource", "amount", "case_id")


@dataclass(frozen=True)
class Fitted:
    rules: Rules
    left_out: dict[str, str]  # a rule's name -> why the log cannot have it


@dataclass(frozen=True)
class Template:
    name: str

    def __post_init__(self) -> None:
        if self.name not in TEMPLATES:
            raise not_found("template", self.name, TEMPLATES)

    @cached_property
    def names(self) -> dict[str, Sort]:
        """The steps and columns that it speaks of."""
        return {name: sort for table in self._tables for name, sort in _names_in(table)}

    def guess(self, log: EventLog) -> dict[str, list[str]]:
        """For each of `names`, the log's that are the same or a known other name for it."""
        others = _read("other_names")
        guesses = {}
        for name, sort in self.names.items():
            meant = {_folded(one) for one in (name, *others.get(name, ()))}
            known = log.activities if sort == "step" else column_names(log)
            guesses[name] = [one for one in known if _folded(one) in meant][
                : None if sort == "step" else 1
            ]
        return guesses

    def fit(self, log: EventLog, names: Mapping[str, str | list[str]] | None = None) -> Fitted:
        """`names` says what the log calls a step or column, where `guess` is wrong."""
        matched = self.guess(log)
        for name, own in (names or {}).items():
            if name not in matched:
                raise not_found("step or column of this template", name, matched)
            matched[name] = _as_list(own)
            known = log.activities if self.names[name] == "step" else column_names(log)
            for unknown in (one for one in matched[name] if one not in known):
                raise not_found(self.names[name], unknown, known)
        rules, left_out = [], {}
        for number, table in enumerate(self._tables, start=1):
            try:
                rule = rule_from(_renamed(table, matched), number)
                rule.condition.check(log)
                rules.append(rule)
            except InputError as error:
                left_out[table["name"]] = str(error)
        return Fitted(tuple(rules), left_out)

    @cached_property
    def _tables(self) -> list[dict[str, Any]]:
        return list(_read(self.name)["rule"])


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _names_in(table: dict[str, Any]) -> Iterator[tuple[str, Sort]]:
    for key, value in table.items():
        if key in _NAMING:
            yield from ((name, _NAMING[key]) for name in _as_list(value) if name not in _BUILT_IN)
    for part in table.get("conditions", ()):
        yield from _names_in(part)


def _renamed(table: dict[str, Any], matched: dict[str, list[str]]) -> dict[str, Any]:
    """Of steps that stand for each other, one match is enough. Every column needs its own."""
    renamed = dict(table)
    for key in (key for key in table if key in _NAMING):
        wanted = _as_list(table[key])
        own = [one for name in wanted for one in matched.get(name, [name])]
        lacking = [name for name in wanted if not matched.get(name, [name])]
        if not own or (lacking and _NAMING[key] == "column"):
            raise InputError(
                f"No {_NAMING[key]} is matched to {listed(map(quoted, lacking), 'or')}."
            )
        renamed[key] = own[0] if len(own) == 1 else own
    if "conditions" in table:
        renamed["conditions"] = [_renamed(part, matched) for part in table["conditions"]]
    if table["kind"] == "rework" and isinstance(steps := renamed.get("activity"), list):
        parts = [{"kind": "rework", "times": table.get("times", 2), "activity": a} for a in steps]
        return {"name": table["name"], "kind": "or", "conditions": parts}
    return renamed
