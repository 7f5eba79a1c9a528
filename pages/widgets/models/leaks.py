"""What the leak guard left out or suspects, and the user's exceptions to it."""

import polars as pl
import streamlit as st

from core.formatting import listed, percent, quoted
from core.scoring.classifiers.leaks import CAN_BE_PUT_BACK
from core.scoring.classifiers.training import Training
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain

_AGAIN = "train again"

Names = tuple[str, ...]


def current_exceptions(opened: Opened) -> tuple[Names, Names]:
    """The columns to put back, and the activities to leave out."""
    log = opened.selection.scope
    put_back, without = st.session_state.get(f"exceptions {opened.stored.id}", ((), ()))
    return put_back, tuple(name for name in without if name in log.activities)


def wants_training() -> bool:
    """True once, after the exceptions were changed."""
    return bool(st.session_state.pop(_AGAIN, False))


def offer_to_drop_exceptions(opened: Opened) -> None:
    """The way out, where an exception is what stops the training."""
    if any(current_exceptions(opened)):
        st.button("Undo what was put back or left out", on_click=_set, args=(opened, (), ()))


def note_leaks(opened: Opened, training: Training) -> None:
    put_back, without = current_exceptions(opened)
    warnings = []
    if put_back:
        warnings.append(
            f"You put back {listed(map(quoted, put_back))}. If that is known only after the "
            "verdict, these figures will not hold."
        )
    if suspects := training.suspect_activities:
        names = listed((quoted(each.activity) for each in suspects), most=3)
        warnings.append(
            f"{names} may happen only once a case is decided, which would flatter these figures."
        )
    if warnings:
        st.warning(plain(f"{' '.join(warnings)} See the tab “Left out”."))
    if hidden := [*_leaks(training), *without]:
        st.caption(
            plain(f"Left out, so as not to give the answer away: {listed(map(quoted, hidden))}.")
        )


def show_leaks(opened: Opened, training: Training) -> None:
    put_back, without = current_exceptions(opened)
    suspects = training.suspect_activities
    with (
        st.form("exceptions", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        back = st.multiselect(
            "Put back columns that are known before the verdict",
            list(dict.fromkeys((*put_back, *_leaks(training)))),
            put_back,
        )
        names = (*(each.activity for each in suspects), *training.log.activities)
        out = st.multiselect("Leave out steps", list(dict.fromkeys(names)), without)
        if st.form_submit_button("Train again"):
            _set(opened, tuple(back), tuple(out))
            st.rerun()
    st.subheader("Columns left out", anchor=False)
    st.caption("An identifier's value is never a feature; how it is used in a case may be.")
    why = {"Column": list(training.left_out), "Why": list(training.left_out.values())}
    st.dataframe(pl.DataFrame(why), hide_index=True)
    st.subheader("Steps that may follow from the verdict", anchor=False)
    if not suspects:
        st.caption("None stands out. Leave out any that you know to happen only after a verdict.")
        return
    st.caption("The model reads these. Leave out those that happen only after a verdict.")
    table = {
        "Step": [each.activity for each in suspects],
        "In findings": [percent(each.share_of_findings) for each in suspects],
        "In other cases": [percent(each.share_of_others) for each in suspects],
        "Why it is suspect": [each.why for each in suspects],
    }
    st.dataframe(pl.DataFrame(table), hide_index=True)


def _leaks(training: Training) -> list[str]:
    return [name for name, why in training.left_out.items() if why in CAN_BE_PUT_BACK]


def _set(opened: Opened, put_back: Names, without: Names) -> None:
    st.session_state[f"exceptions {opened.stored.id}"] = put_back, without
    st.session_state[_AGAIN] = True
