"""Association rules: what goes with findings, and what nearly always holds but not for all."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ...arrays import Ints
from ...errors import InputError
from ...log import EventLog
from ...memo import per_log
from .finding_rules import rules_with_findings
from .rule_items import Bits, Items
from .strong_rules import SAMPLE_SIZE, strong_rules

if TYPE_CHECKING:
    import pandas as pd

SUPPORT = 0.01
CONFIDENCE = 0.98
_SHARED = {"if": pl.String, "then": pl.String, "cases": pl.Int64}
_FIGURES = dict.fromkeys(("support", "confidence", "lift"), pl.Float64)
_TESTED = {"test_cases": pl.Int64, "test_findings": pl.Int64}


@dataclass(frozen=True, eq=False)
class Rules:
    """`support` is the share of cases with both sides; `cases` counts those with the first."""

    log: EventLog
    findings_table: pl.DataFrame  # counted on the training cases, then on the test cases
    strong_table: pl.DataFrame
    covered: tuple[Bits, ...]  # for each row of `findings_table`
    broken: tuple[Bits, ...]  # for each row of `strong_table`
    notices: tuple[str, ...]

    @property
    def with_findings(self) -> "pd.DataFrame":
        """Combinations that go with findings, the surest first."""
        return self.findings_table.to_pandas()

    @property
    def strong(self) -> "pd.DataFrame":
        """Rules that few cases break, the simplest and most telling first."""
        return self.strong_table.to_pandas()

    def breaking(self, rule: int) -> list[str]:
        """The ids of the cases that break the rule in this row of `strong`."""
        return self.log.case_ids.gather(self.positions(self.broken[rule])).to_list()

    def positions(self, cases: Bits) -> Ints:
        return np.flatnonzero(np.unpackbits(cases.view(np.uint8)))


@per_log
def association_rules(
    log: EventLog, *, support: float = SUPPORT, confidence: float = CONFIDENCE, seed: int = 0
) -> Rules:
    """Both limits are for strong rules. Those about findings need a label and 5 findings each."""
    if not (0 <= support <= 1 and 0 < confidence <= 1):
        raise InputError(
            "Give support and confidence as shares from 0 to 1, such as 0.01 and 0.98."
        )
    items, notices = Items.of(log)
    strong, broken = strong_rules(items, log.n_cases, support, confidence, seed)
    try:
        found, covered = rules_with_findings(items, log, seed) if log.roles.label else ([], [])
    except InputError as error:  # a label that cannot be read does not spoil the strong rules
        found, covered = [], []
        notices.append(str(error))
    if log.n_cases > SAMPLE_SIZE:
        notices.append(
            f"Strong rules are sought in a seeded sample of {SAMPLE_SIZE:,} cases, then counted "
            f"on all {log.n_cases:,}."
        )
    return Rules(
        log,
        pl.DataFrame(found, schema={**_SHARED, **_FIGURES, **_TESTED}, orient="row"),
        pl.DataFrame(strong, schema={**_SHARED, **_FIGURES, "breaks": pl.Int64}, orient="row"),
        tuple(covered),
        tuple(broken),
        tuple(notices),
    )
