"""The same log with other labels: from any column, by a chosen value, or from a separate file."""

from dataclasses import dataclass, replace
from os import PathLike

import numpy as np
import polars as pl

from ..arrays import Floats
from ..errors import InputError, not_found
from ..formatting import counted, listed, quoted
from ..log import EventLog
from ..memo import per_log
from ..naming import unused_name
from ..reading.case_ids import case_ids
from ..reading.formats.grid import NoHeaderError
from ..reading.headings import candidates
from ..reading.settings import ReadSettings
from ..reading.sources import Source
from ..reading.stack import read_files
from ..reading.table import Table, as_text
from .labels import label_column, labels_in_column, read_labels, refuse_conflicts

_MOST_VALUES = 200


@per_log
def label_by_column(
    log: EventLog, column: str | None = None, *, value: str | None = None, blank_is_no: bool = False
) -> EventLog:
    """Labelled by `column`, or by its own label. Where `value` marks a finding, others do not."""
    column = label_column(log) if column is None else column
    if column not in log.attributes.columns:
        raise not_found("column", column, log.attributes.columns)
    if column == log.roles.label and value is None and not blank_is_no:
        return log
    return with_case_labels(log, column, labels_in_column(log, column, value), blank_is_no)


@per_log
def columns_like_labels(log: EventLog) -> list[str]:
    """The log's own label, then the other columns with few values."""
    few = (column.name for column in log.attributes if column.n_unique() <= _MOST_VALUES)
    return list(dict.fromkeys(filter(None, (log.roles.label, *few))))


@dataclass(frozen=True, eq=False)
class LabelFile:
    """A table of case ids with their labels."""

    table: Table

    def key(self, log: EventLog) -> tuple[str, ...]:
        """The columns that hold the case id."""
        headings = {name.casefold(): name for name in self.table.cells.columns}
        own = tuple(headings.get(name.casefold(), "") for name in log.roles.case)
        if own and all(own):
            return own
        names = self.table.cells.columns
        return ((candidates("case", names) or candidates("id", names) or names)[0],)

    def columns(self, log: EventLog) -> list[str]:
        """Those that could be the label, the likeliest first."""
        others = [name for name in self.table.cells.columns if name not in self.key(log)]
        return list(dict.fromkeys((*candidates("label", others), *others)))

    def written(self, log: EventLog, column: str | None = None) -> pl.Series:
        """The label of each row, as the file has it."""
        cells, others = self.table.cells, self.columns(log)
        if column is not None:
            return as_text(cells[self.table.column(column)])
        if len(others) > 1 and not candidates("label", others):
            raise InputError(
                f"The label file has the columns {listed(map(quoted, others))}. Say which is the "
                "label with --label."
            )
        self.check(log)
        return as_text(cells[others[0]])

    def positions(self, log: EventLog) -> pl.Series:
        """Each row's case in the log; null where the log lacks it."""
        ids = case_ids(self.table.cells, self.key(log)).cast(pl.String)
        positions = ids.cast(pl.Enum(log.case_ids), strict=False).to_physical().cast(pl.Int64)
        if not positions.count():
            raise InputError(
                f"No id in the label file's column {listed(map(quoted, self.key(log)))} is a case "
                f"of this log, whose ids look like {quoted(log.case_ids[0])}. Give that column the "
                "log's heading, and write the ids as the log does."
            )
        return positions

    def check(self, log: EventLog) -> None:
        """Refuses a file that can label no case of this log."""
        if not self.columns(log):
            raise InputError("The label file has only case ids. Add a column with their labels.")
        self.positions(log)

    def match_in_words(self, log: EventLog, column: str | None = None) -> str:
        positions = self.positions(log)
        labels = quoted(self.written(log, column).name)
        text = (
            f"Labels: {labels} in {quoted(self.table.files[0])}, "
            f"for {positions.drop_nulls().n_unique():,} of "
            f"{counted(log.n_cases, 'case')}."
        )
        if strangers := positions.null_count():
            text += f" Left out for naming no case of this log: {counted(strangers, 'row')}."
        return text


def read_label_file(file: "str | PathLike[str] | Source") -> LabelFile:
    source = Source.of(file)
    try:
        table = read_files([source], ReadSettings(rows_are_cases=True))
    except NoHeaderError as error:
        raise InputError(
            "The label file needs a header row and two columns: the case id and its label. "
            "To a list of known frauds, add a column named fraud with 1 in every row."
        ) from error
    except InputError as error:
        raise InputError(
            f"The label file cannot be read as a table of case ids and their labels. {error}"
        ) from error
    if len(faulty := table.origin.drop_nulls("fault")):
        raise InputError(
            f"Row {faulty['source_row'][0]:,} of the label file does not fit its header. Fix it."
        )
    return LabelFile(table)


def label_by_file(
    log: EventLog,
    file: "LabelFile | str | PathLike[str]",
    *,
    column: str | None = None,
    value: str | None = None,
    blank_is_no: bool = False,
) -> EventLog:
    """Labelled by a table with a case id and a label. A case that it leaves out is unknown."""
    file = file if isinstance(file, LabelFile) else read_label_file(file)
    return _by_file(log, file, column, value, blank_is_no)


@per_log
def _by_file(
    log: EventLog, file: LabelFile, column: str | None, value: str | None, blank_is_no: bool
) -> EventLog:
    written, positions = file.written(log, column), file.positions(log)
    said = read_labels(written, value)[positions.is_not_null().to_numpy()]
    cases = positions.drop_nulls().to_numpy()
    highest, lowest = np.full((2, log.n_cases), np.nan)
    np.fmax.at(highest, cases, said)
    np.fmin.at(lowest, cases, said)
    refuse_conflicts(written.name, log.case_ids.gather(np.flatnonzero(highest > lowest)))
    # A column of the log with the same heading is most likely the same answer.
    same = [name for name in log.attributes.columns if name.casefold() == written.name.casefold()]
    log = replace(log, roles=replace(log.roles, outcomes=(*log.roles.outcomes, *same)))
    return with_case_labels(
        log, unused_name(written.name, log.attributes.columns), highest, blank_is_no
    )


def with_case_labels(log: EventLog, name: str, labels: Floats, blank_is_no: bool) -> EventLog:
    """A label that the log had becomes an outcome, so that no model reads it."""
    of_cases = pl.Series(name, labels, nan_to_null=True).cast(pl.Int64)
    column = (of_cases.fill_null(0) if blank_is_no else of_cases).gather(log.case)
    outcomes = dict.fromkeys((*log.roles.outcomes, log.roles.label))
    return replace(
        log,
        attributes=pl.DataFrame(log.attributes.to_dict() | {name: column}),
        roles=replace(
            log.roles, label=name, outcomes=tuple(one for one in outcomes if one and one != name)
        ),
    )
