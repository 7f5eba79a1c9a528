"""Seeded, simulated logs of any size, in shapes that stress different parts."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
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
    disorder: float = 0  # the share of steps that jump to any activity
    extra_columns: int = 0
    detailed: bool = False  # with a vendor, an invoice number and a label


SHAPES = {
    "loans": Shape(),
    "by-time": Shape(by_time=True),
    "short": Shape(steps=4, activities=8),
    "long": Shape(steps=100_000),
    "tangled": Shape(steps=45, activities=400),
    "unique": Shape(disorder=0.5),
    "performers": Shape(performers=100_000),
    "wide": Shape(extra_columns=24),
    "purchases": Shape(steps=8, activities=10, detailed=True),
}


def simulated_log(shape_name: str, events: int, *, detailed: bool = False) -> Path:
    """A CSV file of about this many events, made once. Any shape can be made `detailed`."""
    shape = SHAPES[shape_name]
    if detailed and not shape.detailed:
        shape, shape_name = replace(shape, detailed=True), f"{shape_name}-detailed"
    path = FOLDER / f"{shape_name}-{events}.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        part = path.with_suffix(f".{os.getpid()}.part")
        simulate(shape, events).write_csv(part)
        part.replace(path)
    return path


def simulated_apart(shape_name: str, events: int, *, detailed: bool = False) -> Path:
    """`simulated_log` in a process of its own: a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as apart:
        return apart.submit(simulated_log, shape_name, events, detailed=detailed).result()


def add_log_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--events", type=int, nargs="+", default=[10_000, 1_000_000, 10_000_000])
    parser.add_argument("--shape", nargs="+", choices=SHAPES, default=["loans"])


def simulate(shape: Shape, events: int, seed: int = 0) -> pl.DataFrame:
    """About this many events. Case ids count from 100000, whatever the seed."""
    random = np.random.default_rng(seed)
    lengths = _case_lengths(shape, events, random)
    case = np.repeat(np.arange(len(lengths)), lengths)
    firsts = np.cumsum(lengths) - lengths

    def running(values: np.ndarray) -> np.ndarray:
        total = np.cumsum(values)
        return np.asarray(total - total[firsts][case])

    moves = random.choice([1, 2, 0, -1, 5], len(case), p=[0.85, 0.06, 0.05, 0.03, 0.01])
    if shape.disorder:
        moves += random.integers(shape.activities, size=len(case)) * (
            random.random(len(case)) < shape.disorder
        )
    activity = running(moves) % shape.activities
    team = random.integers(0, max(1, shape.performers // 8), len(case))
    if shape.performers > 24 * shape.activities:  # or most of them would never work
        team = team * 8 + random.integers(0, 8, len(case))
    haste = max(1, shape.steps // 1000)  # so that even the longest cases end within years
    waits = (random.lognormal(13 + activity % 4, 1.5) / haste).astype(np.int64)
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
    if shape.detailed:
        table = table.hstack(_details(table[firsts], lengths, random)[case])
    table = table.with_columns(_extra_column(n, case, random) for n in range(shape.extra_columns))
    return (table.sort("timestamp", maintain_order=True) if shape.by_time else table).with_columns(
        activity=pl.format("Process step {}", "activity"),
        timestamp=pl.col("timestamp").dt.strftime("%Y-%m-%dT%H:%M:%S%.3f+01:00"),
        resource=pl.format("user_{}", "resource"),
    )


def _case_lengths(shape: Shape, events: int, random: np.random.Generator) -> np.ndarray:
    if events < shape.steps * 100:  # too few cases for their lengths to average out
        cases = max(10, events // shape.steps)
        return np.asarray(2 + random.multinomial(events, random.dirichlet(np.full(cases, 3))))
    return np.asarray(
        2 + random.poisson(random.exponential(shape.steps - 2, events // shape.steps))
    )


def _details(cases: pl.DataFrame, lengths: np.ndarray, random: np.random.Generator) -> pl.DataFrame:
    """One row a case. A few vendors get most orders, and large or long cases are often fraud."""
    vendor = (random.random(cases.height) ** 3 * max(5, cases.height // 50)).astype(np.int64)
    number = np.cumsum(random.choice([1, 0, 3], cases.height, p=[0.98, 0.01, 0.01]))
    risk = np.log(cases["amount"].to_numpy()) - 8 + np.log(lengths / lengths.mean())
    risk += random.normal(0, 0.7, cases.height)
    return pl.DataFrame({"vendor": vendor, "invoice": number}).select(
        vendor=pl.format("Vendor {}", "vendor"),
        invoice=pl.format("INV-{}", pl.col("invoice") + 1_000_000),
        is_fraud=pl.Series(risk > np.quantile(risk, 0.97)).cast(pl.Int8),
    )


def _extra_column(position: int, case: np.ndarray, random: np.random.Generator) -> pl.Series:
    """In turn: a category of the case, a number of the case, and one of each for the event."""
    values = random.integers(0, 10 * (position + 1), len(case))
    column = pl.Series(f"field_{position}", values[case] if position % 4 < 2 else values)
    return column / 4 if position % 2 else ("kind " + column.cast(pl.String)).alias(column.name)
