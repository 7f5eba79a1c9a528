"""The columns whose values have a history, and that history as rows in order of time."""

import numpy as np
import polars as pl

from ...errors import InputError, not_found
from ...features.coding import coded_attribute
from ...features.columns import IDENTIFIER, columns_left_out
from ...log import NOBODY, EventLog
from ...memo import per_log
from ...mining.people import has_people
from ...periods import HOUR
from ...reading.table import own_categories

NEEDS_TIMES = (
    "Behaviour is followed over time, and these cases have no times. "
    "Name their column on the Load page or with --timestamp."
)
MOST_HABIT_COLUMNS = 8
_HOURS_A_PART = 4


def performer_column(log: EventLog) -> str:
    return log.roles.resource or "resource"


def entity_columns(log: EventLog) -> tuple[str, ...]:
    """The log's entity columns, and its performers if any is a person."""
    named = (name for name in log.roles.entities if name in log.attributes.columns)
    usable = [name for name in named if name not in log.roles.never_evidence]
    return tuple(dict.fromkeys([*usable, *([performer_column(log)] if has_people(log) else [])]))


def has_histories(log: EventLog) -> bool:
    """False where nearly every case has an entity of its own, as applicants have devices."""
    if what_is_missing(log):
        return False
    column = entity_columns(log)[0]
    values = log.resources if is_performer(log, column) else coded_attribute(log, column)[0]
    return 2 * len(values) <= log.n_cases


def what_is_missing(log: EventLog) -> str | None:
    """Why behaviour cannot be followed in this log, with the next step; None if it can."""
    if not log.has_times:
        return NEEDS_TIMES
    if not entity_columns(log):
        return (
            "Behaviour follows a customer, card, vendor or performer, and these cases name none. "
            "Name such a column on the Load page or with --entity."
        )
    return None


def check_can_follow(log: EventLog) -> None:
    if missing := what_is_missing(log):
        raise InputError(missing)


def chosen_column(log: EventLog, column: str | None) -> str:
    """`column`, or the first entity column. Refuses a log or a name that will not do."""
    check_can_follow(log)
    if column is not None and column not in entity_columns(log):
        raise not_found("entity column", column, entity_columns(log))
    return column or entity_columns(log)[0]


def habit_columns(log: EventLog) -> tuple[str, ...]:
    """Chosen by type and role, not by how many values they have, which later rows would change."""
    taken = {*log.roles.entities, *log.roles.case, log.roles.currency, *log.roles.never_evidence}
    texts = [c.name for c in log.attributes if not c.dtype.is_numeric() and c.name not in taken]
    usable = [name for name in texts if columns_left_out(log).get(name) in (None, IDENTIFIER)]
    return tuple(usable[:MOST_HABIT_COLUMNS])


def as_names(values: pl.Series) -> pl.Series:
    return values.cast(pl.String).cast(own_categories())


def is_performer(log: EventLog, column: str) -> bool:
    return column not in log.attributes.columns


@per_log
def entity_rows(log: EventLog, column: str) -> pl.DataFrame:
    """One row for each timed event of an entity, earliest first.

    `opens` marks the entity's first event in a case. `amount` stands only where the entity first
    meets it in a case, so it counts once. Blanks are filled from earlier steps, never later ones.
    """
    currency = log.roles.currency
    carried = ["amount", "currency"]
    if is_performer(log, column):
        people = pl.Series(log.person).replace(NOBODY, None)
        entity = as_names(pl.Series(log.resources, dtype=pl.String)).gather(people)
    else:
        entity = as_names(log.attributes[column])
        carried.append("entity")
    rows = pl.DataFrame(
        {
            "event": np.arange(log.n_events),
            "case": log.case,
            "time": pl.Series(log.time, nan_to_null=True),
            "clock": log.local_time,
            "entity": entity,
            "amount": log.events["amount"],
            "currency": log.attributes[currency].cast(pl.String).str.to_uppercase()
            if currency
            else pl.repeat("", log.n_events, eager=True),
        }
    )
    opens, is_fresh = pl.lit(value=True), pl.lit(value=True)
    if log.n_events > log.n_cases:
        rows = rows.with_columns(_carried(log, rows[name]) for name in carried)
        opens = pl.struct("case", "entity").is_first_distinct()
        is_fresh = pl.struct("case", "entity", "amount", "currency").is_first_distinct()
    rows = rows.drop_nulls(["time", "entity"]).with_columns(
        opens=opens, amount=pl.when(is_fresh).then("amount")
    )
    return rows.with_columns(as_names(rows["currency"].fill_null(""))).sort("time", "event")


def part_of_day(rows: pl.DataFrame) -> pl.Series:
    starts = range(0, 24, _HOURS_A_PART)
    names = pl.Series([f"{hour:02}:00 and {hour + _HOURS_A_PART:02}:00" for hour in starts])
    return as_names(names).gather((rows["clock"] // (HOUR * _HOURS_A_PART)).cast(int) % len(names))


def _carried(log: EventLog, values: pl.Series) -> pl.Series:
    """Each blank takes the latest earlier value of its case."""
    stands = values.is_not_null().to_numpy() | log.is_first
    return values.gather(np.maximum.accumulate(np.where(stands, np.arange(len(values)), 0)))
