"""The deviations in the variants' alignments, case by case."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...arrays import Ints, Mask, ranges
from ...errors import not_found
from ...log import EventLog
from ..deviation_groups import SAYS
from ..deviations import (
    KINDS,
    MISSING,
    Clock,
    Deviation,
    as_moves,
    classify,
    in_words,
    named,
    owed_after,
    with_ties,
)
from ..variants import find_variants
from .aligning import Alignment

_MOST_NAMED = 100  # steps of one kind in a case's sentence


@dataclass(frozen=True, eq=False)
class Findings:
    deviations: tuple[Deviation, ...]  # the most common first
    n_cases: Ints  # of each deviation
    occurrences: pl.DataFrame  # `case`, `deviation` (a position) and `times`
    only_ties: Mask  # for each case: nothing is amiss but the order of steps with equal times

    @property
    def table(self) -> pl.DataFrame:
        texts = {
            "deviation": list(map(str, self.deviations)),
            "kind": [each.kind for each in self.deviations],
            "activity": [each.activity for each in self.deviations],
        }
        return pl.DataFrame(texts, dict.fromkeys(texts, pl.String)).with_columns(cases=self.n_cases)

    def cases_of(self, deviation: int) -> Ints:
        return self.occurrences.filter(deviation=deviation)["case"].to_numpy()

    def cases_named(self, deviation: str) -> Ints:
        texts = list(map(str, self.deviations))
        if deviation not in texts:
            raise not_found("deviation", deviation, texts)
        return self.cases_of(texts.index(deviation))

    def sentences(self, cases: Ints) -> pl.Series:
        """All that each of these cases does otherwise; null where there is nothing."""
        asked = pl.DataFrame({"case": cases}, {"case": pl.Int32})
        lists = (
            self.occurrences.join(asked, on="case", how="semi", maintain_order="left")
            .group_by("case")
            .agg("deviation", "times")
            .group_by("deviation", "times")
            .agg("case")
        )
        words = [self._sentence(*row) for row in lists.drop("case").iter_rows()]
        said = lists.select("case", words=pl.Series(words, dtype=pl.String)).explode("case")
        return asked.join(said, on="case", how="left", maintain_order="left")["words"]

    def _sentence(self, deviations: list[int], times: list[int]) -> str:
        found = zip((self.deviations[n] for n in deviations), times, strict=True)
        repeated = (Deviation(each.kind, each.activity, each.other, n) for each, n in found)
        return in_words(repeated, most=_MOST_NAMED)


def find_deviations(log: EventLog, alignments: Sequence[Alignment | None]) -> Findings:
    """`alignments` has one for each variant that was checked."""
    names, moves = as_moves(alignments)
    of_case = find_variants(log).of_case
    variant_of = pl.DataFrame({"alignment": of_case})
    cases = variant_of.with_row_index("case").cast(pl.Int32)
    classified = classify(moves)
    found = cases.join(classified, on="alignment", maintain_order="left_right")
    # A case that was not checked has no moves, so it owes nothing.
    n_done = np.bincount(moves.alignment[moves.move != MISSING], minlength=len(alignments))
    places = ranges((np.cumsum(n_done) - n_done)[of_case], n_done[of_case])
    owed = np.zeros(log.n_events, dtype=bool)
    owed[(n_done > 0)[of_case][log.case]] = owed_after(moves, classified)[places]
    case = found["case"].to_numpy()
    starts, ends = log.bounds[case], log.bounds[case + 1] - 1
    found = with_ties(found, Clock(log.time, owed).leaves_open(found, starts=starts, ends=ends))

    occurrences = found.group_by("case", *SAYS, maintain_order=True).len("times")
    kinds = occurrences.group_by(SAYS).len("cases")
    kinds = kinds.sort("cases", *SAYS, descending=[True, False, False, False])
    numbered = kinds.with_row_index("deviation")
    only_ties = np.ones(log.n_cases, dtype=bool)
    only_ties[found.filter(pl.col("kind") != KINDS.index("ties"))["case"].to_numpy()] = False
    return Findings(
        deviations=tuple(named(names, *row) for row in kinds.select(SAYS).iter_rows()),
        n_cases=kinds["cases"].cast(pl.Int64).to_numpy(),
        occurrences=occurrences.join(numbered, on=SAYS, maintain_order="left").select(
            "case", "deviation", "times"
        ),
        only_ties=only_ties,
    )
