"""What the simulated processes share: cases, a calendar, random draws and the files."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import TypeVar
from zoneinfo import ZoneInfo

T = TypeVar("T")

NORMAL = "normal"
ZONE = ZoneInfo("Europe/Amsterdam")
_HOLIDAYS = {(1, 1), (4, 1), (5, 9), (5, 20), (12, 25), (12, 26)}  # month and day, in 2024
# How busy private customers are in each hour of the day.
_PRIVATE_HOURS = (
    *(2, 1, 1, 1, 1, 1, 3, 6, 10, 13, 15, 17),
    *(20, 19, 17, 17, 19, 21, 20, 19, 17, 13, 8, 4),
)


@dataclass(frozen=True)
class Event:
    time: datetime  # in UTC, so that sums and comparisons hold when the clocks change
    cells: Mapping[str, str]


@dataclass
class Case:
    """`kind` is `normal` or the name of a scheme. `cells` are repeated on every event."""

    kind: str
    cells: dict[str, str] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)


def weighted(random: Random, weights: Mapping[T, float]) -> T:
    return random.choices(list(weights), list(weights.values()))[0]


def around(random: Random, median: float, *, spread: float = 0.7) -> float:
    """A positive draw with a long upper tail, as waits and amounts have."""
    return median * random.lognormvariate(0, spread)


def local_moment(day: int, hour: float) -> datetime:
    """That hour on the local clock, `day` days into 2024."""
    return (datetime(2024, 1, 1, tzinfo=ZONE) + timedelta(days=day, hours=hour)).astimezone(UTC)


def private_hour(random: Random) -> float:
    return weighted(random, dict(enumerate(_PRIVATE_HOURS))) + random.random()


def next_at(moment: datetime, hour: float) -> datetime:
    """The first time after `moment` that the local clock shows this hour."""
    today = (moment.astimezone(ZONE).date() - datetime(2024, 1, 1).date()).days
    return next(due for day in (today, today + 1) if (due := local_moment(day, hour)) > moment)


def in_office_hours(random: Random, moment: datetime) -> datetime:
    """The moment itself if staff are at work, else some time in the next working day."""
    closing = 20 if random.random() < 0.05 else 17.5  # now and then somebody stays late
    while True:
        local = moment.astimezone(ZONE)
        working_day = local.weekday() < 5 and (local.month, local.day) not in _HOLIDAYS
        if working_day and 8 <= local.hour + local.minute / 60 < closing:
            return moment
        moment = next_at(moment, 8) + timedelta(hours=random.triangular(0, 9, 1.5))


def write_log(cases: Mapping[str, Case], path: Path, *, id_column: str) -> None:
    """Write the events in order of time, and beside them the kind of each case."""
    events = [(case_id, case, event) for case_id, case in cases.items() for event in case.events]
    rows = [
        {id_column: case_id, "Timestamp": event.time.astimezone(ZONE).isoformat("T", "seconds")}
        | dict(event.cells)
        | case.cells
        for case_id, case, event in sorted(events, key=lambda entry: entry[2].time)
    ]
    _write_rows(rows, path)
    truth = [{"case_id": case_id, "kind": case.kind} for case_id, case in cases.items()]
    _write_rows(truth, path.with_suffix(".truth.csv"))


def _write_rows(rows: list[dict[str, str]], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
