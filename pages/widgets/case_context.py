"""A histogram for each feature, with one case marked in it."""

import streamlit as st

from core.drawing.case import histogram_figure
from core.features.context import (
    Standing,
    case_standings,
    feature_histogram,
    how_to_read,
    log_average,
)
from core.formatting import counted
from core.log import EventLog
from pages.widgets.chart import chart
from pages.widgets.paging import page_of
from pages.widgets.text import plain
from pages.widgets.work import awaited

_ACROSS = 3
_FEATURES_A_PAGE = 6


def show_context(log: EventLog, index: int, cited: tuple[str | None, ...]) -> None:
    """`cited` names the feature of each of the case's reasons, where it has one."""
    standings = awaited(
        "Comparing it with all cases", case_standings, log, index, tuple(filter(None, cited))
    )
    if not standings:
        st.info("Nothing measured sets this case apart. Load a log whose cases differ.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        lead = "Those behind the reasons come first, then the most unusual."
        st.caption(lead if any(cited) else "The most unusual come first.", width="content")
        wanted = st.text_input(
            "Find a feature",
            key="feature search",
            placeholder="Find a feature, such as amount",
            label_visibility="collapsed",
            width=260,
        )
        wanted = wanted.strip().casefold()
        found = [standing for standing in standings if wanted in standing.feature.name.casefold()]
        key = f"features {index} {wanted}"
        shown = found[page_of(len(found), _FEATURES_A_PAGE, noun="feature", key=key)]
    if not found:
        st.info("No feature has that in its name. Try part of an activity, performer or column.")
    for first in range(0, len(shown), _ACROSS):
        columns = st.columns(_ACROSS)
        for place, standing in enumerate(shown[first : first + _ACROSS]):
            with columns[place].container(border=True, height="stretch", gap="xsmall"):
                numbers = [n for n, name in enumerate(cited, 1) if name == standing.feature.name]
                _show_feature(log, standing, numbers, key=f"feature {first + place}")


def _show_feature(log: EventLog, standing: Standing, reasons: list[int], *, key: str) -> None:
    feature = standing.feature
    histogram = feature_histogram(log, feature)
    badges = "".join(f":orange-badge[Reason {number}] " for number in reasons)
    st.markdown(
        f"{badges}{plain(feature.name)}: **{plain(feature.show(standing.value))}**  \n"
        f"{plain(standing.sentence)}"
    )
    chart(histogram_figure(histogram, standing.value), key=key)
    sharing = counted(standing.same - 1, "other case") if standing.same > 1 else "no other case"
    st.markdown(plain(f"Log average: {log_average(histogram)}. Same value in {sharing}."))
    st.caption(plain(how_to_read(standing, histogram)))
