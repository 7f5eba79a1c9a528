"""A case's verdicts, and a way to give one, for the Case page."""

import streamlit as st

from core.formatting import listed, money
from core.workspace.history import Standing
from core.workspace.store import StoredLog, Workspace
from core.workspace.verdicts import Verdicts
from pages.widgets.review.pad import in_words, show_problem, undo_button, verdict_pad
from pages.widgets.review.reviewer import ask_name, current_reviewer, show_reviewer
from pages.widgets.text import plain


def show_verdict(stored: StoredLog, case_id: str) -> None:
    reviewer = current_reviewer()
    standing = Verdicts(Workspace.default(), stored).standings().get(case_id)
    own = standing.opinion_of(reviewer) if standing else None
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            if not standing:
                st.markdown(":gray[No verdict yet.]", width="stretch")
            elif own or st.session_state.get(f"reveal {stored.id} {case_id}"):
                st.markdown(_in_words(standing), width="stretch")
            else:
                names = plain(listed(entry.reviewer for entry in standing.opinions))
                hidden = ":gray[Hidden, so that you can form your own opinion first.]"
                st.markdown(f"Reviewed by {names}. {hidden}", width="stretch")
                revealed = {f"reveal {stored.id} {case_id}": True}
                st.button("Show it", on_click=st.session_state.update, args=(revealed,))
            if own:
                undo_button(stored, own)
            if reviewer:
                show_reviewer(reviewer)
            else:
                with st.popover("Give a verdict", icon=":material/flag:"):
                    ask_name("Continue")
        if reviewer:
            with st.container(gap=None):
                verdict_pad(stored, case_id, reviewer, shortcuts=False)
        show_problem()


def _in_words(standing: Standing) -> str:
    lines = list(map(in_words, standing.opinions))
    if standing.outcome and (last := standing.follow_up):
        error = "" if last.error_amount is None else f"error {money(last.error_amount)}"
        facts = filter(None, [standing.outcome, error, last.evidence, last.note])
        lines.append(f"**Outcome:** {plain(' · '.join(facts))} :gray[{plain(last.reviewer)}]")
    return "  \n".join(lines)
