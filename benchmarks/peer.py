"""Casetrail's API beside pm4py on Polars, step by step.

python -m benchmarks.peer [--events N ...] [--shape NAME ...] [--log FILE.csv]

Each side runs in a process of its own, and imports before the clock starts. pm4py gets a frame
that is parsed, sorted and held in memory. Each of Casetrail's steps gets a log with nothing cached.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from .logs import add_log_options, simulated_apart
from .processes import Limits, UnfinishedError, last_line, measure, print_header, print_row

Steps = Iterator[tuple[str, Callable[[], object]]]

_STEP = "Process step 5"


def pm4py_steps(path: str) -> Steps:
    import pm4py

    log: Any = None

    def load() -> None:
        nonlocal log
        rows = pl.scan_csv(path, schema_overrides={"case_id": pl.String, "resource": pl.String})
        rows = rows.with_columns(pl.col("timestamp").str.to_datetime(time_zone="UTC"))
        names = {"case_id": "case:concept:name", "activity": "concept:name"}
        rows = rows.rename(names | {"timestamp": "time:timestamp", "resource": "org:resource"})
        # Quicker than `format_dataframe`, which also copies the columns and adds two indexes.
        log = rows.sort("case:concept:name", "time:timestamp", maintain_order=True).collect().lazy()

    def encode() -> object:
        return pm4py.extract_features_dataframe(
            log,
            str_ev_attr=["concept:name", "org:resource"],
            num_ev_attr=["amount"],
            count_occurrences=True,
        ).collect()

    yield "Load", load
    yield "Directly-follows graph", lambda: pm4py.discover_dfg(log)
    yield "Graph with waits", lambda: pm4py.discover_performance_dfg(log)
    yield "Heuristic net", lambda: pm4py.discover_heuristics_net(log)
    yield "Variants", lambda: pm4py.get_variants(log)
    yield (
        "Filter",
        lambda: pm4py.filter_event_attribute_values(log, "concept:name", [_STEP], "case").collect(),
    )
    yield "Encode cases", encode


def casetrail_steps(path: str) -> Steps:
    from core import HasActivity, discover_map, import_log
    from core.features.encoding import encode_cases
    from core.mining.variants import find_variants

    log: Any = None

    def load() -> None:
        nonlocal log
        log, _ = import_log(path)

    import pandas  # noqa: F401  # for the tables; importing pm4py loads it too

    yield "Load", load
    yield "Directly-follows graph", lambda: discover_map(replace(log)).edges
    yield "Graph with waits", lambda: discover_map(replace(log), measure="median").edges
    yield "Heuristic net", lambda: discover_map(replace(log), "heuristic").edges
    yield "Variants", lambda: find_variants(replace(log))
    yield "Filter", lambda: replace(log).where(HasActivity(_STEP))
    yield "Encode cases", lambda: encode_cases(replace(log))


SIDES = {"pm4py": pm4py_steps, "casetrail": casetrail_steps}


def time_steps(steps: Steps) -> dict[str, float]:
    seconds = {}
    for name, step in steps:
        began = time.perf_counter()
        step()
        seconds[name] = time.perf_counter() - began
    return seconds


def compare(log: Path, limits: Limits) -> None:
    try:
        costs = [
            measure(
                sys.executable, "-m", __spec__.name, "--side", side, "--log", log, limits=limits
            )
            for side in SIDES
        ]
    except UnfinishedError as error:
        print_row(log.stem, last_line(error), "", "", "")
        return
    theirs, ours = (json.loads(cost.printed.splitlines()[-1]) for cost in costs)
    for seconds in (theirs, ours):
        seconds["All steps"] = sum(seconds.values())
    for position, step in enumerate(theirs):
        figures = f"{theirs[step]:.2f}", f"{ours[step]:.2f}", f"{theirs[step] / ours[step]:.1f}x"
        print_row("" if position else log.stem, step, *figures)
    print_row("", "Peak MB", *(f"{cost.peak_megabytes:,.0f}" for cost in costs), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_log_options(parser)
    parser.add_argument("--log", type=Path, help="with the columns that plain_stack.py names")
    parser.add_argument("--side", choices=SIDES, help="time one side on --log, and print JSON")
    Limits.add_options(parser)
    asked = parser.parse_args()
    if asked.side:
        print(json.dumps(time_steps(SIDES[asked.side](str(asked.log)))))
        return
    print_header("Log", "Step", "pm4py, seconds", "Casetrail, seconds", "Faster")
    simulated = (simulated_apart(shape, size) for shape in asked.shape for size in asked.events)
    for log in [asked.log] if asked.log else simulated:
        compare(log, Limits(asked.time_limit, asked.memory_limit))


if __name__ == "__main__":
    main()
