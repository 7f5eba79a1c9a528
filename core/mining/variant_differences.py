"""What the alignments of a log's variants say, once each case's times have had their word."""

from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np
import polars as pl

from ..arrays import Ints, ranges, stable_order
from ..formatting import counted
from ..log import EventLog
from .deviation_groups import SAYS
from .deviations import (
    KINDS,
    MISSING,
    Clock,
    Deviation,
    Kind,
    Moves,
    classify,
    in_words,
    named,
    owed_after,
    with_ties,
)
from .variants import Variants


@dataclass(frozen=True)
class Step:
    """A step of a variant, or one that its reference has in that place."""

    activity: str
    done: bool
    kind: Kind | None  # the deviation that it is part of


@dataclass(frozen=True, eq=False)
class VariantDifferences:
    log: EventLog
    variants: Variants
    moves: Moves  # one alignment a variant
    n_common: int

    def steps(self, variant: int) -> list[Step]:
        """The alignment: the steps done are the variant, and the reference is among them."""
        first, end = np.searchsorted(self.moves.alignment, [variant, variant + 1])
        move = self.moves.move[first:end].tolist()
        kinds: list[Kind | None] = ["stops" if each == MISSING else None for each in move]
        rows = self._rows_of(self._settled, variant).select("at", "due_at", "kind")
        for at, due_at, kind in rows.iter_rows():
            kinds[at - first] = KINDS[kind]
            if due_at >= 0:
                kinds[due_at - first] = KINDS[kind]
        names = map(self.log.activities.__getitem__, self.moves.activity[first:end].tolist())
        step = cache(Step)  # a long case has few different ones
        return [step(n, m != MISSING, k) for n, m, k in zip(names, move, kinds, strict=True)]

    def sentences(self, variants: Ints, *, most: int) -> list[str]:
        """A sentence for each. Where it cannot name every step, it keeps the rarest."""
        said = self.said.filter(pl.col("alignment").is_in(pl.Series(variants).implode()))
        crowded = pl.len().over("alignment", "kind") > most + 1
        said = said.sort(pl.when(crowded).then("shared").otherwise(0), maintain_order=True)
        found: dict[int, list[Deviation]] = {variant: [] for variant in variants.tolist()}
        one_of_each = cache(partial(named, self.log.activities))
        for variant, *row in said.select("alignment", *SAYS, "times").iter_rows():
            found[variant].append(one_of_each(*row))
        return [
            (in_words(found[variant], most=most) or self._without_reference)
            + self._tie_notes.get(variant, "")
            for variant in variants.tolist()
        ]

    def sentence_of(self, case: int) -> str:
        variant = int(self.variants.of_case[case])
        rows = self._rows_of(self._found, variant)
        rows = with_ties(rows, self._tied(rows, np.full(rows.height, case)))
        counts = rows.group_by(SAYS, maintain_order=True).len().iter_rows()
        deviations = [named(self.log.activities, *row) for row in counts]
        return in_words(deviations) or self._without_reference

    @cached_property
    def proven(self) -> pl.DataFrame:
        """The SAYS and `case` of each deviation that a rare case shows by its own times."""
        rare = self._found.filter(pl.col("alignment") >= self.n_common)
        alike = rare.filter(pl.col("first") < 0).unique(["alignment", *SAYS])
        rows, cases = self._for_each_case(pl.concat([alike, rare.filter(pl.col("first") >= 0)]))
        return rows.select(SAYS).with_columns(case=cases).filter(~self._tied(rows, cases))

    @property
    def _without_reference(self) -> str:
        return "is the only variant" if len(self.variants) == 1 else "is the most common variant"

    @cached_property
    def _found(self) -> pl.DataFrame:
        return classify(self.moves)

    @cached_property
    def _ties(self) -> pl.DataFrame:
        """The `case` and `at` of each moved step whose times do not prove that it moved."""
        rows, cases = self._for_each_case(self._found.filter(pl.col("first") >= 0))
        return rows.select("alignment", "at", case=cases).filter(self._tied(rows, cases))

    @cached_property
    def _settled(self) -> pl.DataFrame:
        """`_found`, claiming a wrong order only where the times of some case show it."""
        n_tied = np.bincount(self._ties["at"], minlength=len(self.moves.move))[self._found["at"]]
        n_cases = self.variants.n_cases[self._found["alignment"]]
        return with_ties(self._found, pl.Series(n_tied == n_cases))

    @cached_property
    def _tie_notes(self) -> dict[int, str]:
        claimed = self._settled.filter(pl.col("kind") != KINDS.index("ties"))
        unproven = self._ties.join(claimed, on="at", how="semi")
        counts = unproven.group_by("alignment").agg(pl.col("case").n_unique())
        return {
            variant: f"; times tie in {n:,} of {counted(self.variants.n_cases[variant], 'case')}"
            for variant, n in counts.iter_rows()
        }

    @cached_property
    def said(self) -> pl.DataFrame:
        """Each variant's deviations, with how many `times`, and by how many cases `shared`."""
        said = self._settled.group_by("alignment", *SAYS, maintain_order=True).len("times")
        cases = pl.Series(self.variants.n_cases[said["alignment"]])
        return said.with_columns(shared=cases).with_columns(pl.col("shared").sum().over(SAYS))

    def _for_each_case(self, rows: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
        """Each row once for every case of its variant, and those cases."""
        sizes, variant = self.variants.n_cases, rows["alignment"].to_numpy()
        places = ranges((np.cumsum(sizes) - sizes)[variant], sizes[variant])
        cases = stable_order(self.variants.of_case)[places]
        return rows[np.repeat(np.arange(rows.height), sizes[variant])], cases

    def _tied(self, rows: pl.DataFrame, cases: Ints) -> pl.Series:
        bounds = self.log.bounds
        return self._clock.leaves_open(rows, starts=bounds[cases], ends=bounds[cases + 1] - 1)

    @cached_property
    def _clock(self) -> Clock:
        lengths = self.log.case_lengths[self.variants.first_case]
        starts = (np.cumsum(lengths) - lengths)[self.variants.of_case]
        owed = owed_after(self.moves, self._found)[ranges(starts, self.log.case_lengths)]
        return Clock(self.log.time, owed)

    @staticmethod
    def _rows_of(rows: pl.DataFrame, variant: int) -> pl.DataFrame:
        return rows.filter(pl.col("alignment") == variant)
