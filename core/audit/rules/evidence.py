"""What in the log shows that a case meets a condition, for any kind of condition."""

from dataclasses import replace

import numpy as np
import polars as pl

from ...arrays import Ints
from ...conditions.activities import EndsWith, HasActivity, LacksActivity, Rework, StartsWith
from ...conditions.attributes import AttributeRange, AttributeValue, column_values
from ...conditions.condition import Condition, events_of, within
from ...conditions.decided import Decided
from ...conditions.follows import Follows
from ...conditions.logic import Combination, Not, Or
from ...conditions.phrases import joined, lengths_of_time, step_names, steps
from ...conditions.proven import Proven, first_in_each_case
from ...conditions.routes import Incomplete, VariantFrequency, cases_on_route
from ...conditions.timing import Duration, Period
from ...formatting import quoted
from ...log import EventLog
from ...periods import case_days


def evidence(log: EventLog, condition: Condition, cases: Ints) -> pl.Series:
    """A sentence for each of `cases`, which must all meet the condition."""
    if isinstance(condition, Combination):
        return _of_parts(log, condition, cases)
    if isinstance(condition, Decided):
        if not (told := condition.sentences(log, cases)).has_nulls():
            return told
        condition = replace(condition.original, exclude=condition.exclude)
    found = _measure(log, condition, cases)
    if found is None and not condition.exclude:
        found = _instance(log, condition, cases)
    if found is None:
        return pl.repeat(f"{condition}.", len(cases), eager=True)
    return found


def _of_parts(log: EventLog, whole: Combination, cases: Ints) -> pl.Series:
    """The evidence of each part that holds, or of its opposite where the whole is a denial."""
    is_denial = isinstance(whole, Not) != whole.exclude
    all_hold = isinstance(whole, Or) == whole.exclude
    sentences = []
    for given in whole.conditions:
        part = replace(given, exclude=not given.exclude) if is_denial else given
        rows = np.arange(len(cases)) if all_hold else np.flatnonzero(part.cases(log)[cases])
        if len(rows):
            blank = pl.repeat(None, len(cases), dtype=pl.String, eager=True)
            sentences.append(blank.scatter(rows, evidence(log, part, cases[rows]) + " "))
    return joined(*sentences).str.strip_chars_end()


def _measure(log: EventLog, condition: Condition, cases: Ints) -> pl.Series | None:
    """The case's own figure, which is evidence whether the condition is turned round or not."""
    match condition:
        case StartsWith():
            return joined("Starts with ", steps(log, log.bounds[cases]), ".")
        case EndsWith():
            return joined("Ends with ", steps(log, log.bounds[cases + 1] - 1), ".")
        case Incomplete():
            return joined(f"{condition}. Ends with ", steps(log, log.bounds[cases + 1] - 1), ".")
        case Duration():
            seconds = log.case_durations[cases]
            lasts = joined("Lasts ", lengths_of_time(seconds), ".")
            return lasts.scatter(np.flatnonzero(np.isnan(seconds)), "Has no times.")
        case Period():
            first, last = (pl.Series(d[cases]).dt.strftime("%-d %b %Y") for d in case_days(log))
            return ("Runs from " + first + " to " + last + ".").fill_null("Has no times.")
        case VariantFrequency():
            return condition.sentences(cases_on_route(log)[cases])
        case HasActivity() if isinstance(condition, LacksActivity) == condition.exclude:
            events = first_in_each_case(log, events_of(log, condition.activity))[cases]
            return joined("Has ", steps(log, events), ".")
        case HasActivity():
            return pl.repeat(f"Has no {quoted(condition.activity)}.", len(cases), eager=True)
    return None


def _instance(log: EventLog, condition: Condition, cases: Ints) -> pl.Series | None:
    match condition:
        case Proven():
            return condition.evidence(log, cases)
        case Rework():
            return _repeats(log, condition, cases)
        case AttributeValue() | AttributeRange():
            return _values(log, condition, cases)
        case Follows():
            return joined(f"{condition}: see ", steps(log, _followers(log, condition, cases)), ".")
    return None


def _followers(log: EventLog, condition: Follows, cases: Ints) -> Ints:
    events = condition.followers(log)
    return events[np.searchsorted(log.case[events], cases)]


def _repeats(log: EventLog, condition: Rework, cases: Ints) -> pl.Series:
    counts = np.isin(log.case, cases, kind="table")
    if condition.activity is not None:
        counts &= events_of(log, condition.activity)
    events = np.flatnonzero(counts)
    table = pl.DataFrame({"case": log.case[events], "step": log.activity[events], "at": events})
    repeats = table.group_by("case", "step").agg(times=pl.len(), last=pl.col("at").max())
    repeats = repeats.sort("case", "times", "step", descending=[False, True, False])
    most = repeats[np.searchsorted(repeats["case"].to_numpy(), cases)]
    last = most["last"].to_numpy()
    times = ("” occurs ", most["times"], " times, the last as ")
    return joined("“", step_names(log, last), *times, steps(log, last), ".")


def _values(log: EventLog, condition: AttributeValue | AttributeRange, cases: Ints) -> pl.Series:
    column = column_values(log, condition.column)
    rows = pl.Series(cases)
    if len(column) != log.n_cases:
        if isinstance(condition, AttributeValue):
            holds = condition.holds(column)
        else:
            holds = within(column.cast(pl.Float64).to_numpy(), condition.min, condition.max)
        rows = pl.Series(first_in_each_case(log, holds)[cases]).replace(-1, None)
    shown = column.gather(rows).cast(pl.String)
    shown = shown.str.strip_suffix(".0") if column.dtype.is_numeric() else "“" + shown + "”"
    return joined(f"{quoted(condition.column)} is ", shown.fill_null("empty"), ".")
