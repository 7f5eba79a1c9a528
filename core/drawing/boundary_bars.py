"""The activities that cases start or end with, as bars."""

from typing import TypedDict

import polars as pl

from ..formatting import counted, percent


class Bar(TypedDict):
    name: str
    figures: str
    share: float
    is_rest: bool  # it stands for all the activities that have no bar of their own


def boundary_bars(table: pl.DataFrame, *, most: int = 6) -> list[Bar]:
    """`table` has `activity`, `cases` and `share`, largest first. The tail shares one bar."""
    rows = [(name, cases, share, False) for name, cases, share in table.head(most).rows()]
    if table.height > most:
        rest = table.slice(most - 1)
        others = counted(rest.height, "other activity", "other activities")
        rows[-1] = (others, sum(rest["cases"]), sum(rest["share"]), True)
    return [
        Bar(name=name, figures=f"{cases:,} · {percent(share)}", share=share, is_rest=is_rest)
        for name, cases, share, is_rest in rows
    ]
