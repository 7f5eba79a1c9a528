"""The Saved work tab: verdicts on this log, and rankings that were looked at."""

from datetime import datetime
from functools import partial

import streamlit as st

from core.formatting import counted, day_and_time
from core.workspace.carrying import carry_verdicts, plan_carry
from core.workspace.runs import past_runs, run_scores
from core.workspace.store import StoredLog, Workspace
from core.workspace.verdicts import Verdicts
from pages.widgets.access import may_change
from pages.widgets.download import download_csv
from pages.widgets.navigation import link_to, reopen_at
from pages.widgets.paging import page_of
from pages.widgets.text import plain


def show_saved_work(stored: StoredLog) -> None:
    workspace = Workspace.default()
    verdicts, runs = st.columns(2, gap="large")
    with verdicts:
        st.subheader("Verdicts", anchor=False)
        reviewed = len(Verdicts(workspace, stored).standings())
        link_to(
            "review", f"{counted(reviewed, 'case')} reviewed" if reviewed else "Start reviewing"
        )
        if may_change():
            _carry(workspace, stored)
    with runs:
        st.subheader("Past rankings", anchor=False)
        _runs(workspace, stored)


def _carry(workspace: Workspace, stored: StoredLog) -> None:
    others = {
        entry.id: f"{entry.name} ({counted(entry.n_cases, 'case')})"
        for entry in workspace.entries()
        if entry.sha256 != stored.sha256 and workspace.database_path(entry).exists()
    }
    chosen = st.selectbox(
        "Carry verdicts from an earlier extract of this process",
        others,
        index=None,
        format_func=others.__getitem__,
        placeholder="Choose a log" if others else "No other log has been reviewed",
        disabled=not others,
    )
    if chosen is None:
        return
    earlier = workspace.open(chosen)
    plan = plan_carry(workspace, earlier, stored)
    st.write(plain(f"That log has {plan}."))
    if st.button("Carry them", type="primary", disabled=not (plan.same or plan.changed)):
        carry_verdicts(workspace, earlier, stored)
        st.toast(f"Carried the verdicts on {counted(len(plan.same + plan.changed), 'case')}.")
        st.rerun()


def _runs(workspace: Workspace, stored: StoredLog) -> None:
    runs = past_runs(workspace, stored.id)
    if not runs:
        link_to("ranking", "None yet. Rank the cases")
    for run in runs[page_of(len(runs), 8, noun="ranking", key=f"runs {stored.id}")]:
        when = day_and_time(datetime.fromisoformat(run.at).astimezone())
        with st.container(border=True, gap="xsmall"):
            st.write(plain(run.description))
            st.caption(plain(f"{counted(run.n_cases, 'case')}; {when}; release {run.release}"))
            with st.container(horizontal=True):
                if st.button("Open", key=f"run {run.id}"):
                    reopen_at("ranking", run.address | {"log": stored.id})
                scores = partial(run_scores, workspace, stored.id, run)
                download_csv("Its scores, as they were", scores, "scores.csv", inputs=run)
