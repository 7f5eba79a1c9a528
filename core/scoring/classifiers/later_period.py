"""The test that says what will hold: learn from the past, and score the cases that came after."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from ...arrays import Floats, Ints
from ...features.labels import FEWEST_OF_A_CLASS
from ...formatting import counted, day
from ...log import EventLog
from .evaluation import Evaluation
from .fitting import Run, Split, dealt
from .panel import blend

LATER_SHARE = 0.2

_PARTS = 3  # one of them is held out to calibrate


@dataclass(frozen=True, eq=False)
class Period:
    start: datetime  # in UTC
    earlier: Ints  # labelled cases that ended before it
    later: Ints  # labelled cases that started in it

    def __str__(self) -> str:
        return (
            f"the {counted(len(self.later), 'labelled case')} started from {day(self.start)}, "
            f"after learning from {len(self.earlier):,} that ended before then"
        )


def later_period(log: EventLog, labels: Floats) -> Period | str:
    """The last fifth of the labelled cases by start, or why there can be no such test."""
    known = np.flatnonzero(~np.isnan(labels) & ~np.isnan(log.case_starts))
    if not len(known):
        return "The labelled cases have no times, so none can be said to come later."
    starts = log.case_starts[known]
    cut = np.sort(starts)[int(len(starts) * (1 - LATER_SHARE))]
    start = np.datetime64(int(cut), "us").item()
    period = Period(start, known[log.case_ends[known] < cut], known[starts >= cut])
    sides = (period.earlier, "ended before", FEWEST_OF_A_CLASS), (period.later, "started from", 1)
    for cases, when, fewest in sides:
        yes = int(labels[cases].sum())
        if min(yes, len(cases) - yes) < fewest:
            return (
                f"The labelled cases that {when} {day(start)} hold {counted(yes, 'finding')} and "
                f"{counted(len(cases) - yes, 'other case')}. The test needs {fewest} of each: "
                "label more cases from that time."
            )
    return period


def forward_splits(earlier: Ints, later: Ints, labels: Floats, seed: int) -> list[Split]:
    """A split of the earlier cases to calibrate on, then the test itself."""
    return [dealt(earlier, labels, _PARTS, seed)[0], (earlier, later)]


def forward_test(model: str, calibrating: Run, test: Run, labels: Floats) -> Evaluation:
    calibration = calibrating.calibration(model, labels)
    probabilities = calibration.probabilities(blend(model, test.margins))
    return Evaluation(test.cases, labels[test.cases], probabilities)
