"""Identifiers such as a device or an invoice number: shared between cases, or several in one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ....arrays import Floats, Ints
from ....features.columns import IDENTIFIER, columns_left_out
from ....features.feature import Feature
from ....formatting import counted, listed, quoted
from ....key_index import KeyIndex
from ....log import EventLog
from .columns import attribute
from .evidence import Evidence, Reason, of_all
from .steps import Steps

_MOSTLY_PRIVATE = 0.8  # of the values belong to one case each
_MOSTLY_SINGLE = 0.8  # of the cases have one value each
_MOST_SHARERS = 20  # a value in more cases, and in more than a hundredth, is a placeholder
_NAMED_SHARERS = 3
# Each is a classic sign of fraud, and one observation cannot be rarer than the log is large.
_SHARED_WEIGHT, _SEVERAL_WEIGHT = 30.0, 10.0


def identifier_columns(log: EventLog) -> list[str]:
    """Not free text: that two cases have the same remark means nothing."""
    found = [name for name, why in columns_left_out(log).items() if why == IDENTIFIER]
    texts = {name: log.attributes[name].drop_nulls().head(1000).cast(pl.String) for name in found}
    return sorted(
        name
        for name, text in texts.items()
        if name not in log.roles.case
        and (name in log.roles.entities or text.str.contains(" ").sum() * 5 < len(text))
    )


def _uses(steps: Steps, column: str) -> pl.DataFrame:
    """Each `case` with each of its values, and the first `event` that has it."""
    values = steps.column(attribute(steps.log, column)).cast(pl.String)
    rows = pl.DataFrame({"case": steps.case, "value": values}).with_row_index("event")
    return rows.drop_nulls().unique(["case", "value"], keep="first", maintain_order=True)


def identifier_uses(log: EventLog, column: str) -> pl.DataFrame:
    """Each `case_id` with each `value` that it has, in the log's order of cases."""
    rows = pl.DataFrame({"case": log.case, "value": attribute(log, column).cast(pl.String)})
    uses = rows.drop_nulls().unique(maintain_order=True)
    return uses.select("value", case_id=log.case_ids.gather(uses["case"]))


def values_a_case(uses: pl.DataFrame) -> Ints:
    """At 1, 2 ...: the cases with that many values."""
    return np.bincount(uses["case_id"].rle().struct.field("len").to_numpy(), minlength=2)


@dataclass(frozen=True, eq=False)
class Owners:
    """Whose some values are. `uses` must have all the cases with each of them."""

    n_values: int
    n_private: int
    table: pl.DataFrame  # `value`, its number of `cases` and some `ids`; no placeholders
    sharing: pl.Series  # the ids of the cases that share one

    @classmethod
    def of(cls, uses: pl.DataFrame, n_cases: int) -> "Owners":
        ids = pl.col("case_id").head(_NAMED_SHARERS + 1)
        values = uses.group_by("value").agg(cases=pl.len(), ids=ids)
        table = values.filter(pl.col("cases") <= max(_MOST_SHARERS, n_cases // 100))
        sharing = uses.join(table.filter(pl.col("cases") > 1), on="value", how="semi")
        return cls(
            values.height, int((values["cases"] == 1).sum()), table, sharing["case_id"].unique()
        )


@dataclass(frozen=True, eq=False)
class IdentifierNorm:
    column: str
    owners: pl.DataFrame | None  # as `Owners.table`; None if the values are mostly shared
    n_sharing: int
    with_at_least: Ints  # the cases with at least 0, 1, 2 ... values

    @classmethod
    def of(cls, column: str, counts: Sequence[Ints], owners: Sequence[Owners]) -> "IdentifierNorm":
        """From the `values_a_case` of each set of cases, and the owners of each set of values."""
        total = np.zeros(max(map(len, counts)) + 1, dtype=np.int64)
        for part in counts:
            total[: len(part)] += part
        n_private, n_values = sum(o.n_private for o in owners), sum(o.n_values for o in owners)
        is_private = n_private >= _MOSTLY_PRIVATE * n_values
        return cls(
            column,
            pl.concat(part.table for part in owners) if is_private else None,
            pl.concat(part.sharing for part in owners).n_unique(),
            np.cumsum(total[::-1])[::-1].copy(),
        )

    def evidence(self, steps: Steps) -> list[Evidence]:
        uses = _uses(steps, self.column)
        return [self._shared(steps, uses), self._several(steps, uses)]

    @cached_property
    def _owners_by_value(self) -> KeyIndex | None:
        return None if self.owners is None else KeyIndex(self.owners, "value")

    def _shared(self, steps: Steps, uses: pl.DataFrame) -> Evidence:
        ratio = np.zeros(steps.log.n_cases)
        shared = uses.clear()
        if self._owners_by_value:
            owners = self._owners_by_value.rows_for(uses["value"])
            own_id = steps.log.case_ids.gather(uses["case"])
            is_own = pl.col("ids").list.contains(pl.col("own id"))
            shared = (
                uses.with_columns(own_id.alias("own id"))
                .join(owners, on="value", maintain_order="left")
                .filter(pl.col("cases") > is_own.cast(pl.UInt32))
                .unique("case", keep="first", maintain_order=True)
            )
            rarity = self.with_at_least[1] / max(self.n_sharing, 1)
            ratio[shared["case"].to_numpy()] = _SHARED_WEIGHT * rarity

        def reason(row: dict[str, Any]) -> Reason:
            others = [name for name in row["ids"] if name != row["own id"]][:_NAMED_SHARERS]
            more = ", among others" if row["cases"] > len(others) + 1 else ""
            named = f"case{'s' * (len(others) > 1)} {listed(map(quoted, others))}"
            sentence = (
                f"Shares {quoted(self.column)} {quoted(row['value'])} with {named}{more}; "
                f"{of_all(self.n_sharing, self.with_at_least[1])} cases share one."
            )
            return Reason(sentence, (row["event"],))

        def explain(cases: Ints) -> list[Reason]:
            rows = shared[np.searchsorted(shared["case"].to_numpy(), cases)]
            return list(map(reason, rows.iter_rows(named=True)))

        return Evidence("shared", f"shared {self.column}", ratio, explain)

    def _several(self, steps: Steps, uses: pl.DataFrame) -> Evidence:
        case, event = uses["case"].to_numpy(), uses["event"].to_numpy()
        count = np.bincount(case, minlength=steps.log.n_cases)
        as_many, having = self.with_at_least.take(count, mode="clip"), self.with_at_least[1]
        is_usually_one = self.with_at_least[2] <= (1 - _MOSTLY_SINGLE) * having
        ratio: Floats = (
            (count > 1) * is_usually_one * _SEVERAL_WEIGHT * having / np.maximum(as_many, 1)
        )

        def reason(index: int, first: int) -> Reason:
            sentence = (
                f"Has {counted(count[index], 'different value')} of {quoted(self.column)}; "
                f"{of_all(as_many[index], having)} cases have this many or more."
            )
            events = tuple(event[first : first + min(count[index], 10)].tolist())
            return Reason(sentence, events, Feature("distinct", column=self.column))

        def explain(cases: Ints) -> list[Reason]:
            return list(map(reason, cases.tolist(), np.searchsorted(case, cases).tolist()))

        return Evidence("several", f"several {self.column}", ratio, explain)
