"""The ranking that the address names, the same on every page."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analysis import Analysis
from core.errors import InputError
from core.formatting import shortened
from core.log import EventLog
from core.memo import per_log
from core.progress import Progress, unwatched
from core.scoring.methods import DEFAULT_METHOD, METHODS, methods_for
from core.scoring.ranking import Ranking
from core.scoring.saving.saved_model import SavedModel
from core.workspace.models import Models, is_model_id
from core.workspace.runs import store_run
from core.workspace.store import StoredLog, Workspace
from pages.widgets.filters.state import Opened
from pages.widgets.fit_on import choose_fit_on, current_fit_on
from pages.widgets.navigation import kept_address, link_to, set_address
from pages.widgets.text import plain, plain_message
from pages.widgets.work import UnfinishedError, awaited

_FOLD = "method is unfolded"

suitable_methods = per_log(methods_for)  # slow where a log has very many performers


def current_analysis(opened: Opened) -> Analysis:
    """With the saved model, where the address has a model's id in place of a method."""
    analysis, model_id = fresh_analysis(opened), st.query_params.get("method", "")
    if not is_model_id(model_id):
        return analysis
    try:
        model = Models(Workspace.default()).open(model_id)
        awaited("Ranking with the saved model", SavedModel.rank, model, opened.selection.scope)
    except UnfinishedError:
        st.button("Rank with the default method", on_click=use_method, args=(DEFAULT_METHOD,))
        raise
    except InputError as error:
        use_method(DEFAULT_METHOD)
        st.warning(plain_message(f"{error} For now, the default method ranks the cases."))
        return analysis
    return replace(analysis, method=model.card.method, seed=model.card.seed, fit_on=(), model=model)


def fresh_analysis(opened: Opened) -> Analysis:
    """With the default method, where the address names none that suits this log."""
    stored, method = opened.stored, st.query_params.get("method", "")
    return replace(
        default_analysis(stored),
        scope=opened.selection.scope_filters,
        method=method if method in suitable_methods(stored.log) else DEFAULT_METHOD,
        fit_on=current_fit_on(opened),
    )


def default_analysis(stored: StoredLog) -> Analysis:
    case_table = stored.case_file.sha256 if stored.case_file else None
    return Analysis(source=stored.sha256, case_table=case_table, mapping=stored.settings)


def current_ranking(opened: Opened) -> Ranking:
    """Of the cases in scope."""
    analysis = current_analysis(opened)
    ranking = awaited("Ranking the cases", ranked, analysis, opened.stored.log)
    with suppress(InputError):  # a full disk must not stop anyone from looking
        store_run(Workspace.default(), opened.stored.id, analysis, ranking, kept_address())
    return ranking


def ranked(analysis: Analysis, log: EventLog, *, progress: Progress = unwatched) -> Ranking:
    """With its order worked out, which every page needs."""
    ranking = analysis.rank(log, progress=progress)
    _ = ranking.ranks
    return ranking


def choose_method(opened: Opened, place: DeltaGenerator) -> None:
    """The method and the cases that it learns from, folded away in `place`."""
    analysis = current_analysis(opened)
    choices = {
        name: f"{METHODS[name].finds} :gray[· {METHODS[name].title}]"
        for name in suitable_methods(opened.stored.log)
    } | {
        entry.id: f"{METHODS[entry.card.method].finds} "
        f":gray[· saved: {plain(shortened(entry.card.name))}]"
        for entry in Models(Workspace.default()).entries()
        if entry.card
    }
    if analysis.model:
        chosen, title = (
            st.query_params["method"],
            f"Model: {plain(shortened(analysis.model.card.name, 24))}",
        )
    else:
        chosen, title = analysis.method, f"Method: {METHODS[analysis.method].title}"
    st.session_state["ranking method"] = chosen
    with place.popover(title, icon=":material/tune:", key=_FOLD, on_change="rerun"):
        st.radio(
            "Put first the cases that are",
            list(choices),
            format_func=choices.__getitem__,
            key="ranking method",
            on_change=lambda: use_method(st.session_state["ranking method"]),
        )
        if not analysis.model:
            # Left open, the popover would cover the dialog.
            choose_fit_on(opened, before_asking=lambda: st.session_state.update({_FOLD: False}))
        link_to("models", "See how far the methods agree")


def show_notices(opened: Opened) -> None:
    """What the ranking learned from, and how a saved model suits this log."""
    analysis = current_analysis(opened)
    if notices := current_ranking(opened).notices:
        has_drifted = analysis.model and analysis.model.drift(opened.selection.scope).moved
        (st.warning if has_drifted else st.caption)(plain_message(" ".join(notices)))


def use_method(name: str) -> None:
    """`name` is that of a method, or the id of a saved model."""
    set_address("method", None if name == DEFAULT_METHOD else name)
