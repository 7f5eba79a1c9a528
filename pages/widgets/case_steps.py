"""A case's timeline, above its steps with every attribute."""

import polars as pl
import streamlit as st
from streamlit.column_config import Column, MultiselectColumn, NumberColumn

from core.drawing.case import timeline_figure
from core.drawing.style import ORANGE
from core.formatting import counted
from core.log import EventLog
from core.mining.case import one_case
from core.mining.timeline import PointedTo, case_timeline
from core.scoring.scorer import MOST_REASONS
from core.workspace.merged_runs import MergedRun
from core.workspace.store import StoredLog
from core.writing.step_table import DURATIONS, step_file, step_table
from pages.widgets.case_tables import in_words, with_days_named
from pages.widgets.chart import chart
from pages.widgets.clicks import fixed_table
from pages.widgets.download import download_csv
from pages.widgets.paging import page_of

_STEPS_A_PAGE = 500
_ROW_HELP = "The row of the source file, as a spreadsheet numbers it. In XES, the nth event."


def show_steps(stored: StoredLog | MergedRun, index: int, pointed_to: PointedTo) -> None:
    if stored.log.case_lengths[index] > 1:
        _show_timeline(stored.log, index, pointed_to)

    table = step_table(stored.log, index, pointed_to)
    rows = page_of(table.height, _STEPS_A_PAGE, noun="step", key=f"steps {stored.id} {index}")
    shown = with_days_named(in_words(table[rows], *DURATIONS), "Started", "Time")
    if "Reason" in shown.columns:
        shown = shown.with_columns(pl.col("Reason").str.split(", ").fill_null([]))
    fixed_table(
        shown,
        key=f"step table {stored.id} {index} {rows.start}",
        placeholder="",
        height="content" if shown.height <= 20 else 620,
        columns={
            "Step": NumberColumn(pinned=True, format="%,d"),
            "Reason": MultiselectColumn(
                help="The numbers of the reasons that point to this step.",
                options=[str(number + 1) for number in range(MOST_REASONS)],
                color=ORANGE,
                pinned=True,
                width=100,
            ),
            "Time": Column(help="On the step's own clock, with its offset from UTC if known."),
            "Wait": Column(
                help="From the end of the step before to the start of this one.", width=76
            ),
            "Work": Column(help="From the start of this step to its end.", width=76),
            "Amount": NumberColumn(format="%,.2f"),
            "Source row": NumberColumn(help=_ROW_HELP, format="%d"),
            "Start's row": NumberColumn(help="The source row of this step's start.", format="%d"),
        },
    )
    download_csv(
        "Download the steps",
        lambda: step_file(stored.log, index, pointed_to),
        "case-steps.csv",
        inputs=(stored.id, stored.log.case_ids[index], pointed_to),
    )


def _show_timeline(log: EventLog, index: int, pointed_to: PointedTo) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    by_time = one_case(log, index).has_times and not bar.toggle(
        "Space the steps evenly", key="timeline by step"
    )
    timeline = case_timeline(log, index, by_time=by_time, pointed_to=pointed_to)
    notes = ["A dot is a step. Point at one for its performer and wait; drag to zoom."]
    if timeline.marks["reasons"].is_not_null().any():
        notes.append("An orange dot carries the number of the reason that points to it.")
    if timeline.marks["since"].is_not_null().any():
        notes.append("A bar runs from a step's start to its end.")
    if not by_time:
        notes.append("Steps stand in their order, whatever the time between them.")
    if timeline.untimed:
        notes.append(f"Not drawn: {counted(timeline.untimed, 'step')} without a time.")
    if timeline.covered:
        notes.append(f"Not drawn: {counted(timeline.covered, 'step')} close beside another dot.")
    bar.caption(" ".join(notes))
    chart(timeline_figure(timeline), key="case timeline")
