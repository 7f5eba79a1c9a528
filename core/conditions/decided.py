"""A condition that looks across cases, as one partition sees it once all have been consulted."""

from dataclasses import dataclass

import polars as pl

from ..arrays import Ints, Mask
from ..log import EventLog
from .condition import Condition


@dataclass(frozen=True, eq=False)
class Decisions:
    table: pl.DataFrame  # `case_id`, whether it `holds`, and any `evidence`; a missing case fails

    def about(self, ids: pl.Series) -> pl.DataFrame:
        return ids.to_frame("case_id").join(
            self.table, on="case_id", how="left", maintain_order="left"
        )


@dataclass(frozen=True)
class Decided(Condition):
    original: Condition
    decisions: Decisions

    def __post_init__(self) -> None:
        """No user types one, so there are no values to convert."""

    def check(self, log: EventLog) -> None:
        self.original.check(log)

    def matches(self, log: EventLog) -> Mask:
        return self.decisions.about(log.case_ids)["holds"].fill_null(False).to_numpy()

    def sentences(self, log: EventLog, cases: Ints) -> pl.Series:
        """Null where the case's own events are all the evidence."""
        return self.decisions.about(log.case_ids.gather(cases))["evidence"]

    def words(self) -> str:
        return self.original.words()
