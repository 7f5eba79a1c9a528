"""A rule is a condition with a name. A rule file holds them as `[[rule]]` tables."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ...conditions.condition import Condition
from ...conditions.segment import InSegment
from ...conditions.vocabulary import condition_from, table_of, tables_as_toml
from ...errors import InputError
from ...formatting import quoted
from ...log import EventLog
from ...settings_files import parse_tables, read_settings_file

MAX_RULES = 200


@dataclass(frozen=True)
class Rule:
    """A case that meets the condition is a hit."""

    name: str
    condition: Condition

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InputError('A rule needs a name, such as name = "Paid twice".')

    def check(self, log: EventLog) -> None:
        try:
            self.condition.check(log)
        except InputError as error:
            raise InputError(f"Rule {quoted(self.name)}: {error}") from error


Rules = tuple[Rule, ...]


def load_rules(path: str | PathLike[str]) -> Rules:
    """The `[[rule]]` tables of a TOML file."""
    return parse_rules(read_settings_file(Path(path)))


def save_rules(rules: Iterable[Rule], path: str | PathLike[str]) -> None:
    Path(path).write_text(rules_as_toml(rules), encoding="utf-8")


def parse_rules(content: bytes) -> Rules:
    tables = parse_tables(content, "rule")
    return as_rules(rule_from(table, number) for number, table in enumerate(tables, start=1))


def rules_as_toml(rules: Iterable[Rule]) -> str:
    tables = ({"name": "", **table_of(rule.condition)} | {"name": rule.name} for rule in rules)
    return tables_as_toml("rule", tables)


def as_rules(rules: Iterable[Rule]) -> Rules:
    """Refuses too many, and two of one name, whose hits could not be told apart."""
    found = tuple(rules)
    if len(found) > MAX_RULES:
        raise InputError(f"There are more than the limit of {MAX_RULES} rules.")
    for name, count in Counter(rule.name for rule in found).items():
        if count > 1:
            raise InputError(f"Two rules are named {quoted(name)}. Give each its own name.")
    return found


def rule_from(table: Any, number: int) -> Rule:
    """One without a name is named after what it looks for."""
    values = {key.lower(): value for key, value in table.items()} if isinstance(table, dict) else {}
    name = values.get("name")
    if values.get("kind") != InSegment.kind:
        values.pop("name", None)
    try:
        condition = condition_from(values)
        return Rule(str(condition) if name is None else name, condition)
    except InputError as error:
        raise InputError(f"Rule {quoted(str(name)) if name else number}: {error}") from error
