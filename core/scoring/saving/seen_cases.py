"""The cases that a model learned from, whose scores it would flatter."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask
from ...features.coding import coded_attribute
from ...key_index import KeyIndex
from ...log import EventLog
from ..scorer import Scores
from .needs import Needs

_FLATTERED = " (The model learned from this case, which may flatter its score.)"
_MOSTLY = 0.99
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class SeenCases:
    table: pl.DataFrame  # `case_id`, its `opening` time, a hash of its `content`, and its `score`

    @classmethod
    def of(cls, log: EventLog, scores: Floats, needs: Needs) -> "SeenCases":
        return cls(_marks(log, needs).with_columns(score=scores))

    def scores_in(self, log: EventLog, needs: Needs) -> tuple[Floats, Mask]:
        """Each unchanged case's score from the fitting, else NaN; and which others it has seen.

        Those have changed since, have another id, or got no such score.
        """
        marks, namesakes = _marks(log, needs), self._by_id.rows_for(log.case_ids)
        both = marks.join(
            namesakes, on="case_id", how="left", suffix=" then", maintain_order="left"
        )
        same = pl.col("content") == pl.col("content then")
        scores = both.select(pl.when(same).then("score")).to_series().to_numpy()
        # Ids such as row numbers come back in every export, on other cases.
        opens_alike = pl.col("opening").eq_missing(pl.col("opening then"))
        changed = ~same & opens_alike & (bool(log.roles.case) or log.has_times)
        # Where cases seldom match in every detail, one that does is the same case.
        contents = self._by_content.rows_for(marks["content"])["content"]
        renamed = pl.col("content").is_in(contents.implode()) & self._are_distinct
        is_known = both.select((same | changed | renamed).fill_null(False))
        return scores, np.isnan(scores) & is_known.to_series().to_numpy()

    @cached_property
    def _by_id(self) -> KeyIndex:
        return KeyIndex(self.table, "case_id")

    @cached_property
    def _by_content(self) -> KeyIndex:
        return KeyIndex(self.table, "content")

    @cached_property
    def _are_distinct(self) -> bool:
        return self.table["content"].n_unique() >= _MOSTLY * self.table.height


@dataclass(frozen=True, eq=False)
class RememberedScores:
    """A model's scores, with those from the fitting in place for the cases that it saw."""

    fresh: Scores
    values: Floats
    is_flattered: Mask  # seen, and with no score from the fitting

    @classmethod
    def of(cls, fresh: Scores, remembered: Floats, is_flattered: Mask) -> "RememberedScores":
        values = np.where(np.isnan(remembered), fresh.values, remembered)
        # A classifier's reasons say whether the score is high, so they must see the same one.
        if is_dataclass(fresh) and "values" in {field.name for field in fields(fresh)}:
            fresh = replace(fresh, values=values)
        return cls(fresh, values, is_flattered)

    def members(self, cases: Ints) -> Floats:
        return self.values[cases, None]  # the model's own members have seen these cases

    def reason_kinds(self) -> dict[str, Mask]:
        return self.fresh.reason_kinds()

    def reasons(self, cases: Ints) -> pl.DataFrame:
        """The warning goes into the first reason, so that it shows wherever the score does."""
        reasons = self.fresh.reasons(cases)
        warns = pl.col("case").is_first_distinct() & pl.Series(
            self.is_flattered[reasons["case"].to_numpy()]
        )
        warning = pl.when(warns).then(pl.lit(_FLATTERED)).otherwise(pl.lit(""))
        return reasons.with_columns(pl.col("sentence") + warning)


def _marks(log: EventLog, needs: Needs) -> pl.DataFrame:
    """Hashed here, because Polars' hashes change between its releases."""
    columns = [_name_hashes(log.activities)[log.activity]]
    if "times" in needs.roles:
        columns += [log.time, log.start]
    if "performers" in needs.roles:
        columns.append(_name_hashes(log.resources)[log.resource])
    if "amounts" in needs.roles:
        columns.append(log.events["amount"].to_numpy())
    columns += [_numbers(log, name) for name in needs.columns]
    mixed = (np.arange(log.n_events) - log.bounds[log.case]).astype(np.uint64)
    for column in columns:
        mixed = (mixed ^ np.nan_to_num(column, nan=-0.5).view(np.uint64)) * _ODD
        mixed ^= mixed >> np.uint64(29)
    return pl.DataFrame(
        {
            "case_id": log.case_ids,
            "opening": pl.Series(log.case_starts, nan_to_null=True).cast(pl.Int64),
            "content": np.add.reduceat(mixed, log.bounds[:-1]),
        }
    )


def _numbers(log: EventLog, name: str) -> Floats:
    if (column := log.attributes[name]).dtype.is_numeric():
        return column.cast(pl.Float64).to_numpy()
    names, codes = coded_attribute(log, name)
    return np.asarray(_name_hashes(names.to_list())[codes])


def _name_hashes(names: Iterable[str]) -> Floats:
    """With a blank at the end, for the code -1."""
    return np.array([*(zlib.crc32(name.encode()) for name in names), np.nan])
