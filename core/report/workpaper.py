"""A workpaper: the same contents as a report, a workbook and a manifest, in one zip."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from hashlib import sha256
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import not_found
from ..formatting import counted, shortened
from ..mining.case import one_case
from .contents import Section, Table
from .documents import Documents
from .fingerprints import row_fingerprints
from .manifest import contents_as_json
from .pack import FINGERPRINTS, FORMAT_VERSION, LABELS, REPORT, WORKBOOK, PackFile, write_pack
from .sections.outline import sections_of
from .work import Work

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Workpaper:
    work: Work
    versions: Mapping[str, str]
    label_file: bytes | None = None  # travels with the pack, unless the recipe withholds it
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
        return Documents(self.work.recipe, ()).byline

    def contents_in_words(self) -> str:
        recipe, tally = self.work.recipe, self.work.review.tally
        if recipe.case is not None:
            return f"case {shortened(recipe.case)} alone"
        return (
            f"{counted(self.work.log.n_cases, 'case')} in scope, "
            f"{counted(tally.key_items, 'key item')}, {counted(len(self.work.hits.rules), 'rule')} "
            f"and {counted(len(recipe.samples), 'sample')}"
        )

    @property
    def unfinished(self) -> list[str]:
        """The work that a reader would find incomplete."""
        if self.work.recipe.case is not None:
            return []
        items = self.work.review.tally.outcomes["open"]
        cases = sum(evaluation.pending for _, evaluation in self.work.samples)
        return [
            *([f"{counted(items, 'key item')} with no outcome"] if items else []),
            *([f"{counted(cases, 'case')} of a sample with no result"] if cases else []),
        ]

    def table(self, name: str) -> "pd.DataFrame":
        """One of the workbook's sheets, such as "Key items"."""
        import pandas as pd

        if name not in self.tables:
            raise not_found("table", name, self.tables)
        return pd.DataFrame(self.tables[name].rows, columns=list(self.tables[name].columns))

    @cached_property
    def html(self) -> bytes:
        return Documents(self.work.recipe, self.sections).report()

    @cached_property
    def workbook(self) -> bytes:
        return Documents(self.work.recipe, self.sections).workbook()

    @cached_property
    def fingerprints(self) -> bytes:
        whole, case = self.work.whole, self.work.recipe.case
        return row_fingerprints(whole if case is None else one_case(whole, whole.case_index(case)))

    def save(self, file: PackFile) -> None:
        """Write the zip."""
        members = {REPORT: self.html, WORKBOOK: self.workbook, FINGERPRINTS: self.fingerprints}
        if self.label_file is not None and not self.work.recipe.labelling.is_withheld:
            members[LABELS] = self.label_file
        manifest = {
            "format": FORMAT_VERSION,
            "versions": dict(self.versions),
            "hashes": {name: sha256(content).hexdigest() for name, content in members.items()},
            "recipe": asdict(self.work.recipe),
            **contents_as_json(self.sections),
        }
        packed = BytesIO()
        write_pack(manifest, members, packed)
        if isinstance(file, str | PathLike):
            Path(file).write_bytes(packed.getbuffer())
        else:
            file.write(packed.getbuffer())
