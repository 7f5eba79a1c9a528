"""Re-performance: the workpaper is made again from the source, and set beside the pack."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..formatting import counted, listed, quoted, shortened
from ..log import EventLog
from ..mining.case import one_case
from ..progress import Progress, unwatched
from ..reading.importer import File, import_log
from ..reading.sources import Source, sources_of
from ..scoring.saving.model_file import load_model
from ..workspace.store import StoredFile
from .compare_reports import report_differences
from .compare_values import value_differences
from .compare_workbooks import workbook_differences
from .fingerprints import changed_rows
from .pack import (
    FINGERPRINTS,
    LABELS,
    MANIFEST,
    NOT_A_PACK,
    REPORT,
    WORKBOOK,
    Pack,
    PackFile,
    read_pack,
)
from .preparing import described
from .recipe import Recipe
from .work import carry_out
from .workpaper import Workpaper, installed_versions

MOST_NAMED = 25  # differences in each part
_MANIFEST_PARTS = {"format", "versions", "hashes", "recipe", "results"}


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

    def __bool__(self) -> bool:
        return not self.differences

    @property
    def conclusion(self) -> str:
        if self.differences:
            parts = dict.fromkeys(difference.part for difference in self.differences)
            return f"Not verified. There are differences in: {listed(parts)}."
        return (
            f"Verified. {counted(self.figures, 'figure')} were recomputed from the source and the "
            "recorded verdicts. The report, the workbook and the manifest agree with them."
        )


def verify_workpaper(
    pack: PackFile,
    source: File | Sequence[File],
    *,
    cases: File | None = None,
    model: File | None = None,
    progress: Progress = unwatched,
) -> Verification:
    """True if nothing differs. The workspace plays no part."""
    opened = read_pack(pack)
    recipe, versions = Recipe.from_json(opened.manifest.get("recipe")), _versions(opened)
    logs = _matched(sources_of(source), recipe.files)
    case_table = _required(cases, recipe.case_table, "case table", "--cases")
    model_file = _required(model, recipe.model, "saved model", "--model")
    given = [*zip(logs, recipe.files, strict=True), (case_table, recipe.case_table)]
    changes = list(_changed_files([*given, (model_file, recipe.model)]))
    found = {"source": changes, "pack": _named(_pack_differences(opened, recipe))}
    figures, is_other_source = 0, bool(changes)
    try:
        log, report = import_log(logs, recipe.settings, cases=case_table, progress=progress)
        if is_other_source and FINGERPRINTS in opened.members:
            changes += _changed_rows(log, recipe, opened.members[FINGERPRINTS], report.files)
        with TemporaryDirectory(prefix="casetrail-") as folder:
            labels = _label_file(opened, recipe, Path(folder))
            saved = load_model(model_file.path) if model_file else None
            work = carry_out(recipe, log, report, label_file=labels, model=saved, progress=progress)
        paper = Workpaper(work, versions)
        progress(0.95, "Comparing the figures")
        found |= _content_differences(opened, paper, is_same_source=not is_other_source)
        cells = (cell for table in paper.tables.values() for row in table.rows for cell in row)
        figures = sum(type(cell) in (int, float) for cell in cells)
    except InputError as error:
        if not any(found.values()):  # nothing is known to differ, so this is no finding
            raise InputError(f"The workpaper cannot be re-performed. {error}") from error
        found["pack"].append(f"Its figures cannot be recomputed from these files. {error}")
    return Verification(
        differences=tuple(Difference(part, text) for part in found for text in found[part]),
        notes=tuple(_version_notes(versions)),
        figures=figures,
    )


def _content_differences(
    pack: Pack, paper: Workpaper, *, is_same_source: bool
) -> dict[str, list[str]]:
    members = pack.members
    found = {MANIFEST: _named(value_differences(pack.manifest.get("results"), paper.results()))}
    found[MANIFEST] += _named(
        f"{quoted(name)} was added." for name in pack.manifest if name not in _MANIFEST_PARTS
    )
    if REPORT in members:
        found[REPORT] = _named(report_differences(members[REPORT], paper.html))
    if WORKBOOK in members:
        found[WORKBOOK] = _named(workbook_differences(members[WORKBOOK], paper.workbook))
    if is_same_source and members.get(FINGERPRINTS, paper.fingerprints) != paper.fingerprints:
        found[FINGERPRINTS] = ["They are not those of the source's rows."]
    return found


def _named(differences: Iterable[str]) -> list[str]:
    first = list(islice(differences, MOST_NAMED + 1))
    return first if len(first) <= MOST_NAMED else [*first[:-1], "More differs than is named here."]


def _versions(pack: Pack) -> dict[str, str]:
    versions = pack.manifest.get("versions")
    if not isinstance(versions, dict) or not all(isinstance(v, str) for v in versions.values()):
        raise InputError(NOT_A_PACK)
    return versions


def _version_notes(recorded: Mapping[str, str]) -> Iterator[str]:
    others = [
        f"{name} {shortened(recorded[name], 20)} (here {now})"
        for name, now in installed_versions().items()
        if recorded.get(name, now) != now
    ]
    if others:
        yield (
            f"The workpaper was made with other versions: {listed(others, most=20)}. Scores and "
            "wording can differ between versions; if they do, verify with the recorded ones."
        )


def _matched(sources: list[Source], recorded: tuple[StoredFile, ...]) -> list[Source]:
    """In the recorded order and under the recorded names, whatever they are called now."""
    if len(sources) != len(recorded):
        names = listed(quoted(file.name) for file in recorded)
        raise InputError(f"The workpaper was made from {names}. Give just those as the log.")
    left = [(described(source), source) for source in sources]
    placed: dict[int, Source] = {}
    for key in ("sha256", "name", ""):  # the last lets any file take a place that is left
        for place, file in enumerate(recorded):
            wanted = vars(file).get(key)
            match = next((pair for pair in left if vars(pair[0]).get(key) == wanted), None)
            if match and place not in placed:
                placed[place] = Source(match[1].path, file.name)
                left.remove(match)
    return [placed[place] for place in range(len(recorded))]


def _required(
    given: File | None, recorded: StoredFile | None, what: str, option: str
) -> Source | None:
    if recorded and not given:
        raise InputError(
            f"The workpaper was made with the {what} {quoted(recorded.name)}. "
            f"Give it with {option}."
        )
    if given and not recorded:
        raise InputError(f"The workpaper was made without a {what}. Leave out {option}.")
    return Source(Source.of(given).path, recorded.name) if given and recorded else None


def _changed_files(pairs: Iterable[tuple[Source | None, StoredFile | None]]) -> Iterator[str]:
    for source, recorded in pairs:
        if source and recorded and (now := described(source)) != recorded:
            yield (
                f"{quoted(recorded.name)} is not the recorded file: it has {now.size:,} bytes and "
                f"SHA-256 {now.sha256}, not {recorded.size:,} and {recorded.sha256}."
            )


def _changed_rows(
    log: EventLog, recipe: Recipe, fingerprints: bytes, names: tuple[str, ...]
) -> list[str]:
    if recipe.case is not None:
        log = one_case(log, log.case_index(recipe.case))
    return changed_rows(log, fingerprints, names) or [
        "No step that the workpaper rests on differs, so any change is in another row or column, "
        "or in how the file is written."
    ]


def _pack_differences(pack: Pack, recipe: Recipe) -> Iterator[str]:
    hashes = pack.manifest.get("hashes")
    if not isinstance(hashes, dict):
        raise InputError(NOT_A_PACK)
    labels = recipe.labelling.file
    expected = [REPORT, WORKBOOK, FINGERPRINTS, *([LABELS] if labels else [])]
    for name in expected:
        if name not in pack.members:
            yield f"{name} is missing."
        elif (actual := sha256(pack.members[name]).hexdigest()) != hashes.get(name):
            yield f"{name} does not have the SHA-256 that the manifest records."
        elif labels and name == LABELS and actual != labels.sha256:
            yield f"{name} is not the recorded label file."
    for name in (*pack.strangers, *(name for name in pack.members if name not in expected)):
        yield f"{quoted(name)} was added. It is no part of the workpaper, and was not used."


def _label_file(pack: Pack, recipe: Recipe, folder: Path) -> Source | None:
    if not (recorded := recipe.labelling.file):
        return None
    (path := folder / "labels").write_bytes(pack.members.get(LABELS, b""))
    return Source(path, recorded.name)
