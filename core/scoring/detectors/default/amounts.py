"""Amounts that are out of line: with all cases, with their own party's, or within the case."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ....amounts import case_amounts, case_currencies, cases_with_varying_amount, event_currencies
from ....arrays import Floats, Ints
from ....features.feature import Feature
from ....formatting import counted, money, quoted
from ....log import EventLog
from ....memo import per_log
from .columns import attribute
from .evidence import Reason
from .frame import recoded
from .measures import Measure, Readings, Standing
from .steps import Steps

_FEWEST_OTHER_CASES = 2
_UNITS = 2.0**32  # whole numbers add up to the same in any order


def amount_measures(steps: Steps, parties: Iterable[Measure]) -> list[Measure]:
    log = steps.log
    if not log.has_amounts:
        return []
    measures: list[Measure] = [Amount(case_currencies(log).unique().sort()), *parties]
    return [*measures, AmountChange()] if cases_with_varying_amount(log) else measures


def _scaled(amounts: Floats) -> Floats:
    """Like a logarithm, but for zero and credits too."""
    return np.arcsinh(amounts)


def _amount_of(log: EventLog, case: int) -> tuple[str, str]:
    currency = case_currencies(log)[case]
    return money(case_amounts(log)[case], currency), currency


@dataclass(frozen=True, eq=False)
class Amount:
    currencies: pl.Series

    name = kind = "amount"
    weights = (1.0, 0.1)
    least_spread = 0.25

    def read(self, steps: Steps) -> Readings:
        currency = recoded(case_currencies(steps.log), self.currencies)
        return Readings.of(steps, _scaled(case_amounts(steps.log)), currency, of_cases=True)

    def reason(self, steps: Steps, standing: Standing) -> Reason:
        amount, currency = _amount_of(steps.log, int(steps.case[standing.event]))
        cases = f"cases in {currency}" if len(self.currencies) > 1 else "cases"
        sentence = (
            f"The amount is {amount}; {standing.share} {cases} have this much or "
            f"{'more' if standing.is_high else 'less'} "
            f"(typical: {money(math.sinh(standing.median))})."
        )
        return Reason(sentence, (), Feature("amount", currency))


@per_log
def _parties(log: EventLog, column: str) -> pl.Series:
    """Each case's first party, with its currency, since amounts in two cannot be compared."""
    named = pl.DataFrame({"case": log.case, "party": attribute(log, column).cast(pl.String)})
    firsts = named.drop_nulls().unique("case", keep="first")
    parties = pl.repeat(None, log.n_cases, dtype=pl.String, eager=True)
    return parties.scatter(firsts["case"], firsts["party"]) + "\n" + case_currencies(log)


def party_totals(log: EventLog, column: str) -> pl.DataFrame:
    """Each `party`, with its `cases` that have an amount and their scaled total in `units`."""
    units = pl.Series(_scaled(case_amounts(log)) * _UNITS, nan_to_null=True).round().cast(pl.Int64)
    cases = pl.DataFrame({"party": _parties(log, column), "units": units}).drop_nulls("party")
    return cases.group_by("party").agg(cases=pl.col("units").count(), units=pl.col("units").sum())


@dataclass(frozen=True, eq=False)
class AmountOfParty:
    """The amount beside those of the same customer's or vendor's other cases."""

    column: str
    parties: pl.Series
    cases: Floats  # of each party, and none for a party that is new
    totals: Floats  # of their scaled amounts

    kind = "amount"
    weights = (1.0, 0.0)
    least_spread = 0.25

    @property
    def name(self) -> str:
        return f"amount of {self.column}"

    @classmethod
    def of(cls, column: str, parts: Iterable[pl.DataFrame]) -> "AmountOfParty":
        """From the `party_totals` of a log, or of each of its partitions."""
        table = pl.concat(parts).group_by("party").sum().sort("party")
        cases, units = (np.append(table[name].to_numpy(), 0.0) for name in ("cases", "units"))
        return cls(column, table["party"], cases, units / _UNITS)

    def read(self, steps: Steps) -> Readings:
        party, amounts = _party_codes(steps.log, self), _scaled(case_amounts(steps.log))
        others = self.cases[party] - steps.is_linked
        usual = (self.totals[party] - steps.is_linked * amounts) / np.maximum(others, 1)
        # The mean of few cases is itself uncertain.
        gap = (amounts - usual) / np.sqrt(1 + 3 / np.maximum(others, 1))
        return Readings.of(
            steps, np.where(others >= _FEWEST_OTHER_CASES, gap, np.nan), of_cases=True
        )

    def reason(self, steps: Steps, standing: Standing) -> Reason:
        case = int(steps.case[standing.event])
        (amount, currency), party = _amount_of(steps.log, case), _party_codes(steps.log, self)[case]
        name = self.parties[int(party)].rpartition("\n")[0]
        usual = money(math.sinh(self.totals[party] / self.cases[party]))
        sentence = (
            f"The amount is {amount}, where the {counted(self.cases[party], 'case')} of "
            f"{quoted(self.column)} {quoted(name)} are typically {usual}; "
            f"{standing.share} cases exceed what is typical for theirs by this much."
        )
        return Reason(sentence, (), Feature("amount", currency))


@per_log
def _party_codes(log: EventLog, measure: AmountOfParty) -> Ints:
    return recoded(_parties(log, measure.column), measure.parties)


@dataclass(frozen=True)
class AmountChange:
    """A step's amount beside the one before it in the case."""

    name, kind = "amount change", "amount"
    weights = (1.0, 0.3)
    least_spread = 0.1

    def read(self, steps: Steps) -> Readings:
        amounts, earlier = _with_earlier(steps.log, steps)
        change = np.where(earlier >= 0, _scaled(amounts) - _scaled(amounts[earlier]), np.nan)
        return Readings.of(steps, change, steps.activity, of_cases=False)

    def reason(self, steps: Steps, standing: Standing) -> Reason:
        (amounts, earlier), event = _with_earlier(steps.log, steps), standing.event
        sentence = (
            f"At {steps.quoted(event)} the amount goes from {money(amounts[earlier[event]])} to "
            f"{money(amounts[event])}; {standing.share} such steps change it this far "
            f"{'up' if standing.is_high else 'down'}."
        )
        return Reason(sentence, (event, int(earlier[event])))


@per_log
def _with_earlier(log: EventLog, steps: Steps) -> tuple[Floats, Ints]:
    """Each step's amount, and the last step before it with one in that currency, or -1."""
    amounts = steps.column(log.events["amount"]).to_numpy()
    known = np.flatnonzero(~np.isnan(amounts))
    follows = steps.case[known[1:]] == steps.case[known[:-1]]
    if log.roles.currency:
        currency = steps.column(event_currencies(log)).gather(known)
        follows &= currency.eq_missing(currency.shift()).to_numpy()[1:]
    earlier = np.full(len(amounts), -1)
    earlier[known[1:][follows]] = known[:-1][follows]
    return amounts, earlier
