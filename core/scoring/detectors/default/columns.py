"""The columns of names that the default scorer reads, in the codes of the log that it fitted."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ....arrays import Ints
from ....errors import InputError
from ....features.coding import coded_attribute
from ....features.columns import columns_left_out, is_quantity
from ....formatting import quoted
from ....log import NOBODY, EventLog
from .frame import recoded
from .steps import Steps
from .tallies import joined

BLANK = NOBODY
_SAMPLED_STEPS = 20_000
_MOST_CANDIDATES = 20
_PARTNERS = 3
_LEAST_GAIN = 0.05  # in log likelihood a row


def attribute(log: EventLog, name: str) -> pl.Series:
    if name not in log.attributes.columns:
        raise InputError(
            f"The model was fitted with the column {quoted(name)}, which this log lacks. "
            "Export the log with that column, or fit again without it."
        )
    return log.attributes[name]


@dataclass(frozen=True, eq=False)
class NameColumn:
    name: str | None  # None for the performer
    values: pl.Series
    of_cases: bool  # the same throughout each case
    partners: tuple["NameColumn", ...] = ()  # the other columns that tell most about it

    @property
    def size(self) -> int:
        """With one code for any value that the fitted log did not have."""
        return len(self.values) + 1

    def codes(self, steps: Steps) -> Ints:
        if self.name is None:
            return steps.performers(self.values)
        names, codes = coded_attribute(steps.log, attribute(steps.log, self.name).name)
        return np.append(recoded(names, self.values), np.int32(BLANK)).take(codes.take(steps.event))

    def text(self, steps: Steps, event: int) -> str | None:
        at = int(steps.event[event])
        if self.name is not None:
            value = steps.log.attributes[self.name][at]
            return None if value is None else str(value)
        return steps.log.resources[code] if (code := steps.log.resource[at]) >= 0 else None


def name_columns(steps: Steps) -> list[NameColumn]:
    """Those that vary, and that are not the activity or an earlier one under another name."""
    log = steps.log
    performers = pl.Series(log.resources, dtype=pl.String)
    columns = [NameColumn(None, performers, steps.is_constant(log.events["resource"]))]
    for values in log.attributes.select(sorted(log.attributes.columns)):
        if values.name not in columns_left_out(log) and not is_quantity(values):
            names, codes = coded_attribute(log, values.name)
            columns.append(NameColumn(values.name, names, steps.is_constant(pl.Series(codes))))
    sample = steps.sample(steps.case, _SAMPLED_STEPS)
    kept: dict[NameColumn, Ints] = {}
    for column in columns:
        codes = column.codes(steps)[sample]
        earlier = (steps.activity[sample], *list(kept.values())[:_MOST_CANDIDATES])
        is_copy = column.name is not None and any(_are_one(codes, other) for other in earlier)
        if len(column.values) > 1 and not is_copy:
            kept[column] = codes
    return [
        replace(column, partners=_partners(column, kept, steps.case[sample])) for column in kept
    ]


def _are_one(first: Ints, second: Ints) -> bool:
    sizes = [len(np.unique(codes)) for codes in (first, second, _paired(first, second))]
    return sizes[0] == sizes[1] == sizes[2] > 1


def _paired(first: Ints, second: Ints) -> Ints:
    return joined(first + 1, second + 1, int(second.max()) + 2)


def _partners(
    column: NameColumn, samples: dict[NameColumn, Ints], case: Ints
) -> tuple[NameColumn, ...]:
    gains = {
        other: _gain(samples[column], samples[other], case)
        for other in list(samples)[:_MOST_CANDIDATES]
        if other is not column and (other.of_cases or not column.of_cases)
    }
    best = sorted(gains, key=lambda other: -gains[other])[:_PARTNERS]
    return tuple(other for other in best if gains[other] > _LEAST_GAIN)


def _gain(values: Ints, context: Ints, case: Ints) -> float:
    """How much better other cases predict a value if they know this context."""
    rows = pl.DataFrame({"case": case, "value": values, "context": context}).filter(values != BLANK)
    others = pl.len() - 1
    alone = (others.over("value") + 1) / pl.len()
    given = (others.over("value", "context") + 5 * alone) / (others.over("context") + 5)
    return round(rows.unique().select((given / alone).log().mean()).item() or 0, 9)
