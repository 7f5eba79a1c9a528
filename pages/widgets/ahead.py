"""What the first visits to the pages will need, to be readied while the user reads."""

from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

import streamlit as st

from core.jobs import Claim
from core.server import idle
from pages.widgets.component import show_component

if TYPE_CHECKING:
    from core.workspace.store import StoredLog

T = TypeVar("T")

_MOST_EVENTS = 2_000_000  # beyond this a step would hold up a click, and take much memory unasked
# Large libraries come part by part, since a click waits for the import that is under way.
_MODULES = (
    *("pandas", "pyarrow.compute", "pages.widgets.load.overview"),
    *("pages.map", "pages.variants", "pages.ranking", "pages.case", "pages.review"),
    *("scipy.special", "scipy.sparse", "scipy.linalg", "scipy.optimize", "scipy.stats"),
    *("sklearn.base", "sklearn.metrics", "sklearn.linear_model", "sklearn.cluster"),
    *("sklearn.ensemble", "pages.compare", "pages.behaviour", "pages.models", "pages.segments"),
    *("pages.widgets.rules.view", "pages.report"),
)


def import_first_page() -> None:
    idle.import_ahead(["pages.load"])


def after_a_page() -> None:
    """Starts the other imports and, until a log is open, has the browser load its chart library."""
    _import_pages()
    if "log" not in st.query_params:
        st.container(key="unseen").plotly_chart({"data": [{"type": "bar"}]})


def load_browser_parts() -> None:
    """Has the browser fetch its code for the map and the lists, which takes longer than they do."""
    if st.session_state.get("browser parts"):
        return
    st.session_state["browser parts"] = True
    with st.container(key="unseen"):
        st.dataframe({"Unseen": [0]})
        st.slider("Unseen")
        st.toggle("Unseen")
        st.selectbox("Unseen", [0])
        st.segmented_control("Unseen", [0])
        show_component("bars", {"bars": []}, key="unseen bars", on_click=lambda click: None)


@cache
def _import_pages() -> None:
    idle.import_ahead(_MODULES)


def ready_pages(stored: "StoredLog") -> None:
    """The map, the variants and the default ranking of the whole log."""
    steps = (_map, _variants, _ranking) if stored.log.n_events <= _MOST_EVENTS else ()
    idle.guess(partial(step, stored) for step in steps)


def _map(stored: "StoredLog") -> None:
    from core.drawing.layout import render
    from core.maps import discover_map

    _unasked(partial(render, discover_map(stored.log).diagram.dot()))


def _variants(stored: "StoredLog") -> None:
    from core.mining.variant_analysis import DEFAULT_COMMON_SHARE
    from pages.widgets.variants.headline import explained

    _unasked(partial(explained, stored.log, DEFAULT_COMMON_SHARE, ()))


def _ranking(stored: "StoredLog") -> None:
    from pages.widgets.ranking import default_analysis, ranked

    _unasked(partial(ranked, default_analysis(stored), stored.log)).reason_kinds()


def _unasked(work: "partial[T]") -> T:
    """The very call that a page makes, so that the page can join it, watch it and cancel it."""
    return Claim(work, is_present=lambda: False).result()
