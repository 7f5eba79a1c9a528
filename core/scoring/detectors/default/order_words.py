"""A repair to the order of steps, as a sentence with its counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....arrays import Floats, Ints
from ....features.feature import Feature
from ....formatting import listed
from .evidence import Explain, Reason, of_all
from .habits import Habits
from .next_step import Routes
from .repairs import Repair
from .steps import Steps
from .tallies import Tallies, joined

_CLEARER = 5  # times rarer that a step must be after two given steps than after one, to say both


@dataclass(frozen=True)
class _Place:
    at: int  # in the routes
    event: int
    details: list[int]
    oddity: str  # the rarest succession that the repair does away with


_Write = Callable[[_Place], Reason]


@dataclass(frozen=True, eq=False)
class OrderWords:
    steps: Steps
    routes: Routes
    tallies: Tallies
    habits: Habits
    chances: Floats

    def explainer(self, repair: Repair, write: _Write) -> Explain:
        def explain(cases: Ints) -> list[Reason]:
            at, details = repair.at[cases], repair.details[cases]
            columns = (at, self.routes.event(at), details)
            places = map(
                _Place, *(c.tolist() for c in columns), self._oddities(at, repair.span[cases])
            )
            return list(map(write, places))

        return explain

    def skipped(self, place: _Place) -> Reason:
        steps, event = self.steps, place.event
        missing = [code for code in place.details if code >= 0]
        names = listed(map(steps.quoted_code, missing))
        before = () if steps.is_first[event] else (event - 1,)
        where = f"between {steps.quoted(event - 1)} and" if before else "before"
        own = steps.activity[steps.log.case_events(int(steps.case[event]))]
        what = f"Has {names}, but not" if np.isin(missing, own).all() else f"Skips {names}"
        sentence = f"{what} {where} {steps.quoted(event)}; {place.oddity}."
        feature = Feature("activity", steps.frame.activities[missing[0]])
        return Reason(sentence, (*before, event), feature, counts_neighbours=True)

    def added(self, place: _Place) -> Reason:
        sentence = f"Has an extra {self.steps.quoted(place.event)}; {place.oddity}."
        return self._about(sentence, (place.event,))

    def repeated(self, place: _Place) -> Reason:
        length, back = place.details
        run = range(place.event, place.event + length)
        rarest = min(run, key=lambda event: self._repeat_rates[self.steps.activity[event]])
        code = self.steps.activity[rarest]
        share = of_all(self.habits.repeating[code], self.habits.having[code])
        sentence = f"Repeats {self._names(run)} at an unusual point: {place.oddity}"
        if is_rare := self.habits.repeating[code] * 10 < self.habits.having[code]:
            which = "it" if length == 1 else self.steps.kin(rarest)
            sentence = (
                f"Repeats {self._names(run)}; {which} is repeated in {share} cases that have it"
            )
        return self._about(f"{sentence}.", (*run, *(event - back for event in run)), not is_rare)

    def moved(self, place: _Place) -> Reason:
        first, second = place.details
        ahead = range(place.event, place.event + first)
        behind = range(ahead.stop, ahead.stop + second)
        steps = self.steps.activity
        # "Does A late, after A and B" says no more than "after B".
        if first > second and (rest := [e for e in ahead if steps[e] not in steps[behind]]):
            what, moved = f"Does {self._names(behind)} late, after {self._names(rest)}", behind
        elif first < second and (rest := [e for e in behind if steps[e] not in steps[ahead]]):
            what, moved = f"Does {self._names(ahead)} early, before {self._names(rest)}", ahead
        else:
            what = f"Does {self._names(ahead)} before {self._names(behind)}, not after"
            moved = range(ahead.start, behind.stop)
            if np.isin(steps[ahead], steps[behind]).any():
                what = f"Has {self._names(moved)} in an unusual order"
        return self._about(f"{what}; {place.oddity}.", tuple(moved))

    @cached_property
    def _repeat_rates(self) -> Floats:
        return self.habits.repeating / np.maximum(self.habits.having, 1)

    def _about(
        self, sentence: str, events: tuple[int, ...], counts_neighbours: bool = True
    ) -> Reason:
        feature = Feature("activity", self.steps.name(events[0]))
        return Reason(sentence, events, feature, counts_neighbours=counts_neighbours)

    def _names(self, events: Sequence[int]) -> str:
        return listed(dict.fromkeys(map(self.steps.quoted, events)), most=2)

    def _oddities(self, at: Ints, spans: Ints) -> list[str]:
        routes = self.routes
        offsets = np.arange(9)
        near = at[:, None] + offsets
        touched = (offsets <= spans[:, None] + 1) & (routes.code[near] != routes.end)
        at = at + np.where(touched, self.chances[near], np.inf).argmin(axis=1)
        counts: list[Floats] = []
        for memory in (1, 2):
            before = routes.before(at, memory)
            counts += self.tallies.counts(
                str(memory), before, joined(before, routes.code[at], routes.size)
            )
        return list(map(self._oddity, at.tolist(), *(count.tolist() for count in counts)))

    def _oddity(
        self, at: int, pairs: float, after_one: float, triples: float, after_two: float
    ) -> str:
        routes, name = self.routes, self.steps.quoted_code
        first, second, came = routes.code[at - 2 : at + 1].tolist()
        if second == routes.cut:
            return "its first steps may be missing from the export"
        if second == routes.start:
            return f"{of_all(pairs, after_one)} cases start with {name(came)}"
        if first == routes.cut or triples * after_one * _CLEARER >= pairs * after_two:
            return f"{name(came)} follows {name(second)} {of_all(pairs, after_one)} times"
        two = (
            f"an opening {name(second)}"
            if first == routes.start
            else f"{name(first)} and {name(second)}"
        )
        return f"{name(came)} follows {two} {of_all(triples, after_two)} times"
