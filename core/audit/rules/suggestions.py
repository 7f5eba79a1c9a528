"""Rules that the log almost always obeys, with their exceptions.

Candidates come from a sample of the cases. Each is then counted exactly, on all of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...arrays import Ints, Mask
from ...conditions.activities import Rework
from ...conditions.condition import Condition, cases_with, events_of
from ...conditions.controls import MissingStep, SamePerson, WrongOrder
from ...conditions.proven import first_in_each_case
from ...formatting import counted, percent, quoted
from ...intervals import wilson_interval
from ...log import NOBODY, EventLog
from ...memo import per_log
from .rule import Rule

FEWEST_CASES = 30
_SAMPLE = 20_000
_MOST_ACTIVITIES = 60
_COUNTED_PER_KIND = 12


@dataclass(frozen=True, eq=False)
class Suggestion:
    rule: Rule
    habit: str  # what the other cases do
    applies_to: int
    exceptions: pl.Series  # case ids

    def __str__(self) -> str:
        share = percent(1 - len(self.exceptions) / self.applies_to)
        exceptions = counted(len(self.exceptions), "exception")
        return f"{self.habit} in {share} of {counted(self.applies_to, 'case')}: {exceptions}."


@dataclass(frozen=True)
class _Candidate:
    rule: Rule
    habit: str
    about: tuple[str, ...]  # it applies to the cases that have all of these steps
    order: tuple[float, float]  # the surest first, then the one whose steps are closest


@per_log
def suggest_rules(log: EventLog, *, obeyed: float = 0.97, most: int = 12) -> list[Suggestion]:
    """The surest first. Of rules of a kind with the same exceptions, one is kept."""
    drawn = np.random.default_rng(0).permutation(log.n_cases) < _SAMPLE
    candidates = sorted(_candidates(log.keep_cases(drawn), obeyed), key=lambda one: one.order)
    found: dict[tuple[str, bytes], Suggestion] = {}
    tried: dict[str, int] = {}
    for one in candidates:
        kind = one.rule.condition.kind
        tried[kind] = tried.get(kind, 0) + 1
        if tried[kind] > _COUNTED_PER_KIND:
            continue
        broken = np.flatnonzero(one.rule.condition.cases(log))
        applies = int(np.all([cases_with(log, events_of(log, a)) for a in one.about], axis=0).sum())
        if 0 < len(broken) <= (1 - obeyed) * applies:
            suggestion = Suggestion(one.rule, one.habit, applies, log.case_ids.gather(broken))
            found.setdefault((kind, broken.tobytes()), suggestion)
    return sorted(found.values(), key=lambda s: _doubt(len(s.exceptions), s.applies_to))[:most]


def _doubt(exceptions: int, cases: int) -> float:
    return float(wilson_interval(exceptions, cases)[1])


def _candidates(log: EventLog, obeyed: float) -> Iterator[_Candidate]:
    codes = np.argsort(-np.bincount(log.activity), kind="stable")[:_MOST_ACTIVITIES]
    names = [log.activities[code] for code in codes]
    firsts = np.full((len(codes), log.n_cases), -1)
    times = np.zeros(firsts.shape, dtype=np.int32)
    for row, code in enumerate(codes):
        events = log.activity == code
        firsts[row] = first_in_each_case(log, events)
        times[row] = np.bincount(log.case[events], minlength=log.n_cases)
    people = np.append(log.person, NOBODY)[firsts]

    def offer(
        name: str, condition: Condition, habit: str, broken: Mask, gap: float, *about: str
    ) -> Iterator[_Candidate]:
        exceptions, cases = int(broken.sum()), len(broken)
        if cases >= FEWEST_CASES and 0 < exceptions <= (1 - obeyed) * cases:
            yield _Candidate(Rule(name, condition), habit, about, (_doubt(exceptions, cases), gap))

    for row, step in enumerate(names):
        has, a = times[row] > 0, quoted(step)
        own, all_firsts, all_people = firsts[row, has], firsts[:, has], people[:, has]
        yield from offer(
            f"{a} repeated", Rework(step), f"{a} occurs once", times[row, has] > 1, 0, step
        )
        for other, earlier in enumerate(names):
            both, b = all_firsts[other] >= 0, quoted(earlier)
            gaps = own[both] - all_firsts[other, both]
            if len(gaps) < FEWEST_CASES or (gaps > 0).mean() <= 0.5:
                continue  # a later step that is absent says only that the case is still open
            gap, pair = float(gaps.mean()), ((earlier,), (step,))
            missing = MissingStep((step,), (earlier,))
            yield from offer(f"{a} without {b}", missing, f"{a} comes with {b}", ~both, gap, step)
            habit = f"{b} comes before {a}"
            yield from offer(
                f"{a} before {b}", WrongOrder(*pair), habit, gaps < 0, gap, step, earlier
            )
            by_people = (all_people[row] != NOBODY) & (all_people[other] != NOBODY)
            these, those = all_people[row, by_people], all_people[other, by_people]
            if (these == those).any() and _are_kept_apart(these, those):
                name, habit = f"One person did {b} and {a}", f"No one person does {b} and {a}"
                yield from offer(name, SamePerson(*pair), habit, these == those, gap, step, earlier)


def _are_kept_apart(these: Ints, those: Ints) -> bool:
    """In one large team, two steps seldom fall to one person by chance alone: that is no rule."""
    size = max(these.max(), those.max()) + 1
    first, second = (np.bincount(people, minlength=size) / len(people) for people in (these, those))
    are_two_teams = np.minimum(first, second).sum() < 0.1
    return bool(are_two_teams or (these == those).mean() < first @ second / 2)
