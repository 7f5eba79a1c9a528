"""The main commands beside the plain pandas, pm4py and scikit-learn script, in one run.

python -m benchmarks.commands [--events N ...] [--shape NAME ...] [--command NAME ...]
python -m benchmarks.commands --log FILE.csv
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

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
    "summary": ("summary", None),
    "convert": ("convert", "log.parquet"),
    "dfg": ("map --kind dfg", "map.svg"),
    "heuristic": ("map --kind heuristic", "map.svg"),
    "isolation-forest": ("score --method isolation-forest", "scores.csv"),
    "score": ("score", "scores.csv"),
}


def compare(log: Path, names: list[str], limits: Limits) -> None:
    def run(titles: tuple[str, str], *command: object, plain: Cost | None = None) -> Cost | None:
        try:
            cost = measure(*command, limits=limits)
        except UnfinishedError as error:
            print_row(*titles, last_line(error), "", "")
            return None
        ratio = f"{plain.seconds / cost.seconds:.1f}x" if plain else ""
        print_row(*titles, f"{cost.seconds:.1f}", ratio, f"{cost.peak_megabytes:,.0f}")
        return cost

    baseline = Path(__file__).with_name("plain_stack.py")
    with TemporaryDirectory() as scratch:
        plain = run((log.stem, "plain stack"), sys.executable, baseline, log, f"{scratch}/a.csv")
        for command, output in (COMMANDS[name] for name in names):
            to_file = ["-o", f"{scratch}/{output}"] if output else []
            run(("", f"`{command}`"), CASETRAIL, *command.split(), log, *to_file, plain=plain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_log_options(parser)
    parser.add_argument("--command", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--log", type=Path, help="with the columns that plain_stack.py names")
    Limits.add_options(parser)
    asked = parser.parse_args()
    print_header("Log", "Command", "Seconds", "Faster", "Peak MB")
    simulated = (simulated_apart(shape, size) for shape in asked.shape for size in asked.events)
    for log in [asked.log] if asked.log else simulated:
        compare(log, asked.command, Limits(asked.time_limit, asked.memory_limit))


if __name__ == "__main__":
    main()
