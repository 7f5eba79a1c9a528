"""A log's label column as one answer a case, however people wrote it."""

from unicodedata import normalize

import numpy as np
import polars as pl

from ..arrays import Floats
from ..errors import InputError, not_found
from ..formatting import counted, listed, quoted
from ..log import EventLog
from ..memo import per_log

FEWEST_OF_A_CLASS = 5

_YES = (
    *("1", "true", "t", "yes", "y", "ja", "oui", "si", "sí", "sim", "positive"),
    *("fraud", "fraudulent", "anomaly", "anomalous", "suspicious", "finding", "key item"),
)
_NO = (
    *("0", "false", "f", "no", "n", "nein", "nee", "non", "não", "negative"),
    *("normal", "nominal", "legit", "legitimate", "genuine", "clean", "ok"),
    *("no fraud", "not fraud", "non fraud", "nonfraud", "not a key item"),
)
_UNKNOWN = ("", "?", "unknown", "unsure", "pending", "na", "n/a", "nan", "null")
_MEANINGS = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0) | dict.fromkeys(_UNKNOWN, np.nan)


@per_log
def case_labels(log: EventLog) -> Floats:
    """1 for a finding, 0 for a case known to be none, NaN where the label is blank."""
    return labels_in_column(log, label_column(log))


def labels_to_learn_from(log: EventLog) -> Floats:
    """`case_labels`, if both classes have enough cases for a model."""
    labels = case_labels(log)
    yes, no = int((labels == 1).sum()), int((labels == 0).sum())
    if min(yes, no) >= FEWEST_OF_A_CLASS:
        return labels
    blanks = (
        " A blank counts as unknown, unless you count blanks as no on the Models page or with "
        "--blank-is-no."
    )
    problem = "too few to learn from" if yes and no else "so there is nothing to tell apart"
    raise InputError(
        f"The label {quoted(str(log.roles.label))} says yes for {counted(yes, 'case')} and no for "
        f"{no:,}, {problem}.{blanks if not no and 0 < yes < log.n_cases else ''} Label at least "
        f"{FEWEST_OF_A_CLASS} cases each way, or use the default ranking, which needs no labels."
    )


def label_column(log: EventLog) -> str:
    if log.roles.label is None:
        raise InputError(
            "This log has no label to learn from. Name the column that marks known findings, "
            "on the Load page or with --label."
        )
    return log.roles.label


def labels_in_column(log: EventLog, column: str, finding: str | None = None) -> Floats:
    """One label a case, from any of its rows that has one."""
    labels = read_labels(log.attributes[column], finding)
    highest = np.asarray(np.fmax.reduceat(labels, log.bounds[:-1]))
    torn = np.flatnonzero(highest > np.fmin.reduceat(labels, log.bounds[:-1]))
    refuse_conflicts(column, log.case_ids.gather(torn))
    return highest


def read_labels(written: pl.Series, finding: str | None = None) -> Floats:
    """1, 0 or NaN for each cell. Where `finding` is the value for yes, any other is no."""
    written = written.cast(pl.String)
    words = {value: _word(value) for value in written.unique().drop_nulls().sort()}
    meanings = (
        _usual_meanings(written.name, words)
        if finding is None
        else _chosen_meanings(written.name, words, finding)
    )
    return written.replace_strict(meanings, default=None, return_dtype=pl.Float64).to_numpy()


def values_read_as_yes(values: pl.Series) -> list[str]:
    """Those that mark a finding unless one is chosen. Empty where that is not clear."""
    try:
        return values.cast(pl.String).filter(read_labels(values) == 1).to_list()
    except InputError:
        return []


def refuse_conflicts(column: str, case_ids: pl.Series) -> None:
    if len(case_ids):
        raise InputError(
            f"The label {quoted(column)} says both yes and no within "
            f"{counted(len(case_ids), 'case')}, such as {quoted(case_ids[0])}. "
            "Give each case one label; its other rows may stay blank."
        )


def _usual_meanings(column: str, words: dict[str, str]) -> dict[str, float]:
    # Beside "normal", any other word names a kind of finding.
    names_kinds = "normal" in words.values()
    unclear = [value for value, word in words.items() if word not in _MEANINGS]
    if unclear and not names_kinds:
        raise InputError(
            f"The label {quoted(column)} holds {listed(map(quoted, unclear))}, which is neither "
            "yes nor no. Say which value marks a finding, on the Models page or with "
            "--label-value. Or write 1/0, yes/no or true/false, and leave unknown cases blank."
        )
    return {value: _MEANINGS.get(word, 1.0) for value, word in words.items()}


def _chosen_meanings(column: str, words: dict[str, str], finding: str) -> dict[str, float]:
    if (chosen := _word(finding)) not in words.values():
        raise not_found(f"value of {quoted(column)}", finding, words)
    meanings = dict.fromkeys(_UNKNOWN, np.nan) | {chosen: 1.0}
    return {value: meanings.get(word, 0.0) for value, word in words.items()}


def _word(value: str) -> str:
    """
    >>> _word(" Normal."), _word("1.0"), _word("not_fraud")
    ('normal', '1', 'not fraud')
    """
    word = normalize("NFKC", value).strip().casefold().removesuffix(".0").removesuffix(".")
    return word if word.startswith("-") else word.replace("_", " ").replace("-", " ")
