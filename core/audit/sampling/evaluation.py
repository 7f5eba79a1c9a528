"""From the errors found in a sample to the projected error and its upper bound."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from ...errors import InputError
from ...formatting import counted, money, number, quoted
from .plan import SamplePlan
from .sample import SAMPLED, Sample
from .sizes import confidence_factor, upper_deviation_rate

# Case id -> the recorded amount less the audited one, so positive if overstated. In an attribute
# sample, 1 for a deviation. 0 says that the case was examined and is correct.
Errors = Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """Overstatements in the sample's currency, or for an attribute sample, deviating cases."""

    plan: SamplePlan
    population: float  # its amount, or its cases
    errors: int  # cases with an error
    pending: int  # selected cases with no result yet, which count as correct
    known_error: float  # in the cases examined in full
    projected_error: float  # the most likely total: the known error, and the sample's projected
    upper_bound: float
    tolerable_error: float
    understatement: float = 0.0  # known and projected; never set against the bound
    notes: tuple[str, ...] = ()

    @property
    def within_tolerable(self) -> bool:
        return self.upper_bound <= self.tolerable_error

    @property
    def conclusion(self) -> str:
        subject = (
            "the overstatement is" if self.plan.method == "monetary" else "the control fails in"
        )
        side = "within" if self.within_tolerable else "above"
        bound = (
            f"{(1 - self.plan.risk) * 100:g}% confidence, {subject} at most "
            f"{self.in_words(self.upper_bound)}, which is {side} the tolerable "
            f"{self.in_words(self.tolerable_error)}."
        )
        if self.pending:
            waiting = counted(self.pending, "case has", "cases have")
            proviso = "If nothing more is found, then with"
            return f"No conclusion yet: {waiting} no result. {proviso} {bound}"
        advice = " The sample does not support accepting the population."
        return f"With {bound}{'' if self.within_tolerable else advice}"

    def figure(self, error: float) -> str:
        if self.plan.method == "monetary":
            return money(error, self.plan.currency or "")
        return f"{number(round(error, 1))} {'case' if error == 1 else 'cases'}"

    def share(self, error: float) -> str:
        return f"{error / self.population if self.population else 0:.2%}"

    def in_words(self, error: float) -> str:
        return f"{self.figure(error)} ({self.share(error)})"

    def to_dict(self) -> dict[str, object]:
        figures = {name: value for name, value in asdict(self).items() if name != "plan"}
        accepted = None if self.pending else self.within_tolerable
        return figures | {"within_tolerable": accepted, "conclusion": self.conclusion}


def evaluate_sample(sample: Sample, errors: Errors) -> Evaluation:
    """Errors in cases that were examined in full are added. Only the others are projected."""
    check_errors(sample, errors)
    is_census = sample.selected.height == sample.population.height
    known, sampled = [], []
    for case_id, part, amount in sample.selected.select("case_id", "part", "amount").iter_rows():
        if part == SAMPLED and not is_census:
            sampled.append((errors.get(case_id, 0), amount))
        else:
            known.append(errors.get(case_id, 0))
    plan, known_error = sample.plan, math.fsum(error for error in known if error > 0)
    understatement, notes = math.fsum(-error for error in known if error < 0), []
    projected = bound = 0.0
    if plan.method == "attribute":
        population = float(sample.population.height)
        if sampled:
            rest, deviations = population - len(known), sum(bool(error) for error, _ in sampled)
            projected = rest * deviations / len(sampled)
            bound = rest * upper_deviation_rate(deviations, len(sampled), plan.risk)
    else:
        population = sum(sample.book_amounts.values())
        taints = sorted((error / amount for error, amount in sampled), reverse=True)
        if sample.interval and not is_census:
            overstated = [taint for taint in taints if taint > 0]
            projected = sample.interval * math.fsum(overstated)
            bound = sample.interval * _stringer_factor(overstated, plan.risk)
            understatement -= sample.interval * math.fsum(taint for taint in taints if taint < 0)
        if taints and taints[0] > 1:
            notes.append(
                "An error is larger than its case's amount. The bound assumes that none is, so it "
                "may be too low. Check the entry."
            )
        if understatement:
            notes.append(
                f"Understatements project to {money(understatement, plan.currency or '')}. They "
                "are not set against the bound, and this method cannot bound them: it seldom "
                "draws a case whose recorded amount is too small."
            )
    return Evaluation(
        plan=plan,
        population=population,
        errors=sum(map(bool, errors.values())),
        pending=sample.selected.height - len(errors),
        known_error=round(known_error, 4),
        projected_error=round(known_error + projected, 4),
        upper_bound=round(known_error + bound, 4),
        tolerable_error=round(plan.tolerable * population, 4),
        understatement=round(understatement, 4),
        notes=tuple(notes),
    )


def check_errors(sample: Sample, errors: Errors) -> None:
    selected = set(sample.selected["case_id"])
    for case_id, error in errors.items():
        name = quoted(str(case_id))
        if case_id not in selected:
            raise InputError(
                f"Case {name} is not in this sample, so its error cannot be evaluated with it. "
                "Check the id, the seed and the plan."
            )
        if not math.isfinite(error):
            raise InputError(f"The error of case {name} is not a number. Write 0 if it is correct.")
        if sample.plan.method == "attribute" and error not in (0, 1):
            raise InputError(f"In an attribute sample, write 1 if case {name} deviates, else 0.")


def _stringer_factor(taints: list[float], risk: float) -> float:
    """Each taint, the largest first, counts for the rise in the factor that it brings."""
    factors = [confidence_factor(k, risk, rounded=False) for k in range(len(taints) + 1)]
    return factors[0] + sum(t * (factors[k + 1] - factors[k]) for k, t in enumerate(taints))
