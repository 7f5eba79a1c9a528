"""Round amounts, which are more often estimated or invented than calculated."""

import numpy as np
import polars as pl

from ...amounts import case_amounts, in_currency, require_amounts
from ...errors import InputError
from ...formatting import counted, percent
from ...log import EventLog
from ...memo import per_log
from .groups import CaseGroups

UNITS = (10, 100, 1_000, 10_000, 100_000, 1_000_000)


@per_log
def round_amounts(log: EventLog, *, currency: str | None = None) -> CaseGroups:
    """The cases whose amount is a multiple of each unit, the largest first.

    `expected_cases` is what chance would give: one in `multiple_of` of the whole amounts that
    are at least that large.
    """
    require_amounts(log, "The test for round amounts")
    sizes = np.round(np.abs(case_amounts(log)), 4)
    tested = np.flatnonzero((sizes > 0) & in_currency(log, currency))
    if not len(tested):
        raise InputError("Every amount is zero, so none can be round. Check the amount column.")
    whole = tested[sizes[tested] % 1 == 0]
    whole = whole[np.argsort(-sizes[whole], kind="stable")]
    units = [unit for unit in UNITS if unit <= max(sizes[tested].max(), 100)]
    members = [whole[sizes[whole] % unit == 0] for unit in units]
    rows = pl.DataFrame(
        {
            "multiple_of": units,
            "cases": list(map(len, members)),
            "share": [len(cases) / len(tested) for cases in members],
            "expected_cases": [(sizes[whole] >= unit).sum() / unit for unit in units],
            "members": pl.Series(list(map(pl.Series, members))),
        }
    )
    share = percent(hundreds := rows["share"][1])
    usual = "Most amounts are round, as where people choose them, so a round one says little here."
    return CaseGroups(
        rows=rows,
        case_ids=log.case_ids,
        summary=f"Multiples of 100: {rows['cases'][1]:,} of {counted(len(tested), 'amount')} "
        f"({share}).",
        cautions=(usual,) if hundreds > 0.5 else (),
    )
