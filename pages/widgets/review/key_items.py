"""The key items, and what came of following each one up."""

from collections.abc import Mapping

import polars as pl
import streamlit as st
from streamlit.column_config import NumberColumn, TextColumn

from core.amounts import case_currencies
from core.formatting import day_and_time, shortened
from core.workspace.history import OUTCOMES, Standing
from core.workspace.marks import LONGEST_NOTE
from core.workspace.review_tables import case_list
from pages.widgets.case_list import open_on_click
from pages.widgets.navigation import link_to
from pages.widgets.paging import page_of
from pages.widgets.review.pad import in_words, saving, show_problem
from pages.widgets.review.reviewer import ask_name
from pages.widgets.review.sitting import Sitting
from pages.widgets.text import plain

_PAGE_SIZE = 15
_COLUMNS = {
    "case_id": TextColumn("Case"),
    "rank": NumberColumn("Rank", format="%,d", help="Before any verdict."),
    "amount": NumberColumn("Amount", format="%,.2f"),
    "currency": TextColumn("Currency"),
    "verdict": TextColumn("Verdict"),
    "outcome": TextColumn("Outcome"),
    "error_amount": NumberColumn("Error", format="%,.2f"),
    "evidence": TextColumn("Evidence"),
    "reviewers": TextColumn("Reviewed by"),
    "notes": TextColumn("Notes"),
}


def show_key_items(sitting: Sitting) -> None:
    items = {place: case for place, case in sitting.open_cases().items() if case.is_key_item}
    if not items:
        st.info("No key items to show. A case that you judge a key item is listed here.")
        return
    with st.container(border=True):
        _follow_up(sitting, items)
    show_standings(sitting, items, _COLUMNS, noun="key item")


def show_standings(
    sitting: Sitting, cases: Mapping[int, Standing], columns: Mapping[str, object], *, noun: str
) -> None:
    """In the order of the ranking, a page at a time. A click opens the case."""
    ranking, key = sitting.review.ranking, f"review {noun} {sitting.opened.key}"
    place = st.container()
    page = page_of(len(cases), _PAGE_SIZE, noun=noun, key=key)
    on_page = sorted(cases, key=lambda case: ranking.ranks[case])[page]
    table = case_list(ranking, {case: cases[case] for case in on_page})
    if "currency" in table.columns and not any(table["currency"]):
        table = table.drop("currency")
    with place:
        shown = table.with_columns(pl.col(pl.String).fill_null(""))
        open_on_click(shown, columns, key=f"{key} {page.start}", placeholder="")


def _follow_up(sitting: Sitting, items: Mapping[int, Standing]) -> None:
    if not sitting.reviewer:
        ask_name("Record outcomes")
        return
    ranking = sitting.review.ranking
    places = {items[p].case_id: p for p in sorted(items, key=lambda place: ranking.ranks[place])}
    left, right = st.columns([2, 3], gap="large")
    case_id = left.selectbox(
        "Follow up case", places, key=f"follow up {sitting.opened.key}", persist_state="session"
    )
    case, currency = items[places[case_id]], case_currencies(ranking.log)[places[case_id]]
    with left:
        st.markdown("  \n".join(map(in_words, case.opinions)))
        reasons = ranking.standing(places[case_id]).reasons
        st.caption("\n".join(f"- {plain(sentence)}" for sentence, _ in reasons))
        link_to("case", f"Open case {shortened(case_id)}", case=case_id)
    with right:
        _outcome_form(sitting, case, currency)


def _outcome_form(sitting: Sitting, case: Standing, currency: str) -> None:
    last = case.follow_up
    key = f"outcome {sitting.opened.stored.id} {case.case_id} {last.id if last else ''}"

    def save() -> None:
        given = {name: st.session_state[f"{key} {name}"] for name in ("error_amount", "evidence")}
        outcome, note = st.session_state[f"{key} outcome"], st.session_state[f"{key} note"]
        with saving():
            sitting.verdicts.record_outcome(
                case.case_id, outcome, reviewer=sitting.reviewer, note=note, **given
            )

    with st.form(key, border=False):
        with st.container(horizontal=True):
            st.radio(
                "Outcome",
                OUTCOMES,
                index=OUTCOMES.index(case.outcome or "open"),
                format_func=str.capitalize,
                horizontal=True,
                key=f"{key} outcome",
            )
            st.number_input(
                plain(f"Error amount ({currency})" if currency else "Error amount"),
                value=last.error_amount if last else None,
                format="%.2f",
                help="The recorded amount less the right one, so negative if understated.",
                key=f"{key} error_amount",
            )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for name, label in (("evidence", "Reference to the evidence"), ("note", "Note")):
                text = getattr(last, name, "")
                st.text_input(label, text, max_chars=LONGEST_NOTE, key=f"{key} {name}")
            st.form_submit_button("Save outcome", type="primary", on_click=save)
    show_problem()
    if last:
        st.caption(plain(f"Saved as {last.outcome}: {last.reviewer}, {day_and_time(last.time)}"))
