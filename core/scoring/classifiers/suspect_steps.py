"""Steps that may be a verdict's consequence, and so flatter a model that reads them."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Mask, run_starts, stable_order
from ...formatting import percent, quoted
from ...log import EventLog
from .leaks import FEWEST, VERDICT_WORDS, is_telltale

_LATE = 0.75  # of the way through its case
_GAP = 0.25  # between the shares of findings and of other cases with a step
_TIMES_AS_COMMON = 3


@dataclass(frozen=True)
class SuspectActivity:
    activity: str
    share_of_findings: float  # that have the step
    share_of_others: float
    why: str

    def __str__(self) -> str:
        return (
            f"{quoted(self.activity)} may follow from the verdict: it occurs in "
            f"{percent(self.share_of_findings)} of findings and {percent(self.share_of_others)} "
            f"of other cases, and {self.why}."
        )


def suspect_activities(log: EventLog, labels: Floats) -> tuple[SuspectActivity, ...]:
    """Steps that go with the label and look like its consequence, the widest gap first."""
    order = stable_order(log.activity)
    firsts = order[run_starts(log.activity[order]) | run_starts(log.case[order])]
    activity, case = log.activity[firsts], log.case[firsts]

    def count(among: Mask) -> Floats:
        return np.bincount(activity[among], minlength=len(log.activities)).astype(np.float64)

    yes, no = count(labels[case] == 1), count(labels[case] == 0)
    lengths = log.case_lengths[case]
    is_late = (firsts - log.bounds[case] + 1 > _LATE * lengths) & (lengths > 1)
    late = count(is_late) > count(~is_late)
    of_yes, of_no = yes / (labels == 1).sum(), no / (labels == 0).sum()
    gap, telltale = np.abs(of_yes - of_no), is_telltale(yes, no, labels)
    found = []
    for code in np.argsort(-gap, kind="stable").tolist():
        name = log.activities[code]
        is_lopsided = yes[code] >= FEWEST / 2 and of_yes[code] > 10 * of_no[code]
        fewer, more = sorted((of_yes[code], of_no[code]))
        goes_with_it = is_lopsided or (gap[code] >= _GAP and more >= _TIMES_AS_COMMON * fewer)
        if telltale[code]:
            why = "hardly ever without a finding"
        elif goes_with_it and VERDICT_WORDS.search(name):
            why = "is named like a decision"
        elif goes_with_it and late[code]:
            why = "comes near the end of its cases"
        else:
            continue
        found.append(SuspectActivity(name, float(of_yes[code]), float(of_no[code]), why))
    return tuple(found)
