"""The model discovered from the cases in view, as a BPMN file."""

import streamlit as st

from core.errors import InputError
from core.mining.conformance.discovery import discover_model
from pages.widgets.download import download
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain_message
from pages.widgets.work import UnfinishedError, awaited


def offer_export(opened: Opened) -> None:
    with st.popover("Export as BPMN", icon=":material/schema:"):
        st.caption("A model of what these cases do, to open and edit in a modelling tool.")
        left_out = st.slider(
            "Noise: rare cases to leave out",
            min_value=0,
            max_value=95,
            step=5,
            format="%d%%",
            help="Leaving out the rarest variants gives a simpler and stricter model.",
            key="conformance noise",
        )
        asked = (opened.key, left_out)
        if st.session_state.get("conformance mined") != asked and not st.button(
            "Discover the model"
        ):
            return
        st.session_state["conformance mined"] = asked
        try:
            model = awaited(
                "Discovering the model", discover_model, opened.log, noise=left_out / 100
            )
        except UnfinishedError:
            return
        except InputError as error:
            st.error(plain_message(error))
            return
        st.caption(str(model))
        download("Download the BPMN file", lambda: model.bpmn, "model.bpmn", inputs=asked)
