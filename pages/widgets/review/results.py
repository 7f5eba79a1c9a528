"""The review's results, to take away."""

from functools import partial
from io import BytesIO

import streamlit as st

from core.workspace.review import Review
from core.workspace.review_files import TITLES, Content, write_results
from core.writing.excel_file import ROWS_A_SHEET
from pages.widgets.download import FORMULA_HELP, download
from pages.widgets.ranking import current_analysis
from pages.widgets.review.sitting import Sitting

_FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "XES": ".xes"}
_SLOW_EVENTS = 100_000


def offer_results(sitting: Sitting) -> None:
    menu = st.popover("Download", icon=":material/download:", on_change="rerun", key="results")
    if not menu.open:
        return
    review, log = sitting.review, sitting.review.ranking.log
    inputs = (current_analysis(sitting.opened), [entry.id for entry in review.history])
    has_cases = {"key-items": review.tally.key_items, "reviewed": review.cases, "log": True}
    with menu:
        content = st.radio("What", list(TITLES), format_func=TITLES.__getitem__)
        with st.container(horizontal=True):
            for label, suffix in _FORMATS.items():
                if suffix == ".xes" and not has_cases.get(content):
                    continue
                if suffix == ".xlsx" and content == "log" and log.n_events > ROWS_A_SHEET:
                    continue
                name = content + suffix
                make = partial(_content, review, content, name)
                download(label, make, name, inputs=inputs, help=FORMULA_HELP * (label == "CSV"))
        notes = ["Covers every case in scope, whatever the view.", review.notice or ""]
        if content == "log" and log.n_events > ROWS_A_SHEET:
            notes.append("For Excel, this log needs several sheets: use `casetrail verdicts`.")
        elif content == "log" and log.n_events > _SLOW_EVENTS:
            notes.append("Excel can take a few minutes for a log of this size.")
        st.caption(" ".join(notes), width=320)


def _content(review: Review, content: Content, name: str) -> bytes:
    file = BytesIO()
    write_results(review, content, file, name)
    return file.getvalue()
