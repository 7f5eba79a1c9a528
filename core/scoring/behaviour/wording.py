"""Why an event was out of line for its entity, in sentences."""

from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from ...formatting import duration, money, number, quoted, shortened
from ..scorer import MOST_REASONS
from .judging import FAR_APART, Judged
from .signatures import LEAST_HISTORY

NOTED = 2.5  # lower scores are ordinary, and get no sentence of their own
_LEAST_POINTS = 0.5
_IS_OWN = pl.col("history") >= LEAST_HISTORY
_FEW = pl.format(
    "{} has too little history ({} earlier), so it was compared with its peers: ",
    "who",
    pl.col("history").cast(int),
)


def row_reasons(judged: Judged, column: str, rows: pl.Series) -> pl.DataFrame:
    """`row`, `sentence`, `feature` and `kind` for these rows, each row's strongest first."""
    chosen = judged.rows[rows].select("row", "entity", "of_habits", "run")
    who = _written(chosen["entity"], lambda name: f"{shortened(column)} {quoted(name)}")
    chosen = chosen.with_columns(who=who)
    of_habits = pl.concat(_of_habits(judged, chosen)).with_columns(
        # They share the points that they earned together.
        points=pl.col("of_habits") * pl.col("surprise") / pl.col("surprise").sum().over("row")
    )
    parts = [*_of_amounts(judged.amounts.join(chosen, "row")), of_habits]
    found = pl.concat(part.select("row", "points", "sentence", "feature", "kind") for part in parts)
    found = found.filter(pl.col("points") > 0)
    found = found.sort("row", "points", "feature", descending=[False, True, False])
    place = pl.int_range(pl.len()).over("row")
    is_told = (place == 0) | ((place < MOST_REASONS) & (pl.col("points") >= _LEAST_POINTS))
    return found.filter(is_told).drop("points")


def _of_amounts(table: pl.DataFrame) -> Iterator[pl.DataFrame]:
    def in_money(name: str) -> pl.Expr:
        figure = _written(table[name].round(2), money)
        return pl.format("{} {}", figure, pl.col("currency").cast(str)).str.strip_chars_end()

    table = table.with_columns(
        times=_written((table["amount"] / table["typical"]).round(1), number),
        **{name: in_money(name) for name in ("amount", "typical", "recent")},
        kind=pl.lit("amount"),
    )
    own = pl.format(
        "Amount {} is {} times the usual {} of {}, over {} earlier amounts.",
        *("amount", "times", "typical", "who", _counts(table["history"])),
    )
    peers = _FEW + pl.format("amount {} is {} times their usual {}.", "amount", "times", "typical")
    yield table.with_columns(
        points=pl.when(pl.col("deviation") >= 1).then("deviation").otherwise(0),
        sentence=pl.when(_IS_OWN).then(own).otherwise(peers),
        feature=pl.lit("Amount"),
    )
    # One spike also lifts the short-term level, but is no rise.
    has_risen = (pl.col("distance") > FAR_APART) & ~pl.col("spikes").is_between(0.1, 2)
    spike = pl.format("It follows a recent amount of {} that was far above its usual.", "who")
    risen = pl.format(
        "The amounts of {} have risen: lately {}, long-term {}.", "who", "recent", "typical"
    )
    yield table.with_columns(
        points="raised",
        sentence=pl.when(has_risen).then(risen).otherwise(spike),
        feature=pl.lit("Recent amounts"),
    )


def _of_habits(judged: Judged, chosen: pl.DataFrame) -> Iterator[pl.DataFrame]:
    def told(table: pl.DataFrame, sentence: pl.Expr, feature: str, kind: str) -> pl.DataFrame:
        about = {"feature": pl.lit(feature), "kind": pl.lit(kind)}
        return table.select("row", "of_habits", "surprise", sentence=sentence, **about)

    is_odd = pl.col("surprise") > 0
    table = chosen.with_columns(surprise="run").filter(is_odd)
    sentence = pl.format("It continues a run of unusual entries of {}.", "who")
    yield told(table, sentence, "Recent habits", "whole")

    table = judged.paces.join(chosen, "row").filter(is_odd)
    gap, usual = (_written(table[name].round_sig_figs(3), duration) for name in ("gap", "typical"))
    own = pl.format(
        "Came {} after the previous case of {}, whose usual gap is {}.", gap, "who", usual
    )
    peers = pl.format(
        "{} has too little history, so it was compared with its peers: this case came {} after "
        "its previous one, and their usual gap is {}.",
        *("who", gap, usual),
    )
    yield told(table, pl.when(_IS_OWN).then(own).otherwise(peers), "Gap between cases", "wait")

    for name, habit in judged.habits.items():
        table = habit.join(chosen, "row").filter(is_odd)
        column = name.removeprefix("column ")
        lead, feature, kind = {
            "hour": ("The time is between ", "Time of day", "time"),
            "activity": ("The step is ", "Activity", "performer"),
        }.get(name, (f"{quoted(column)} is ", quoted(column), "value"))
        value = _written(table["value"], str if name == "hour" else quoted)
        same = _counts(table["same"]).replace("0", "none")
        share = pl.lit(lead) + pl.format("{}, as in {} of {}", value, same, _counts(table["of"]))
        own = pl.format("{} earlier entries of {}.", share, "who")
        peers = pl.format("{} earlier entries. ", share) + _FEW.str.strip_chars_end(": ") + "."
        yield told(table, pl.when(_IS_OWN).then(own).otherwise(peers), feature, kind)


def _counts(values: pl.Series) -> pl.Series:
    return _written(values, number)


def _written(values: pl.Series, write: Callable[[Any], str]) -> pl.Series:
    """Each distinct value is written once."""
    values = values if values.dtype.is_numeric() else values.cast(pl.String)
    texts = pl.Series(list(map(write, values.unique().sort().to_list())), dtype=pl.String)
    return texts.gather(values.rank("dense") - 1)
