"""Each command beside the plain pandas, pm4py and scikit-learn script, in one run.

python -m benchmarks.commands [--events N ...] [--shape NAME ...] [--log FILE.csv]
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from .logs import FOLDER, SHAPES, simulated_log
from .processes import CASETRAIL, measure, print_header, print_row

COMMANDS = {
    "summary": None,
    "convert": "log.parquet",
    "map --kind dfg": "map.svg",
    "map --kind heuristic": "map.svg",
    "score --method isolation-forest": "scores.csv",
    "score": "scores.csv",
}


def compare(log: Path) -> None:
    baseline = Path(__file__).with_name("plain_stack.py")
    plain = measure(sys.executable, baseline, log, FOLDER / "scores.csv")
    print_row(log.stem, "plain stack", f"{plain.seconds:.1f}", "", f"{plain.peak_megabytes:,.0f}")
    for command, output in COMMANDS.items():
        cost = measure(
            CASETRAIL, *command.split(), log, *(["-o", FOLDER / output] if output else [])
        )
        ratio = f"{plain.seconds / cost.seconds:.1f}x"
        print_row("", f"`{command}`", f"{cost.seconds:.1f}", ratio, f"{cost.peak_megabytes:,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, nargs="+", default=[10_000, 1_000_000, 10_000_000])
    parser.add_argument("--shape", nargs="+", choices=SHAPES, default=["loans"])
    parser.add_argument("--log", type=Path, help="with the columns that plain_stack.py names")
    asked = parser.parse_args()
    FOLDER.mkdir(exist_ok=True)
    print_header("Log", "Command", "Seconds", "Faster", "Peak MB")
    if asked.log:
        compare(asked.log)
        return
    for shape in asked.shape:
        for events in asked.events:
            # Made apart, because a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as apart:
                log = apart.submit(simulated_log, shape, events).result()
            compare(log)


if __name__ == "__main__":
    main()
