"""Sampling: plan and draw, enter what was found, and read the conclusion."""

from datetime import datetime

import streamlit as st

from core.audit.sampling.evaluation import evaluate_sample
from core.formatting import day, listed
from core.workspace.samples import SampleEntry, Samples
from core.workspace.store import Workspace
from pages.widgets.access import may_change
from pages.widgets.audit_tests.parts import refusals_explained
from pages.widgets.filters.state import Opened
from pages.widgets.sampling.conclusion import show_conclusion, show_population
from pages.widgets.sampling.planning import show_planning
from pages.widgets.sampling.results import save_entries, show_results
from pages.widgets.text import plain


def show_sampling(opened: Opened) -> None:
    samples = Samples(Workspace.default(), opened.stored)
    entries = {entry.id: entry for entry in samples.entries()}
    choice = f"sample {opened.stored.id}"
    if not entries:
        with refusals_explained():
            show_planning(opened, samples, choice=choice)
        return
    with st.container():  # always there, so that a refusal moves no input
        for entry in entries.values():
            save_entries(samples, entry)
    numbers = {sample_id: len(entries) - place for place, sample_id in enumerate(entries)}
    if drawn := st.session_state.pop(f"drawn {choice}", None):
        st.session_state[choice] = drawn
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Sample",
            entries,
            format_func=lambda sample_id: f"{numbers[sample_id]}. {entries[sample_id].plan}",
            key=choice,
            persist_state="session",
            label_visibility="collapsed",
        )
        if st.button("Plan another sample", icon=":material/add:", disabled=not may_change()):
            _plan_another(opened, samples, choice)
    with refusals_explained():
        _show_sample(opened, samples, entries[chosen])


@st.dialog("Plan a sample", width="large")
def _plan_another(opened: Opened, samples: Samples, choice: str) -> None:
    with refusals_explained():
        show_planning(opened, samples, choice=choice)


def _show_sample(opened: Opened, samples: Samples, entry: SampleEntry) -> None:
    sample, errors = samples.open(entry), samples.errors(entry)
    by = f" by {entry.drawn_by}" if entry.drawn_by else ""
    source = f"the scope ({listed(map(str, entry.filters))})" if entry.scope else "the whole log"
    when = day(datetime.fromisoformat(entry.drawn_at))
    st.caption(
        plain(f"Drawn on {when}{by} from {source}, and frozen. {sample.coverage_in_words()}")
    )
    with st.container():
        show_conclusion(evaluate_sample(sample, errors))
    show_results(samples, entry, errors)
    show_population(opened, sample, key=f"population {opened.stored.id} {entry.id}")
