"""How many findings a replayed review reaches, and how long a reviewer waits for the next case.

python -m benchmarks.review findings DATA_FOLDER [SEEDS]
python -m benchmarks.review speed
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from core.conditions.timing import Period
from core.log import EventLog
from core.samples import SAMPLES
from core.scoring.ranking import rank_cases
from core.scoring.review.learning import Verdict, learn
from core.scoring.review.replay import replay

from .logs import simulated_log
from .processes import print_header, print_row
from .truth import kinds_of, quietly


def reviews(data: Path) -> Iterator[tuple[Path, EventLog, int]]:
    """Each log with its budget."""
    path = data / "onboarding.zip"
    yield path, quietly(path).where(Period(start="2020-10-09")), 300  # type: ignore[arg-type]
    for name in ("abalone", "thyroid", "mammography"):
        path = data / "tabular" / f"{name}.csv"
        yield path, quietly(path, rows_are_cases=True), 100
    path = data / "planted" / "loans.csv.gz"
    yield path, quietly(path), 150
    for sample in SAMPLES:
        yield sample.path, quietly(sample.path, rows_are_cases=sample.rows_are_cases), 100
    for path in sorted(data.glob("injected/*.csv.gz")):
        yield path, quietly(path), 200


def findings(data: Path, seeds: int) -> None:
    print_header("Log", "Findings in it", "Reviews", "Without learning", "With, by seed")
    for path, log, budget in reviews(data):
        ranking, answers = rank_cases(log), (kinds_of(log, path) != "normal").tolist()
        found = [
            sum(answers[c] for c, _ in replay(ranking, answers.__getitem__, budget=budget, seed=n))
            for n in range(seeds)
        ]
        unaided = sum(answers[case] for case in ranking.order[:budget])
        print_row(path.name, sum(answers), budget, unaided, ", ".join(map(str, found)))


def speed() -> None:
    ranking = rank_cases(quietly(simulated_log("loans", 2_000_000)))
    random = np.random.default_rng(0)
    # Answers at random are the slowest to learn from: they grow the deepest trees.
    verdicts: list[Verdict] = [(case, random.random() < 0.3) for case in ranking.order[:3010]]

    def wait(count: int) -> tuple[float, float]:
        began, cpu = time.perf_counter(), time.process_time()
        learned = learn(ranking, verdicts[:count])
        learned.why(int(learned.next_cases()[0]))
        learned.lessons()
        return time.perf_counter() - began, time.process_time() - cpu

    print_header(f"At {ranking.log.n_cases:,} cases", "Seconds", "CPU seconds")
    print_row("Opening the review", *(f"{each:.2f}" for each in wait(0)))
    for count in (10, 100, 1000, 3000):
        waits = np.median([wait(count + more) for more in range(7)], axis=0)
        print_row(f"Next case after {count:,} verdicts", *(f"{each:.2f}" for each in waits))
    print_row("Undo, to a state not remembered", *(f"{each:.2f}" for each in wait(999)))


def main() -> None:
    if sys.argv[1] == "speed":
        speed()
    else:
        findings(Path(sys.argv[2]), int(sys.argv[3]) if len(sys.argv) > 3 else 3)


if __name__ == "__main__":
    main()
