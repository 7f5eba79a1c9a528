"""Which names occur in which cases. Worked out once a log, so that any group is quick to count."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Ints, Mask, run_starts
from ..log import EventLog
from ..memo import per_log
from .gaps import gap_table
from .groups import Groups


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Case `case[i]` has the name with `code[i]`. No pair stands twice."""

    case: Ints
    code: Ints
    n_codes: int
    n_cases: int

    def count(self, members: Mask) -> Ints:
        return np.bincount(self.code[members[self.case]], minlength=self.n_codes)

    def cases_with(self, code: int) -> Ints:
        return np.asarray(self.case[self.code == code])

    def compared(self, groups: Groups) -> pl.DataFrame:
        """`gap_table`, with the `code` of each name that either group has."""
        first, second = groups
        counts = self.count(first.members), self.count(second.members)
        codes = np.flatnonzero(counts[0] + counts[1])
        table = gap_table(counts[0][codes], counts[1][codes], first.size, second.size)
        return table.with_columns(code=codes)


def occurrences(
    log: EventLog, case: Ints, code: Ints, n_codes: int, *, repeated: bool = False
) -> Occurrences:
    """Negative codes stand for no name. With `repeated`, a name counts from its second time."""
    keys = ((case.astype(np.int64) << 32) | code)[code >= 0]
    if repeated:
        keys.sort()
        keys = keys[~run_starts(keys)]
    keys = keys[run_starts(keys)]  # most columns repeat one value throughout a case
    keys.sort()
    keys = keys[run_starts(keys)]
    return Occurrences((keys >> 32).astype(np.int32), keys.astype(np.int32), n_codes, log.n_cases)


@per_log
def step_occurrences(log: EventLog, *, repeated: bool = False) -> Occurrences:
    return occurrences(log, log.case, log.activity, len(log.activities), repeated=repeated)
