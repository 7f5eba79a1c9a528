"""Behaviour for Python, as pandas frames."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...comparison.comparison import Comparison
from ...errors import not_found
from ...log import EventLog
from .busy_periods import find_busy_periods, usual_unit
from .calendar import EVERY, Unit
from .changes import find_changes
from .entities import chosen_column
from .history import entity_history, entity_table
from .links import MOST_SHARING, find_links, usual_link_columns
from .log_drift import period_matrix
from .peers import find_peer_groups
from .trends import find_trends

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Behaviour:
    """The values of one entity column over time."""

    log: EventLog
    column: str

    @property
    def entities(self) -> "pd.DataFrame":
        return entity_table(self.log, self.column).to_pandas()

    def history(self, entity: str | int) -> "pd.DataFrame":
        """Its events with their scores, and its signatures as they stood before each."""
        return entity_history(self.log, self.column, str(entity)).drop("case").to_pandas()

    @property
    def change_points(self) -> "pd.DataFrame":
        return find_changes(self.log, self.column).to_pandas()

    @property
    def against_peers(self) -> "pd.DataFrame":
        return find_peer_groups(self.log, self.column).furthest_first().to_pandas()

    def peers(self, entity: str | int, *, currency: str = "") -> list[str]:
        """Nearest first; none for an entity with too few cases in the first half of the log."""
        return find_peer_groups(self.log, self.column).peers_of(str(entity), currency)

    def periods_out_of_line(self, unit: Unit | None = None) -> "pd.DataFrame":
        if unit is not None and unit not in EVERY:
            raise not_found("period", unit, EVERY)
        unit = unit or usual_unit(self.log, self.column)
        return find_busy_periods(self.log, self.column, unit).to_pandas()


@dataclass(frozen=True, eq=False)
class LogDrift:
    log: EventLog
    seed: int = 0

    @property
    def trends(self) -> "pd.DataFrame":
        """One row a period. `attrs["directions"]` says which measures rise or fall."""
        trends = find_trends(self.log)
        frame = trends.table.to_pandas()
        frame.attrs["directions"] = trends.directions
        return frame

    @property
    def matrix(self) -> "pd.DataFrame":
        """Period by period, the ROC AUC of a classifier that tells the two apart."""
        import pandas as pd

        found = period_matrix(self.log, self.seed)
        return pd.DataFrame(found.auc, index=found.names, columns=found.names, copy=True)

    def what_changed(self, first: str, second: str) -> Comparison:
        """Between two periods, named as in `matrix`."""
        found = period_matrix(self.log, self.seed)
        for name in (first, second):
            if name not in found.names:
                raise not_found("period", name, found.names)
        return found.comparison(found.names.index(first), found.names.index(second))


def follow_behaviour(log: EventLog, column: str | None = None) -> Behaviour:
    """Of an entity column or the performer column; without one, of the log's first."""
    return Behaviour(log, chosen_column(log, column))


def log_drift(log: EventLog, *, seed: int = 0) -> LogDrift:
    return LogDrift(log, seed)


def linked_cases(
    log: EventLog, columns: str | Iterable[str] = (), *, most: int = MOST_SHARING
) -> "pd.DataFrame":
    """`group`, `column`, `value` and `case_id`, for values that 2 to `most` cases share."""
    names = (columns,) if isinstance(columns, str) else tuple(columns)
    return find_links(log, names or usual_link_columns(log), most).by_case_id(log).to_pandas()
