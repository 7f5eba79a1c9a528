"""What every tab of the page works on, and the form that marks a variant or a deviation."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

import streamlit as st

from core.arrays import Ints
from core.conditions.segment import MOST_CASES, InSegment
from core.errors import InputError
from core.formatting import day_and_time
from core.log import EventLog
from core.mining.group_figures import largest_amount_first
from core.mining.variant_analysis import VariantAnalysis
from core.workspace.marks import LONGEST_NOTE, STATUSES, Mark, Marks, Subject
from pages.widgets.access import may_change
from pages.widgets.case_list import show_cases
from pages.widgets.filters.state import add_filters
from pages.widgets.navigation import PAGES, go_to
from pages.widgets.text import plain_message

_PROBLEM = "marks problem"
_WAYS_ON = {"map": "Map these cases", "compare": "Compare them"}
_STATUS_NAMES = {"open": "Open", "accepted": "✓ Accepted", "follow up": "⚑ Follow up"}


@dataclass(frozen=True, eq=False)
class Review:
    analysis: VariantAnalysis
    store: Marks
    marks: dict[Subject, Mark]
    whole: EventLog  # with every case that a filter could show
    key: str  # differs wherever the analysis does


def mark_in_words(mark: Mark | None) -> str:
    return _STATUS_NAMES[mark.status] + (" ✎" if mark.note else "") if mark else ""


def mark_form(review: Review, subject: Subject) -> None:
    mark = review.marks.get(subject, Mark())
    # The key follows the content, so that a note can never land on another row.
    key = sha256(repr((review.key, subject, mark)).encode()).hexdigest()[:16]

    def save() -> None:
        status, note = (st.session_state[f"{field} {key}"] for field in ("status", "note"))
        review.store.save(subject, status, note=note)

    locked = not may_change()
    with st.form(f"mark {key}"):
        st.radio(
            "Mark",
            STATUSES,
            index=STATUSES.index(mark.status),
            format_func=_STATUS_NAMES.__getitem__,
            horizontal=True,
            disabled=locked,
            key=f"status {key}",
        )
        st.text_area(
            "Note", mark.note, height=68, max_chars=LONGEST_NOTE, disabled=locked, key=f"note {key}"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button(
                "Save", type="primary", disabled=locked, on_click=saving, args=(save,)
            )
            if mark.marked_at:
                st.caption(f"Saved {day_and_time(datetime.fromisoformat(mark.marked_at))}")


def show_cases_and_mark(
    review: Review, cases: Ints, subject: Subject, *, name: str, key: str
) -> None:
    log = review.analysis.log
    listing, marking = st.columns([3, 2], gap="medium")
    with listing:
        st.caption(f"Click a case to open it.{' Largest amount first.' * log.has_amounts}")
        show_cases(log, largest_amount_first(log, cases), key=f"{review.key} {key}", page_size=5)
    with marking:
        mark_form(review, subject)
        if len(cases) <= MOST_CASES:
            with st.container(horizontal=True, gap="xsmall"):
                for page, label in _WAYS_ON.items():
                    help = "Adds a filter that keeps just these cases."
                    if st.button(label, icon=f":material/{PAGES[page][1]}:", help=help):
                        add_filters(InSegment.of(name, log.case_ids.gather(cases), review.whole))
                        go_to(page)


def saving(change: Callable[[], None]) -> None:
    """A callback runs before the page, so its error must wait for `show_saving_problem`."""
    try:
        change()
    except InputError as error:
        st.session_state[_PROBLEM] = str(error)


def show_saving_problem() -> None:
    place = st.empty()
    if problem := st.session_state.pop(_PROBLEM, None):
        place.error(plain_message(problem))
        st.toast("The mark was not saved. The top of the page says why.", icon=":material/error:")
