"""A log's variants, each explained by how it differs from a common one."""

from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, ranges, stable_order
from ..errors import InputError, not_found
from ..formatting import counted
from ..log import EventLog
from ..memo import per_log
from .alignment import align, as_texts
from .deviation_groups import SAYS, DeviationGroups, group_deviations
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
from .dfg import activity_names
from .group_figures import group_figures
from .references import choose_references, count_common, nearest_references
from .variants import BETWEEN_STEPS, Route, Variants, find_variants

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_COMMON_SHARE = 0.01


@dataclass(frozen=True)
class Step:
    """A step of a variant, or one that its reference has in that place."""

    activity: str
    done: bool
    kind: Kind | None  # the deviation that it is part of


@dataclass(frozen=True, eq=False, repr=False)
class VariantAnalysis:
    """Methods take a variant's position, 0 for the most common. Tables number them from 1."""

    log: EventLog
    variants: Variants
    n_common: int
    references: Ints  # the common variants, then any typical ones
    reference_of: Ints  # -1 for none
    moves: Moves  # one alignment a variant
    position_of_text: dict[str, int]

    def __len__(self) -> int:
        return len(self.variants)

    def __repr__(self) -> str:
        return f"<VariantAnalysis: {counted(len(self), 'variant')}, {self.n_common} common>"

    def to_pandas(self) -> "pd.DataFrame":
        """One row a variant, the rarest first."""
        return self.table().to_pandas()

    def deviations(self) -> "pd.DataFrame":
        """One row for each deviation among the rare variants, the most cases first."""
        return self.deviation_table().to_pandas()

    def cases_with(self, deviation: str) -> list[str]:
        """The ids of the cases in the row of `deviations()` with these words."""
        groups = [n for n, each in enumerate(self.groups.deviations()) if str(each) == deviation]
        if not groups:
            raise not_found("deviation", deviation, map(str, self.groups.deviations()))
        cases = np.unique(np.concatenate([self.groups.cases(group) for group in groups]))
        return self.log.case_ids.gather(cases).to_list()

    def difference_of(self, case_id: str) -> str:
        """How this case differs from its reference, judged by its own times."""
        case = self.log.case_index(case_id)
        variant = int(self.variants.of_case[case])
        rows = self._rows_of(self._found, variant)
        rows = with_ties(rows, self._tied(rows, np.full(rows.height, case)))
        counts = rows.group_by(SAYS, maintain_order=True).len().iter_rows()
        deviations = [named(self.log.activities, *row) for row in counts]
        return in_words(deviations) or self._without_reference

    @cached_property
    def figures(self) -> pl.DataFrame:
        return group_figures(self.log, self.variants.of_case, np.arange(self.log.n_cases))

    @cached_property
    def coverage(self) -> Floats:
        """The share of cases that the most common variant covers, the two most common, ..."""
        return np.cumsum(self.variants.n_cases) / self.log.n_cases

    @cached_property
    def rare_first(self) -> Ints:
        """The fewest cases first. Among equals, the one with the rarest deviation leads."""
        rarest = np.full(len(self), self.log.n_cases)
        said = self._said.filter(pl.col("kind") != KINDS.index("ties"))
        np.minimum.at(rarest, said["alignment"].to_numpy(), said["shared"].to_numpy())
        return np.lexsort((rarest, self.variants.n_cases))

    @cached_property
    def groups(self) -> DeviationGroups:
        rare = self._found.filter(pl.col("alignment") >= self.n_common)
        alike = rare.filter(pl.col("first") < 0).unique(["alignment", *SAYS])
        rows, cases = self._for_each_case(pl.concat([alike, rare.filter(pl.col("first") >= 0)]))
        proven = rows.select(SAYS).with_columns(case=cases).filter(~self._tied(rows, cases))
        return group_deviations(self.log, proven)

    @cached_property
    def n_only_tied(self) -> int:
        """The rare cases in no group: they differ only in the order of steps with tied times."""
        differs = self.reference_of[self.n_common :] >= 0
        n_rare = int(self.variants.n_cases[self.n_common :][differs].sum())
        return n_rare - self.groups.members["case"].n_unique()

    def common_with(self, group: int) -> Ints:
        """The common variants that have this group's deviation too. The group leaves them out."""
        same = self._said.filter(**self.groups.codes.row(group, named=True))["alignment"].to_numpy()
        return same[same < self.n_common]

    def route(self, variant: int) -> Route:
        events = self.log.case_events(int(self.variants.first_case[variant]))
        return tuple(map(self.log.activities.__getitem__, self.log.activity[events].tolist()))

    def position(self, route: Route) -> int | None:
        """None if no case takes this route."""
        codes = self._codes
        if not codes.keys() >= set(route):
            return None
        return self.position_of_text.get("".join(chr(codes[step]) for step in route))

    def cases(self, variant: int) -> Ints:
        return np.flatnonzero(self.variants.of_case == variant)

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

    def differences(self, variants: Ints, *, most: int = 5) -> list[str]:
        """A sentence for each. Where it cannot name every step, it keeps the rarest."""
        said = self._said.filter(pl.col("alignment").is_in(pl.Series(variants).implode()))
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

    def table(self, variants: Ints | None = None) -> pl.DataFrame:
        """These variants, or all with the rarest first."""
        chosen = self.rare_first if variants is None else variants
        cases = self.variants.first_case[chosen]
        lengths = self.log.case_lengths[cases]
        codes = self.log.activity[ranges(self.log.bounds[cases], lengths)]
        steps = pl.DataFrame({"row": np.repeat(np.arange(len(chosen)), lengths)})
        steps = steps.with_columns(name=activity_names(self.log, codes))
        return pl.DataFrame(
            {
                "variant": chosen + 1,
                "activities": steps.group_by("row", maintain_order=True).agg("name")["name"],
                "difference": pl.Series(self.differences(chosen), dtype=pl.String),
                "reference": pl.Series(self.reference_of[chosen] + 1).replace(0, None),
                "common": chosen < self.n_common,
                "example_case": self.log.case_ids.gather(cases),
            }
        ).hstack(self.figures[chosen])

    def flat_table(self) -> pl.DataFrame:
        """`table` for a spreadsheet, with each variant's steps in one cell."""
        return self.table().with_columns(pl.col("activities").list.join(BETWEEN_STEPS))

    def deviation_table(self) -> pl.DataFrame:
        rows = [(str(d), d.kind, d.activity, d.other or None) for d in self.groups.deviations()]
        schema = dict.fromkeys(("deviation", *SAYS), pl.String)
        return pl.DataFrame(rows, schema, orient="row").hstack(self.groups.figures)

    @property
    def _without_reference(self) -> str:
        return "is the only variant" if len(self) == 1 else "is the most common variant"

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.log.activities)}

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
    def _said(self) -> pl.DataFrame:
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


@per_log
def explain_variants(
    log: EventLog, *, common_share: float = DEFAULT_COMMON_SHARE
) -> VariantAnalysis:
    """Align each variant with the nearest common one: one with at least this share of cases."""
    if not 0 <= common_share <= 1:
        raise InputError("The share that makes a variant common is a fraction from 0 to 1: 0.01.")
    variants = find_variants(log)
    lengths = log.case_lengths[variants.first_case]
    texts = as_texts(log.activity[ranges(log.bounds[variants.first_case], lengths)], lengths)
    n_common = count_common(variants, common_share)
    references = choose_references(variants, texts, n_common)
    reference_of = nearest_references(texts, references, n_common)
    against = np.where(reference_of < 0, np.arange(len(texts)), reference_of)
    moves = align([texts[variant] for variant in against.tolist()], texts)
    positions = {text: variant for variant, text in enumerate(texts)}
    return VariantAnalysis(log, variants, n_common, references, reference_of, moves, positions)
