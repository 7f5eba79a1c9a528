"""Which cases the user will review, and how many: chosen once a log, the same on every page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from core.scoring.ranking import Ranking
from core.scoring.scorer import REASON_KINDS
from core.scoring.shortlist import Shortlist, currencies_of, shortlist, weighting_in_words
from pages.widgets.filters.state import Opened

DEFAULT_TOP = 100


@dataclass(frozen=True, kw_only=True)
class ListChoice:
    top: int = DEFAULT_TOP
    percent: float = 20.0  # of the amount
    cuts_by_amount: bool = False  # at `percent`, not at `top`
    capacity_is_set: bool = False
    by_amount: bool = False
    kinds: tuple[str, ...] = ()
    currency: str | None = None


def current_choice(opened: Opened, ranking: Ranking) -> ListChoice:
    """What the user chose, as far as it applies to this scope and method."""
    choice, currencies = _stored(opened), currencies_of(ranking.log)
    if choice.kinds:
        found = ranking.reason_kinds()
        choice = replace(choice, kinds=tuple(kind for kind in choice.kinds if kind in found))
    if not currencies:
        choice = replace(choice, cuts_by_amount=False, by_amount=False)
    if not (choice.cuts_by_amount or choice.by_amount):
        return replace(choice, currency=None)
    return choice if choice.currency in currencies else replace(choice, currency=currencies[0])


def current_shortlist(opened: Opened, ranking: Ranking) -> Shortlist:
    """Of the cases in view."""
    choice = current_choice(opened, ranking)
    return shortlist(
        ranking,
        top=None if choice.cuts_by_amount else choice.top,
        amount_share=choice.percent / 100 if choice.cuts_by_amount else None,
        kinds=choice.kinds,
        by_amount=choice.by_amount,
        currency=choice.currency,
        among=opened.selection.in_view,
    )


def chosen_capacity(opened: Opened, rank: Callable[[], Ranking]) -> int | None:
    """How many cases the user can review, if they have said. `rank` is called only if needed."""
    choice = _stored(opened)
    if not choice.capacity_is_set:
        return None
    return (current_shortlist(opened, rank()).size or None) if choice.cuts_by_amount else choice.top


def choose_list(opened: Opened, ranking: Ranking) -> None:
    choice, currencies = current_choice(opened, ranking), currencies_of(ranking.log)

    def bound(field: str, **also: bool) -> dict[str, Any]:
        # Streamlit forgets a widget on other pages, so the choice is kept apart from it.
        key, value = f"list {field}", getattr(choice, field)
        st.session_state[key] = list(value) if field == "kinds" else value

        def keep() -> None:
            new = st.session_state[key]
            changes: dict[str, Any] = {field: tuple(new) if field == "kinds" else new, **also}
            st.session_state[_key(opened)] = replace(_stored(opened), **changes)

        return {"key": key, "on_change": keep}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if currencies:
            st.selectbox(
                "Cut off at",
                (False, True),
                format_func=("A number of cases", "A share of the amount").__getitem__,
                width=190,
                **bound("cuts_by_amount", capacity_is_set=True),
            )
        if choice.cuts_by_amount:
            limits: dict[str, Any] = {"min_value": 0.1, "max_value": 100.0, "step": 5.0}
            share = bound("percent", capacity_is_set=True)
            st.number_input("Percent to cover", format="%g", width=125, **limits, **share)
        else:
            top = bound("top", capacity_is_set=True)
            st.number_input("Cases to review", min_value=1, step=10, width=125, **top)
        if currencies:
            st.selectbox(
                "Order by",
                (False, True),
                format_func=("Score", "Score and amount").__getitem__,
                help=f"By score and amount: {weighting_in_words(ranking.method)}",
                width=165,
                **bound("by_amount"),
            )
        if choice.currency and len(currencies) > 1:
            one = "Amounts in different currencies cannot be compared, so the list covers one."
            st.selectbox("Currency", currencies, help=one, width=110, **bound("currency"))
        if kinds := ranking.reason_kinds():
            st.multiselect(
                "Kind of reason",
                list(kinds),
                format_func=lambda kind: f"{REASON_KINDS[kind]} ({kinds[kind].sum():,})",
                placeholder="Any",
                width=170 if currencies and not choice.kinds else "stretch",
                help="Keeps the cases with any of these. The figure counts such cases in scope.",
                **bound("kinds"),
            )


def _stored(opened: Opened) -> ListChoice:
    choice: ListChoice = st.session_state.get(_key(opened), ListChoice())
    return choice


def _key(opened: Opened) -> str:
    return f"list choice {opened.stored.id}"
