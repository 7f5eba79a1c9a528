"""The model and threshold of least cost: chosen on some cases, and costed on others."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..amounts import amount_totals, case_amounts
from ..arrays import Floats, Ints, Mask
from ..errors import InputError
from ..formatting import counted, listed, money
from ..log import EventLog

if TYPE_CHECKING:
    from .classifiers.training import Training

_FOLDS = 5


@dataclass(frozen=True, kw_only=True)
class Costs:
    """Each mistake costs a fixed sum plus a share of the case's amount."""

    false_alarm: float = 0.0
    miss: float = 0.0
    false_alarm_share: float = 0.0
    miss_share: float = 0.0

    def __post_init__(self) -> None:
        if not all(0 <= cost < math.inf for cost in vars(self).values()):
            raise InputError("A cost must be a number, 0 or more.")
        if not (self.false_alarm or self.false_alarm_share) or not (self.miss or self.miss_share):
            raise InputError("Give a cost above 0 for both a false alarm and a miss.")

    @property
    def by_amount(self) -> bool:
        return bool(self.false_alarm_share or self.miss_share)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Labelled cases, with scores from models that never saw their labels."""

    cases: Ints  # positions in the log
    labels: Floats  # 1 or 0 for each of those
    scores: Mapping[str, Floats]  # by model, for each of those


@dataclass(frozen=True, eq=False)
class CostCurve:
    """What it costs to flag every case that scores at least a threshold."""

    thresholds: Floats  # falling, from infinity, which flags none
    costs: Floats

    @classmethod
    def of(cls, scores: Floats, is_finding: Mask, if_wrong: Floats) -> "CostCurve":
        distinct, place = np.unique(-scores, return_inverse=True)
        changes = np.bincount(place, np.where(is_finding, -if_wrong, if_wrong))
        costs = if_wrong[is_finding].sum() + np.append(0, np.cumsum(changes))
        return cls(np.append(np.inf, -distinct), costs.round(6))

    @property
    def best_threshold(self) -> float:
        """Of equally cheap ones, that which flags the fewest."""
        return float(self.thresholds[self.costs.argmin()])


@dataclass(frozen=True, eq=False, kw_only=True)
class LeastCost:
    """The figures are those of cases that the choice was not made on."""

    model: str
    threshold: float  # flag a case that scores at least this; infinity flags none
    n_cases: int
    cost: float
    false_alarms: int
    misses: int
    caught: int
    cost_of_flagging_none: float
    cost_of_flagging_all: float
    currency: str
    chosen_on: dict[str, CostCurve]  # by model
    n_chosen_on: int
    tested_on: CostCurve | None  # of the chosen model, where there were separate cases to test on
    without_amount: int  # cases that were costed at the median amount

    def __str__(self) -> str:
        flag = (
            "no case" if math.isinf(self.threshold) else f"scores of {self.threshold:.3g} or more"
        )
        cost, none, every = (
            money(value, self.currency)
            for value in (self.cost, self.cost_of_flagging_none, self.cost_of_flagging_all)
        )
        return (
            f"Flag {flag}. On {counted(self.n_cases, 'case')} that it was not chosen on, it "
            f"costs {cost}: {counted(self.false_alarms, 'false alarm')} and "
            f"{counted(self.misses, 'miss', 'misses')}. Flagging none costs {none}, all {every}."
        )

    def to_dict(self) -> dict[str, object]:
        """For JSON. The threshold is null where flagging nothing is cheapest."""
        figures = {name: value for name, value in vars(self).items() if not name.endswith("_on")}
        return figures | {"threshold": None if math.isinf(self.threshold) else self.threshold}


def cheapest_model(training: "Training", costs: Costs) -> LeastCost:
    """Chosen on the cases before the latest period, and costed on that period if there is one."""
    if training.balance:
        raise InputError(
            "Costs depend on the real share of findings. Train again without equal numbers of "
            "each class."
        )
    labels, trials, period = training.labels, training.trials, training.period
    cases = period.earlier if period else np.flatnonzero(~np.isnan(labels))
    held_out = {name: trial.scores.values[cases] for name, trial in trials.items()}
    tests = {name: t.later_period.probabilities for name, t in trials.items() if t.later_period}
    return least_cost(
        training.log,
        costs,
        choose_on=HeldOut(cases, labels[cases], held_out),
        test_on=HeldOut(period.later, labels[period.later], tests) if period else None,
        seed=training.seed,
    )


def least_cost(
    log: EventLog,
    costs: Costs,
    *,
    choose_on: HeldOut,
    test_on: HeldOut | None = None,
    seed: int = 0,
) -> LeastCost:
    """Without `test_on`, each fifth of `choose_on` is costed by a choice made on the rest."""
    if test_on is not None and np.isin(test_on.cases, choose_on.cases).any():
        raise ValueError("The cases to test on must have no say in the choice.")
    amounts, currency = _amounts(log) if costs.by_amount else (np.zeros(log.n_cases), "")
    filled = np.where(np.isnan(amounts), np.nanmedian(amounts), amounts)

    def if_wrong(trial: HeldOut) -> Floats:
        amount = filled[trial.cases]
        missed = costs.miss + costs.miss_share * amount
        return np.where(
            trial.labels == 1, missed, costs.false_alarm + costs.false_alarm_share * amount
        )

    at_stake = if_wrong(choose_on)
    curves = _curves(choose_on, at_stake, np.ones(len(at_stake), dtype=bool))
    model, threshold = _cheapest(curves)
    tested = test_on or choose_on
    flagged = test_on.scores[model] >= threshold if test_on else _crossed(tested, at_stake, seed)
    wrong, is_finding = if_wrong(tested), tested.labels == 1
    return LeastCost(
        model=model,
        threshold=threshold,
        n_cases=len(wrong),
        cost=round(float(wrong[flagged != is_finding].sum()), 4),
        false_alarms=int((flagged & ~is_finding).sum()),
        misses=int((~flagged & is_finding).sum()),
        caught=int((flagged & is_finding).sum()),
        cost_of_flagging_none=round(float(wrong[is_finding].sum()), 4),
        cost_of_flagging_all=round(float(wrong[~is_finding].sum()), 4),
        currency=currency,
        chosen_on=curves,
        n_chosen_on=len(at_stake),
        tested_on=CostCurve.of(test_on.scores[model], is_finding, wrong) if test_on else None,
        without_amount=int(np.isnan(amounts[np.union1d(choose_on.cases, tested.cases)]).sum()),
    )


def _amounts(log: EventLog) -> tuple[Floats, str]:
    currencies = list(amount_totals(log))
    if not currencies:
        raise InputError("This log has no amounts. Give fixed costs, or name the amount's column.")
    if len(currencies) > 1:
        raise InputError(
            f"The amounts are in {listed(name or 'no named currency' for name in currencies)}, "
            "which cannot be added. Give fixed costs, or make one currency the scope."
        )
    return np.abs(case_amounts(log)), currencies[0]  # missing a false refund is no gain


def _curves(trial: HeldOut, if_wrong: Floats, among: Mask) -> dict[str, CostCurve]:
    return {
        model: CostCurve.of(scores[among], trial.labels[among] == 1, if_wrong[among])
        for model, scores in trial.scores.items()
    }


def _cheapest(curves: dict[str, CostCurve]) -> tuple[str, float]:
    model = min(curves, key=lambda name: curves[name].costs.min())
    return model, curves[model].best_threshold


def _crossed(trial: HeldOut, if_wrong: Floats, seed: int) -> Mask:
    """Whether each case is flagged by a choice in which it had no say."""
    fold_of = np.random.default_rng(seed).permutation(len(if_wrong)) % _FOLDS
    flagged = np.zeros(len(if_wrong), dtype=bool)
    for fold in range(_FOLDS):
        model, threshold = _cheapest(_curves(trial, if_wrong, fold_of != fold))
        flagged[fold_of == fold] = trial.scores[model][fold_of == fold] >= threshold
    return flagged
