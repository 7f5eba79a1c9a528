"""A workpaper on one case, which may go to someone who must not learn of the others."""

from contextlib import suppress
from dataclasses import replace
from io import BytesIO

import numpy as np
import polars as pl

from ..errors import InputError
from ..progress import Progress
from ..workspace.history import Entry, standings
from ..workspace.verdict_labels import LABEL_COLUMN
from .recipe import Labelling
from .work import Work, carry_out

VERDICT_LABELS = "verdict-labels.parquet"


def verdicts_as_label_file(history: tuple[Entry, ...], case: str) -> bytes:
    """Parquet, which keeps any case id as it is. `case` is there even if nothing is labelled."""
    labels = {case: None} | {name: one.label for name, one in standings(history).items()}
    table = {"case_id": list(labels), LABEL_COLUMN: list(labels.values())}
    schema = {"case_id": pl.String(), LABEL_COLUMN: pl.Boolean()}
    pl.DataFrame(table, schema).cast({LABEL_COLUMN: pl.Int64}).write_parquet(file := BytesIO())
    return file.getvalue()


def without_labels(work: Work, progress: Progress) -> Work | None:
    """The same work done without its label file, unless that changes a score or a rule's hits."""
    recipe = replace(work.recipe, labelling=Labelling())
    with suppress(InputError):  # the method, a filter or a rule needs the labels
        bare = carry_out(
            recipe, work.whole, work.report, label_file=None, model=work.model, progress=progress
        )
        if np.array_equal(bare.review.ranking.scores, work.review.ranking.scores) and (
            np.array_equal(bare.hits.marks, work.hits.marks)
        ):
            return bare
    return None
