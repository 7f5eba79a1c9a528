"""The quality of each classifier on a labelled log, with 95% intervals.

python -m benchmarks.classifiers LOG [default|paper|default-balanced|paper-balanced|early ...]
"""

import sys
import time
import warnings

from core.reading.importer import read_log
from core.scoring.classifiers.early_warning import early_warning
from core.scoring.classifiers.training import train_classifier

RUNS = ("default", "default-balanced", "paper", "paper-balanced", "early")


def main(path: str, *runs: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        log = read_log(path)
    print(log)
    for run in runs or RUNS:
        recipe, _, balanced = run.partition("-")
        clock, processor = time.perf_counter(), time.process_time()
        if run == "early":
            table = early_warning(log).table()
        else:
            table = train_classifier(log, recipe=recipe, balance=bool(balanced)).table()
        seconds = time.perf_counter() - clock, time.process_time() - processor
        print("\n{}: {:.0f} s, CPU {:.0f} s".format(run, *seconds))
        print(table.to_string(index=False, float_format="{:.3f}".format), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
