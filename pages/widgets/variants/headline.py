"""The log's variants in two sentences."""

from collections.abc import Iterator

import numpy as np
import streamlit as st

from core.conditions.filtering import Filters, shown_among_all
from core.features.labels import case_labels
from core.formatting import counted, percent
from core.log import EventLog
from core.memo import per_log
from core.mining.variant_analysis import VariantAnalysis, explain_variants
from core.progress import stop_if_cancelled


@per_log
def explained(scope: EventLog, common_share: float, view: Filters) -> VariantAnalysis:
    """With all that the top of the page and its first tab ask for.

    The view only hides. Among the rare cases alone, an ordinary step would pass for a deviation.
    """
    log, shown = shown_among_all(scope, view)
    analysis = explain_variants(log, common_share=common_share).among(shown)
    for part in ("figures", "groups", "n_only_tied", "rare_first"):
        stop_if_cancelled()
        getattr(analysis, part)
    return analysis


def show_headline(analysis: VariantAnalysis) -> None:
    n_shown = int(analysis.shown.sum())
    n_rare = int((analysis.rare_first >= analysis.n_common).sum())
    variants = counted(len(analysis.rare_first), "variant")
    words = [f"**{variants}** among {counted(n_shown, 'case')}.", *_about_references(analysis)]
    if len(analysis.groups):
        come = "comes" if n_rare == 1 else "come"
        deviations = counted(len(analysis.groups), "deviation")
        words.append(f"{counted(n_rare, 'rare variant')} {come} down to **{deviations}**.")
    if "labelled" in analysis.figures.columns and analysis.figures["labelled"].sum():
        rate = percent(float(np.nanmean(case_labels(analysis.log)[analysis.shown])))
        words.append(f"The fraud rate of all labelled cases shown is {rate}.")
    st.write(" ".join(words))


def _about_references(analysis: VariantAnalysis) -> Iterator[str]:
    n_common = analysis.n_common
    whole = "the cases" if analysis.shown.all() else f"all {counted(analysis.log.n_cases, 'case')}"
    if n_common:
        cover = "covers" if n_common == 1 else "cover"
        share = percent(analysis.coverage[n_common - 1])
        yield f"{counted(n_common, 'common variant')} {cover} {share} of {whole}."
    if len(analysis) > 1 and (n_typical := len(analysis.references) - n_common):
        typical = counted(n_typical, "typical variant")
        nearest = f"those and {typical}" if n_common else f"{typical} of {whole}"
        lead = "Each other variant" if n_common else "None is common, so each variant"
        yield f"{lead} is set against the nearest of {nearest}."
