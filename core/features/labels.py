"""A log's label column as one answer a case, however people wrote it."""

import numpy as np
import polars as pl

from ..arrays import Floats
from ..errors import InputError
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
    if log.roles.label is None:
        raise InputError(
            "This log has no label to learn from. Name the column that marks known findings, "
            "on the Load page or with --label."
        )
    written = log.attributes[log.roles.label].cast(pl.String)
    meanings = _meanings(written.name, written.unique().drop_nulls().sort().to_list())
    labels = written.replace_strict(meanings, default=None, return_dtype=pl.Float64).to_numpy()
    highest = np.asarray(np.fmax.reduceat(labels, log.bounds[:-1]))
    torn = np.flatnonzero(highest > np.fmin.reduceat(labels, log.bounds[:-1]))
    if len(torn):
        raise InputError(
            f"The label {quoted(written.name)} says both yes and no within "
            f"{counted(len(torn), 'case')}, such as {quoted(log.case_ids[int(torn[0])])}. "
            "Give each case one label; its other rows may stay blank."
        )
    return highest


def labels_to_learn_from(log: EventLog) -> Floats:
    """`case_labels`, if both classes have enough cases for a model."""
    labels = case_labels(log)
    yes, no = int((labels == 1).sum()), int((labels == 0).sum())
    if min(yes, no) >= FEWEST_OF_A_CLASS:
        return labels
    blanks = " A blank counts as unknown, not as no." if not no and yes < log.n_cases else ""
    problem = "too few to learn from" if yes and no else "so there is nothing to tell apart"
    raise InputError(
        f"The label {quoted(str(log.roles.label))} says yes for {counted(yes, 'case')} and no for "
        f"{no:,}, {problem}.{blanks} Label at least {FEWEST_OF_A_CLASS} cases each way, or rank "
        "with Isolation Forest, which needs no labels."
    )


def _meanings(column: str, values: list[str]) -> dict[str, float]:
    words = {value: _word(value) for value in values}
    # Beside "normal", any other word names a kind of finding.
    names_kinds = "normal" in words.values()
    unclear = [value for value, word in words.items() if word not in _MEANINGS]
    if unclear and not names_kinds:
        raise InputError(
            f"The label {quoted(column)} holds {listed(map(quoted, unclear))}, which is neither "
            "yes nor no. Write 1/0, yes/no or true/false, and leave unknown cases blank; or "
            "choose another column as the label."
        )
    return {value: _MEANINGS.get(word, 1.0) for value, word in words.items()}


def _word(value: str) -> str:
    word = value.strip().casefold().removesuffix(".0")
    return word if word.startswith("-") else word.replace("_", " ").replace("-", " ")
