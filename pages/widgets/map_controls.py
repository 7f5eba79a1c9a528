"""The settings of the Process map page."""

from dataclasses import dataclass, replace

import streamlit as st

from core.drawing.map_labels import Measure
from core.log import EventLog
from core.maps import ProcessMap
from core.mining.dfg import directly_follows
from core.mining.graph import ProcessGraph
from core.mining.heuristic import DEPENDENCY, PARALLEL, SHORT_LOOPS, heuristic_net
from core.mining.simplify import MOST_ACTIVITIES, MOST_PATHS

_MEASURES = {
    Measure.COUNT: "Frequency",
    Measure.CASES: "Number of cases",
    Measure.MEDIAN: "Median wait",
    Measure.MEAN: "Mean wait",
    Measure.TOTAL: "Total wait",
}


@dataclass(frozen=True)
class Thresholds:
    dependency: float
    short_loops: float
    parallel: float
    min_count: int


def choose_graph(log: EventLog) -> tuple[ProcessGraph, Thresholds | None]:
    """The chosen graph and, if it is the heuristic net, the miner's thresholds."""
    kind = st.segmented_control(
        "Map",
        ["Directly follows", "Heuristic net"],
        default="Directly follows",
        required=True,
        key="kind",
        bind="query-params",
        help="Directly follows has an arrow wherever one step comes straight after another. "
        "The heuristic net keeps only the arrows that run clearly one way.",
    )
    if kind == "Directly follows":
        return directly_follows(log), None
    with st.popover("Thresholds", icon=":material/tune:"):
        dependency = _threshold(
            "Dependency", DEPENDENCY, "How clearly a path must run one way and not the other."
        )
        short_loops = _threshold(
            "Short loops", SHORT_LOOPS, "How surely two steps must alternate to form a loop."
        )
        parallel = _threshold(
            "Parallel steps",
            PARALLEL,
            "How often two branches must follow each other to count as parallel. "
            "They are listed under the map.",
        )
        min_count = st.number_input("Fewest times a path must occur", min_value=1, value=1)
    net = heuristic_net(log, dependency=dependency, short_loops=short_loops, min_count=min_count)
    return net, Thresholds(dependency, short_loops, parallel, min_count)


def choose_measure(log: EventLog) -> Measure:
    measures = [measure for measure in _MEASURES if log.has_times or not measure.is_time]
    return st.selectbox(
        "Arrows show",
        measures,
        format_func=_MEASURES.__getitem__,
        width=170,
        help=None if log.has_times else "Waits need a time column. Choose one on the Load page.",
    )


def choose_detail(process_map: ProcessMap, *, log_id: str) -> ProcessMap:
    """The map with as many activities and paths as the sliders say."""
    left, right = st.columns(2, gap="large")
    with left:
        activities = _how_many(
            "Activities",
            (1, min(process_map.graph.activities.height, MOST_ACTIVITIES)),
            process_map.view.activities.height,
            f"Those in the most cases come first. A map holds up to {MOST_ACTIVITIES}.",
            log_id,
        )
    process_map = replace(process_map, shown_activities=activities)
    view = process_map.view
    with right:
        paths = _how_many(
            "Paths",
            view.path_range,
            view.edges.height,
            "The main flow always stays. Frequent paths, and shortcuts past a usual step, "
            f"come next. A map holds up to {MOST_PATHS}.",
            log_id,
        )
    return replace(process_map, shown_paths=paths)


def _threshold(label: str, default: float, explanation: str) -> float:
    return st.slider(label, 0.0, 1.0, default, 0.01, help=explanation, width=300)


def _how_many(
    label: str, limits: tuple[int, int], default: int, explanation: str, log_id: str
) -> int:
    fewest, most = limits
    if fewest >= most:
        st.slider(label, 0, max(most, 1), most, disabled=True, help="There are no more to show.")
        return most
    # New limits make a new slider, which starts at their default.
    key = f"{label} {log_id} {limits} {default}"
    return st.slider(label, fewest, most, default, help=explanation, key=key)
