"""Periods in which an entity's number of cases, or their total, is far above its earlier ones."""

import polars as pl

from ...log import EventLog
from ...memo import per_log
from .activity import entity_cases, named
from .calendar import EVERY, Unit, periods_of, unit_for

FEWEST_EARLIER = 4  # periods
_FEWEST_CASES = 5  # in those periods
_LEAST_STRENGTH = 5.0  # standard deviations
_LEAST_FACTOR = 2.0
_MOST_PERIODS = 60


def usual_unit(log: EventLog, column: str) -> Unit:
    return unit_for(entity_cases(log, column)["day"], most=_MOST_PERIODS)


@per_log
def find_busy_periods(log: EventLog, column: str, unit: Unit) -> pl.DataFrame:
    """`entity`, `period`, `measure`, `currency`, `value`, `expected` and `strength`.

    `measure` is "cases" or "total". `expected` is the mean of the entity's earlier periods since
    its first case, empty ones included. The strongest come first.
    """
    cases = entity_cases(log, column).with_columns(period=pl.col("day").dt.truncate(EVERY[unit]))
    periods = periods_of(cases["day"], unit).to_frame().with_row_index("place")
    counts = cases.with_columns(amount=1.0, currency=pl.lit(""))
    found = pl.concat(
        _out_of_line(table, periods, measure)
        for table, measure in ((counts, "cases"), (cases.drop_nulls("amount"), "total"))
    )
    return named(found).sort("strength", "entity", "period", descending=[True, False, False])


def _out_of_line(cases: pl.DataFrame, periods: pl.DataFrame, measure: str) -> pl.DataFrame:
    def earlier(values: pl.Expr) -> pl.Expr:
        return values.cum_sum().shift(fill_value=0).over("entity", "currency")

    amount, value, place = pl.col("amount"), pl.col("value"), pl.col("place").cast(int)
    table = cases.group_by("entity", "currency", "period").agg(
        value=amount.sum(), squares=(amount**2).sum(), cases=pl.len()
    )
    table = table.join(periods, "period").sort("place")
    table = table.with_columns(elapsed=place - place.min().over("entity", "currency"))
    table = table.with_columns(
        expected=earlier(value) / pl.col("elapsed"),
        mean_square=earlier(value**2) / pl.col("elapsed"),
        # Cases that arrive at random vary this much, however steady a few periods have looked.
        by_chance=earlier(pl.col("squares")) / pl.col("elapsed"),
        cases=earlier(pl.col("cases")),
    )
    expected = pl.col("expected")
    spread = pl.max_horizontal(pl.col("mean_square") - expected**2, "by_chance").sqrt()
    table = table.with_columns(strength=(value - expected) / spread, measure=pl.lit(measure))
    return table.filter(
        pl.col("elapsed") >= FEWEST_EARLIER,
        pl.col("cases") >= _FEWEST_CASES,
        pl.col("strength").is_finite() & (pl.col("strength") >= _LEAST_STRENGTH),
        value >= _LEAST_FACTOR * expected.abs(),
    ).select("entity", "period", "measure", "currency", "value", "expected", "strength")
