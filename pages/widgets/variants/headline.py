"""The log's variants in two sentences."""

import numpy as np
import streamlit as st

from core.features.labels import case_labels
from core.formatting import counted, percent
from core.log import EventLog
from core.mining.variant_analysis import VariantAnalysis, explain_variants
from core.progress import stop_if_cancelled


def explained(log: EventLog, common_share: float) -> VariantAnalysis:
    """With all that the top of the page and its first tab ask for."""
    analysis = explain_variants(log, common_share=common_share)
    for part in ("figures", "groups", "n_only_tied", "rare_first"):
        stop_if_cancelled()
        getattr(analysis, part)
    return analysis


def show_headline(analysis: VariantAnalysis) -> None:
    log, n_common, n_rare = analysis.log, analysis.n_common, len(analysis) - analysis.n_common
    words = [f"**{counted(len(analysis), 'variant')}** among {counted(log.n_cases, 'case')}."]
    if n_common:
        cover = "covers" if n_common == 1 else "cover"
        share = percent(analysis.coverage[n_common - 1])
        words.append(f"{counted(n_common, 'common variant')} {cover} {share} of the cases.")
    if len(analysis) > 1 and (n_typical := len(analysis.references) - n_common):
        reason = "That is too few" if n_common else "None is common"
        typical = counted(n_typical, "typical variant")
        words.append(f"{reason}, so the comparison {'also ' * bool(n_common)}uses {typical}.")
    if n_rare and len(analysis.groups):
        come = "comes" if n_rare == 1 else "come"
        deviations = counted(len(analysis.groups), "deviation")
        words.append(f"{counted(n_rare, 'rare variant')} {come} down to **{deviations}**.")
    if "labelled" in analysis.figures.columns and analysis.figures["labelled"].sum():
        rate = percent(float(np.nanmean(case_labels(log))))
        words.append(f"The fraud rate of all labelled cases is {rate}.")
    st.write(" ".join(words))
