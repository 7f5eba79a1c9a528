"""Everything that was marked on this source, whatever the filters hide."""

import streamlit as st

from core.formatting import MISSING, counted, shortened
from core.workspace.marked_lists import mark_list, variant_marks
from core.workspace.marks import Status
from pages.widgets.access import may_change
from pages.widgets.paging import page_of
from pages.widgets.variants.group_list import PAGE_SIZE, heading, pick_row
from pages.widgets.variants.review import Review, mark_form, mark_in_words, saving


def show_marks(review: Review) -> None:
    if not review.marks:
        st.info(
            "Nothing is marked yet. Click a deviation or a variant, and mark it below the list."
        )
        return
    subjects = sorted(review.marks, key=lambda each: review.marks[each].status != "follow up")
    st.caption("Those to follow up come first. A dash says that the other tabs do not list it now.")
    page = page_of(len(subjects), PAGE_SIZE, noun="mark", key=f"marks {review.key}")
    shown = {subject: review.marks[subject] for subject in subjects[page]}
    table = mark_list(review.analysis, shown)
    columns = {
        "Mark": [mark_in_words(mark) for mark in shown.values()],
        "Type": table["type"].str.to_titlecase().to_list(),
        "What": [shortened(subject, 600) for subject in table["subject"]],
        "Cases now": [MISSING if n is None else f"{n:,}" for n in table["cases"]],
        "Note": table["note"].to_list(),
    }
    row = pick_row(columns, wide="What", key=f"marks {review.key} {page.start}")
    heading(columns["What"][row])
    mark_form(review, subjects[page][row])


def accept_common_button(review: Review) -> None:
    """Accepts the common variants that are still open, or takes that back."""
    analysis = review.analysis
    marks = variant_marks(analysis, review.marks)
    statuses = [marks[n].status if n in marks else "open" for n in range(analysis.n_common)]
    old: Status = "open" if "open" in statuses else "accepted"
    new: Status = "accepted" if old == "open" else "open"
    if old not in statuses or not may_change():
        return

    def change() -> None:
        review.store.change(map(analysis.route, range(analysis.n_common)), old=old, new=new)

    variants = counted(statuses.count(old), "common variant")
    st.button(
        f"Accept {variants}" if old == "open" else f"Reopen {variants}",
        icon=":material/done_all:" if old == "open" else ":material/undo:",
        help="Conformance can check every case against the accepted variants.",
        on_click=saving,
        args=(change,),
        key=f"{new} common",
    )
