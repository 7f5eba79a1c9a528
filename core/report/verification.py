"""What re-performing a workpaper showed."""

from dataclasses import dataclass

from ..formatting import counted, listed


@dataclass(frozen=True)
class Difference:
    part: str  # "source", "pack", or the name of a file in the pack
    text: str

    def __str__(self) -> str:
        return f"{self.part}: {self.text}"


@dataclass(frozen=True, kw_only=True)
class Verification:
    differences: tuple[Difference, ...]
    notes: tuple[str, ...]
    figures: int  # the numbers in the tables that were recomputed
    reworded: tuple[str, ...] = ()  # an example of each wording that is not this version's

    def __bool__(self) -> bool:
        return not self.differences

    @property
    def conclusion(self) -> str:
        if self.differences:
            parts = dict.fromkeys(difference.part for difference in self.differences)
            return f"Not verified. There are differences in: {listed(parts)}."
        text = (
            f"Verified. {counted(self.figures, 'figure')} were recomputed from the source and the "
            "recorded verdicts. The report, the workbook and the manifest agree with them."
        )
        if self.reworded:
            text += (
                " Some wording is not this version's, and is listed: the figures in it were "
                "compared, but its words were not re-performed."
            )
        return text
