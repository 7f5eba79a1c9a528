"""Fits in shuffled folds, and the final model that they calibrate."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from ...arrays import Floats, Ints
from ...features.encoding import Encoding
from ...features.timing import CaseMeasures
from ...progress import Progress
from ...side_by_side import side_by_side
from ..population import Population, Spread
from .calibration import Calibration
from .classifier import Classifier, ClassifierScores, Judge
from .leaks import Guarded
from .panel import Panel, Plan, blend

_MOST_FITS_AT_ONCE = 4  # each holds a copy of its cases
_MOST_IN_YARDSTICK = 50_000

Split = tuple[Ints, Ints]  # the cases to learn from, and the cases to score


@dataclass(frozen=True, eq=False)
class Run:
    """One fit, and its margins for cases that it did not learn from."""

    panel: Panel
    encoding: Encoding
    cases: Ints
    margins: dict[str, Floats]

    def calibration(self, model: str, labels: Floats) -> Calibration:
        return Calibration.learn(blend(model, self.margins), labels[self.cases])


def run_splits(
    measures: CaseMeasures, labels: Floats, splits: Sequence[Split], plan: Plan, progress: Progress
) -> list[Run]:
    def run(split: Split) -> Run:
        panel = Panel.learn(measures, labels, split[0], plan)
        encoding = panel.describer.encode(measures)
        return Run(panel, encoding, split[1], panel.margins(encoding, split[1]))

    def report(done: float) -> None:
        part = f"part {round(done * len(splits)) + 1} of {len(splits)}"
        progress(0.05 + 0.85 * done, f"Learning from the labels: {part}")

    # Stopping the weighted sums early is meant: it saves time and holds them back from noise.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        threadpool_limits(1),
    ):
        jobs = [partial(run, split) for split in splits]
        return side_by_side(jobs, report, most=_MOST_FITS_AT_ONCE)


def dealt(cases: Ints, labels: Floats, folds: int, seed: int) -> list[Split]:
    """Shuffled folds. Dealing class by class gives each its share of findings."""
    shuffled = np.random.default_rng(seed).permutation(cases)
    in_order = shuffled[np.argsort(labels[shuffled], kind="stable")]
    parts = (np.sort(in_order[fold::folds]) for fold in range(folds))
    return [(np.setdiff1d(cases, part, assume_unique=True), part) for part in parts]


def fold_splits(labels: Floats, folds: int, seed: int) -> list[Split]:
    """The folds, then the final fit: it learns from every label and scores the other cases."""
    known = np.flatnonzero(~np.isnan(labels))
    folds = min(folds, int((labels == 1).sum()), int((labels == 0).sum()))
    return [*dealt(known, labels, folds, seed), (known, np.flatnonzero(np.isnan(labels)))]


@dataclass(frozen=True, eq=False)
class Folded:
    guarded: Guarded
    labels: Floats
    runs: tuple[Run, ...]  # of `fold_splits`

    def scores(self, model: str) -> ClassifierScores:
        margins = np.empty(len(self.labels))
        judge_of = np.empty(len(self.labels), dtype=np.int8)
        for index, run in enumerate(self.runs):
            margins[run.cases], judge_of[run.cases] = blend(model, run.margins), index
        judges, values = [], np.empty(len(margins))
        for index, run in enumerate(self.runs):
            others = ~np.isnan(self.labels) & (judge_of != index)
            calibration = Calibration.learn(margins[others], self.labels[others])
            values[run.cases] = calibration.probabilities(margins[run.cases])
            judges.append(Judge(run.panel.only(model), calibration, run.encoding))
        final = judges[-1]
        classifier = Classifier(
            name=model,
            panel=final.panel,
            calibration=final.calibration,
            population=self._population,
            base_rate=float(np.nanmean(self.labels)),
            left_out=self.guarded.left_out,
            without_activities=self.guarded.without_activities,
        )
        return ClassifierScores(classifier, final.encoding, values, tuple(judges), judge_of)

    @cached_property
    def _population(self) -> Population:
        return yardstick(self.runs[-1].encoding)


def yardstick(encoding: Encoding) -> Population:
    """A model keeps every distinct value of it, so a large log gives a sample."""
    cases = np.random.default_rng(0).permutation(encoding.n_cases)[:_MOST_IN_YARDSTICK]
    return Population(encoding.features, tuple(Spread.of(each[cases]) for each in encoding.columns))
