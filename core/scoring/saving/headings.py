"""What the training log's columns meant, which a single case is too small to show."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import polars as pl

from ...log import EventLog
from ...roles import Roles

_TYPES: dict[str, pl.DataType] = {"text": pl.String(), "whole": pl.Int64(), "number": pl.Float64()}
_SPELLED = r"^(0[0-9]+|True|False|TRUE|FALSE)$"


@dataclass(frozen=True, eq=False)
class Headings:
    meanings: dict[str, Any]  # the fields of `Roles`
    kinds: dict[str, str]  # of each attribute: one of `_TYPES`
    activities: tuple[str, ...]
    spelled: dict[str, str]  # by heading, a value that no JSON number or flag can stand for

    @classmethod
    def of(cls, log: EventLog) -> "Headings":
        kinds = {
            name: "whole" if kind.is_integer() else "number" if kind.is_numeric() else "text"
            for name, kind in log.attributes.schema.items()
        }
        roles = log.roles
        texts = {name: log.attributes[name] for name, kind in kinds.items() if kind == "text"}
        names = {roles.activity: log.activities, roles.resource: log.resources}
        texts |= {
            name: pl.Series(values, dtype=pl.String) for name, values in names.items() if name
        }
        texts |= dict.fromkeys(roles.case[: len(roles.case) == 1], log.case_ids)
        found = {name: _first_spelled(values.cast(pl.String)) for name, values in texts.items()}
        spelled = {name: value for name, value in found.items() if value}
        return cls(asdict(roles), kinds, log.activities, spelled)

    @property
    def roles(self) -> Roles:
        return Roles(**self.meanings)

    @property
    def types(self) -> dict[str, pl.DataType]:
        return {name: _TYPES[kind] for name, kind in self.kinds.items()}

    def applied_to(self, log: EventLog) -> EventLog:
        """A program's account stays one in a batch that is too short to give it away."""
        learned = self.roles
        accounts = tuple(sorted({*log.roles.system_accounts, *learned.system_accounts}))
        amount = log.roles.case_amount or learned.case_amount
        roles = replace(log.roles, system_accounts=accounts, case_amount=amount)
        return log if roles == log.roles else replace(log, roles=roles)


def _first_spelled(values: pl.Series) -> str:
    return "".join(values.filter(values.str.contains(_SPELLED)).head(1))
