"""What the training log's columns meant, which a single case is too small to show."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import polars as pl

from ...log import EventLog
from ...roles import Roles

_TYPES: dict[str, pl.DataType] = {"text": pl.String(), "whole": pl.Int64(), "number": pl.Float64()}


@dataclass(frozen=True, eq=False)
class Headings:
    meanings: dict[str, Any]  # the fields of `Roles`
    kinds: dict[str, str]  # of each attribute: one of `_TYPES`
    activities: tuple[str, ...]

    @classmethod
    def of(cls, log: EventLog) -> "Headings":
        kinds = {
            name: "whole" if kind.is_integer() else "number" if kind.is_numeric() else "text"
            for name, kind in log.attributes.schema.items()
        }
        return cls(asdict(log.roles), kinds, log.activities)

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
