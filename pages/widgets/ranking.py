"""The ranking that the address names, the same on every page."""

import streamlit as st

from core.scoring.methods import DEFAULT_METHOD, methods_for
from core.scoring.ranking import Ranking, rank_cases
from core.workspace.store import StoredLog
from pages.widgets.progress import progress_bar


def current_method(stored: StoredLog) -> str:
    """The default, where the address names no method that suits this log."""
    method = st.query_params.get("method", "")
    return method if method in methods_for(stored.log) else DEFAULT_METHOD


def current_ranking(stored: StoredLog) -> Ranking:
    with progress_bar() as progress:
        return rank_cases(stored.log, method=current_method(stored), progress=progress)
