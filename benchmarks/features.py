"""The time and peak memory of every command and API call, and how they grow with the log.

python -m benchmarks.features [--events N ...] [--shape NAME ...] [--only PATTERN ...]
                              [--skip PATTERN ...] [--list]

A pattern is a name, or one with wildcards such as "score-*" or "api.*". A command is timed as a
whole process. A call is timed once the log is read, and its memory includes the reading.
"""

import argparse
import math
import os
import sys
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from core.scoring.methods import METHODS

from .calls import CALLS, RULES
from .logs import add_log_options, simulated_apart
from .processes import (
    CASETRAIL,
    Cost,
    Limits,
    UnfinishedError,
    last_line,
    measure,
    print_header,
    print_row,
)

COMMANDS = {
    "help": "--help",
    "summary": "summary {log}",
    "convert-csv": "convert {log} -o {out}/log.csv",
    "convert-parquet": "convert {log} -o {out}/log.parquet",
    "map-dfg": "map {log} --kind dfg -o {out}/map.svg",
    "map-heuristic": "map {log} --kind heuristic -o {out}/map.svg",
    "variants": "variants {log} -o {out}/variants.csv",
    "discover": "discover {log} --noise 0.8 -o {out}/model.bpmn",
    "conform": "conform {log} --model {out}/model.bpmn -o {out}/fit.csv",
    **{f"score-{name}": f"score {{log}} --method {name} -o {{out}}/{name}.csv" for name in METHODS},
    "train": "train {log} --json",
    "segment": "segment {log} --json",
    "review": "review {log} --replay {out}/truth.csv -o {out}/queue.csv",
    "check": "check {log} --rules {rules} -o {out}/hits.csv",
    "plant": "plant {log} --json",
    "benford": "benford {log} --digits 2 --json",
    "sample": "sample {log} -o {out}/sample.csv",
    "verdicts": "verdicts {log} --content log -o {out}/enriched.csv",
    "report": "report {log} --rules {rules} -o {out}/pack.zip",
    "verify": "verify {out}/pack.zip {log}",
    "export-workspace": "export-workspace -o {out}/workspace.zip",
    "import-workspace": "import-workspace {out}/workspace.zip",
}
FEATURES = [*COMMANDS, *(f"api.{name}" for name in CALLS)]

_FIRST = {"conform": "discover", "verify": "report", "import-workspace": "export-workspace"}
_STORE = "import core, sys; core.Workspace.default().add(sys.argv[1])"
_PREPARATIONS = {
    "review": "import polars as pl, sys; pl.scan_csv(sys.argv[1]).unique('case_id').select("
    "'case_id', kind=pl.col('is_fraud').replace_strict({0: 'normal', 1: 'fraud'})"
    ").sink_csv(sys.argv[2] + '/truth.csv')",
    "verdicts": _STORE,
    "export-workspace": _STORE,
}


@dataclass
class Bench:
    """One log, with a folder for what the commands write and read."""

    log: Path
    out: Path
    limits: Limits
    done: set[str] = field(default_factory=set)

    def cost(self, feature: str) -> Cost:
        if feature not in COMMANDS:
            call = feature.removeprefix("api.")
            cost = self._run(sys.executable, "-m", "benchmarks.calls", call, self.log)
            return replace(cost, seconds=float(cost.printed.split()[-1]))
        if feature in _FIRST and _FIRST[feature] not in self.done:
            self.cost(_FIRST[feature])
        os.environ["CASETRAIL_WORKSPACE"] = str(self.out / f"workspace-{feature}")
        if feature in _PREPARATIONS:
            self._run(sys.executable, "-c", _PREPARATIONS[feature], self.log, self.out)
        places = {"log": self.log, "out": self.out, "rules": RULES}
        cost = self._run(CASETRAIL, *(word.format(**places) for word in COMMANDS[feature].split()))
        self.done.add(feature)
        return cost

    def _run(self, *command: object) -> Cost:
        return measure(*command, limits=self.limits)


def report(shape: str, sizes: list[int], features: list[str], limits: Limits) -> None:
    with TemporaryDirectory() as scratch:
        benches = {
            size: Bench(
                simulated_apart(shape, size, detailed=True), Path(scratch, str(size)), limits
            )
            for size in sizes
        }
        for bench in benches.values():
            bench.out.mkdir()
        for feature in features:
            costs, cells = {}, []
            for size, bench in benches.items():
                try:
                    cost = costs[size] = bench.cost(feature)
                    cells.append(f"{cost.seconds:.2f} s, {cost.peak_megabytes:,.0f} MB")
                except UnfinishedError as error:
                    cells.append(last_line(error))
            print_row(shape, feature, *cells, *growth(costs))


def growth(costs: dict[int, Cost]) -> tuple[str, str]:
    """The steepest rise of time and of memory between sizes, for ten times the events.

    >>> growth({100: Cost(1, 50), 10_000: Cost(100, 200)})
    ('10.0x', '2.0x')
    """
    if len(costs) < 2:
        return "", ""

    def steepest(figure: str) -> str:
        rises = (
            (getattr(costs[large], figure) / getattr(costs[small], figure))
            ** (1 / math.log10(large / small))
            for small, large in pairwise(costs)
        )
        return f"{max(rises):.1f}x"

    return steepest("seconds"), steepest("peak_megabytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_log_options(parser)
    parser.add_argument("--only", nargs="+", default=["*"])
    parser.add_argument("--skip", nargs="+", default=[])
    parser.add_argument("--list", action="store_true", help="name the features, and run none")
    Limits.add_options(parser)
    asked = parser.parse_args()
    features = [
        name
        for name in FEATURES
        if any(fnmatch(name, pattern) for pattern in asked.only)
        and not any(fnmatch(name, pattern) for pattern in asked.skip)
    ]
    if not features:
        parser.error("No feature matches. --list names them.")
    if asked.list:
        print(*features, sep="\n")
        return
    sizes = sorted(set(asked.events))
    titles = (f"{size:,} events" for size in sizes)
    print_header("Shape", "Feature", *titles, "Time, tenfold", "Memory, tenfold")
    for shape in asked.shape:
        report(shape, sizes, features, Limits(asked.time_limit, asked.memory_limit))


if __name__ == "__main__":
    main()
