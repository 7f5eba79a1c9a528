"""The two groups, and their cases."""

from hashlib import sha256

import streamlit as st

from core.amounts import amount_totals, totals_in_words
from core.arrays import Ints
from core.comparison.comparison import Comparison
from core.formatting import counted, percent, shortened
from pages.widgets.case_list import show_cases
from pages.widgets.filters.state import Opened
from pages.widgets.ranking_basis import note_varying_amounts
from pages.widgets.text import plain

_SWATCHES = (":red[■]", ":blue[●]")  # the theme's red is the charts' vermilion


def comparison_key(opened: Opened, comparison: Comparison) -> str:
    """Differs wherever the groups do: for widget keys and download names."""
    digest = sha256()
    for group in comparison.groups:
        digest.update(repr((group.name, sorted(group.columns), sorted(group.steps))).encode())
        digest.update(group.marks)
    return f"{opened.key} {digest.hexdigest()[:12]}"


def show_groups(comparison: Comparison) -> None:
    log = comparison.log
    for column, swatch, group in zip(st.columns(2), _SWATCHES, comparison.groups, strict=True):
        facts = f"{counted(group.size, 'case')} ({percent(group.size / log.n_cases)})"
        if log.has_amounts:
            facts += f" · amount {totals_in_words(amount_totals(log, group.members))}"
        column.container(border=True).markdown(
            f"{swatch} **{plain(shortened(group.name, 140))}** · {plain(facts)}"
        )
    note_varying_amounts(log)
    if notices := comparison.notices:
        st.warning(" ".join(notices))


def show_group_cases(comparison: Comparison, key: str, among: Ints | None = None) -> None:
    """The cases of one group at a time: all of them, or those `among` some positions."""
    cases = [
        group.cases if among is None else among[group.members[among]] for group in comparison.groups
    ]
    names = [plain(shortened(group.name, 40)) for group in comparison.groups]
    side = st.segmented_control(
        "Cases of",
        (0, 1),
        default=0 if len(cases[0]) else 1,
        format_func=lambda side: f"{_SWATCHES[side]} {names[side]}: {len(cases[side]):,}",
        required=True,
        key=f"compare side {key}",
        label_visibility="collapsed",
    )
    if len(cases[side]):
        show_cases(comparison.log, cases[side], key=f"{key} {side}")
    else:
        st.info("This group has no such case. Choose the other group.")
