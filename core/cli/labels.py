"""Where a command takes its labels from, beyond the log's own column."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..features.labelling import label_by_column, label_by_file, read_label_file
from ..log import EventLog
from ..reading.report import ImportReport
from ..reading.sources import Source
from .output import notice


@dataclass(frozen=True, kw_only=True)
class LabelOptions:
    label_file: Path | None = None
    file_column: str | None = None
    label_verdicts: bool = False
    label_value: str | None = None
    blank_is_no: bool = False

    def __post_init__(self) -> None:
        if self.label_verdicts and (self.label_file or self.label_value is not None):
            raise InputError("--label-by-verdicts goes with neither --labels nor --label-value.")

    def apply(self, log: EventLog, files: list[Source], report: ImportReport) -> EventLog:
        value, blank_is_no = self.label_value, self.blank_is_no
        if self.label_file:
            file = read_label_file(self.label_file)
            notice(file.match_in_words(log, self.file_column))
            return label_by_file(
                log, file, column=self.file_column, value=value, blank_is_no=blank_is_no
            )
        if self.label_verdicts:
            from ..workspace.store import Workspace
            from ..workspace.verdict_labels import label_by_verdicts
            from ..workspace.verdicts import Verdicts

            log = label_by_verdicts(log, Verdicts.of_files(Workspace.default(), files, log, report))
        if value is None and not blank_is_no:
            return log
        return label_by_column(log, value=value, blank_is_no=blank_is_no)


NO_LABEL_OPTIONS = LabelOptions()
