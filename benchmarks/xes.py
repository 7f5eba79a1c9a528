"""Reading XES beside pm4py, process against process.

python -m benchmarks.xes [FILE.xes]
"""

import sys

from .logs import simulated_log
from .processes import CASETRAIL, measure, print_header, print_row

READERS = {
    "pm4py": "import pm4py, sys; pm4py.read_xes(sys.argv[1], variant='iterparse')",
    "Casetrail": "import casetrail.core, sys; casetrail.core.read_log(sys.argv[1])",
}


def main() -> None:
    if sys.argv[1:]:
        log = sys.argv[1]
    else:
        table = simulated_log("loans", 600_000)
        log = str(table.with_suffix(".xes"))
        measure(CASETRAIL, "convert", table, "-o", log)
    costs = {name: measure(sys.executable, "-c", code, log) for name, code in READERS.items()}
    print_header("Reader", "Seconds", "Faster", "Peak MB")
    for name, cost in costs.items():
        ratio = costs["pm4py"].seconds / cost.seconds
        print_row(name, f"{cost.seconds:.1f}", f"{ratio:.1f}x", f"{cost.peak_megabytes:,.0f}")


if __name__ == "__main__":
    main()
