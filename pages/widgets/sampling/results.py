"""The cases to examine, where each one's result is entered."""

from urllib.parse import urlencode

import polars as pl
import streamlit as st
from streamlit.column_config import LinkColumn, NumberColumn, SelectboxColumn, TextColumn

from core.audit.sampling.evaluation import Errors
from core.audit.sampling.results_file import results_table
from core.errors import InputError
from core.workspace.samples import SampleEntry, Samples
from pages.widgets.audit_tests.parts import as_money
from pages.widgets.download import download_csv
from pages.widgets.navigation import kept_address
from pages.widgets.paging import page_of
from pages.widgets.review.reviewer import current_reviewer
from pages.widgets.text import plain

_RESULTS = {"Correct": 0.0, "Deviation": 1.0}
_COLUMNS = {
    "case_id": TextColumn("Case"),
    "link": LinkColumn("Details", display_text="Open", width="small"),
    "part": TextColumn("Why"),
    "amount": TextColumn("Recorded amount", alignment="right"),
}


def show_results(samples: Samples, entry: SampleEntry, errors: Errors) -> None:
    table = results_table(samples.open(entry), errors)
    is_monetary = entry.plan.method == "monetary"
    st.subheader("Cases to examine")
    st.caption(
        "Enter each case's error: the recorded amount less the audited one, so negative if "
        "understated and 0 if correct. Entries are saved at once."
        if is_monetary
        else "Choose each case's result. Entries are saved at once."
    )
    table_place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(table.height, 10, noun="case", key=f"results page {entry.id}")
        if pending := table["error"].null_count():
            with st.popover("The rest are correct"):
                st.button(
                    f"Record no error for the {pending:,} without a result",
                    type="primary",
                    on_click=_record_rest,
                    args=(samples, entry),
                )
        inputs = (entry.id, sorted(errors.items()))
        download_csv("The sample", lambda: table, "sample.csv", inputs=inputs)
    rows = as_money(table[page], "amount")
    links = [f"case?{urlencode(kept_address() | {'case': name})}" for name in rows["case_id"]]
    reasons = [part.capitalize() for part in rows["part"]]
    rows = rows.with_columns(link=pl.Series(links), part=pl.Series(reasons))
    if is_monetary:
        column = NumberColumn("Error", format="localized", step=0.01)
    else:
        column = SelectboxColumn("Result", options=list(_RESULTS))
        rows = rows.with_columns(
            pl.col("error").replace_strict({v: k for k, v in _RESULTS.items()}, default=None)
        )
    # A new key after each entry, so that an old edit never overwrites a colleague's result.
    key = f"results {entry.id} {page.start} {len(samples.history(entry))}"
    table_place.data_editor(
        rows.select(*_COLUMNS, "error").to_pandas(),
        column_config=_COLUMNS | {"error": column},
        disabled=list(_COLUMNS),
        hide_index=True,
        height="content",
        placeholder="Not examined",
        key=key,
        on_change=_record_edits,
        args=(samples, entry, rows["case_id"].to_list(), key),
    )


def _record_edits(samples: Samples, entry: SampleEntry, case_ids: list[str], key: str) -> None:
    edits = st.session_state[key]["edited_rows"].items()
    errors = {case_ids[int(row)]: _RESULTS.get(edit["error"], edit["error"]) for row, edit in edits}
    _record(samples, entry, errors)


def _record_rest(samples: Samples, entry: SampleEntry) -> None:
    known, selected = samples.errors(entry), samples.open(entry).selected["case_id"]
    _record(samples, entry, {case_id: 0.0 for case_id in selected if case_id not in known})


def _record(samples: Samples, entry: SampleEntry, errors: dict[str, float]) -> None:
    try:
        samples.record(entry, errors, reviewer=current_reviewer())
    except InputError as error:
        st.error(plain(str(error)))
