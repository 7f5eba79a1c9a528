"""Reasons from a model's own account of what each feature added to a score."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Mask, stable_order
from ..features.encoding import Encoding
from ..features.feature import Feature, Unit
from ..features.statements import statement
from ..formatting import percent
from ..side_by_side import each
from .population import Population, Spread
from .scorer import MOST_REASONS, REASON_SCHEMA

Contributions = Callable[[Ints], Floats]  # cases -> cases by features

_CASES_AT_ONCE = 4096
_LEAST_SHARE_OF_STRONGEST = 0.2  # anything weaker would pad the list
_COUNTED_EXACTLY = 1000
_COMMON = 0.1  # a value that this share of cases reach is no reason by itself
_USUAL = "Nothing stands out: its score is no higher than a typical case's."
_DIFFUSE = "No single feature sets it apart."
_VERBS = {"duration": ("last", "lasts"), "wait": ("wait", "waits")}
_TAILS: dict[Unit, tuple[str, str]] = {
    "count": ("this many or fewer", "this many or more"),
    "seconds": ("this long or shorter", "this long or longer"),
    "amount": ("this much or less", "this much or more"),
    "number": ("this value or lower", "this value or higher"),
}


def detector_reasons(
    cases: Ints,
    is_raised: Mask,
    contributions: Contributions,
    encoding: Encoding,
    population: Population,
    *,
    if_common: str = "",
) -> pl.DataFrame:
    """`feature_reasons` for the cases that score above the typical, and a word on the rest."""
    raised = cases[is_raised]
    found = feature_reasons(raised, contributions, encoding, population, if_common=if_common)
    return or_else(or_else(found, raised, _DIFFUSE), cases, _USUAL)


def feature_reasons(
    cases: Ints,
    contributions: Contributions,
    encoding: Encoding,
    population: Population,
    *,
    if_common: str = "",
) -> pl.DataFrame:
    """Rows of `REASON_SCHEMA` for the features that raised each case's score most, if any did.

    `if_common` follows a sentence about a value that many cases have, to say why it counted.
    """
    if not len(cases) or not encoding.features:
        return pl.DataFrame(schema=REASON_SCHEMA)
    batches = np.split(cases, range(_CASES_AT_ONCE, len(cases), _CASES_AT_ONCE))
    cells = len(cases) * len(encoding.features)
    strongest = np.concatenate(each(lambda at: _strongest(contributions(at)), batches, rows=cells))
    _drop_implied(strongest, cases, encoding)
    rows, places = np.nonzero(strongest >= 0)
    case, feature = cases[rows], strongest[rows, places]

    # A sentence is written once for each feature and value, however many cases share it.
    sentences: list[str | None] = []
    sentence = np.empty(len(case), dtype=np.int64)
    groups = np.split(stable_order(feature), np.cumsum(np.bincount(feature))[:-1])
    for index, group in enumerate(groups):
        values, which = np.unique(encoding.columns[index][case[group]], return_inverse=True)
        sentence[group] = len(sentences) + which
        sentences += _sentences(
            encoding.features[index], population.spreads[index], values, if_common
        )
    table = {
        "case": case,
        "sentence": pl.Series(sentences, dtype=pl.String).gather(sentence),
        "feature": pl.Series([one.name for one in encoding.features]).gather(feature),
    }
    return completed(pl.DataFrame(table)).drop_nulls("sentence")


def or_else(reasons: pl.DataFrame, cases: Ints, sentence: str) -> pl.DataFrame:
    """`reasons`, and this sentence for each of `cases` that has none."""
    rest = pl.DataFrame({"case": np.setdiff1d(cases, reasons["case"], assume_unique=True)})
    return pl.concat([reasons, completed(rest.with_columns(sentence=pl.lit(sentence)))])


def completed(reasons: pl.DataFrame) -> pl.DataFrame:
    """With blanks in the columns of `REASON_SCHEMA` that it lacks."""
    return pl.concat([pl.DataFrame(schema=REASON_SCHEMA), reasons], how="diagonal_relaxed")


def _strongest(contributions: Floats) -> Ints:
    """For each case its strongest features in order, then -1. Uses up `contributions`."""
    rows = np.arange(len(contributions))
    strongest = np.empty((len(rows), MOST_REASONS), dtype=np.int32)
    least = np.maximum(contributions.max(axis=1) * _LEAST_SHARE_OF_STRONGEST, 1e-6)
    for place in range(MOST_REASONS):
        feature = contributions.argmax(axis=1)
        strongest[:, place] = np.where(contributions[rows, feature] >= least, feature, -1)
        contributions[rows, feature] = 0
    return strongest


def _drop_implied(strongest: Ints, cases: Ints, encoding: Encoding) -> None:
    """Beside "Country is GB", "Country is not NL" says nothing."""
    flags: dict[str, list[int]] = {}
    for index, feature in enumerate(encoding.features):
        if feature.unit == "flag" and feature.column:
            flags.setdefault(feature.column, []).append(index)
    for of_one_column in flags.values():
        about_it = np.isin(strongest, of_one_column)
        rows = np.flatnonzero(about_it.sum(axis=1) > 1)
        holds = np.zeros_like(about_it[rows])
        for index in of_one_column:
            holds |= (strongest[rows] == index) & (encoding.columns[index][cases[rows], None] > 0)
        implied = about_it[rows] & ~holds & holds.any(axis=1, keepdims=True)
        strongest[rows] = np.where(implied, -1, strongest[rows])


def _sentences(
    feature: Feature, spread: Spread, values: Floats, if_common: str
) -> list[str | None]:
    at_least, at_most = spread.at_least(values), spread.at_most(values)
    peers = np.minimum(at_least, at_most)
    evidence = cache(partial(_evidence, feature, spread, feature.show(spread.median)))
    remark, common = if_common and f" {if_common}", max(_COMMON * spread.n_cases, 2)
    return [
        # A blank was scored as the typical value, which is nothing to report.
        None
        if value != value
        else statement(feature, value)
        + evidence(count, high, not value)
        + remark * (count >= common)
        for value, count, high in zip(
            values.tolist(), peers.tolist(), (at_least <= at_most).tolist(), strict=True
        )
    ]


def _evidence(
    feature: Feature, spread: Spread, typical: str, peers: int, is_high: bool, is_zero: bool
) -> str:
    total = f"{spread.n_cases:,} cases"
    share = f"{peers:,}" if peers < _COUNTED_EXACTLY else percent(peers / spread.n_cases)
    if not peers:
        return f", unlike any of the {total} that the model learned from."
    is_yes_or_no = feature.unit in ("flag", "count") and spread.values[-1] <= 1
    if is_yes_or_no or (feature.unit == "count" and is_zero and not is_high):
        return f", as in {share} of {total}."
    verb = _VERBS.get(feature.kind, ("have", "has"))[peers == 1]
    tail = _TAILS[feature.unit][is_high]
    return f"; {share} of {total} {verb} {tail} (typical: {typical})."
