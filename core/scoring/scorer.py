"""The one shape that every way of scoring cases has."""

from dataclasses import dataclass
from typing import Protocol

import polars as pl

from ..arrays import Floats, Ints, Mask
from ..log import EventLog
from ..progress import Progress

MOST_REASONS = 3

REASON_SCHEMA = {
    "case": pl.Int64(),  # position in the log
    "sentence": pl.String(),
    "feature": pl.String(),  # the name of the feature that it is about, if any
    "kind": pl.String(),  # one of `REASON_KINDS`, if any
    "events": pl.List(pl.Int64),  # the positions of the events that it points to, if any
}
REASON_KINDS = {
    "skipped": "Skipped step",
    "added": "Extra step",
    "repeated": "Repeated step",
    "order": "Step early or late",
    "performer": "Performer",
    "wait": "Wait or working time",
    "time": "Time of day",
    "amount": "Amount",
    "value": "Other value",
    "shared": "Shared with another case",
    "several": "Several identifiers",
    "whole": "Case as a whole",
}


class Scores(Protocol):
    """One model's view of one log."""

    @property
    def values(self) -> Floats:
        """One score a case; higher is more suspect."""

    def members(self, cases: Ints) -> Floats:
        """These cases by the members of the ensemble, for feedback to reweight.

        Higher is more suspect in each. A scorer that is no ensemble has one member.
        """

    def reason_kinds(self) -> dict[str, Mask]:
        """For each of `REASON_KINDS` that occurs, the cases with such a reason. May be empty."""

    def reasons(self, cases: Ints) -> pl.DataFrame:
        """Rows of `REASON_SCHEMA`: one to `MOST_REASONS` a case, the strongest first."""


class Model(Protocol):
    """What fitting learned, in terms of names and never of one log's codes."""

    def score(self, log: EventLog) -> Scores:
        """Scores for any log. None depends on which other cases are in it."""


@dataclass(frozen=True)
class Fit:
    model: Model
    scores: Scores  # of the log that was fitted, none flattered by the case's own label


class Scorer(Protocol):
    def __call__(self, log: EventLog, *, seed: int, progress: Progress) -> Fit: ...
