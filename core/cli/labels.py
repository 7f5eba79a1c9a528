"""Where a command takes its labels from, beyond the log's own column."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..features.labelling import LabelFile, read_label_file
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
        if self == NO_LABEL_OPTIONS:
            return log
        # Slow to import, and most commands are given no labels.
        from ..workspace.label_sources import with_labels
        from ..workspace.store import Workspace
        from ..workspace.verdicts import Verdicts

        source: LabelFile | Verdicts | None = None
        if self.label_file:
            source = read_label_file(self.label_file)
            notice(source.match_in_words(log, self.file_column))
        elif self.label_verdicts:
            source = Verdicts.of_files(Workspace.default(), files, log, report)
        column, value = self.file_column, self.label_value
        return with_labels(log, source, column=column, value=value, blank_is_no=self.blank_is_no)


NO_LABEL_OPTIONS = LabelOptions()
