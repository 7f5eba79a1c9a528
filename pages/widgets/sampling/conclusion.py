"""What a sample shows, and the population that it stands for."""

import numpy as np
import polars as pl
import streamlit as st
from streamlit.column_config import NumberColumn, TextColumn

from core.audit.sampling import sample as parts
from core.audit.sampling.evaluation import Evaluation
from core.audit.sampling.sample import Sample
from core.drawing.audit_charts import bound_chart
from core.formatting import money
from pages.widgets.audit_tests.parts import as_money, pick_by_row, picked_row, show_cautions
from pages.widgets.case_list import show_cases
from pages.widgets.chart import chart
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain

_COLUMNS = {
    "name": TextColumn("Part"),
    "treatment": TextColumn("Treatment"),
    "cases": NumberColumn("Cases", format="localized"),
    "amount": TextColumn("Amount", alignment="right"),
}
_TREATMENTS = {
    **dict.fromkeys(parts.IN_FULL, "Examined in full; errors added"),
    parts.SAMPLED: "Examined; errors projected",
    parts.NOT_SELECTED: "Covered by the projection",
    **dict.fromkeys(parts.APART, "Outside the conclusion"),
}


def show_conclusion(evaluation: Evaluation) -> None:
    if evaluation.pending:
        st.info(plain(evaluation.conclusion), icon=":material/pending:")
    elif evaluation.within_tolerable:
        st.success(plain(evaluation.conclusion), icon=":material/check:")
    else:
        st.error(plain(evaluation.conclusion), icon=":material/error:")
    show_cautions(evaluation.notes)
    figures = {
        "Known error": (evaluation.known_error, "Found in the cases that are examined in full."),
        "Projected error": (evaluation.projected_error, "The likeliest total in the population."),
        "Upper bound": (evaluation.upper_bound, "With an allowance for the luck of the draw."),
        "Tolerable error": (evaluation.tolerable_error, "The most that the plan accepts."),
    }
    with st.container(horizontal=True, gap="large"):
        st.metric("Cases with an error", f"{evaluation.errors:,}", width="content")
        for name, (error, meaning) in figures.items():
            st.metric(name, plain(evaluation.figure(error)), help=meaning, width="content")
    chart(bound_chart(evaluation), key="sample bound")


def show_population(opened: Opened, sample: Sample, *, key: str) -> None:
    st.subheader("The population", anchor=False)
    if unusual := sample.unusual_amounts_in_words():
        st.caption(unusual)
    if sample.interval:
        interval = money(sample.interval, sample.plan.currency or "")
        st.caption(
            plain(
                f"{sample.size:,} monetary units, one in every {interval}. A case above that "
                "interval can hold several, so fewer cases may be drawn."
            )
        )
    names = sample.parts["part"].to_list()
    table = as_money(sample.parts, "amount").with_columns(
        name=pl.Series([name.capitalize() for name in names]),
        treatment=pl.Series([_TREATMENTS[name] for name in names]),
    )
    left, right = st.columns([3, 2])
    with left:
        pick_by_row(table.with_row_index("row"), _COLUMNS, key=key)
    with right:
        if (row := picked_row(key)) is None:
            st.caption("Click a row to see its cases.")
            return
        log = opened.selection.whole
        chosen = sample.cases.filter(part=names[row], currency=table["currency"][row])["case_id"]
        st.markdown(f"**{table['name'][row]}**")
        cases = np.flatnonzero(log.case_ids.is_in(chosen.implode()).to_numpy())
        show_cases(log, cases, key=f"{key} {row}")
