"""The one shape that every way of scoring cases has."""

from dataclasses import dataclass
from typing import Protocol

import polars as pl

from ..arrays import Floats, Ints
from ..log import EventLog
from ..progress import Progress

MOST_REASONS = 3

REASON_SCHEMA = {
    "case": pl.Int64(),  # position in the log
    "sentence": pl.String(),
    "feature": pl.String(),  # the name of the feature that it is about, if any
}


class Scores(Protocol):
    """One model's view of one log."""

    @property
    def values(self) -> Floats:
        """One score a case; higher is more suspect."""

    def members(self, cases: Ints) -> Floats:
        """These cases by the members of the ensemble, for feedback to reweight.

        A score rises with the mean of its row. A scorer that is no ensemble has one member.
        """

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
