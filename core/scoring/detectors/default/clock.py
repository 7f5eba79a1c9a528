"""The time of day and the day of the week at which people work, on the local clock."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Ints
from ....features.feature import NIGHT_HOURS, Feature
from ....periods import DAY, HOUR, weekday_of
from .evidence import Evidence, Learned, Reason, beyond_ordinary, by_case, of_all, trust
from .steps import Steps
from .tallies import Keyed, Tallies, given, joined

_DAYS = ("a weekday", "a Saturday", "a Sunday")
_NO_HOUR = 24  # midnight exactly is a date without a time of day
_SLOTS = len(_DAYS) * (_NO_HOUR + 1)
_DAY_SHARES = np.array([5, 1, 1]) / 7
_WEIGHT = 3.0
_BORROWED = (20.0, 100.0)


class _Rows:
    def __init__(self, steps: Steps) -> None:
        log = steps.log
        by_program = (log.resource != log.person)[steps.event]
        self.steps, self.local = steps, log.local_time[steps.event]
        self.event = np.flatnonzero(~np.isnan(self.local) & ~by_program)
        day, micros = np.divmod(self.local[self.event].astype(np.int64), DAY)
        self.day = np.maximum(weekday_of(day) - 4, 0).astype(np.int8)
        self.hour = np.where(micros == 0, _NO_HOUR, micros // HOUR).astype(np.int8)
        self.slot = self.day * (_NO_HOUR + 1) + self.hour
        self.case, self.activity = steps.case[self.event], steps.activity[self.event]
        self.nothing = np.zeros(len(self.event), dtype=np.int8)

    def keyed(self) -> Keyed:
        yield from given("all", self.nothing, 1, self.slot, _SLOTS)
        yield from given("step", self.activity, self.steps.size, self.slot, _SLOTS)


@dataclass(frozen=True, eq=False)
class ClockNorm:
    tallies: Tallies
    dates_alone: float  # the share of steps that have no time of day

    def evidence(self, steps: Steps) -> list[Evidence]:
        return [self.judged(_Rows(steps))]

    def judged(self, rows: _Rows) -> Evidence:
        hours = np.append(np.full(24, (1 - self.dates_alone) / 24), self.dates_alone)
        anytime = (
            np.outer(_DAY_SHARES, np.maximum(hours, 1e-9)).ravel().astype(np.float32)[rows.slot]
        )
        chance = anytime
        for name, context, borrowed in zip(
            ("all", "step"), (rows.nothing, rows.activity), _BORROWED, strict=True
        ):
            key = joined(context, rows.slot, _SLOTS)
            chance = self.tallies.chance(
                name, context, key, rows.case, chance, borrowed, slice(None)
            )
        mean, strongest = by_case(rows.case, beyond_ordinary(anytime / chance), rows.steps.lengths)

        def explain(cases: Ints) -> list[Reason]:
            at = strongest[cases]
            key = joined(rows.activity[at], rows.slot[at], _SLOTS)
            counts = self.tallies.counts("step", rows.activity[at], key)
            return [_reason(rows, *row) for row in zip(at.tolist(), *counts, strict=True)]

        return Evidence("time", "time", _WEIGHT * mean, explain)


def learn_clock(steps: Steps) -> Learned:
    rows = _Rows(steps)
    dates_alone = float((rows.hour == _NO_HOUR).sum() / max(1, len(rows.hour)))
    first = ClockNorm(Tallies.of(rows.keyed(), rows.case, steps.log.n_cases), dates_alone)
    tallies = first.tallies.trusting(rows.keyed(), rows.case, trust(first.judged(rows).ratio))
    evidence = ClockNorm(tallies, dates_alone).judged(rows)
    return ClockNorm(tallies.for_other_logs(), dates_alone), [evidence]


def _reason(rows: _Rows, row: int, count: float, total: float) -> Reason:
    steps, event, hour = rows.steps, int(rows.event[row]), int(rows.hour[row])
    others, verb = ("cases", "took place") if steps.rows_are_cases else ("such steps", "was done")
    day, share = _DAYS[rows.day[row]], f"{of_all(count, total)} {others}"
    if steps.log.roles.system_accounts:
        share += " outside system accounts"
    if hour == _NO_HOUR:
        sentence = f"{steps.subject(event)} is dated {day}, with no time of day, as are {share}."
    else:
        minute = int(rows.local[event] // 60e6 % 60)
        when = f"at {hour:02}:{minute:02} on {day}"
        sentence = f"{steps.subject(event)} {verb} {when}; {share} fall in that hour on {day}."
    at_night = hour != _NO_HOUR and not NIGHT_HOURS[1] <= hour < NIGHT_HOURS[0]
    if not (at_night or rows.day[row]):
        return Reason(sentence, (event,))
    if steps.log.roles.system_accounts:
        return Reason(
            sentence, (event,), Feature("night_by_people" if at_night else "weekend_by_people")
        )
    return Reason(sentence, (event,), Feature("night" if at_night else "weekend"))
