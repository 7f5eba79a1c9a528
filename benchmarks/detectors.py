"""How far two seeds agree, and the processor time, for each detector.

python -m benchmarks.detectors LOG [METHOD ...]
"""

import sys
import time
import warnings
from itertools import combinations

import numpy as np

from core.reading.importer import read_log
from core.scoring.methods import DETECTORS
from core.scoring.ranking import rank_cases

SEEDS = (0, 1, 2)
TOP = 20


def main(path: str, *methods: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        log = read_log(path)
    print(log)
    for method in methods or DETECTORS:
        tops, seconds = [], []
        for seed in SEEDS:
            start = time.process_time()
            tops.append(rank_cases(log, method=method, seed=seed).order[:TOP])
            seconds.append(time.process_time() - start)
        shared = [len(np.intersect1d(*pair)) for pair in combinations(tops, 2)]
        print(f"{method:17} top {TOP} shared: {shared}  CPU: {min(seconds):.1f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
