"""The settings of the Process map page."""

from dataclasses import dataclass, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.drawing.map_labels import Measure
from core.log import EventLog
from core.maps import ProcessMap, mined_net
from core.mining.graph import ProcessGraph
from core.mining.heuristic import DEPENDENCY, PARALLEL, SHORT_LOOPS
from core.mining.merged import MergedGraph, graph_of
from core.mining.rare_paths import RARE_SHARE
from core.mining.simplify import MOST_ACTIVITIES, MOST_PATHS
from pages.widgets.work import awaited

_MEASURES = {
    Measure.COUNT: "Frequency",
    Measure.CASES: "Number of cases",
    Measure.MEDIAN: "Median wait",
    Measure.MEAN: "Mean wait",
    Measure.TOTAL: "Total wait",
}
_RARE_SHARES = (0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)


@dataclass(frozen=True)
class Thresholds:
    dependency: float
    short_loops: float
    parallel: float
    min_count: int


def choose_map(
    log: EventLog | MergedGraph, toolbar: DeltaGenerator
) -> tuple[ProcessMap, Thresholds | None]:
    """The chosen map and, if it is the heuristic net, the miner's thresholds."""
    with toolbar:
        is_rare, thresholds = _choose_kind()
        measure = _choose_measure(log, Measure.CASES if is_rare else Measure.COUNT)
        across = st.toggle("Left to right", key="map across", persist_state="session")
    graph = awaited("Counting the paths", _graph, log, thresholds)
    rare_share = RARE_SHARE if is_rare else None
    return ProcessMap(graph, measure, across=across, rare_share=rare_share), thresholds


def _graph(log: EventLog | MergedGraph, net: Thresholds | None) -> ProcessGraph:
    if net is None:
        return graph_of(log)
    return mined_net(log, net.dependency, net.short_loops, net.min_count)


def _choose_kind() -> tuple[bool, Thresholds | None]:
    """Whether rare paths are wanted, and the thresholds if the heuristic net is."""
    kind = st.segmented_control(
        "Map",
        ["Directly follows", "Heuristic net", "Rare paths"],
        default="Directly follows",
        required=True,
        key="kind",
        bind="query-params",
        persist_state="session",
        help="Directly follows has an arrow wherever one step comes straight after another. "
        "The heuristic net keeps only the arrows that run clearly one way. "
        "Rare paths are those that few cases take.",
    )
    return kind == "Rare paths", _choose_thresholds() if kind == "Heuristic net" else None


def _choose_thresholds() -> Thresholds:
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
    return Thresholds(dependency, short_loops, parallel, min_count)


def _choose_measure(log: EventLog | MergedGraph, default: Measure) -> Measure:
    measures = [measure for measure in _MEASURES if log.has_times or not measure.is_time]
    return st.selectbox(
        "Arrows show",
        measures,
        index=measures.index(default),
        key=f"map measure {default} {log.has_times}",
        persist_state="session",
        format_func=_MEASURES.__getitem__,
        width=170,
        help=None if log.has_times else "Waits need a time column. Choose one on the Load page.",
    )


def choose_detail(process_map: ProcessMap, *, log_id: str) -> ProcessMap:
    """The map with as many activities and paths as the sliders say."""
    if process_map.rare_share is not None:
        return _choose_rare_detail(process_map, log_id)
    left, right = st.columns(2, gap="large")
    process_map = replace(
        process_map,
        shown_activities=_chosen("Activities", log_id),
        shown_paths=_chosen("Paths", log_id),
    )
    view = process_map.view
    with left:
        _how_many(
            "Activities",
            (1, min(process_map.graph.activities.height, MOST_ACTIVITIES)),
            view.activities.height,
            f"Those in the most cases come first. A map holds up to {MOST_ACTIVITIES}.",
            log_id,
        )
    with right:
        _how_many(
            "Paths",
            view.path_range,
            view.edges.height,
            "The main flow always stays. Frequent paths, and shortcuts past a usual step, "
            f"come next. A map holds up to {MOST_PATHS}.",
            log_id,
        )
    return process_map


def _choose_rare_detail(process_map: ProcessMap, log_id: str) -> ProcessMap:
    left, right = st.columns(2, gap="large")
    share = left.select_slider(
        "Rare means at most",
        _RARE_SHARES,
        RARE_SHARE,
        format_func=lambda share: f"{share * 100:g}% of cases",
        key="rare share",
        persist_state="session",
    )
    process_map = replace(process_map, rare_share=share, shown_paths=_chosen("Rare paths", log_id))
    if view := process_map.rare_view:
        with right:
            _how_many(
                "Rare paths",
                (1, min(view.paths.height, MOST_PATHS)),
                view.drawn.height,
                "How many to draw, from the top of the list.",
                log_id,
            )
    return process_map


def _threshold(label: str, default: float, explanation: str) -> float:
    return st.slider(label, 0.0, 1.0, default, 0.01, help=explanation, width=300)


def _chosen(label: str, log_id: str) -> int | None:
    """Where the user last put a slider. Other settings may narrow its range, and widen it again."""
    number: int | None = st.session_state.get(f"chosen {label} {log_id}")
    return number


def _how_many(
    label: str, limits: tuple[int, int], shown: int, explanation: str, log_id: str
) -> None:
    """A slider that stands at `shown`. `_chosen` tells where it is moved to."""
    fewest, most = limits
    if fewest >= most:
        st.slider(label, 0, max(most, 1), most, disabled=True, help="There are no more to show.")
        return
    key = f"{label} {log_id} {limits}"

    def remember() -> None:
        st.session_state[f"chosen {label} {log_id}"] = st.session_state[key]

    st.session_state[key] = shown
    st.slider(label, fewest, most, help=explanation, key=key, on_change=remember)
