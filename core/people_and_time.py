"""The Behaviour page's tables, for Python."""

from typing import TYPE_CHECKING

from .log import EventLog
from .mining.dots import MOST_DOTS, dots_of
from .mining.people import handover_table, has_people, performer_table
from .mining.week import Doers, week_table

if TYPE_CHECKING:
    import pandas as pd


def handovers(log: EventLog) -> "pd.DataFrame":
    """Who passes cases to whom: `source`, `target`, `count`, `direct`, `cases`, `median_wait`."""
    return handover_table(log).to_pandas()


def performers_by_activity(log: EventLog) -> "pd.DataFrame":
    """One row for each person and activity that they did, with its steps, cases and shares."""
    return performer_table(log).to_pandas()


def weekday_by_hour(log: EventLog, *, by: Doers | None = None) -> "pd.DataFrame":
    """`weekday`, `hour` and `steps` in local time, by `people`, `others` or `all`.

    The default is people, or all steps where the log names no person.
    """
    return week_table(log, by or ("people" if has_people(log) else "all")).to_pandas()


def dotted_chart_points(log: EventLog, *, most: int = MOST_DOTS, seed: int = 0) -> "pd.DataFrame":
    """One row a dot. `attrs["coverage"]` says whether the cases are a sample."""
    dots = dots_of(log, most=most, seed=seed)
    frame = dots.table.to_pandas()
    frame.attrs["coverage"] = dots.coverage
    return frame
