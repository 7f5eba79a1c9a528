"""Cases tied together by a device, address or account that they share."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ...arrays import Ints
from ...errors import InputError, not_found
from ...features.columns import IDENTIFIER, columns_left_out
from ...features.labels import case_labels
from ...log import EventLog
from ...memo import per_log

MOST_SHARING = 25  # a value in more cases is a shop's terminal or a placeholder, not a tie
_RARELY_SHARED = 0.5


@dataclass(frozen=True, eq=False)
class Links:
    """A group is the cases that shared values connect, directly or through each other."""

    ties: pl.DataFrame  # `group`, `column`, `value`, `case`; group 1 is the largest
    groups: pl.DataFrame  # `group`, `cases`, `values`, `example`, and with a label `findings`
    too_common: int  # values left out

    def cases(self, group: int | None = None) -> Ints:
        ties = self.ties if group is None else self.ties.filter(group=group)
        return np.unique(ties["case"].to_numpy())

    def by_case_id(self, log: EventLog) -> pl.DataFrame:
        return self.ties.with_columns(case_id=log.case_ids.gather(self.ties["case"])).drop("case")


def link_columns(log: EventLog) -> tuple[str, ...]:
    """The columns that identify something, so that sharing a value says something."""
    found = columns_left_out(log)
    return tuple(name for name in found if found[name] == IDENTIFIER and name not in log.roles.case)


def usual_link_columns(log: EventLog) -> tuple[str, ...]:
    """Those in which sharing is the exception. That a customer pays twice is no link."""
    columns = link_columns(log)
    rare = [name for name in columns if _share_of_shared(_holders(log, name)) < _RARELY_SHARED]
    return tuple(rare) or columns[:1]


@per_log
def find_links(log: EventLog, columns: tuple[str, ...], most: int = MOST_SHARING) -> Links:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not columns:
        raise InputError(
            "Links need a column such as a device, address or account. "
            "Name one as an entity on the Load page or with --entity."
        )
    holders = pl.concat(_holders(log, name) for name in columns)
    too_common = holders.filter(pl.col("sharing") > most).n_unique(["column", "value"])
    ties = holders.filter(pl.col("sharing").is_between(2, most)).sort("column", "value", "case")
    case = ties["case"].to_numpy()
    first = ties.select(pl.col("case").first().over("column", "value"))["case"].to_numpy()
    graph = coo_array((np.ones(len(case)), (case, first)), shape=(log.n_cases, log.n_cases))
    ties = ties.with_columns(part=connected_components(graph, directed=False)[1][case])
    facts = {
        "cases": pl.col("case").n_unique(),
        "values": pl.struct("column", "value").n_unique(),
        "example": pl.col("value").get(pl.col("sharing").arg_max()),
    }
    if log.roles.label:
        ties = ties.with_columns(is_finding=case_labels(log)[case] == 1)
        facts["findings"] = pl.col("case").filter("is_finding").n_unique()
    groups = ties.group_by("part").agg(**facts).sort("cases", "part", descending=[True, False])
    groups = groups.with_row_index("group", offset=1)
    ties = ties.join(groups.select("part", "group"), "part").sort(
        "group", "column", "value", "case"
    )
    return Links(ties.select("group", "column", "value", "case"), groups.drop("part"), too_common)


@per_log
def _holders(log: EventLog, column: str) -> pl.DataFrame:
    if column not in log.attributes.columns:
        raise not_found("column", column, log.attributes.columns)
    table = pl.DataFrame({"case": log.case, "value": log.attributes[column]}).drop_nulls().unique()
    table = table.with_columns(column=pl.lit(column), sharing=pl.len().over("value"))
    return table.with_columns(pl.col("value").cast(pl.String))


def _share_of_shared(holders: pl.DataFrame) -> float:
    return int((holders["sharing"] > 1).sum()) / max(holders.height, 1)
