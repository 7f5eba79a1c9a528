"""Public logs with known findings, and how well a ranking finds them."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from core.arrays import Mask
from core.log import EventLog
from core.reading.importer import read_log


def quietly(path: Path, **settings: Any) -> EventLog:
    with warnings.catch_warnings(action="ignore"):
        return read_log(path, **settings)


def kinds_of(log: EventLog, path: Path) -> NDArray[np.str_]:
    """Each case's kind, from the truth file beside the log at `path`."""
    stem = path.name.removesuffix(".gz").removesuffix(".csv").removesuffix(".zip")
    truth = dict(pl.read_csv(path.with_name(f"{stem}.truth.csv"), infer_schema=False).rows())
    return np.array([truth[case_id] for case_id in log.case_ids])


def average_precision(found: Mask) -> float:
    """`found` says, from the top of the ranking down, which cases are findings."""
    return float((np.cumsum(found) / np.arange(1, len(found) + 1))[found].mean())
