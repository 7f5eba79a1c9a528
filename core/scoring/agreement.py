"""How far several rankings of one log agree."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Mask
from ..errors import InputError
from ..features.labels import case_labels
from ..log import EventLog
from ..memo import per_log
from .ranking import Ranking

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_TOP = 50


@dataclass(frozen=True, eq=False, repr=False)
class Agreement:
    """Matrices have a row and a column for each ranking."""

    rankings: tuple[Ranking, ...]
    cases: Ints  # the positions of the cases that are compared
    tops: tuple[Ints, ...]  # each ranking's first cases among those
    correlations: Floats  # Spearman's; NaN for a ranking that gives all cases one score

    def __repr__(self) -> str:
        return f"<Agreement: {', '.join(self.methods)} on their top {self.top:,}>"

    @property
    def methods(self) -> list[str]:
        return [ranking.method for ranking in self.rankings]

    @property
    def top(self) -> int:
        return max(map(len, self.tops))

    @cached_property
    def shared(self) -> Ints:
        """How many cases are in the top of both."""
        return np.array([[len(np.intersect1d(a, b)) for b in self.tops] for a in self.tops])

    @property
    def shared_by_chance(self) -> float:
        return self.top**2 / len(self.cases)

    @cached_property
    def votes(self) -> Ints:
        """For each case of the log, how many rankings have it in their top."""
        return np.bincount(np.concatenate(self.tops), minlength=self.rankings[0].log.n_cases)

    @cached_property
    def favourites(self) -> Ints:
        """The cases in any top: the most votes first, then the best mean rank."""
        cases = np.flatnonzero(self.votes)
        total_rank = np.sum([ranking.ranks[cases] for ranking in self.rankings], axis=0)
        return cases[np.lexsort((total_rank, -self.votes[cases]))]

    def table(self, cases: Ints | None = None) -> pl.DataFrame:
        """`case_id`, `votes` and each method's rank, for these cases or all `favourites`."""
        cases = self.favourites if cases is None else cases
        ids = self.rankings[0].log.case_ids.gather(cases)
        ranks = {ranking.method: ranking.ranks[cases] for ranking in self.rankings}
        return pl.DataFrame({"case_id": ids, "votes": self.votes[cases]} | ranks)

    def overlap(self) -> "pd.DataFrame":
        """Methods by methods: how many cases are in the top of both."""
        return self._by_method(self.shared)

    def rank_correlation(self) -> "pd.DataFrame":
        """Methods by methods: Spearman's correlation over all the compared cases."""
        return self._by_method(self.correlations)

    def consensus(self) -> "pd.DataFrame":
        """`case_id`, `votes` and each method's rank, for the cases in any top, most votes first."""
        return self.table().to_pandas()

    def hit_rates(self) -> "pd.DataFrame":
        """For each method, the `findings` among the `labelled` cases of its top, and `hit_rate`.

        `base_rate` is the share of findings among all the labelled cases compared.
        """
        import pandas as pd

        labels = case_labels(self.rankings[0].log)
        groups = [labels[cases] for cases in (*self.tops, self.cases)]
        findings = pd.Series([int((group == 1).sum()) for group in groups])
        labelled = pd.Series([int((group >= 0).sum()) for group in groups])
        rates = findings / labelled
        table = pd.DataFrame({"findings": findings, "labelled": labelled, "hit_rate": rates})
        return table[:-1].assign(base_rate=rates.iloc[-1]).set_axis(self.methods)

    def _by_method(self, matrix: Floats | Ints) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(matrix, index=self.methods, columns=self.methods)


def compare_rankings(
    rankings: Iterable[Ranking], *, top: int = DEFAULT_TOP, among: Mask | None = None
) -> Agreement:
    """Rankings of one log by different methods, on all its cases or those marked in `among`.

    A ranking that gives them all the same score has no top: only ids would decide it.
    """
    rankings = tuple(rankings)
    if not rankings or top < 1:
        raise InputError("Give at least one ranking, and a top of at least one case.")
    log = rankings[0].log
    if not all(ranking.log.case_ids.equals(log.case_ids) for ranking in rankings):
        raise InputError("These rankings are of different cases. Rank one log with each method.")
    if len({ranking.method for ranking in rankings}) < len(rankings):
        raise InputError("Two of these rankings are by the same method. Give each method once.")
    among = np.ones(log.n_cases, dtype=bool) if among is None else among
    if not among.any():
        raise InputError("No case is left to compare the rankings on. Mark at least one.")
    correlations = _correlations(log, rankings, among.tobytes())
    tops = tuple(
        ranking.order[among[ranking.order]][: 0 if is_flat else top]
        for ranking, is_flat in zip(rankings, np.isnan(correlations.diagonal()), strict=True)
    )
    return Agreement(rankings, np.flatnonzero(among), tops, correlations)


@per_log
def _correlations(_log: EventLog, rankings: tuple[Ranking, ...], among: bytes) -> Floats:
    is_in = np.frombuffer(among, dtype=bool)
    ranks = np.array([pl.Series(each.scores[is_in]).rank().to_numpy() for each in rankings])
    ranks -= ranks.mean(axis=1, keepdims=True)
    products = ranks @ ranks.T
    with np.errstate(invalid="ignore"):
        return np.asarray(products / np.sqrt(np.outer(products.diagonal(), products.diagonal())))
