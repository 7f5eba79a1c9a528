"""A workpaper: the same contents as a report, a workbook and a manifest, in one zip."""

import platform
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from ..errors import not_found
from ..formatting import counted, day
from ..mining.case import one_case
from ..writing.excel_file import write_excel
from .contents import Section, Table
from .fingerprints import row_fingerprints
from .html_report import html_report
from .pack import FINGERPRINTS, FORMAT_VERSION, LABELS, REPORT, WORKBOOK, PackFile, write_pack
from .sections.outline import sections_of
from .work import Work

if TYPE_CHECKING:
    import pandas as pd

_LIBRARIES = (
    *("casetrail", "numpy", "polars", "scipy", "scikit-learn", "xgboost", "xgboost-cpu"),
    *("pygraphviz", "XlsxWriter"),
)


def installed_versions() -> dict[str, str]:
    versions = {"Python": platform.python_version()}
    for name in _LIBRARIES:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:  # a computer has one of the two XGBoosts
            continue
    return versions


@dataclass(frozen=True, eq=False, repr=False)
class Workpaper:
    work: Work
    versions: Mapping[str, str]
    label_file: bytes | None = None  # travels with the pack
    notices: tuple[str, ...] = ()  # on what was taken from the workspace

    def __repr__(self) -> str:
        return f"<Workpaper: {self.contents_in_words()}>"

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        return sections_of(self.work, self.versions)

    @cached_property
    def tables(self) -> dict[str, Table]:
        """Those that have rows, by name."""
        return {t.name: t for section in self.sections for t in section.tables if t.rows}

    @property
    def byline(self) -> str:
        recipe = self.work.recipe
        at = datetime.fromisoformat(recipe.prepared_at).astimezone(UTC)
        by = f" by {recipe.prepared_by}" if recipe.prepared_by else ""
        return f"Prepared{by} on {day(at)} at {at:%H:%M} UTC, with Casetrail."

    def contents_in_words(self) -> str:
        recipe, tally = self.work.recipe, self.work.review.tally
        if recipe.case is not None:
            return f"case {recipe.case} alone"
        return (
            f"{counted(self.work.log.n_cases, 'case')} in scope, "
            f"{counted(tally.key_items, 'key item')}, {counted(len(self.work.hits.rules), 'rule')} "
            f"and {counted(len(recipe.samples), 'sample')}"
        )

    def table(self, name: str) -> "pd.DataFrame":
        """One of the workbook's sheets, such as "Key items"."""
        import pandas as pd

        if name not in self.tables:
            raise not_found("table", name, self.tables)
        return pd.DataFrame(self.tables[name].rows, columns=list(self.tables[name].columns))

    @cached_property
    def html(self) -> bytes:
        return html_report(self.work.recipe.title, self.byline, self.sections)

    @cached_property
    def workbook(self) -> bytes:
        notes = [("Title", self.work.recipe.title), ("Title", self.byline)]
        for section in self.sections:
            cuts = (t.remark for t in section.tables if t.total > len(t.rows))
            notes += [(section.title, text) for text in (*section.statements, *cuts)]
        sheets = {name: table.as_frame() for name, table in self.tables.items()}
        file = BytesIO()
        write_excel(
            sheets | {"Notes": pl.DataFrame(notes, ["Section", "Note"], orient="row")}, file
        )
        return file.getvalue()

    @cached_property
    def fingerprints(self) -> bytes:
        whole, case = self.work.whole, self.work.recipe.case
        return row_fingerprints(whole if case is None else one_case(whole, whole.case_index(case)))

    def results(self) -> dict[str, Any]:
        """The part of the manifest that `verify` recomputes."""
        return {
            "statements": {s.title: list(s.statements) for s in self.sections if s.statements},
            "maps": {p.title: p.caption for section in self.sections for p in section.pictures},
            "tables": {name: table.as_json() for name, table in self.tables.items()},
        }

    def save(self, file: PackFile) -> None:
        """Write the zip."""
        members = {REPORT: self.html, WORKBOOK: self.workbook, FINGERPRINTS: self.fingerprints}
        if self.label_file is not None:
            members[LABELS] = self.label_file
        manifest = {
            "format": FORMAT_VERSION,
            "versions": dict(self.versions),
            "hashes": {name: sha256(content).hexdigest() for name, content in members.items()},
            "recipe": asdict(self.work.recipe),
            "results": self.results(),
        }
        packed = BytesIO()
        write_pack(manifest, members, packed)
        if isinstance(file, str | PathLike):
            Path(file).write_bytes(packed.getbuffer())
        else:
            file.write(packed.getbuffer())
