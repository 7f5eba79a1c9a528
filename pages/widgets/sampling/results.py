"""The cases to examine, where each one's result is entered.

Each has an input of its own. In `st.data_editor`, a rerun that arrives while the next cell is being
typed in drops that entry, or joins it to the one after.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.audit.sampling.evaluation import Errors
from core.audit.sampling.results_file import results_table
from core.errors import InputError
from core.formatting import shortened
from core.workspace.samples import SampleEntry, Samples
from pages.widgets.access import may_change
from pages.widgets.audit_tests.parts import as_money
from pages.widgets.download import download_csv
from pages.widgets.navigation import link_to
from pages.widgets.paging import page_of
from pages.widgets.review.reviewer import current_reviewer
from pages.widgets.text import plain, plain_message

_RESULTS = {0.0: "Correct", 1.0: "Deviation"}
_ROW_HEIGHT = 42


@dataclass
class _Input:
    """A result that someone else changed gets a new input, so the old one cannot overwrite it."""

    saved: float | None
    key: str = field(default_factory=lambda: f"result {uuid4().hex}")


def save_entries(samples: Samples, entry: SampleEntry) -> None:
    """Called on each run too: the next entry can cut a run short, with its callbacks."""
    inputs = _inputs(entry)
    given = {case: st.session_state.get(one.key, one.saved) for case, one in inputs.items()}
    if changed := {case: error for case, error in given.items() if error != inputs[case].saved}:
        _record(samples, entry, changed)
        for case, error in changed.items():
            inputs[case].saved = error


def show_results(samples: Samples, entry: SampleEntry, errors: Errors) -> None:
    table = results_table(samples.open(entry), errors)
    is_monetary = entry.plan.method == "monetary"
    st.subheader("Cases to examine", anchor=False)
    st.caption(
        "Enter each case's error: the recorded amount less the audited one, so negative if "
        "understated and 0 if correct. Tab saves it and goes to the next case."
        if is_monetary
        else "Choose each case's result. It is saved at once."
    )
    # Column by column, so that Tab goes from one input to the next.
    cases, reasons, amounts, results = st.container(width=820).columns([3, 2, 2, 3], gap="small")
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(table.height, 10, noun="case", key=f"results page {entry.id}")
        if (pending := table["error"].null_count()) and may_change():
            with st.popover("The rest are correct"):
                st.button(
                    f"Record no error for the {pending:,} without a result",
                    type="primary",
                    on_click=_record_rest,
                    args=(samples, entry),
                )
        inputs = (entry.id, sorted(errors.items()))
        download_csv("The sample", lambda: table, "sample.csv", inputs=inputs)
    cases, reasons, amounts, results = (
        column.container(gap="xxsmall") for column in (cases, reasons, amounts, results)
    )
    cases.caption("Case")
    reasons.caption("Why")
    amounts.caption("Recorded amount", text_alignment="right")
    results.caption("Error" if is_monetary else "Result")
    for row in as_money(table[page], "amount").iter_rows(named=True):
        with _cell(cases):
            link_to("case", shortened(row["case_id"], 24), case=row["case_id"])
        _cell(reasons).text(row["part"].capitalize())
        _cell(amounts).text(shortened(row["amount"], 22), width="stretch", text_alignment="right")
        with _cell(results):
            _ask(samples, entry, row["case_id"], row["error"])


def _cell(column: DeltaGenerator) -> DeltaGenerator:
    return column.container(height=_ROW_HEIGHT, border=False, vertical_alignment="center")


def _ask(samples: Samples, entry: SampleEntry, case_id: str, error: float | None) -> None:
    inputs, label = _inputs(entry), plain(f"Result of case {shortened(case_id)}")
    if case_id not in inputs or inputs[case_id].saved != error:
        inputs[case_id] = _Input(error)
    key = inputs[case_id].key
    st.session_state.setdefault(key, error)  # given as the default, it could not be withdrawn
    shared: dict[str, Any] = {
        "label_visibility": "collapsed",
        "key": key,
        "on_change": partial(save_entries, samples, entry),
        "disabled": not may_change(),
    }
    if entry.plan.method == "monetary":
        st.number_input(label, value=None, format="%.2f", placeholder="Not examined", **shared)
    else:
        st.segmented_control(label, _RESULTS, format_func=_RESULTS.__getitem__, **shared)


def _inputs(entry: SampleEntry) -> dict[str, _Input]:
    inputs: dict[str, _Input] = st.session_state.setdefault(f"results {entry.drawn_at}", {})
    return inputs


def _record_rest(samples: Samples, entry: SampleEntry) -> None:
    save_entries(samples, entry)
    known, selected = samples.errors(entry), samples.open(entry).selected["case_id"]
    _record(samples, entry, {case_id: 0.0 for case_id in selected if case_id not in known})


def _record(samples: Samples, entry: SampleEntry, errors: Mapping[str, float | None]) -> None:
    try:
        samples.record(entry, errors, reviewer=current_reviewer())
    except InputError as error:
        st.error(plain_message(error))
