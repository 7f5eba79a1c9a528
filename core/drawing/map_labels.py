"""The words and figures on a process map, as plain text."""

from enum import StrEnum
from typing import Any

from ..formatting import counted, duration, percent, shortened
from ..mining.graph import Link, Marker, Node

Row = dict[str, Any]  # of `ProcessGraph.activities` or `ProcessGraph.edges`


class Measure(StrEnum):
    """What a map's figures show. Times are waits on paths and working times on activities."""

    COUNT = "count"
    CASES = "cases"
    MEDIAN = "median"
    MEAN = "mean"
    TOTAL = "total"

    @property
    def is_time(self) -> bool:
        return self not in (Measure.COUNT, Measure.CASES)

    def of(self, row: Row) -> float | None:
        value: float | None = row[f"{self}_{_time_kind(row)}" if self.is_time else self]
        return value


def heading(subject: Node | Link) -> str:
    if isinstance(subject, tuple):
        return " → ".join(map(heading, subject))
    return subject.value if isinstance(subject, Marker) else shortened(subject, 200)


def figure(row: Row, measure: Measure, n_cases: int) -> str:
    """The figure written on an activity or a path."""
    value = measure.of(row)
    if not measure.is_time:
        return f"{value:,}"
    text = "" if value is None else duration(value, short=True)
    if n_cases == 1 and row["count"] > 1:
        return f"{row['count']:,}×, {measure} {text}" if text else f"{row['count']:,}×"
    return text


def details(row: Row, n_cases: int) -> list[str]:
    """All that is known of an activity or a path, a line at a time."""
    lines = [counted(row["count"], "time")]
    if n_cases > 1:
        lines[0] += f", in {share_of_cases(row['cases'], n_cases)}"
    lines += times(row)
    if "dependency" in row:
        lines.append(f"Dependency: {row['dependency']:.3f}")
    return lines


def times(row: Row) -> list[str]:
    """The line on its wait or its working time, if the log gives that."""
    kind = _time_kind(row)
    median, mean, longest = (row[f"{name}_{kind}"] for name in ("median", "mean", "max"))
    if median is None:
        return []
    spread = f"median {duration(median)}, mean {duration(mean)}, longest {duration(longest)}"
    return [f"{kind.capitalize()}: {spread if row['count'] > 1 else duration(median)}"]


def share_of_cases(cases: int, n_cases: int) -> str:
    return f"{counted(cases, 'case')} ({percent(cases / n_cases)})"


def legend(measure: Measure, *, has_work: bool, has_bridges: bool) -> str:
    """How to read the map."""
    if measure.is_time:
        text = f"Arrows show the {measure} wait between two steps"
        text += f", boxes the {measure} working time." if has_work else "."
    elif measure is Measure.CASES:
        text = "Figures count the cases that have a step or take a path."
    else:
        text = "Figures count how often a step or a path occurs."
    if has_bridges:
        text += " A dotted arrow stands for a route that is not drawn."
    return text


def _time_kind(row: Row) -> str:
    return "work" if "activity" in row else "wait"
