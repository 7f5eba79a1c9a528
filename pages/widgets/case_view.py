"""All that there is to see of one case, for any page that shows one."""

from collections.abc import Callable

import streamlit as st

from core.scoring.ranking import Ranking
from core.workspace.store import StoredLog
from pages.widgets.case_context import show_context
from pages.widgets.case_steps import show_steps
from pages.widgets.case_tables import show_performers, show_route


def show_case(stored: StoredLog, index: int, ranking: Ranking | None = None) -> None:
    """Only the open tab is computed, and it stays open from one case to the next.

    With a ranking of `stored.log`, the steps and features behind its reasons are marked.
    """
    log = stored.log
    reasons = ranking.evidence(log.case_ids[index]).to_dicts() if ranking else []
    views: dict[str, Callable[[], None]] = {
        "Steps": lambda: show_steps(stored, index, [reason["events"] for reason in reasons]),
        "Route": lambda: show_route(log, index),
        "Who did what": lambda: show_performers(log, index),
        "Compared with all cases": lambda: show_context(
            log, index, tuple(reason["feature"] for reason in reasons)
        ),
    }
    tabs = st.tabs(list(views), on_change="rerun", key="case tab")
    for tab, show in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                show()
