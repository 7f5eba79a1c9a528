"""What the grid of weekdays and hours says, and whose clock it uses."""

from ..arrays import Ints
from ..features.feature import NIGHT, NIGHT_HOURS
from ..formatting import counted, percent
from ..log import EventLog
from ..mining.week import NO_HOUR


def off_hours_in_words(counts: Ints) -> str:
    """`counts` come from `week_counts`, and are not all zero."""
    total, weekend, hours = counts.sum(), counts[5:].sum(), counts[:, :NO_HOUR]
    words = (
        f"Of {counted(total, 'step')}, {weekend:,} ({percent(weekend / total)}) are at the weekend"
    )
    if not hours.any():
        return f"{words}. They have dates only, so nothing can be said of hours."
    night = hours[:, NIGHT_HOURS[0] :].sum() + hours[:, : NIGHT_HOURS[1]].sum()
    if hours.sum() < total:
        words += f". Of the {hours.sum():,} with a time of day,"
    else:
        words += " and"
    return f"{words} {night:,} ({percent(night / hours.sum())}) are {NIGHT}."


def clock_in_words(log: EventLog) -> str:
    offsets = log.events["time_offset"].drop_nulls()
    words = "Each step counts on its own local clock."
    if offsets.is_empty():
        words = "Times are as the file writes them."
    elif not (offsets != 0).any():
        words = "Times are in UTC. If the work was done elsewhere, set the time zone on Load."
    if untimed := log.events["time"].null_count():
        words += f" Left out: {counted(untimed, 'step')} without a time."
    return words
