"""Seeded, simulated logs of any size, in shapes that stress different parts."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir

import numpy as np
import polars as pl

FOLDER = Path(gettempdir()) / "casetrail-benchmarks"


@dataclass(frozen=True)
class Shape:
    steps: int = 20  # in the average case
    activities: int = 24
    performers: int = 70
    by_time: bool = False  # rows in order of time, and so not grouped by case


SHAPES = {
    "loans": Shape(),
    "by-time": Shape(by_time=True),
    "short": Shape(steps=4, activities=8),
    "tangled": Shape(steps=45, activities=400),
}


def simulated_log(shape_name: str, events: int) -> Path:
    """A CSV file of about this many events, made once."""
    path = FOLDER / f"{shape_name}-{events}.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        _simulate(SHAPES[shape_name], events).write_csv(path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)
    return path


def _simulate(shape: Shape, events: int) -> pl.DataFrame:
    random = np.random.default_rng(0)
    lengths = 2 + random.poisson(random.exponential(shape.steps - 2, events // shape.steps))
    case = np.repeat(np.arange(len(lengths)), lengths)
    firsts = np.cumsum(lengths) - lengths

    def running(values: np.ndarray) -> np.ndarray:
        total = np.cumsum(values)
        return np.asarray(total - total[firsts][case])

    moves = random.choice([1, 2, 0, -1, 5], len(case), p=[0.85, 0.06, 0.05, 0.03, 0.01])
    activity = running(moves) % shape.activities
    team = random.integers(0, max(1, shape.performers // 8), len(case))
    waits = random.lognormal(13 + activity % 4, 1.5).astype(np.int64)
    begins = np.sort(random.integers(1_704_067_200_000, 1_735_603_200_000, len(lengths)))
    table = pl.DataFrame(
        {
            "case_id": case + 100_000,
            "activity": activity,
            "timestamp": pl.Series(begins[case] + running(waits)).cast(pl.Datetime("ms")),
            "resource": (activity * 3 + team) % shape.performers,
            "amount": random.lognormal(8, 1, len(lengths)).round(2)[case],
        }
    )
    return (table.sort("timestamp", maintain_order=True) if shape.by_time else table).with_columns(
        activity=pl.format("Process step {}", "activity"),
        timestamp=pl.col("timestamp").dt.strftime("%Y-%m-%dT%H:%M:%S%.3f+01:00"),
        resource=pl.format("user_{}", "resource"),
    )
