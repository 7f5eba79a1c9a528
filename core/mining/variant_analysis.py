"""A log's variants, each explained by how it differs from a common one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Mask, ranges
from ..errors import InputError, not_found
from ..formatting import counted
from ..log import EventLog
from ..memo import per_log
from .alignment import align, as_texts
from .deviation_groups import SAYS, DeviationGroups, group_deviations
from .deviations import KINDS
from .dfg import activity_names
from .group_figures import group_figures
from .references import choose_references, count_common, nearest_references
from .variant_differences import Step, VariantDifferences
from .variants import BETWEEN_STEPS, Route, Variants, find_variants

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_COMMON_SHARE = 0.01


@dataclass(frozen=True, eq=False, repr=False)
class VariantAnalysis:
    """Methods take a variant's position, 0 for the most common. Tables number them from 1."""

    log: EventLog
    variants: Variants
    n_common: int
    references: Ints  # the common variants, then any typical ones
    reference_of: Ints  # -1 for none
    compared: VariantDifferences
    position_of_text: dict[str, int]
    shown: Mask  # the cases that the lists and figures count

    def __len__(self) -> int:
        return len(self.variants)

    def __repr__(self) -> str:
        return f"<VariantAnalysis: {counted(len(self), 'variant')}, {self.n_common} common>"

    def among(self, shown: Mask) -> "VariantAnalysis":
        """Lists only these cases. Each variant keeps its number, reference and difference."""
        return replace(self, shown=shown)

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
        return self.compared.sentence_of(self.log.case_index(case_id))

    @cached_property
    def n_cases(self) -> Ints:
        """How many cases of each variant are shown."""
        return np.bincount(self.variants.of_case[self.shown], minlength=len(self))

    @cached_property
    def figures(self) -> pl.DataFrame:
        cases = np.flatnonzero(self.shown)
        variants = self.variants.of_case[cases]
        return group_figures(self.log, variants, cases, n_groups=len(self), of=len(cases))

    @cached_property
    def coverage(self) -> Floats:
        """The share of cases that the most common variant covers, the two most common, ..."""
        return np.cumsum(self.variants.n_cases) / self.log.n_cases

    @cached_property
    def rare_first(self) -> Ints:
        """The fewest cases first. Among equals, the one with the rarest deviation leads."""
        rarest = np.full(len(self), self.log.n_cases)
        said = self.compared.said.filter(pl.col("kind") != KINDS.index("ties"))
        np.minimum.at(rarest, said["alignment"].to_numpy(), said["shared"].to_numpy())
        order = np.lexsort((rarest, self.variants.n_cases))
        return order[self.n_cases[order] > 0]

    @cached_property
    def groups(self) -> DeviationGroups:
        proven = self.compared.proven
        proven = proven.filter(self.shown[proven["case"].to_numpy()])
        return group_deviations(self.log, proven, of=int(self.shown.sum()))

    @cached_property
    def n_only_tied(self) -> int:
        """The rare cases in no group: they differ only in the order of steps with tied times."""
        differs = self.reference_of[self.n_common :] >= 0
        n_rare = int(self.n_cases[self.n_common :][differs].sum())
        return n_rare - self.groups.members["case"].n_unique()

    def common_with(self, group: int) -> Ints:
        """The common variants that have this group's deviation too. The group leaves them out."""
        says = self.groups.codes.row(group, named=True)
        same = self.compared.said.filter(**says)["alignment"].to_numpy()
        return np.asarray(same[(same < self.n_common) & (self.n_cases[same] > 0)])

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
        return np.flatnonzero((self.variants.of_case == variant) & self.shown)

    def steps(self, variant: int) -> list[Step]:
        return self.compared.steps(variant)

    def differences(self, variants: Ints, *, most: int = 5) -> list[str]:
        return self.compared.sentences(variants, most=most)

    def table(self, variants: Ints | None = None) -> pl.DataFrame:
        """These variants, or all with the rarest first."""
        chosen = self.rare_first if variants is None else variants
        cases = self._examples[chosen]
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

    @cached_property
    def _examples(self) -> Ints:
        """The first case of each variant that is shown."""
        examples, cases = self.variants.first_case.copy(), np.flatnonzero(self.shown)
        present, first = np.unique(self.variants.of_case[cases], return_index=True)
        examples[present] = cases[first]
        return examples

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.log.activities)}


def largest_rare_variant(log: EventLog) -> int:
    """Its number of cases, by the default share; 1 if every variant is common."""
    variants = find_variants(log)
    return int(variants.n_cases[count_common(variants, DEFAULT_COMMON_SHARE) :].max(initial=1))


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
    compared = VariantDifferences(log, variants, moves, n_common)
    shown = np.ones(log.n_cases, dtype=bool)
    return VariantAnalysis(
        log, variants, n_common, references, reference_of, compared, positions, shown
    )
