"""A pack's recorded contents beside the recomputed ones.

Every figure, case, verdict and user's text must agree. Our own wording must too, if the same code
made the pack. Otherwise a heading, a sentence or a drawing may differ as long as what it states
does not, and it is listed.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ..formatting import quoted, shortened
from .compare_maps import is_drawn_alike, map_differences, shows_as_much
from .compare_sentences import contradicts, paired_sentences, words_of
from .compare_values import ABSENT, is_same, mismatch
from .contents import Cell, Picture, Section, Table

_Part = TypeVar("_Part")
_Columns = dict[str, list[Cell]]


@dataclass
class Comparison:
    """Each `of_` method returns the recorded part, with recomputed values in place of wrong ones.

    That is what the pack's report and workbook should show.
    """

    is_same_code: bool
    differences: list[str] = field(default_factory=list)
    in_drawings: list[str] = field(default_factory=list)
    figures: int = 0  # the recorded numbers that were compared
    reworded: dict[object, str] = field(default_factory=dict)  # an example of each kind

    def of_sections(
        self, recorded: Sequence[Section], recomputed: Sequence[Section]
    ) -> tuple[Section, ...]:
        theirs, ours = ({s.title: s for s in each} for each in (recorded, recomputed))
        if self.is_same_code and _layout(recorded) != _layout(recomputed):
            self.differences.append("Its sections or tables are not laid out as they were made.")
        pairs = self._paired("", theirs, ours, lambda a, b: _names(a) == _names(b))
        return tuple(self._of_section(a or Section(title), b) for title, a, b in pairs if b)

    def _of_section(self, theirs: Section, ours: Section) -> Section:
        title = shortened(theirs.title)
        is_right = self._agree(title, list(theirs.statements), list(ours.statements))
        tables = self._paired(
            f"{title} › ",
            {table.name: table for table in theirs.tables},
            {table.name: table for table in ours.tables if table.rows},
            lambda a, b: len(a.rows) == len(b.rows) and a.layout == b.layout,
        )
        pictures = self._paired(
            f"{title} › ",
            {picture.title: picture for picture in theirs.pictures},
            {picture.title: picture for picture in ours.pictures},
            lambda a, b: True,
        )
        return Section(
            theirs.title,
            theirs.statements if is_right else ours.statements,
            tuple(self._of_table(a, b) if a else b for _, a, b in tables if b),
            tuple(self._of_picture(a, b) if a else b for _, a, b in pictures if b),
        )

    def _of_picture(self, theirs: Picture, ours: Picture) -> Picture:
        title = shortened(theirs.title)
        if not is_drawn_alike(theirs, ours):
            faults = map_differences(theirs, ours)
            if self.is_same_code:
                faults = faults or ["it is not drawn as it was made."]
            self.in_drawings += [f"The map {quoted(title)}: {fault}" for fault in faults]
            if not (self.is_same_code or shows_as_much(theirs, ours)):
                self.reworded[title] = (
                    f"The map {quoted(title)} shows other parts of the process than this version "
                    "would. The counts on it were compared, but not those in its caption."
                )
                return theirs
        is_right = self._agree(title, [theirs.caption], [ours.caption])
        return theirs if is_right else replace(theirs, caption=ours.caption)

    def _of_table(self, theirs: Table, ours: Table) -> Table:
        name = shortened(theirs.name)
        are_facts = theirs.layout == "facts", ours.layout == "facts"
        sizes = (len(theirs.rows), theirs.total), (len(ours.rows), ours.total)
        if all(are_facts):
            facts = self._of_columns(name, _facts(theirs), _facts(ours), ours)
            rows: list[tuple[Cell, ...]] = [(item, value) for item, (value,) in facts.items()]
            return replace(theirs, rows=rows, total=len(rows))
        if any(are_facts) or sizes[0] != sizes[1]:
            place = 0 if len(theirs.rows) != len(ours.rows) else 1
            self._differs(f"{name} › number of rows", sizes[0][place], sizes[1][place])
            return ours
        columns = self._of_columns(name, _columns(theirs), _columns(ours), ours)
        rows = list(zip(*columns.values(), strict=True))
        return replace(theirs, columns=tuple(columns), rows=rows)

    def _of_columns(self, name: str, theirs: _Columns, ours: _Columns, table: Table) -> _Columns:
        def place(heading: str, row: int) -> str:
            if table.layout == "facts":
                return f"{name} › {shortened(heading)}"
            first = next((cell for cell in table.rows[row] if isinstance(cell, str)), "")
            about = f" ({shortened(first)})" if first else ""
            return f"{name} › row {row + 1}{about} › {shortened(heading)}"

        worded = {id(cells) for heading, cells in ours.items() if heading in table.worded}

        def is_renamed(a: list[Cell], b: list[Cell]) -> bool:
            is_text = id(b) in worded and not any(type(cell) in (int, float) for cell in a)
            return is_text or all(map(is_same, a, b))

        right: _Columns = {}
        pairs = self._paired(f"{name} › ", theirs, ours, is_renamed, lambda b: id(b) in worded)
        for heading, recorded, recomputed in pairs:
            if recomputed is None:
                continue
            right[heading] = cells = list(recorded or recomputed)
            self.figures += sum(type(cell) in (int, float) for cell in recorded or ())
            for row, (one, other) in enumerate(zip(cells, recomputed, strict=True)):
                if is_same(one, other):
                    continue
                if id(recomputed) in worded and isinstance(one, str) and isinstance(other, str):
                    if self._agree(place(heading, row), one.split("\n"), other.split("\n")):
                        continue
                else:
                    self._differs(place(heading, row), one, other)
                cells[row] = other
        return right

    def _agree(self, place: str, theirs: list[str], ours: list[str]) -> bool:
        """Whether these sentences of ours say the same."""
        known = len(self.differences)
        for one, other in paired_sentences(theirs, ours):
            if self.is_same_code or contradicts(one, other):
                self._differs(place, one or ABSENT, other or ABSENT)
            else:
                self._reworded(place, one, other)
        if self.is_same_code and theirs != ours and len(self.differences) == known:
            self._differs(place, " ".join(theirs), " ".join(ours))
        return len(self.differences) == known

    def _paired(
        self,
        place: str,
        theirs: Mapping[str, _Part],
        ours: Mapping[str, _Part],
        is_renamed: Callable[[_Part, _Part], bool],
        may_be_new: Callable[[_Part], bool] = lambda part: False,
    ) -> Iterator[tuple[str, _Part | None, _Part | None]]:
        """Each name with its recorded and its recomputed part, in the recorded order."""
        left = {name: part for name, part in ours.items() if name not in theirs}
        for name, part in theirs.items():
            if name in ours:
                yield name, part, ours[name]
                continue
            now = next((other for other in left if is_renamed(part, left[other])), None)
            if now is None or self.is_same_code:
                self.differences.append(f"{place}{shortened(name)}: it was added.")
                yield name, part, None
            else:
                self._reworded(f"{place}a heading", name, now)
                yield name, part, left.pop(now)
        for name, part in left.items():
            if may_be_new(part) and not self.is_same_code:
                self._reworded(f"{place}a heading", "", name)
            else:
                self.differences.append(f"{place}{shortened(name)}: it is missing.")
                yield name, None, part

    def _differs(self, place: str, recorded: object, recomputed: object) -> None:
        self.differences.append(mismatch(place, recorded, recomputed))

    def _reworded(self, place: str, one: str, other: str) -> None:
        then, now = (f"“{shortened(text, 400)}”" if text else "nothing" for text in (one, other))
        example = f"{place}: it says {then}; this version says {now}."
        self.reworded.setdefault((words_of(one), words_of(other)), example)


def _names(section: Section) -> list[str]:
    return [table.name for table in section.tables if table.rows]


def _layout(sections: Sequence[Section]) -> list[object]:
    return [
        (section.title, t.name, t.columns, t.printed, t.layout, dict(t.looks))
        for section in sections
        for t in section.tables
        if t.rows
    ]


def _facts(table: Table) -> _Columns:
    return {str(item): [value] for item, value in table.rows}


def _columns(table: Table) -> _Columns:
    return dict(zip(table.columns, map(list, zip(*table.rows, strict=True)), strict=True))
