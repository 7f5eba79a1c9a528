"""The lists that a stakeholder exports: variants and deviations, with their marks."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from ..mining.deviations import Deviation
from ..mining.variant_analysis import VariantAnalysis
from ..mining.variants import BETWEEN_STEPS
from .marks import Mark, Subject


def deviation_list(analysis: VariantAnalysis, marks: Mapping[Subject, Mark]) -> pl.DataFrame:
    found = [marks.get(deviation, Mark()) for deviation in analysis.groups.deviations()]
    return analysis.deviation_table().hstack(_columns(found))


def variant_list(analysis: VariantAnalysis, marks: Mapping[Subject, Mark]) -> pl.DataFrame:
    marked = variant_marks(analysis, marks)
    found = [marked.get(variant, Mark()) for variant in analysis.rare_first.tolist()]
    return analysis.flat_table().hstack(_columns(found))


def mark_list(analysis: VariantAnalysis, marks: Mapping[Subject, Mark]) -> pl.DataFrame:
    """Every mark, in order. `cases` is empty where the analysis does not list its subject."""
    sizes = dict(zip(analysis.groups.deviations(), analysis.groups.figures["cases"], strict=True))
    present = list(variant_marks(analysis, marks))
    differences = dict(zip(present, analysis.differences(np.array(present, int)), strict=True))
    rows: list[tuple[str, str, str | None, int | None]] = []
    for subject in marks:
        if isinstance(subject, Deviation):
            rows.append(("deviation", str(subject), None, sizes.get(subject)))
        elif (variant := analysis.position(subject)) is None:
            rows.append(("variant", BETWEEN_STEPS.join(subject), None, None))
        else:
            n_cases = int(analysis.variants.n_cases[variant])
            rows.append(("variant", BETWEEN_STEPS.join(subject), differences[variant], n_cases))
    schema = dict.fromkeys(("type", "subject", "difference"), pl.String) | {"cases": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row").hstack(_columns(list(marks.values())))


def variant_marks(analysis: VariantAnalysis, marks: Mapping[Subject, Mark]) -> dict[int, Mark]:
    """By position, for the marked variants that the analysis has."""
    found = ((analysis.position(s), m) for s, m in marks.items() if not isinstance(s, Deviation))
    return {variant: mark for variant, mark in found if variant is not None}


def _columns(marks: Sequence[Mark]) -> pl.DataFrame:
    schema = dict.fromkeys(("mark", "note", "marked_at"), pl.String)
    return pl.DataFrame([(m.status, m.note, m.marked_at) for m in marks], schema, orient="row")
