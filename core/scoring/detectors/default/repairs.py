"""How much likelier a route becomes after one local repair. The repair is also the reason."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ....arrays import Floats, Ints
from .evidence import by_case
from .habits import Habits
from .next_step import NextStep, Routes
from .tallies import joined

_WORTH_TRYING = 3.0  # a repair cannot gain more than the surprise that it removes
_HOPELESS = -1.0
_LEAST_EXTRA = 0.03
_BEAM = (6, 2, 1)  # the steps tried at each place of a missing run
_SWAPS = [(a, b) for a in range(1, 6) for b in range(1, 6) if min(a, b) <= 2]
_LONGEST_REPEAT, _REPEAT_REACH = 3, 8
_REPEAT_CAP = 3.0
_REPEAT_BY_ANOTHER = 0.05  # a copy by another performer is more often honest rework
_HANDOVER_WEIGHT = 0.5  # steps and their performers tell partly the same story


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
        self.code = routes.code
        self.room = np.zeros(len(routes.case), dtype=np.int32)  # the steps from here to the end
        ends = np.repeat(routes.firsts + routes.lengths, routes.lengths)
        self.room[routes.steps] = ends - routes.steps

    def skipped(self) -> Repair:
        """Details: the missing steps, then -1. None is missing after a case's last step."""
        at, surprise = self._surprises((0, 1), 1)
        is_judged = self.code[at - 1] != self.routes.cut
        at, surprise = at[is_judged], surprise[is_judged].astype(float)
        window = joined(self.routes.before(at + 1, 3), self.code[at + 1], self.routes.size)
        _, one, which = np.unique(window, return_index=True, return_inverse=True)
        chance, missing = self._fillings(*(self.code[at[one] + n] for n in range(-2, 2)))
        return self._best([(at, 0, chance[which] * np.exp(surprise), missing[which])])

    def added(self) -> Repair:
        at, gain = self._gains([], 1)
        ratio = np.exp(gain + self._handovers(at, [], 1)) / self.routes.start
        # A step that nearly every case has, and this one has once, is out of place and not extra.
        lacking = 1 - self.habits.having[self.code[at]] / self.habits.having.max()
        ratio *= np.where(self.routes.is_only[at], np.maximum(lacking, _LEAST_EXTRA), 1)
        return self._best([(at, 1, ratio, np.ones((len(at), 1), dtype=np.int64))])

    def repeated(self) -> Repair:
        """Details: the length of the run, and how far back its original is."""
        found, routes = [], self.routes
        for length in range(1, _LONGEST_REPEAT + 1):
            at, gain = self._gains([], length)
            likeness, distance = self._copies(at, length)
            rarest = np.min([self.habits.repeat_rate(self.code[at + n]) for n in range(length)], 0)
            # It is no odder than other cases' repeats of these steps make it.
            cap = _REPEAT_CAP * routes.lengths[routes.case[at]] / rarest
            ratio = np.exp(gain) * likeness / (2 * _LONGEST_REPEAT)
            details = np.column_stack([np.full(len(at), length), distance])
            found.append((at, length, np.minimum(ratio, cap), details))
        return self._best(found)

    def moved(self) -> Repair:
        """Details: the lengths of two neighbouring runs that belong the other way round."""
        found, time = [], self.routes.time
        for first, second in _SWAPS:
            length = first + second
            order = [*range(first, length), *range(first)]
            at, gain = self._gains(order, length)
            event = self.routes.event(at)
            is_proven = time[event] != time[event + length - 1]  # tied times prove no order
            ratio = np.exp(gain + self._handovers(at, order, length)) * is_proven
            found.append((at, length, ratio / len(_SWAPS), np.tile([first, second], (len(at), 1))))
        return self._best(found)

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

    def _copies(self, at: Ints, length: int) -> tuple[Floats, Ints]:
        """How like an earlier run of the case each run is, and how far back that is."""
        routes = self.routes
        since_start = at - routes.firsts[routes.case[at]]
        likeness, distance = np.zeros(len(at)), np.zeros(len(at), dtype=np.int64)
        for back in range(length, _REPEAT_REACH + 1):
            copies = np.flatnonzero(since_start >= back)
            for n in range(length):
                copies = copies[self.code[at[copies] + n] == self.code[at[copies] + n - back]]
            who = [
                routes.performer[at[copies] + n] == routes.performer[at[copies] + n - back]
                for n in range(length)
            ]
            like = np.where(np.logical_and.reduce(who), 1, _REPEAT_BY_ANOTHER)
            better = like > likeness[copies]
            likeness[copies[better]], distance[copies[better]] = like[better], back
        return likeness, distance

    def _surprises(self, offsets: Iterable[int], length: int) -> tuple[Ints, Floats]:
        """Where a run of this length fits and these offsets hold enough surprise, with that."""
        surprise = np.zeros(len(self.room), dtype=np.float32)
        for offset in offsets:
            surprise -= self.chances[offset : offset + len(surprise)]
        at = np.flatnonzero((surprise > _WORTH_TRYING) & (self.room >= length))
        return at, surprise[at]

    def _gains(self, order: list[int], length: int) -> tuple[Ints, Floats]:
        """The places and log ratios if `length` steps gave way to those at the offsets `order`."""
        offsets = [-2, -1, *order, length, length + 1]
        triples = list(zip(offsets, offsets[1:], offsets[2:], strict=False))
        changed = [(a, b, c) for a, b, c in triples if (a + 1, b + 1) != (b, c)]
        kept = {c for _, _, c in set(triples) - set(changed)}
        at, gain = self._surprises(sorted(set(range(length + 2)) - kept), length)
        code = self.code
        for a, b, c in changed:  # each can only lower the gain, so the hopeless drop out early
            gain = gain + self.model(code[at + a], code[at + b], code[at + c])
            hopeful = np.flatnonzero(gain > _HOPELESS)
            at, gain = at[hopeful], gain[hopeful]
        return at, gain.astype(float)

    def _handovers(self, at: Ints, order: list[int], length: int) -> Floats | float:
        """The same for who performs them: a step out of place also breaks a run of one person's."""
        if len(self.habits.workload) <= 2:
            return 0.0
        new, old = set(pairwise([-1, *order, length])), set(pairwise(range(-1, length + 1)))
        gain = np.zeros(len(at))
        for a, b in sorted(new ^ old):
            gain += (1 if (a, b) in new else -1) * self.habits.handover(self.routes, at + a, at + b)
        return _HANDOVER_WEIGHT * gain

    def _best(self, found: list[tuple[Ints, int, Floats, Ints]]) -> Repair:
        lengths = self.routes.lengths
        total, most = np.zeros(len(lengths)), np.zeros(len(lengths))
        best_at, spans = np.zeros((2, len(lengths)), dtype=np.int64)
        best = np.zeros((len(lengths), found[0][3].shape[1]), dtype=np.int32)
        for at, span, ratio, details in found:
            mean, strongest = by_case(self.routes.case[at], ratio, lengths)
            better = np.flatnonzero(mean > most)
            total, most = total + mean, np.maximum(most, mean)
            best_at[better], best[better] = at[strongest[better]], details[strongest[better]]
            spans[better] = span
        return Repair(total, best_at, spans, best)
