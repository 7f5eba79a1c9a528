"""The rules that one case hits."""

import numpy as np
import streamlit as st

from core.formatting import counted, shortened
from pages.widgets.filters.state import Opened
from pages.widgets.rules.state import current_hits
from pages.widgets.text import plain


def show_case_hits(opened: Opened, case_id: str) -> None:
    hits = current_hits(opened)
    if hits is None or (index := hits.log.case_ids.index_of(case_id)) is None:
        return
    rows, checked = hits.table(np.array([index])).rows(), counted(len(hits.rules), "rule")
    if not rows:
        st.caption(f"Checked against {checked}: no hits.")
        return
    lines = (
        f"- **{plain(shortened(rule, 200))}**: {plain(shortened(why, 600))}"
        for rule, _, why in rows
    )
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**Hits {len(rows):,} of {checked}**")
        st.markdown("\n".join(lines))
