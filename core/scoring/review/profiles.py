"""What verdicts can reweight: each case's features, and what each member of its scorer says."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ...features.encoding import Encoding, encode_cases, encode_with, varies
from ...features.feature import Feature
from ...features.measures import Column
from ...log import EventLog
from ...memo import per_log
from ..ranking import Ranking

# Points are whole numbers of these steps in a standard deviation. That takes a byte each, and
# makes their products exact, whatever the order in which a machine adds them up.
STEPS = 16

MOST_WAITS = 100

_CASES_AT_ONCE = 2048
_TWINS = 0.2  # their distance from each other, over their distance from the typical case


@dataclass(frozen=True, eq=False)
class Profiles:
    """The columns are the encoding's features, then the scorer's members, then its score."""

    encoding: Encoding
    columns: tuple[Column, ...]
    points: NDArray[np.int8]  # cases by columns: normal scores of the ranks, 0 at the median
    squares: Floats  # of each point's distance from the typical case
    units: Floats  # each column's typical size
    lowest: Floats  # and its lowest value
    surprise: Floats  # -log of the share of cases that the first ranking puts this high

    def at(self, cases: Ints | slice) -> Floats:
        return self.points[cases].astype(np.float32)

    def sizes(self, cases: Ints) -> Floats:
        """Cases by columns, on a scale that keeps the gaps which ranks close. Blanks are lowest."""
        values = np.array([column[cases] for column in self.columns], dtype=float).T
        sizes = np.arcsinh(np.fmax(values, self.lowest) / self.units) - np.isnan(values)
        return np.ascontiguousarray(sizes, dtype=np.float32)

    def distances(self, cases: Ints, others: Ints) -> Floats:
        """`cases` by `others`: the root mean square difference, in standard deviations."""
        squares = self.at(cases) @ (-2 * self.at(others)).T
        squares += self.squares[cases, None]
        squares += self.squares[others]
        squares *= 1 / (len(self.columns) * STEPS**2)
        return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)

    def products(self, directions: Floats) -> Floats:
        """Rows of `directions` by all cases."""
        starts = range(0, len(self.points), _CASES_AT_ONCE)
        return np.hstack([directions @ self.at(slice(n, n + _CASES_AT_ONCE)).T for n in starts])

    def are_twins(self, cases: Ints, others: Ints) -> NDArray[np.bool_]:
        """`cases` by `others`: whether they differ far less from each other than from the usual."""
        nearer = np.minimum(self.squares[cases, None], self.squares[others])
        return self.distances(cases, others) <= _TWINS * np.sqrt(nearer / len(self.columns)) / STEPS


def profiles_of(ranking: Ranking) -> Profiles:
    return _profiles(ranking.log, ranking)


@per_log
def _profiles(log: EventLog, ranking: Ranking) -> Profiles:
    from scipy.special import ndtri

    encoding = _with_rarer_waits(log)
    members = ranking.scored.members(np.arange(log.n_cases)).T
    varying = [member.astype(np.float32) for member in members if member.min() < member.max()]
    columns = (*encoding.columns, *varying, ranking.scores)
    points = np.empty((len(columns), log.n_cases), dtype=np.int8)
    for row, column in zip(points, columns, strict=True):
        shares, level = _shares_below(column)
        normal = ndtri(shares)
        row[:] = np.rint(STEPS * (normal - np.median(normal[level]))).clip(-127, 127)[level]
    shares, level = _shares_below(ranking.scores)
    sizes = (np.abs(column[np.abs(column) > 0]) for column in columns)
    return Profiles(
        encoding=encoding,
        columns=columns,
        points=np.ascontiguousarray(points.T),
        squares=np.einsum("ij,ij->j", points, points, dtype=np.float32),
        units=np.array([np.median(each) if len(each) else 1 for each in sizes], dtype=float),
        lowest=np.array([np.nanmin(column) for column in columns], dtype=float),
        surprise=-np.log1p(-shares)[level],
    )


def _with_rarer_waits(log: EventLog) -> Encoding:
    """Waits before rare steps are noise to a detector, but verdicts can tell which matter."""
    usual = encode_cases(log)
    commonest = np.argsort(-np.bincount(log.activity), kind="stable")[:MOST_WAITS]
    waits = [Feature("wait", log.activities[code]) for code in commonest if log.has_times]
    more = encode_with(log, [wait for wait in waits if wait not in usual.features])
    kept = dict(zip(usual.features, usual.columns, strict=True))
    for wait, column in zip(more.features, more.columns, strict=True):
        if varies(column):
            kept[wait] = column
    return Encoding(tuple(kept), tuple(kept.values()), log.n_cases)


def _shares_below(column: Column) -> tuple[Floats, Ints]:
    """For each distinct value the share of cases below it, ties counting half; and each case's."""
    if column.dtype.kind == "f":
        level = np.unique(np.where(np.isnan(column), -np.inf, column), return_inverse=True)[1]
    else:
        level = column.astype(np.int64)
    counts = np.bincount(level)
    return (np.cumsum(counts) - (counts - 1) / 2) / (len(column) + 1), level
