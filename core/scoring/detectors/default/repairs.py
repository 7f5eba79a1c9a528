"""How much likelier a route becomes after one local repair. The repair is also the reason."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ....arrays import BLOCK, Floats, Ints, whole_cases
from .evidence import by_case
from .habits import Habits
from .next_step import NextStep, Routes
from .stretch import Stretch
from .tallies import joined

_LEAST_EXTRA = 0.03
_BEAM = (6, 2, 1)  # the steps tried at each place of a missing run
_SWAPS = [(a, b) for a in range(1, 6) for b in range(1, 6) if min(a, b) <= 2]
_LONGEST_REPEAT, _REPEAT_REACH = 3, 8
_REPEAT_CAP = 3.0
_REPEAT_BY_ANOTHER = 0.05  # a copy by another performer is more often honest rework

# Places in a stretch, the steps from there that the repair spans, its ratios and its details.
_Tried = tuple[Ints, int, Floats, Ints]


@dataclass(frozen=True, eq=False)
class Repair:
    """For each case its mean ratio, and the place and details of its best repair."""

    ratio: Floats
    at: Ints
    span: Ints  # the steps from there that it takes out or moves
    details: Ints


class Repairs:
    def __init__(self, routes: Routes, model: NextStep, habits: Habits, chances: Floats) -> None:
        self.routes, self.model, self.habits, self.chances = routes, model, habits, chances

    def best(self) -> list[Repair]:
        """For steps that were skipped, added, repeated and moved."""
        routes = self.routes
        kinds: dict[Callable[[Stretch], Iterator[_Tried]], int] = {
            self._skipped: len(_BEAM),
            self._added: 1,
            self._repeated: 2,
            self._moved: 2,
        }
        repairs = [_no_repair(len(routes.lengths), n_details) for n_details in kinds.values()]
        for part in whole_cases(routes.case, 2 * BLOCK):
            stretch = Stretch(routes, part, self.model, self.habits, self.chances)
            for kind, repair in zip(kinds, repairs, strict=True):
                _keep_best(repair, stretch, kind(stretch))
        return repairs

    def _skipped(self, stretch: Stretch) -> Iterator[_Tried]:
        """Details: the missing steps, then -1. None is missing after a case's last step."""
        at, surprise = stretch.surprises((0, 1), 1)
        is_judged = stretch.code(at, -1) != self.routes.cut
        at, surprise = at[is_judged], surprise[is_judged].astype(float)
        before = self.routes.before(at + stretch.origin + 1, 3)
        window = joined(before, stretch.code(at, 1), self.routes.size)
        _, one, which = np.unique(window, return_index=True, return_inverse=True)
        chance, missing = self._fillings(*(stretch.code(at[one], n) for n in range(-2, 2)))
        yield at, 0, chance[which] * np.exp(surprise), missing[which]

    def _added(self, stretch: Stretch) -> Iterator[_Tried]:
        at, gain = stretch.gains([], 1)
        ratio = np.exp(gain + stretch.handovers(at, [], 1)) / self.routes.start
        # A step that nearly every case has, and this one has once, is out of place and not extra.
        lacking = 1 - self.habits.having[stretch.code(at)] / self.habits.having.max()
        is_only = self.routes.is_only[at + stretch.origin]
        ratio *= np.where(is_only, np.maximum(lacking, _LEAST_EXTRA), 1)
        yield at, 1, ratio, np.broadcast_to(1, (len(at), 1))

    def _repeated(self, stretch: Stretch) -> Iterator[_Tried]:
        """Details: the length of the run, and how far back its original is."""
        rates = self.habits.repeat_rate(np.arange(self.routes.size))
        for length in range(1, _LONGEST_REPEAT + 1):
            at, gain = stretch.gains([], length)
            likeness, distance = self._copies(stretch, at, length)
            copies = np.flatnonzero(likeness)
            at, gain = at[copies], gain[copies]
            likeness, distance = likeness[copies], distance[copies]
            rarest = np.min([rates[stretch.code(at, n)] for n in range(length)], 0)
            # It is no odder than other cases' repeats of these steps make it.
            cap = _REPEAT_CAP * self.routes.lengths[stretch.case[at]] / rarest
            ratio = np.exp(gain) * likeness / (2 * _LONGEST_REPEAT)
            details = np.column_stack([np.full(len(at), length), distance])
            yield at, length, np.minimum(ratio, cap), details

    def _moved(self, stretch: Stretch) -> Iterator[_Tried]:
        """Details: the lengths of two neighbouring runs that belong the other way round."""
        # Marks get some time that is never read.
        events = self.routes.event(stretch.origin + np.arange(len(stretch.case)))
        time = self.routes.time.take(events, mode="clip")
        for first, second in _SWAPS:
            length = first + second
            order = [*range(first, length), *range(first)]
            at, gain = stretch.gains(order, length)
            proven = np.flatnonzero(time.take(at) != time[length - 1 :].take(at))  # not by ties
            at, gain = at.take(proven), gain.take(proven)
            ratio = np.exp(gain + stretch.handovers(at, order, length))
            yield at, length, ratio / len(_SWAPS), np.broadcast_to([first, second], (len(at), 2))

    def _fillings(self, first: Ints, second: Ints, after: Ints, later: Ints) -> tuple[Floats, Ints]:
        """The chance of these four steps with a run between the two pairs, and the best run."""
        model = self.model
        total, best = np.zeros(len(first)), np.zeros(len(first))
        missing = np.full((len(first), len(_BEAM)), -1)
        runs: list[tuple[Ints, Ints, Floats, Ints]] = [
            (first, second, np.zeros(len(first), dtype=np.float32), missing)
        ]
        for length, width in enumerate(_BEAM):
            longer: list[tuple[Ints, Ints, Floats, Ints]] = []
            for a, b, chance, shorter in runs[: _BEAM[0] // 2]:
                for step in model.likeliest[model.row[a * model.size + b], :width].T:
                    run, so_far = shorter.copy(), chance + model(a, b, step)
                    run[:, length] = step
                    whole = np.exp(so_far + model(b, step, after) + model(step, after, later))
                    missing = np.where((whole > best)[:, None], run, missing)
                    total, best = total + whole / len(_BEAM), np.maximum(best, whole)
                    longer.append((b, step, so_far, run))
            runs = longer
        return total, missing

    def _copies(self, stretch: Stretch, at: Ints, length: int) -> tuple[Floats, Ints]:
        """How like an earlier run of the case each run is, and how far back that is."""
        since_start, first = stretch.since_start.take(at), stretch.code(at)
        likeness, distance = np.zeros(len(at)), np.zeros(len(at), dtype=np.int64)
        for back in range(length, _REPEAT_REACH + 1):
            earlier = np.maximum(at - back, 0)
            copies = np.flatnonzero((since_start >= back) & (stretch.code(earlier) == first))
            for n in range(1, length):
                copies = copies[stretch.code(at[copies], n) == stretch.code(earlier[copies], n)]
            who = [
                stretch.performer(at[copies], n) == stretch.performer(earlier[copies], n)
                for n in range(length)
            ]
            like = np.where(np.logical_and.reduce(who), 1, _REPEAT_BY_ANOTHER)
            better = like > likeness[copies]
            likeness[copies[better]], distance[copies[better]] = like[better], back
        return likeness, distance


def _no_repair(n_cases: int, n_details: int) -> Repair:
    at, span = np.zeros(n_cases, dtype=np.int64), np.zeros(n_cases, dtype=np.int8)
    return Repair(np.zeros(n_cases), at, span, np.zeros((n_cases, n_details), dtype=np.int32))


def _keep_best(repair: Repair, stretch: Stretch, tried: Iterator[_Tried]) -> None:
    """Fills in the stretch's cases."""
    lengths, first = stretch.routes.lengths[stretch.cases], stretch.cases.start
    most = np.zeros(len(lengths))
    for at, span, ratio, details in tried:
        mean, strongest = by_case(stretch.case.take(at) - first, ratio, lengths)
        better = np.flatnonzero(mean > most)
        repair.ratio[stretch.cases] += mean
        most = np.maximum(most, mean)
        cases, best = better + first, strongest[better]
        repair.at[cases], repair.span[cases] = at[best] + stretch.origin, span
        repair.details[cases] = details[best]
