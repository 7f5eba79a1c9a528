"""The Rows and data quality tab: proof that nothing was lost, and what is odd about the data."""

from collections.abc import Callable
from functools import partial

import polars as pl
import streamlit as st

from core.formatting import counted
from core.reading.quality import Finding, quality_findings
from core.workspace.store import StoredFile, StoredLog, Workspace
from core.writing.event_table import located_events
from pages.widgets.access import may_change
from pages.widgets.download import download, download_csv
from pages.widgets.load.attempt import Attempt, read
from pages.widgets.text import plain, plain_message

_SHOWN_ROWS = 100


def show_account(stored: StoredLog) -> None:
    report = stored.report
    st.subheader("Where every row went", anchor=False)
    table = report.reconciliation()
    figures = dict.fromkeys(table.columns[1:], st.column_config.TextColumn(alignment="right"))
    st.dataframe(table, column_config=figures, width="content")
    if report.amount_sums:
        st.caption(
            "The sums add the amount column row by row, to tie it to your file. "
            "The Overview's total counts each case once."
        )
    for file in filter(None, (*stored.files, stored.case_file)):
        st.caption(plain(f"{file.name}: {counted(file.size, 'byte')}, SHA-256 {file.sha256}"))
        if file.origin:
            _offer_extract(file)
    idle = pl.DataFrame({"case_id": report.cases_without_events})
    for title, rows in (
        ("Rows set aside", report.set_aside),
        ("Unreadable values", report.unreadable),
        ("Cases with no events", idle),
    ):
        if rows.height:
            with st.expander(f"{title} ({rows.height:,})", expanded=True):
                _rows(stored, title, rows.head(_SHOWN_ROWS), rows.height, rows.clone)

    st.subheader("Data quality", anchor=False)
    findings = quality_findings(stored.log)
    if not findings:
        st.success(
            "No duplicates, tied times, impossible dates, gaps, missing performers, "
            "unpaired starts or lookalike names were found."
        )
    for finding in findings:
        with st.container(border=True):
            _finding(stored, finding)


def _offer_extract(file: StoredFile) -> None:
    download(
        "Download the extract",
        Workspace.default().source(file).path.read_bytes,
        "rows.extract",
        inputs=file.sha256,
        help="The rows as they were read. File it with the workpaper, which can then be verified "
        "after the database has changed.",
    )


def _finding(stored: StoredLog, finding: Finding) -> None:
    st.markdown(f"**{finding.title}.** {plain_message(finding.sentence)}")
    if finding.kind == "lookalike_activities" and may_change() and st.button("Merge them"):
        read(Attempt.again(stored, merge_activities=True))
    if finding.events is not None and st.toggle("Show the events", key=f"show {finding.kind}"):
        events = partial(located_events, stored.log, stored.report.files)
        first = events(finding.events[:_SHOWN_ROWS])
        _rows(stored, finding.title, first, len(finding.events), partial(events, finding.events))


def _rows(
    stored: StoredLog,
    title: str,
    first: pl.DataFrame,
    count: int,
    whole: Callable[[], pl.DataFrame],
) -> None:
    st.dataframe(first, placeholder="")
    name = title.lower().replace(" ", "-")
    label = f"Download all {count:,}" if count > first.height else "Download"
    download_csv(label, whole, f"{name}.csv", inputs=stored.id)
