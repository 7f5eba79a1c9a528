"""The result that most audit tests share: a table in which each row stands for some cases."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from ...arrays import Ints

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CaseGroups:
    rows: pl.DataFrame  # the test's own columns, and `members`: positions in the log
    case_ids: pl.Series  # of the log
    summary: str
    cautions: tuple[str, ...] = ()  # why the test may not suit this data

    def __repr__(self) -> str:
        return f"<{self.summary}>"

    def cases_of(self, row: int) -> Ints:
        return self.rows["members"][row].to_numpy()  # type: ignore[no-any-return]

    def by_case(self) -> pl.DataFrame:
        """One row for each case of each row, which `group` numbers."""
        rows = self.rows.with_row_index("group", 1).filter(pl.col("members").list.len() > 0)
        rows = rows.explode("members")
        return rows.drop("members").with_columns(case_id=self.case_ids.gather(rows["members"]))

    def to_pandas(self) -> "pd.DataFrame":
        """The table, with each row's `case_ids`."""
        named = pl.element().replace_strict(
            pl.int_range(len(self.case_ids), eager=True), self.case_ids
        )
        rows = self.rows.with_columns(case_ids=pl.col("members").list.eval(named))
        return rows.drop("members").to_pandas()
