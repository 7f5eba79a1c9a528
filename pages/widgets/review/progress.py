"""How far the review has come, and whether it still pays."""

import streamlit as st

from core.amounts import totals_in_words
from core.formatting import counted, percent
from pages.widgets.access import may_change
from pages.widgets.review.pad import saving
from pages.widgets.review.sitting import SECOND_OPINIONS, Sitting
from pages.widgets.text import plain


def show_progress(sitting: Sitting) -> None:
    tally, budget = sitting.review.tally, sitting.budget
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        done = f"**{tally.reviewed:,}** of {counted(budget, 'case')} reviewed"
        st.progress(min(tally.reviewed / budget, 1.0), done, width=280)
        if sitting.withholds:
            st.caption("Findings are hidden while a second opinion is due.", width="content")
        if sitting.withholds or not tally.reviewed:
            return
        found = f"**{counted(tally.key_items, 'key item')}**"
        if closed := [
            f"{n:,} {name}" for name, n in sorted(tally.outcomes.items()) if name != "open"
        ]:
            found += f" ({', '.join(closed)})"
        st.markdown(found, width="content")
        rate = percent(tally.recent_key_items / tally.recent)
        recent = f"{tally.recent_key_items} of the last {tally.recent}"
        st.markdown(f"Recent hit rate **{rate}** :gray[{recent}]", width="content")
        if tally.errors:
            errors = plain(totals_in_words(tally.errors))
            st.markdown(f"Confirmed errors **{errors}**", width="content")


def choose_queue(sitting: Sitting) -> None:
    key = f"review budget {sitting.opened.stored.id} {sitting.budget}"

    def keep_budget() -> None:
        with saving():
            sitting.desk.set_budget(st.session_state[key])

    with st.popover("Queue", icon=":material/tune:"):
        st.number_input(
            "Budget, in cases",
            min_value=1,
            value=sitting.budget,
            step=10,
            help="For all reviewers together. It starts as the list on the Ranking page.",
            key=key,
            on_change=keep_budget,
            disabled=not may_change(),
        )
        st.toggle(
            "Give second opinions",
            help="You get the cases that only others have judged, without seeing their verdicts.",
            key=SECOND_OPINIONS,
            persist_state="session",
            on_change=sitting.show,
            args=(None,),
            disabled=not may_change(),
        )
        st.caption(
            f"The queue draws from {counted(int(sitting.among.sum()), 'case')}: those in view, "
            "with any kind of reason or currency chosen on the Ranking page. It goes by score "
            "and verdicts, not by amount."
        )
