"""Fitting every perspective, and adding their evidence up to one score with its reasons."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from ....arrays import Floats, Ints, Mask
from ....log import EventLog
from ....progress import Progress, stop_if_cancelled, unwatched
from ....side_by_side import WORTH_THREADS, side_by_side
from ...reasons import or_else
from ...scorer import MOST_REASONS, REASON_SCHEMA, Fit
from .amounts import amount_measures
from .calibration import Calibration
from .clock import learn_clock
from .columns import name_columns
from .evidence import Evidence, Learned, Norm, Reason
from .frame import Frame
from .links import LinkedColumns, Links, links_in
from .measures import learn_measure
from .numbers import number_measures
from .order import learn_order
from .prerequisites import learn_prerequisites
from .same_person import learn_same_person
from .steps import Steps
from .values import learn_values
from .waits import time_measures

# Kinds in one family are rival accounts of the same oddity, so they add. Families multiply.
_FAMILIES = dict.fromkeys(("skipped", "added", "repeated", "order"), "route")
_FAMILIES |= dict.fromkeys(("performer", "value"), "values")
_COUNTED = ("shared", "several")  # these ratios are plain rarities already
_PRIOR = 0.5
_NOTHING = 0.05  # the evidence at which the score is log10(2)
_LENGTH_DISCOUNT = 0.75
_WORTH_SAYING = (0.5, 2.0)  # as a first reason, and as a further one
TIES = ", with tied steps in their usual order"
_USUAL = "Nothing stands out."


def fit_default(
    log: EventLog, *, seed: int = 0, links: Links | None = None, progress: Progress = unwatched
) -> Fit:
    """Nothing here is random, so the seed changes nothing. A sample takes its log's `links`."""
    progress(0.05, "Putting the steps in order")
    steps = Steps(log, Frame.of(log), is_linked=True)
    jobs = _jobs(steps, links or links_in(log, LinkedColumns.of(log)))
    # Threads of the linear algebra library within our own would only wait for each other.
    with threadpool_limits(1, "blas"):
        learned = side_by_side(
            jobs, lambda done: progress(0.2 + 0.75 * done, "Comparing each case with the others")
        )
    evidence = [found for _, part in learned for found in part]
    model = DefaultModel(
        replace(steps.frame, reordered=steps.reordered),
        tuple(norm for norm, _ in learned),
        {e.name: Calibration.of(e.ratio) for e in evidence if e.kind not in _COUNTED},
        short_length=float(np.quantile(log.case_lengths, 0.25)),
    )
    return Fit(model, DefaultScores(model, steps, evidence))


def _jobs(steps: Steps, links: Links) -> list[Callable[[], Learned]]:
    log = steps.log
    jobs: list[Callable[[], Learned]] = [partial(learn_order, steps)]
    jobs += [partial(learn_values, steps, column) for column in name_columns(steps)]
    measures = [
        *time_measures(steps),
        *amount_measures(steps, links.parties),
        *number_measures(steps),
    ]
    jobs += [partial(learn_measure, steps, measure) for measure in measures]
    jobs += [partial(_known, steps, norm) for norm in links.identifiers]
    optional = {
        learn_clock: log.has_times,
        learn_same_person: log.resources,
        learn_prerequisites: True,
    }
    return jobs + [partial(learn, steps) for learn, applies in optional.items() if applies]


def _known(steps: Steps, norm: Norm) -> Learned:
    return norm, norm.evidence(steps)


@dataclass(frozen=True, eq=False)
class DefaultModel:
    frame: Frame
    norms: tuple[Norm, ...]
    calibrations: dict[str, Calibration]
    short_length: float

    def score(self, log: EventLog, *, is_linked: bool = False) -> "DefaultScores":
        steps = Steps(log, self.frame, is_linked=is_linked)
        if log.n_events < WORTH_THREADS:
            found = [norm.evidence(steps) for norm in self.norms]
        else:
            jobs = [partial(norm.evidence, steps) for norm in self.norms]
            found = side_by_side(jobs, lambda _: stop_if_cancelled())
        return DefaultScores(self, steps, [evidence for part in found for evidence in part])


@dataclass(frozen=True, eq=False)
class DefaultScores:
    model: DefaultModel
    steps: Steps
    evidence: list[Evidence]

    @cached_property
    def values(self) -> Floats:
        """One more is ten times the evidence. It is no probability."""
        total = np.expm1(np.log1p(_PRIOR * self._by_family).sum(axis=0)) / _PRIOR
        seen = np.where(self.steps.case_is_whole, 1, 0.5)  # on average, of a case that was cut off
        total *= seen
        # Even after averaging, a long case has more ways to differ a little from the others.
        length = np.maximum(self.steps.lengths / self.model.short_length, 1) / seen
        score = np.log10(1 + total / _NOTHING) - _LENGTH_DISCOUNT * np.log10(length)
        return np.asarray(score.round(5))

    def members(self, cases: Ints) -> Floats:
        return np.asarray(np.log1p(_PRIOR * self._calibrated[:, cases]).T)

    def reason_kinds(self) -> dict[str, Mask]:
        kinds = np.array([*(found.kind for found in self.evidence), ""])
        found = {
            kind: (kinds == kind)[self._cited].any(axis=0)
            for kind in dict.fromkeys(kinds[:-1].tolist())
        }
        return {kind: cases for kind, cases in found.items() if cases.any()}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        parts = [pl.DataFrame(schema=REASON_SCHEMA)]
        for cited in self._cited[:, cases]:
            for index in np.unique(cited[cited >= 0]).tolist():
                parts.append(self._reasons_from(self.evidence[index], cases[cited == index]))
        return or_else(pl.concat(parts), cases, _USUAL)

    def _reasons_from(self, evidence: Evidence, cases: Ints) -> pl.DataFrame:
        reasons = evidence.explain(cases)
        owner = np.repeat(np.arange(len(reasons)), [len(reason.events) for reason in reasons])
        events = np.fromiter(chain.from_iterable(r.events for r in reasons), np.intp, len(owner))
        is_near_ties = np.bincount(owner[self.steps.near_reordered[events]], minlength=len(reasons))
        names = {feature: feature and feature.name for feature in {r.feature for r in reasons}}
        columns = {
            "case": cases,
            "sentence": list(map(_sentence, reasons, is_near_ties.tolist())),
            "feature": [names[reason.feature] for reason in reasons],
            "kind": [evidence.kind] * len(cases),
            "events": _lists(self.steps.event[events], owner, len(reasons)),
        }
        return pl.DataFrame(columns, schema=REASON_SCHEMA)

    @cached_property
    def _calibrated(self) -> Floats:
        """Evidence by cases."""
        calibrations = self.model.calibrations
        return np.array(
            [
                calibrations[e.name](e.ratio) if e.name in calibrations else e.ratio
                for e in self.evidence
            ],
            dtype=np.float32,
        )

    @cached_property
    def _families(self) -> list[Ints]:
        family = np.array([_FAMILIES.get(found.kind, found.kind) for found in self.evidence])
        return [np.flatnonzero(family == name) for name in dict.fromkeys(family)]

    @cached_property
    def _by_family(self) -> Floats:
        return np.array(
            [self._calibrated[members].sum(axis=0, dtype=float) for members in self._families]
        )

    @cached_property
    def _cited(self) -> Ints:
        """Places by cases: the evidence behind each reason, the strongest family first, then -1."""
        strongest = np.array([members[self._best_account(members)] for members in self._families])
        order = np.argsort(-self._by_family, axis=0, kind="stable")[:MOST_REASONS]
        least = np.array([_WORTH_SAYING[place > 0] for place in range(len(order))])[:, None]
        is_worth_it = np.take_along_axis(self._by_family, order, axis=0) >= least
        return np.where(is_worth_it, np.take_along_axis(strongest, order, axis=0), -1)

    def _best_account(self, members: Ints) -> Ints:
        """Of those that gave a fair part, the likeliest. Their caps would all be alike."""
        gave = self._calibrated[members]
        ratios = np.array([self.evidence[member].ratio for member in members])
        return np.asarray(np.where(gave >= gave.max(axis=0) / 10, ratios, -1).argmax(axis=0))


def _sentence(reason: Reason, is_near_ties: int) -> str:
    """An auditor who recounts in the file's order must know why the figure differs."""
    if reason.counts_neighbours and is_near_ties:
        return f"{reason.sentence.removesuffix('.')}{TIES}."
    return reason.sentence


def _lists(values: Ints, owner: Ints, count: int) -> pl.Series:
    """The values of each owner below `count`, which may have none. `owner` ascends."""
    rows = pl.DataFrame({"owner": np.append(owner, np.arange(count))})
    rows = rows.with_columns(value=pl.Series(values).extend_constant(None, count))
    return rows.group_by("owner").agg(pl.col("value").drop_nulls()).sort("owner")["value"]
