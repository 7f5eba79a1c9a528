"""What every tab of the page works on, and the form that marks a variant or a deviation."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

import streamlit as st

from core.arrays import Ints
from core.errors import InputError
from core.mining.variant_analysis import VariantAnalysis
from core.workspace.marks import LONGEST_NOTE, STATUSES, Mark, Marks, Subject
from pages.widgets.case_list import show_cases
from pages.widgets.text import plain

_PROBLEM = "marks problem"
_STATUS_NAMES = {"open": "Open", "accepted": "✓ Accepted", "follow up": "⚑ Follow up"}


@dataclass(frozen=True, eq=False)
class Review:
    analysis: VariantAnalysis
    store: Marks
    marks: dict[Subject, Mark]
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

    with st.form(f"mark {key}"):
        st.radio(
            "Mark",
            STATUSES,
            index=STATUSES.index(mark.status),
            format_func=_STATUS_NAMES.__getitem__,
            horizontal=True,
            key=f"status {key}",
        )
        st.text_area("Note", mark.note, height=68, max_chars=LONGEST_NOTE, key=f"note {key}")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button("Save", type="primary", on_click=saving, args=(save,))
            if mark.marked_at:
                st.caption(f"Saved {mark.marked_at[:16].replace('T', ' at ')} UTC")


def show_cases_and_mark(review: Review, cases: Ints, subject: Subject, *, key: str) -> None:
    listing, marking = st.columns([3, 2], gap="medium")
    with listing:
        show_cases(review.analysis.log, cases, key=f"{review.key} {key}", page_size=5)
    with marking:
        mark_form(review, subject)


def saving(change: Callable[[], None]) -> None:
    """A callback runs before the page, so its error must wait for `show_saving_problem`."""
    try:
        change()
    except InputError as error:
        st.session_state[_PROBLEM] = str(error)


def show_saving_problem() -> None:
    place = st.empty()
    if problem := st.session_state.pop(_PROBLEM, None):
        place.error(plain(problem))
        st.toast("The mark was not saved. The top of the page says why.", icon=":material/error:")
