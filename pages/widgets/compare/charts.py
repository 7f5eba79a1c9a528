"""Starts and ends side by side, and box plots of times."""

import polars as pl
import streamlit as st

from core.comparison.comparison import Comparison, with_sides
from core.comparison.times import case_times, step_waits
from core.drawing.comparison_charts import box_plots, paired_bars
from pages.widgets.chart import chart
from pages.widgets.compare.routes import compared_routes
from pages.widgets.download import download_csv
from pages.widgets.work import awaited

_USUAL_STEPS, _MOST_STEPS = 6, 30


def show_ends(comparison: Comparison, key: str) -> None:
    routes = compared_routes(comparison)
    tables = {"start": routes.starts, "end": routes.ends}
    for column, (verb, table) in zip(st.columns(2, gap="large"), tables.items(), strict=True):
        with column:
            st.subheader(f"Cases {verb} with", anchor=False)
            chart(paired_bars(table, comparison.groups), key=f"compared {verb}s")
            download_csv(f"Every {verb}", table.clone, f"compared-{verb}s.csv", inputs=key)


def show_times(comparison: Comparison, key: str) -> None:
    log, groups = comparison.log, comparison.groups
    if not log.has_times:
        st.info("This log has no times. Choose their column on the Load page.")
        return
    waits = awaited("Comparing the waits", step_waits, log, groups)
    of_cases = awaited("Comparing the durations", case_times, log, groups)
    if waits.is_empty():
        st.info("No case here has two timed steps in a row, so there is no wait to compare.")
        return
    st.caption(
        "A box holds the middle half, with a line at the median. Whiskers reach from the 5th to "
        "the 95th percentile. The scale is logarithmic."
    )
    chart(box_plots(of_cases, groups), key="case times")
    st.subheader("Wait before a step", anchor=False)
    names = waits["name"].unique(maintain_order=True).to_list()
    chosen = st.multiselect(
        f"Steps: {len(names):,} in all, those that differ most first",
        names,
        names[:_USUAL_STEPS],
        max_selections=_MOST_STEPS,
        key=f"waits {key}",
    )
    if chosen:
        chart(box_plots(waits.filter(pl.col("name").is_in(chosen)), groups), key="step waits")
    every = with_sides(pl.concat([of_cases, waits]))
    download_csv("Every box, in seconds", every.clone, "compared-times.csv", inputs=key)
