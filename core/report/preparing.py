"""Gathering what a workpaper needs, from files and from the workspace."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from hashlib import sha256

from ..audit.rules.rule import Rule, rules_as_toml
from ..conditions.condition import Condition
from ..conditions.vocabulary import filters_as_toml
from ..formatting import counted, listed, quoted, shortened
from ..progress import Progress, unwatched
from ..reading.importer import File, import_log
from ..reading.settings import ReadSettings
from ..reading.sources import Source, check_file, sources_of
from ..scoring.methods import DEFAULT_METHOD
from ..scoring.ranking import DEFAULT_SEED
from ..scoring.saving.model_file import load_model
from ..workspace.history import Entry
from ..workspace.rules import stored_rules
from ..workspace.samples import Samples
from ..workspace.store import LogEntry, StoredFile, StoredLog, Workspace
from ..workspace.verdict_labels import LABEL_COLUMN
from ..workspace.verdicts import Verdicts
from .one_case import VERDICT_LABELS, verdicts_as_label_file, without_labels
from .recipe import Labelling, Recipe, RecordedSample
from .versions import installed_versions
from .work import carry_out
from .workpaper import Workpaper

DEFAULT_TOP = 20
_STEPS_A_CASE = 5000


@dataclass(frozen=True, kw_only=True)
class _Found:
    """A log with what the workspace holds on it."""

    stored: StoredLog  # its id is empty if the workspace has not stored this reading
    history: tuple[Entry, ...] = ()
    notices: tuple[str, ...] = ()


def make_workpaper(
    source: StoredLog | File | Sequence[File],
    mapping: ReadSettings | None = None,
    *,
    cases: File | None = None,
    filters: Iterable[Condition] = (),
    rules: Iterable[Rule] | None = None,
    method: str = DEFAULT_METHOD,
    seed: int = DEFAULT_SEED,
    fit_on: Iterable[Condition] = (),
    model: File | None = None,
    label_file: File | None = None,
    labelling: Labelling | None = None,
    case: str | None = None,
    top: int = DEFAULT_TOP,
    title: str = "",
    prepared_by: str = "",
    workspace: Workspace | None = None,
    progress: Progress = unwatched,
) -> Workpaper:
    """The workpaper on a log, with the verdicts, rules and samples that the workspace has on it.

    `rules` take the place of the stored ones. With `case`, it is about that case alone.
    """
    workspace, labelling = workspace or Workspace.default(), labelling or Labelling()
    if isinstance(source, StoredLog):
        others = (entry for entry in workspace.entries() if entry.sha256 == source.sha256)
        found = _Found(
            stored=source,
            history=Verdicts(workspace, source).history(),
            notices=tuple(_samples_left_out(workspace, others, source)),
        )
    else:
        found = _read(sources_of(source), mapping or ReadSettings(), cases, workspace, progress)
    stored, history, notices = found.stored, found.history, list(found.notices)
    if rules is None:
        rules = stored_rules(workspace, stored.id) if stored.id else ()
    label_name = Source.of(label_file).name if label_file else VERDICT_LABELS
    if label_file:
        check_file(Source.of(label_file))
    labels = Source.of(label_file).path.read_bytes() if label_file else None
    if case is not None:
        if labelling.by_verdicts:
            labels, labelling = (
                verdicts_as_label_file(history, case),
                replace(labelling, column=LABEL_COLUMN),
            )
        history = tuple(entry for entry in history if entry.case_id == case)
    if labels is not None:
        file = StoredFile(label_name, sha256(labels).hexdigest(), len(labels))
        labelling = replace(labelling, file=file, is_withheld=case is not None)
    saved = load_model(Source.of(model).path) if model else None
    subject = stored.name if case is None else f"case {case}"
    files, case_file = stored.files, stored.case_file
    if case is not None:  # a query may name other cases
        files = tuple(replace(file, origin="") for file in files)
        case_file = case_file and replace(case_file, origin="")
    recipe = Recipe(
        title=title.strip() or f"Workpaper: {shortened(subject, 150)}",
        prepared_by=prepared_by.strip(),
        prepared_at=datetime.now(UTC).isoformat(timespec="seconds"),
        files=files,
        case_table=case_file,
        settings=stored.report.asked,
        labelling=labelling,
        filters=filters_as_toml(filters),
        method=saved.card.method if saved else method,
        seed=saved.card.seed if saved else seed,
        fit_on=filters_as_toml(fit_on),
        model=described(model) if model else None,
        top=top,
        case=case,
        rules=rules_as_toml(rules),
        samples=recorded_samples(workspace, stored) if stored.id and case is None else (),
        history=history,
        fits_on_a_sample=True,
        steps_a_case=_STEPS_A_CASE,
    )
    work = carry_out(
        recipe, stored.log, stored.report, label_file=labels, model=saved, progress=progress
    )
    if labelling.is_withheld and (bare := without_labels(work, progress)):
        work, labels = bare, None
    elif labelling.is_withheld:
        notices.append(
            "The score rests on other cases' labels, which are not in the pack. To verify it, "
            "give the label file with --labels."
        )
    return Workpaper(work, installed_versions(), labels, tuple(notices))


def recorded_samples(workspace: Workspace, stored: StoredLog) -> tuple[RecordedSample, ...]:
    """All that were ever drawn, oldest first, so that none can be dropped for its result."""
    samples = Samples(workspace, stored)
    return tuple(
        RecordedSample(entry=one, errors=samples.errors(one), results=tuple(samples.history(one)))
        for one in reversed(samples.entries())
    )


def described(file: File) -> StoredFile:
    source = Source.of(file)
    check_file(source)
    return StoredFile(source.name, source.sha256(), source.path.stat().st_size, source.origin)


def _read(
    sources: list[Source],
    settings: ReadSettings,
    cases: File | None,
    workspace: Workspace,
    progress: Progress,
) -> _Found:
    files, case_file = tuple(map(described, sources)), described(cases) if cases else None
    hashes = sorted(file.sha256 for file in files)
    known = [e for e in workspace.entries() if sorted(f.sha256 for f in e.files) == hashes]
    if known and settings == ReadSettings() and not cases:
        stored = workspace.open(known[0].id)
        notices = ["Used the log as it was last read in the workspace."]
    else:
        log, report = import_log(sources, settings, cases=cases, progress=progress)
        stored = StoredLog(
            id="",
            name=listed((file.name for file in files), most=2),
            files=files,
            case_file=case_file,
            stored_at="",
            n_cases=log.n_cases,
            n_events=log.n_events,
            lifecycle=settings.lifecycle,
            log=log,
            report=report,
        )
        alike = (entry.id for entry in known if _is_same_reading(workspace, entry, stored))
        stored, notices = replace(stored, id=next(alike, "")), []
    if not known:
        return _Found(stored=stored, notices=("The workspace has no verdicts on this log.",))
    history = Verdicts(workspace, stored).history()
    if not history:
        column = listed(map(quoted, stored.log.roles.case)) or "the row"
        notices.append(f"The workspace has no verdicts on this log with {column} as the case id.")
    notices += _samples_left_out(workspace, known, stored)
    return _Found(stored=stored, history=history, notices=tuple(notices))


def _samples_left_out(
    workspace: Workspace, readings: Iterable[LogEntry], stored: StoredLog
) -> Iterator[str]:
    others = (workspace.log_folder(entry.id) for entry in readings if entry.id != stored.id)
    if left_out := sum(len(list(folder.glob("samples/*"))) for folder in others):
        yield (
            f"Left out: {counted(left_out, 'sample')} drawn from this source as read with other "
            "settings. For those, give the same settings, or open that log on the Load page."
        )


def _is_same_reading(workspace: Workspace, entry: LogEntry, read: StoredLog) -> bool:
    def outline(log: LogEntry) -> object:
        files = [file and file.sha256 for file in (*log.files, log.case_file)]
        return files, log.n_cases, log.n_events

    return outline(entry) == outline(read) and workspace.open(entry.id).settings == read.settings
