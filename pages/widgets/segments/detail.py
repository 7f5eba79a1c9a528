"""One segment: in words, as a process map, as a list of cases, and as a filter."""

import numpy as np
import streamlit as st

from core.amounts import amount_totals, totals_in_words
from core.formatting import counted, percent
from core.log import EventLog
from core.maps import discover_map
from core.memo import per_log
from core.scoring.segments.model import OUTLIERS
from core.scoring.segments.segmentation import Segmentation
from pages.widgets.case_list import show_cases
from pages.widgets.filters.state import add_filters
from pages.widgets.graph import show_diagram
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.navigation import go_to
from pages.widgets.segments.choose import Shown
from pages.widgets.text import plain


def show_segment(shown: Shown, name: str) -> None:
    found, selection = shown.found, shown.opened.selection
    row = found.tree.filter(segment=name).row(0, named=True)
    holds = found.holds(name)
    st.subheader(name if name == OUTLIERS else f"Segment {name}", anchor=False)
    facts = [f"{counted(row['cases'], 'case')}, {percent(holds.mean())} of all."]
    if shown.log.has_amounts:
        facts.append(f"Amount: {totals_in_words(amount_totals(shown.log, holds))}.")
    if rates := found.model.rates:
        facts.append(
            f"{counted(row['training_findings'], 'finding')} in "
            f"{counted(row['training_cases'], 'training case')} "
            f"(all segments: {percent(rates.overall)})."
        )
    traits = found.traits[name] or (row["description"],)
    st.markdown("\n".join([plain(" ".join(facts)), *(f"- {plain(trait)}" for trait in traits)]))
    cases = np.flatnonzero(holds & selection.in_view)
    if not len(cases):
        st.info("The filters hide all its cases. Remove one to see them.")
        return
    if len(cases) < row["cases"]:
        st.caption(f"The filters show {len(cases):,} of its cases. Its map has them all.")
    with st.container(horizontal=True):
        stay = st.button("Filter to this segment", icon=":material/filter_alt:")
        leave = st.button("Rank its cases", icon=":material/format_list_numbered:")
    if stay or leave:
        add_filters(found.filter(name, among=selection.whole))
        go_to("ranking") if leave else st.rerun()
    views = {"Cases": lambda: show_cases(shown.log, cases, key=f"{shown.key} {name}")}
    if len(shown.log.activities) > 1:
        views["Process map"] = lambda: show_diagram(
            discover_map(_segment_log(shown.log, found, name)).diagram,
            key="segment map",
            height=460,
        )
    show_open_tab(views, key=f"segment view {len(views)}")


@per_log
def _segment_log(log: EventLog, found: Segmentation, name: str) -> EventLog:
    return log.keep_cases(found.holds(name))
