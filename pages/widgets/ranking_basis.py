"""What a ranking rests on, for someone who must defend it."""

from typing import Literal

import polars as pl
import streamlit as st

from core.amounts import cases_with_varying_amount
from core.analysis import Analysis
from core.formatting import counted
from core.log import EventLog
from core.scoring.basis import ranking_basis
from core.scoring.methods import DEFAULT_METHOD, METHODS
from core.scoring.ranking import Ranking

_WIDTH = 480
_ALL_AT_ONCE = 18


def show_basis(ranking: Ranking, analysis: Analysis) -> None:
    basis = ranking_basis(ranking)
    n_cases = analysis.model.card.n_cases if analysis.model else basis.n_cases
    seed = "" if analysis.method == DEFAULT_METHOD else f" with seed {analysis.seed}"
    st.caption(
        f"{METHODS[analysis.method].title}{seed}, on {counted(len(basis.looks_at), basis.noun)} of "
        f"{counted(n_cases, 'case')}. Case ids and absolute dates are never evidence. "
        "Equal scores go by case id.",
        width=_WIDTH,
    )
    names = pl.Series(basis.noun.capitalize(), basis.looks_at, dtype=pl.String)
    height: Literal["content", "auto"] = "content" if len(names) <= _ALL_AT_ONCE else "auto"
    st.dataframe(names.to_frame(), hide_index=True, height=height, row_height=28, width=_WIDTH)
    if basis.left_out:
        reasons = {"Column left out": list(basis.left_out), "Why": list(basis.left_out.values())}
        st.dataframe(pl.DataFrame(reasons), hide_index=True, width=_WIDTH)


def note_varying_amounts(log: EventLog) -> None:
    if log.roles.case_amount is None and (varying := cases_with_varying_amount(log)):
        st.caption(
            f"The amount changes within {counted(varying, 'case')}, and the last value counts. "
            "You can choose another rule on the Load page."
        )
