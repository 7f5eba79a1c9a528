"""Segments on the onboarding log, and their speed on a large simulated table.

python -m benchmarks.segments FOLDER_OF_PUBLIC_LOGS [METHOD ...]
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import polars as pl

from core.log import EventLog
from core.reading.importer import read_log
from core.scoring.classifiers.evaluation import Evaluation
from core.scoring.segments.fitting import segment_cases

SEEDS = range(8)
ROWS, NUMBERS, SEGMENTS = 400_000, 20, 200


def unseen(log: EventLog, test: Evaluation, method: str, seed: int) -> Evaluation:
    """The same test cases, assigned to segments that were found without them."""
    is_test = np.bincount(test.cases, minlength=log.n_cases) > 0
    model = segment_cases(log.keep_cases(~is_test), method=method, seed=seed).model
    return Evaluation(test.cases, test.labels, model.score(log.keep_cases(is_test)).values)


def quality(path: Path, methods: tuple[str, ...]) -> None:
    log = read_log(path)
    for method in methods:
        start = time.process_time()
        runs = [dict(segment_cases(log, method=method, seed=seed).tests) for seed in SEEDS]
        seconds = (time.process_time() - start) / len(SEEDS)
        for seed, run in zip(SEEDS, runs, strict=True):
            run["unseen"] = unseen(log, run["test"], method, seed)
        for part in ("test", "unseen", "later_period"):
            found = np.array([run[part].metrics["average_precision"] for run in runs])
            print(
                f"{method:12}{part:13} seed 0: {found[0]:.3f}  mean: {found.mean():.3f}  "
                f"range: {found.min():.3f} to {found.max():.3f}  CPU: {seconds:.1f} s",
                flush=True,
            )


def speed() -> None:
    random = np.random.default_rng(0)
    centres = random.normal(size=(50, NUMBERS))[random.integers(50, size=ROWS)]
    table = pl.DataFrame(centres + random.normal(size=centres.shape))
    log = read_log(table.to_pandas(), rows_are_cases=True)
    start = time.process_time()
    found = segment_cases(log, method="kmeans", segments=SEGMENTS)
    print(f"{found!r}, {ROWS:,} rows  CPU: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        quality(Path(sys.argv[1]) / "onboarding.zip", tuple(sys.argv[2:]) or ("kmeans", "som"))
        speed()
