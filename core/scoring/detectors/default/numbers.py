"""The other columns of numbers: each alone, and those of a case together."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from ....arrays import Floats
from ....features.columns import columns_left_out, is_quantity
from ....features.feature import Feature
from ....formatting import number, quoted
from ....log import EventLog
from ....memo import per_log
from .columns import attribute
from .evidence import Reason
from .measures import Measure, Readings, Standing
from .steps import Steps

_MOST_TOGETHER = 50


def number_measures(steps: Steps) -> list[Measure]:
    log = steps.log
    names = [
        c.name for c in log.attributes if is_quantity(c) and c.name not in columns_left_out(log)
    ]
    columns = [
        Number.of(steps, name) for name in sorted(names) if log.attributes[name].n_unique() > 1
    ]
    of_cases = tuple(column for column in columns if column.of_cases)[:_MOST_TOGETHER]
    return [*columns, Together.of(steps, of_cases)] if len(of_cases) > 1 else [*columns]


@dataclass(frozen=True)
class Number:
    column: str
    of_cases: bool
    centre: float
    unit: float

    kind = "value"
    weights = (1.0, 1.0)
    least_spread = 0.15

    @property
    def name(self) -> str:
        return f"number {self.column}"

    @classmethod
    def of(cls, steps: Steps, column: str) -> "Number":
        values = steps.log.attributes[column].drop_nulls().cast(pl.Float64).to_numpy()
        centre = float(np.median(values))
        gaps = np.abs(values - centre)
        unit = 2 * float(np.median(gaps[gaps > 0])) if gaps.any() else 1.0
        return cls(column, steps.is_constant(steps.log.attributes[column]), centre, unit)

    def scaled(self, steps: Steps) -> Floats:
        written = steps.column(attribute(steps.log, self.column))
        values = written.cast(pl.Float64, strict=False).to_numpy()
        values = values[steps.log.bounds[:-1]] if self.of_cases else values
        return np.asarray(np.arcsinh((values - self.centre) / self.unit))

    def read(self, steps: Steps) -> Readings:
        group = None if self.of_cases else steps.activity
        return Readings.of(steps, self.scaled(steps), group, of_cases=self.of_cases)

    def fact(self, steps: Steps, event: int) -> str:
        value = float(steps.log.attributes[self.column][int(steps.event[event])])
        return f"{quoted(self.column)} is {number(value)}"

    def reason(self, steps: Steps, standing: Standing) -> Reason:
        event, side = standing.event, "higher" if standing.is_high else "lower"
        usual = number(round(self.centre + self.unit * math.sinh(standing.median), 6))
        ending = f"have this value or {side} (typical: {usual})."
        if self.of_cases:
            sentence = f"{self.fact(steps, event)}; {standing.share} cases {ending}"
            return Reason(sentence, (), Feature("number", column=self.column))
        fact = f"{self.fact(steps, event)} at {steps.quoted(event)}"
        sentence = f"{fact}; {standing.share} such steps {ending}"
        feature = Feature("highest" if standing.is_high else "lowest", column=self.column)
        return Reason(sentence, (event,), feature)


@dataclass(frozen=True, eq=False)
class Together:
    """Numbers that do not go together, by their Mahalanobis distance."""

    columns: tuple[Number, ...]
    means: Floats
    precision: Floats

    name, kind = "numbers together", "whole"
    weights = (1.0, 0.0)
    least_spread = 0.1

    @classmethod
    def of(cls, steps: Steps, columns: tuple[Number, ...]) -> "Together":
        table = np.nan_to_num(np.column_stack([column.scaled(steps) for column in columns]))
        spread = np.cov(table, rowvar=False, bias=True) + 0.01 * np.eye(len(columns))
        return cls(columns, table.mean(axis=0), np.linalg.inv(spread))

    def read(self, steps: Steps) -> Readings:
        gaps = _gaps(steps.log, steps, self)
        distance = np.sqrt(np.maximum((gaps @ self.precision * gaps).sum(axis=1), 0))
        return Readings.of(steps, np.log1p(distance).round(9), of_cases=True)

    def reason(self, steps: Steps, standing: Standing) -> Reason:
        gaps = _gaps(steps.log, steps, self)[steps.case[standing.event]]
        pull = gaps @ self.precision / np.sqrt(np.diag(self.precision))
        oddest = int((np.abs(pull) * (gaps != 0)).argmax())
        column, side = self.columns[oddest], "high" if pull[oddest] > 0 else "low"
        sentence = (
            f"{column.fact(steps, standing.event)}, which is {side} "
            f"beside its other numbers; {standing.share} cases fit together this badly."
        )
        return Reason(sentence, (), Feature("number", column=column.column))


@per_log
def _gaps(log: EventLog, steps: Steps, together: Together) -> Floats:
    table = np.column_stack([column.scaled(steps) for column in together.columns])
    return np.asarray(np.nan_to_num(table - together.means))
