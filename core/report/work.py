"""A recipe carried out on its files. Writing a workpaper and verifying one both start here."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from ..amounts import require_settled_amounts
from ..audit.rules.hits import Hits, find_hits
from ..audit.sampling.evaluation import Evaluation, evaluate_sample
from ..audit.sampling.sample import Sample
from ..audit.sampling.selection import draw_sample
from ..conditions.filtering import Filtered, in_scope
from ..features.labelling import LabelFile, read_label_file
from ..log import EventLog
from ..progress import Progress
from ..reading.report import ImportReport
from ..reading.sources import Source
from ..scoring.ranking import rank_cases
from ..scoring.saving.saved_model import SavedModel
from ..workspace.history import Entry, Standings, standings
from ..workspace.label_sources import with_labels
from ..workspace.review import Review
from ..workspace.verdicts import Verdicts
from .recipe import Recipe


@dataclass(frozen=True, kw_only=True, eq=False)
class Work:
    recipe: Recipe
    whole: EventLog  # as it was read
    report: ImportReport
    scoped: Filtered
    model: SavedModel | None
    review: Review
    hits: Hits

    @property
    def log(self) -> EventLog:
        return self.scoped.log

    @cached_property
    def samples(self) -> list[tuple[Sample, Evaluation]]:
        """Each of the recipe's, drawn again from its plan."""
        recorded = self.recipe.samples
        drawn = (draw_sample(self.whole.where(*s.entry.filters), s.entry.plan) for s in recorded)
        return [
            (sample, evaluate_sample(sample, one.errors))
            for sample, one in zip(drawn, recorded, strict=True)
        ]


def carry_out(
    recipe: Recipe,
    whole: EventLog,
    report: ImportReport,
    *,
    label_file: bytes | None,
    model: SavedModel | None,
    progress: Progress,
) -> Work:
    require_settled_amounts(whole)
    verdicts = _RecordedVerdicts(recipe.history)
    labelled = _labelled(whole, recipe, label_file, verdicts)
    scoped = in_scope(labelled, recipe.scope_filters)
    if recipe.case is not None:
        scoped.log.case_index(recipe.case)
    progress(0.1, "Checking the rules")
    hits = find_hits(labelled, recipe.parsed_rules, recipe.scope_filters)
    if model:
        ranking = model.rank(scoped.log, progress=progress)
    else:
        ranking = rank_cases(
            scoped.log,
            method=recipe.method,
            seed=recipe.seed,
            fit_on=recipe.fit_on_filters,
            in_full=not recipe.fits_on_a_sample,
            progress=progress,
        )
    review = Review(ranking, verdicts)
    return Work(
        recipe=recipe,
        whole=whole,
        report=report,
        scoped=scoped,
        model=model,
        review=review,
        hits=hits,
    )


class _RecordedVerdicts(Verdicts):
    """A workpaper's own history, to be read like a workspace's."""

    def __init__(self, history: tuple[Entry, ...]) -> None:
        self._history = history

    def history(self) -> tuple[Entry, ...]:
        return self._history

    def standings(self) -> Standings:
        return standings(self._history)


def _labelled(log: EventLog, recipe: Recipe, file: bytes | None, verdicts: Verdicts) -> EventLog:
    labelling = recipe.labelling
    source: LabelFile | Verdicts | None = verdicts if labelling.by_verdicts else None
    if labelling.file:
        with TemporaryDirectory(prefix="casetrail-") as folder:
            (path := Path(folder) / "labels").write_bytes(file or b"")
            source = read_label_file(Source(path, labelling.file.name))
    return with_labels(
        log,
        source,
        column=labelling.column,
        value=labelling.value,
        blank_is_no=labelling.blank_is_no,
    )
