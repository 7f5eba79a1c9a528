"""A recipe carried out on its files. Writing a workpaper and verifying one both start here."""

from dataclasses import dataclass

from ..amounts import require_settled_amounts
from ..audit.rules.hits import Hits, find_hits
from ..conditions.filtering import Filtered, in_scope
from ..features.labelling import label_by_column, label_by_file, read_label_file
from ..log import EventLog
from ..progress import Progress
from ..reading.report import ImportReport
from ..reading.sources import Source
from ..scoring.ranking import rank_cases
from ..scoring.saving.saved_model import SavedModel
from ..workspace.history import Entry, Standings, standings
from ..workspace.review import Review
from ..workspace.verdict_labels import label_by_verdicts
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


def carry_out(
    recipe: Recipe,
    whole: EventLog,
    report: ImportReport,
    *,
    label_file: Source | None,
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


def _labelled(log: EventLog, recipe: Recipe, file: Source | None, verdicts: Verdicts) -> EventLog:
    labelling = recipe.labelling
    value, blank_is_no = labelling.value, labelling.blank_is_no
    if file:
        table, column = read_label_file(file), labelling.column
        return label_by_file(log, table, column=column, value=value, blank_is_no=blank_is_no)
    if labelling.by_verdicts:
        log = label_by_verdicts(log, verdicts)
    if value is None and not blank_is_no:
        return log
    return label_by_column(log, value=value, blank_is_no=blank_is_no)
