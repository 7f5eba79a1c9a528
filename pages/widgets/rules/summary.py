"""All the rules in one table, with how often each one's hits were findings."""

import numpy as np
import polars as pl
import streamlit as st

from core.arrays import Floats
from core.audit.rules.hits import Hits
from core.audit.rules.precision import precision_table
from core.errors import InputError
from core.features.labels import case_labels
from core.formatting import MISSING, counted, percent
from core.workspace.store import Workspace
from core.workspace.verdict_labels import label_by_verdicts
from core.workspace.verdicts import Verdicts
from pages.widgets.filters.state import Opened
from pages.widgets.rules.state import selection_key
from pages.widgets.text import plain_message

_COLUMNS = {
    "rule": st.column_config.TextColumn("Rule"),
    "hits": st.column_config.NumberColumn("Hits", format="localized", width=60),
    "share": st.column_config.TextColumn("Of cases", alignment="right", width=70),
    "in_view": st.column_config.NumberColumn("In view", format="localized", width=60),
    "precision": st.column_config.TextColumn(
        "Precision",
        help="Findings among the hits that were judged, with a 95% interval.",
        width=200,
    ),
    "about": st.column_config.TextColumn("Looks for"),
}


def choose_rule(opened: Opened, hits: Hits) -> int:
    """Shows the table, and returns the place of the selected rule."""
    total, counts = hits.log.n_cases, hits.marks.sum(axis=1)
    table = {
        "rule": [rule.name for rule in hits.rules],
        "hits": counts,
        "share": [percent(count / total) for count in counts],
    }
    if opened.selection.view_filters:
        table["in_view"] = (hits.marks & opened.selection.in_view).sum(axis=1)
    line = f"**{hits.marks.any(axis=0).sum():,} of {counted(total, 'case')}** hit a rule."
    if (labels := _labels(opened, hits)) is not None:
        table["precision"] = [
            f"{percent(share)}: {found:,} of {judged:,} ({percent(low)} to {percent(high)})"
            if judged
            else MISSING
            for _, _, judged, found, share, low, high in precision_table(hits, labels).rows()
        ]
        known = labels[~np.isnan(labels)]
        line += f" Of all judged cases, hit or not, {percent(float(known.mean()))} are findings."
    else:
        line += " Once cases have verdicts, you see how often each rule's hits are findings."
    table["about"] = [str(rule.condition) for rule in hits.rules]
    st.markdown(line)
    # Coming back from a case, people expect the rule that they left.
    memory = selection_key(opened)
    names = list(hits.counts())
    last = st.session_state.get(memory)
    chosen = st.dataframe(
        pl.DataFrame(table),
        column_config=_COLUMNS,
        hide_index=True,
        height="auto",
        row_height=30,
        on_select="rerun",
        selection_mode=["single-row-required", "single-column"],  # no sorting, as in `fixed_table`
        selection_default={"selection": {"rows": [names.index(last) if last in names else 0]}},
        key=f"rules {opened.key} {hash(hits.rules)}",
    )
    place = next(iter(chosen.selection.rows), 0)
    st.session_state[memory] = names[place]
    return place


def _labels(opened: Opened, hits: Hits) -> Floats | None:
    sources = {}
    if hits.log.roles.label:
        try:
            sources["The log's label"] = case_labels(hits.log)
        except InputError as error:
            st.caption(plain_message(error))
    verdicts = Verdicts(Workspace.default(), opened.stored)
    if verdicts.standings():
        sources["Verdicts"] = case_labels(label_by_verdicts(hits.log, verdicts))
    known = {name: labels for name, labels in sources.items() if not np.isnan(labels).all()}
    if len(known) > 1:
        return known[st.radio("Measure precision by", known, horizontal=True)]
    return next(iter(known.values()), None)
