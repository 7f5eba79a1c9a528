"""Waits and working times that are too short or too long."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from ....arrays import Floats
from ....features.feature import Feature
from ....formatting import duration
from .evidence import Reason
from .measures import Measure, Readings, Standing
from .steps import Steps
from .tallies import joined

_FEWEST_WAITS = 3


def time_measures(steps: Steps) -> list[Measure]:
    if np.isnan(steps.wait).all():
        return [Work()] if steps.log.has_starts else []
    return [Wait(), Pace.of(steps), *([Work()] if steps.log.has_starts else [])]


def _log_seconds(seconds: Floats) -> Floats:
    return np.log1p(seconds)


def _paths(steps: Steps) -> np.ndarray:
    return joined(steps.previous, steps.activity, steps.size + 1)


def _how_many(standing: Standing, noun: str) -> str:
    side = "long or longer" if standing.is_high else "short or shorter"
    usual = duration(round(math.expm1(standing.median), 3))
    return f"{standing.share} {noun} are this {side} (typical: {usual})."


@dataclass(frozen=True)
class Wait:
    name = kind = "wait"
    weights = (1.0, 3.0)  # delay has many harmless causes, and haste few
    least_spread = 0.5

    def read(self, steps: Steps) -> Readings:
        return Readings.of(steps, _log_seconds(steps.wait), _paths(steps), of_cases=False)

    def reason(self, steps: Steps, standing: Standing) -> Reason:
        event = standing.event
        wait = steps.wait[event]
        when = f"{duration(wait)} after" if wait else "with no wait after"
        fact = f"{steps.quoted(event)} came {when} {steps.quoted(event - 1)}"
        sentence = f"{fact}; {_how_many(standing, 'such waits')}"
        return Reason(
            sentence, (event, event - 1), Feature("wait", steps.name(event)), counts_neighbours=True
        )


@dataclass(frozen=True)
class Work:
    name, kind = "work", "wait"
    weights = (1.0, 1.0)
    least_spread = 0.5

    def read(self, steps: Steps) -> Readings:
        work = _log_seconds(steps.log.work[steps.event])
        return Readings.of(steps, work, steps.activity, of_cases=False)

    def reason(self, steps: Steps, standing: Standing) -> Reason:
        event = standing.event
        fact = f"{steps.quoted(event)} took {duration(steps.log.work[steps.event[event]])}"
        return Reason(f"{fact}; {_how_many(standing, 'such steps')}", (event,))


@dataclass(frozen=True, eq=False)
class Pace:
    """Many waits that are each only a little short, as when a script fills in a form."""

    usual: Floats  # the median of each path's log waits

    name, kind = "pace", "whole"
    weights = (0.0, 1.0)  # a slow case is no suspect one
    least_spread = 0.2

    @classmethod
    def of(cls, steps: Steps) -> "Pace":
        waits = pl.DataFrame({"path": _paths(steps), "wait": _log_seconds(steps.wait)}).drop_nans()
        medians = waits.group_by("path").agg(pl.col("wait").median())
        usual = np.full((steps.size + 1) ** 2, np.nan)
        usual[medians["path"].to_numpy()] = medians["wait"].to_numpy()
        return cls(usual)

    def read(self, steps: Steps) -> Readings:
        gaps = self._gaps(steps, slice(None))
        known = np.flatnonzero(~np.isnan(gaps))
        count = np.bincount(steps.case[known], minlength=steps.log.n_cases)
        total = np.bincount(steps.case[known], gaps[known], steps.log.n_cases)
        judged = (count >= _FEWEST_WAITS) & steps.case_is_whole
        # The root keeps the means of few waits from filling the tail.
        pace = np.where(judged, total / np.sqrt(np.maximum(count, 1)), np.nan)
        return Readings.of(steps, pace, of_cases=True)

    def reason(self, steps: Steps, standing: Standing) -> Reason:
        gaps = self._gaps(steps, steps.log.case_events(steps.case[standing.event]))
        shorter, waits = (gaps < 0).sum(), (~np.isnan(gaps)).sum()
        fact = f"Moves fast throughout: {shorter:,} of its {waits:,} waits are shorter"
        fact += " than is typical"
        if not shorter:  # a case so long that its own waits are the typical ones
            fact = "Moves faster throughout than other cases"
        sentence = f"{fact}; {standing.share} cases are this fast or faster."
        return Reason(sentence, (), Feature("duration"))

    def _gaps(self, steps: Steps, events: slice) -> Floats:
        path = joined(steps.previous[events], steps.activity[events], steps.size + 1)
        # One extreme wait is the business of `Wait`.
        return np.clip(_log_seconds(steps.wait[events]) - self.usual[path], -2, 2)
