"""The next case, and the verdict on it."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.errors import InputError
from core.formatting import counted, shortened
from core.scoring.review.learning import learn
from core.workspace.learning_ahead import learn_ahead
from pages.widgets.case_header import show_header
from pages.widgets.case_view import show_case
from pages.widgets.review.learning import show_learning
from pages.widgets.review.pad import badge, saving, show_problem, undo_button, verdict_pad
from pages.widgets.review.reviewer import ask_name
from pages.widgets.review.sitting import SECOND_OPINIONS, Sitting
from pages.widgets.rules.case_hits import show_case_hits
from pages.widgets.text import plain
from pages.widgets.work import awaited

_MORE_CASES = 20
# The bar takes no room, so that the verdict buttons do not move under the pointer.
_AFLOAT = """<style>:has(> .st-key-choosing) {
    position: absolute; left: 40%; width: 30%; z-index: 1
}</style>"""


def show_queue(sitting: Sitting) -> None:
    if not sitting.reviewer:
        st.write(
            "Judge one case at a time. The ranking learns from each verdict, and each is saved at "
            "once, with your name and the time."
        )
        ask_name("Start reviewing")
        return
    ranking, stored = sitting.review.ranking, sitting.opened.stored
    with st.container(gap=None, key="choosing"):
        st.html(_AFLOAT)
        awaited("Learning from the verdicts", learn, ranking, sitting.review.labels)
        case = _take_case(sitting)
    with st.container(horizontal=True, vertical_alignment="center"):
        title = "No case waiting" if case is None else f"Case {shortened(str(sitting.shown))}"
        st.subheader(plain(title), anchor=False, width="content")
        is_second = case in sitting.review.cases
        st.markdown(":blue-badge[Second opinion]" if is_second else "", width="stretch")
        _show_last_verdict(sitting)
        if case is not None:
            skip = "Leaves it without a verdict. It comes back on your next visit."
            case_id = ranking.log.case_ids[case]
            st.button(
                "Skip",
                icon=":material/skip_next:",
                type="tertiary",
                help=skip,
                key=f"skip {case_id}",
                on_click=sitting.passed.add,
                args=(case_id,),
            )
    show_problem()
    if case is None:
        _explain_empty_queue(sitting)
        return
    pad, header = st.container(gap=None), st.container()
    with header:  # first, so that the buttons never arrive before the case
        show_header(ranking.log, case, ranking)
        show_case_hits(sitting.opened, ranking.log.case_ids[case])
    with pad:
        verdict_pad(stored, ranking.log.case_ids[case], sitting.reviewer, shortcuts=True)
    with st.container():
        if is_second:
            st.caption("Others' verdicts on this case stay hidden until you have given yours.")
        else:
            show_learning(sitting, case)
    show_case(replace(stored, log=ranking.log), case, ranking)
    if not is_second:
        learn_ahead(sitting.review, case)


def _take_case(sitting: Sitting) -> int | None:
    review, reviewer, ids = sitting.review, sitting.reviewer, sitting.review.ranking.log.case_ids
    case = None if sitting.shown is None else ids.index_of(sitting.shown)
    if case is not None:
        is_judged = case in review.cases and review.cases[case].opinion_of(reviewer)
        if is_judged or sitting.shown in sitting.passed or not sitting.among[case]:
            case = None
    try:
        if case is not None:
            sitting.desk.claim(ids[case], reviewer)
        else:
            case = _next(sitting, sitting.desk.take_case)
    except InputError as error:  # a full disk: the case can still be read
        st.session_state.setdefault("review problem", str(error))
        case = _next(sitting, sitting.desk.next_case) if case is None else case
    sitting.show(None if case is None else ids[case])
    return case


def _next(sitting: Sitting, choose: Callable[..., int | None]) -> int | None:
    review, second = sitting.review, sitting.gives_second_opinions
    places = map(review.ranking.log.case_ids.index_of, sitting.passed)
    return choose(
        review,
        sitting.reviewer,
        among=sitting.among,
        new=not second and review.tally.reviewed < sitting.budget,
        second_opinions=second,
        passed={place for place in places if place is not None},
    )


def _show_last_verdict(sitting: Sitting) -> None:
    if last := sitting.verdicts.last_verdict(sitting.reviewer):
        saved = f":gray[Saved: case {plain(shortened(last.case_id))}] {badge(str(last.verdict))}"
        st.markdown(saved, width="content")
        stored = sitting.opened.stored
        undo_button(stored, last, shortcut=True, then=lambda: sitting.show(last.case_id))


def _explain_empty_queue(sitting: Sitting) -> None:
    tally = sitting.review.tally

    def extend() -> None:
        with saving():
            sitting.desk.set_budget(tally.reviewed + _MORE_CASES)

    if sitting.gives_second_opinions:
        st.info("No case that others have judged is waiting for your opinion.")
        st.button(
            "Review new cases", on_click=st.session_state.update, args=({SECOND_OPINIONS: False},)
        )
    elif sitting.budget <= tally.reviewed < sitting.review.ranking.log.n_cases:
        st.success(
            f"The budget is reached: {counted(tally.key_items, 'key item')} in "
            f"{counted(tally.reviewed, 'case')}, and {tally.recent_key_items} in the last "
            f"{tally.recent}. Follow them up under Key items, or go on."
        )
        st.button(f"Review {_MORE_CASES} more", on_click=extend)
    else:
        st.info(
            "Every case in view has a verdict, was skipped, or is with another reviewer. Remove a "
            "filter, or follow up the key items."
        )
    if sitting.passed:
        st.button("Bring back the skipped cases", on_click=sitting.passed.clear)
