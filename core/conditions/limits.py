"""A case's amount against a limit. Without `currency`, each amount is taken as it stands."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ..amounts import case_amounts, case_currencies
from ..arrays import Floats
from ..errors import InputError, not_found
from ..formatting import money, percent
from ..log import EventLog
from .phrases import amounts, joined
from .proven import Facts, Proven, require


@dataclass(frozen=True)
class OnLimit(Proven):
    limit: float
    currency: str | None = field(default=None, kw_only=True)

    def check(self, log: EventLog) -> None:
        require(log.has_amounts, "amounts")
        if self.currency and not (case_currencies(log) == self.currency.upper()).any():
            raise not_found(
                "currency", self.currency, filter(None, case_currencies(log).unique().sort())
            )

    def _amounts(self, log: EventLog) -> Floats:
        """Rounded, so that a sum of steps that meets the limit is not just off it."""
        found = case_amounts(log).round(6)
        if self.currency:
            return np.where(case_currencies(log) == self.currency.upper(), found, np.nan)
        return found

    def _limit(self) -> str:
        return money(self.limit, self.currency or "")


@dataclass(frozen=True)
class AmountOver(OnLimit):
    kind = "amount_over"

    def facts(self, log: EventLog) -> Facts:
        return {"case": np.flatnonzero(self._amounts(log) > self.limit)}

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        return joined("The amount, ", amounts(log, facts["case"]), f", is over {self._limit()}.")

    def words(self) -> str:
        return f"the amount is over {self._limit()}"


@dataclass(frozen=True)
class JustUnder(OnLimit):
    """Below the limit by at most `margin`, a share of it."""

    kind = "just_under"
    margin: float = 0.05

    def validate(self) -> None:
        if not (0 < self.margin <= 1 and self.limit > 0):
            raise InputError("Give a limit above 0, and a margin such as 0.05 for 5% of it.")

    def facts(self, log: EventLog) -> Facts:
        found, low = self._amounts(log), round(self.limit * (1 - self.margin), 6)
        return {"case": np.flatnonzero((found >= low) & (found < self.limit))}

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        cases = facts["case"]
        gaps = amounts(log, cases, self.limit - case_amounts(log)[cases])
        return joined(
            "The amount, ", amounts(log, cases), ", is ", gaps, f" under {self._limit()}."
        )

    def words(self) -> str:
        return f"the amount is within {percent(self.margin)} under {self._limit()}"
