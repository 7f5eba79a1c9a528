"""The cases that rules hit."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ...arrays import Ints, Mask
from ...conditions.condition import Condition
from ...conditions.filtering import Filters, in_scope
from ...errors import InputError
from ...log import EventLog
from ...memo import per_log
from .evidence import evidence
from .rule import Rule, Rules, as_rules

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = dict.fromkeys(("rule", "case_id", "evidence"), pl.String)


@dataclass(frozen=True, eq=False)
class Hits:
    log: EventLog  # the cases in scope, in the scope's order, each with all of its steps
    rules: Rules
    marks: Mask  # rules by cases

    def table(self, cases: Ints | None = None) -> pl.DataFrame:
        """`rule`, `case_id` and `evidence`, rule by rule, for all cases or for some."""
        tables = [pl.DataFrame(schema=_COLUMNS)]
        for rule, marks in zip(self.rules, self.marks, strict=True):
            hit = np.flatnonzero(marks) if cases is None else cases[marks[cases]]
            if len(hit):
                shown = evidence(self.log, rule.condition, hit)
                table = pl.DataFrame({"case_id": self.log.case_ids.gather(hit), "evidence": shown})
                tables.append(table.select(pl.lit(rule.name).alias("rule"), pl.all()))
        return pl.concat(tables)

    def counts(self) -> dict[str, int]:
        """The cases hit by each rule, also where there are none."""
        return {r.name: int(marks.sum()) for r, marks in zip(self.rules, self.marks, strict=True)}

    def names(self, case: int) -> list[str]:
        return [self.rules[rule].name for rule in np.flatnonzero(self.marks[:, case])]


def check_rules(
    log: EventLog, rules: Iterable[Rule], *, filters: Iterable[Condition] = ()
) -> "pd.DataFrame":
    """`rule`, `case_id` and `evidence`: a row for each rule and case that it hits.

    `filters` choose the cases. The rules still see all the steps of each.
    """
    return find_hits(log, tuple(rules), tuple(filters)).table().to_pandas()


@per_log
def find_hits(log: EventLog, rules: Rules, scope: Filters = ()) -> Hits:
    """`log` is the log before any filter: a step that only the scope lacks is no typo."""
    if log.fixed_amounts is not None:
        raise InputError(
            "Steps were cut out of this log, so rules would report them as missing. "
            "Pass the whole log, and the filters as `filters`."
        )
    for rule in as_rules(rules):
        rule.check(log)
    return hits_among(whole_cases(log, scope), rules)


def hits_among(cases: EventLog, rules: Rules) -> Hits:
    marks = np.array([rule.condition.cases(cases) for rule in rules], dtype=bool)
    return Hits(cases, rules, marks.reshape(len(rules), cases.n_cases))


@per_log
def whole_cases(log: EventLog, scope: Filters) -> EventLog:
    """The cases that the filters leave, with the steps that they cut out."""
    left = in_scope(log, scope)
    if left.log.fixed_amounts is None:
        return left.log
    return log.keep_cases(np.bincount(left.cases, minlength=log.n_cases) > 0)
