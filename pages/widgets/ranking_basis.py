"""What a ranking rests on, for someone who must defend it."""

import polars as pl
import streamlit as st

from core.amounts import cases_with_varying_amount
from core.analysis import Analysis
from core.features.columns import columns_left_out
from core.features.encoding import encode_cases
from core.formatting import counted
from core.log import EventLog
from core.scoring.methods import METHODS

_WIDTH = 480


def show_basis(log: EventLog, analysis: Analysis) -> None:
    features, left_out = encode_cases(log).features, columns_left_out(log)
    st.caption(
        f"{METHODS[analysis.method].title} with seed {analysis.seed}, on "
        f"{counted(len(features), 'feature')} of {counted(log.n_cases, 'case')}. Features that "
        "never vary, or that repeat another, are dropped. Equal scores go by case id.",
        width=_WIDTH,
    )
    names = pl.Series("Feature", [feature.name for feature in features], dtype=pl.String)
    st.dataframe(names.to_frame(), hide_index=True, height=250, width=_WIDTH)
    if left_out:
        reasons = {"Column left out": list(left_out), "Why": list(left_out.values())}
        st.dataframe(pl.DataFrame(reasons), hide_index=True, width=_WIDTH)


def note_varying_amounts(log: EventLog) -> None:
    if log.roles.case_amount is None and (varying := cases_with_varying_amount(log)):
        st.caption(
            f"The amount changes within {counted(varying, 'case')}, and the last value counts. "
            "You can choose another rule on the Load page."
        )
