"""The ranking after some verdicts: a function of the first ranking, the verdicts and the seed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask
from ...errors import InputError
from ...formatting import counted
from ...log import EventLog
from ...memo import per_log
from ..ranking import DEFAULT_SEED, Ranking, ranks_in
from .lessons import lessons, resemblance
from .profiles import profiles_of

if TYPE_CHECKING:
    import pandas as pd

Verdict = tuple[int, bool | None]  # a case's position; key item, not one, or None for unsure

LONGEST_RUN = 2  # of near-identical cases
_LOOK_AHEAD = 1000  # for a case to break a run with
_NEXT = 100  # the longest stretch of the queue that lessons describe


@dataclass(frozen=True, eq=False, repr=False)
class LearnedRanking:
    """Arrays have one value a case, in the log's order. Cases are positions in `ranking.log`."""

    ranking: Ranking
    verdicts: tuple[Verdict, ...]
    scores: Floats  # higher is likelier to be a key item; their scale changes with each verdict

    def __repr__(self) -> str:
        return f"<LearnedRanking: {counted(len(dict(self.verdicts)), 'verdict')}>"

    @cached_property
    def order(self) -> Ints:
        """Positions of all cases, highest score first. Ties keep their first order."""
        first = self.ranking.order
        return first[np.argsort(-self.scores[first], kind="stable")]

    @cached_property
    def ranks(self) -> Ints:
        """1 for the highest score."""
        return ranks_in(self.order)

    def next_cases(
        self, count: int = 1, *, exclude: Iterable[int] = (), in_view: Mask | None = None
    ) -> Ints:
        """The cases to review next, none with a verdict. Empty when none is left.

        After two near-identical cases, the best case that is unlike them goes before a third.
        """
        is_open = self._is_open.copy() if in_view is None else self._is_open & in_view
        is_open[list(exclude)] = False
        count = max(count, 0)
        waiting = self.order[is_open[self.order]][: count + _LOOK_AHEAD]
        shown = [case for case, _ in self.verdicts[-LONGEST_RUN:]]
        chosen: list[int] = []
        for _ in range(min(count, len(waiting))):
            place = self._first_unlike(shown[-LONGEST_RUN:], waiting[:_LOOK_AHEAD])
            shown.append(int(waiting[place]))
            chosen.append(shown[-1])
            waiting = np.delete(waiting, place)
        return np.array(chosen, dtype=np.int64)

    def lessons(self) -> list[str]:
        """Up to four sentences on what the verdicts have changed. Empty if nothing."""
        now, at_first = (order[self._is_open[order]] for order in (self.order, self.ranking.order))
        size = min(_NEXT, max(len(now) // 20, 10), len(now) // 2)
        return lessons(self.ranking, *_taught(self.verdicts), now[:size], at_first[:size])

    def why(self, case: int) -> list[str]:
        """How the verdicts raised this case. Empty where its first reasons say it all."""
        now, at_first = (
            1 + np.count_nonzero(self._is_open & (ranks < ranks[case]))
            for ranks in (self.ranks, self.ranking.ranks)
        )
        if not self._is_open[case] or at_first < max(2 * now, now + 3):
            return []
        moved = f"The verdicts moved it up from place {at_first:,} to place {now:,} in the queue."
        cases, is_key = _taught(self.verdicts)
        if not is_key.any():
            return [
                moved,
                "No key item has been found yet, so the queue tries other kinds of case.",
            ]
        distances = profiles_of(self.ranking).distances(np.array([case]), cases[is_key])
        alike = resemblance(self.ranking, case, int(cases[is_key][distances.argmin()]))
        return [moved, alike] if alike else [moved]

    def similar(self, case: int, count: int = 5, *, in_view: Mask | None = None) -> Ints:
        """The other cases most like this one, the nearest first, reviewed or not."""
        profiles = profiles_of(self.ranking)
        apart = profiles.squares - 2 * profiles.products(profiles.at(np.array([case])))[0]
        others = self.ranking.order
        others = others[(others != case) & (True if in_view is None else in_view[others])]
        return np.asarray(others[np.argsort(apart[others], kind="stable")[: max(count, 0)]])

    def top(self, count: int = 20) -> "pd.DataFrame":
        """The next cases to review: `case_id`, `first_rank`, `reasons`, and `why` it moved up."""
        cases = self.next_cases(count)
        table = self.ranking.table(cases).select("case_id", first_rank="rank", reasons="reasons")
        why = pl.Series([" ".join(self.why(case)) for case in cases.tolist()], dtype=pl.String)
        return table.with_columns(why=why).to_pandas()

    @cached_property
    def _is_open(self) -> Mask:
        is_open = np.ones(len(self.scores), dtype=bool)
        is_open[[case for case, _ in self.verdicts]] = False
        return is_open

    def _first_unlike(self, latest: list[int], waiting: Ints) -> int:
        if len(latest) < LONGEST_RUN:
            return 0
        are_twins = profiles_of(self.ranking).are_twins(np.array(latest), waiting)
        return int(are_twins.all(axis=0).argmin())


def learn(
    ranking: Ranking, verdicts: Iterable[Verdict] = (), *, seed: int = DEFAULT_SEED
) -> LearnedRanking:
    """Verdicts come oldest first, and a case's last one counts. "Unsure" teaches nothing."""
    given = tuple((int(case), None if key is None else bool(key)) for case, key in verdicts)
    if any(not 0 <= case < ranking.log.n_cases for case, _ in given):
        raise InputError("A verdict is about a case outside this ranking. Leave it out.")
    return _learn(ranking.log, ranking, given, seed)


@per_log
def _learn(
    log: EventLog, ranking: Ranking, verdicts: tuple[Verdict, ...], seed: int
) -> LearnedRanking:
    # Both are slow, and done before the first verdict so that the wait comes as the review opens.
    from .reweighting import learned_scores

    profiles = profiles_of(ranking)
    cases, is_key = _taught(verdicts)
    scores = learned_scores(profiles, cases, is_key, seed=seed) if len(cases) else ranking.scores
    return LearnedRanking(ranking, verdicts, scores)


def _taught(verdicts: tuple[Verdict, ...]) -> tuple[Ints, Mask]:
    """The cases whose last verdict is sure, oldest first, and which are key items."""
    last = dict(verdicts)
    cases = [case for case in dict(reversed(verdicts)) if last[case] is not None][::-1]
    return np.array(cases, dtype=np.int64), np.array([last[case] for case in cases], dtype=bool)
