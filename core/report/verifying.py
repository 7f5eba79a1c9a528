"""Re-performance: the workpaper is made again from the source, and set beside the pack."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import chain, islice

from ..errors import InputError
from ..formatting import listed, quoted, shortened
from ..log import EventLog
from ..mining.case import one_case
from ..progress import Progress, unwatched
from ..reading.importer import File, import_log
from ..reading.sources import sources_of
from ..scoring.saving.model_file import load_model
from .compare_contents import Comparison
from .compare_reports import report_differences
from .compare_workbooks import workbook_differences
from .contents import Section
from .documents import Documents
from .fingerprints import changed_rows
from .format_1 import format_1_outline, in_format_1
from .given_files import given_files
from .json_types import typed
from .manifest import SectionOutline, recorded_sections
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
from .recipe import Recipe
from .verification import Difference, Verification
from .versions import installed_versions
from .work import carry_out
from .workpaper import Workpaper

MOST_NAMED = 25  # differences in each part
_MANIFEST_PARTS = {"format", "versions", "hashes", "recipe", "results", "outline"}


def verify_workpaper(
    pack: PackFile,
    source: File | Sequence[File],
    *,
    cases: File | None = None,
    model: File | None = None,
    labels: File | None = None,
    progress: Progress = unwatched,
) -> Verification:
    """True if nothing differs. The workspace plays no part."""
    opened = read_pack(pack)
    recipe, versions = Recipe.from_json(opened.manifest.get("recipe")), _versions(opened)
    given = given_files(recipe, sources_of(source), cases, model, labels)
    found = {"source": list(given.changes), "pack": _named(_pack_differences(opened, recipe))}
    comparison = Comparison(is_same_code=versions == installed_versions())
    try:
        log, report = import_log(
            given.logs, recipe.settings, cases=given.case_table, progress=progress
        )
        if given.changes and FINGERPRINTS in opened.members:
            found["source"] += _changed_rows(
                log, recipe, opened.members[FINGERPRINTS], report.files
            )
        label_file = given.labels.path.read_bytes() if given.labels else opened.members.get(LABELS)
        saved = load_model(given.model.path) if given.model else None
        work = carry_out(recipe, log, report, label_file=label_file, model=saved, progress=progress)
        paper = Workpaper(work, versions)
        progress(0.95, "Comparing the figures")
        found |= _content_differences(opened, paper, comparison)
        prints = opened.members.get(FINGERPRINTS)
        if not given.changes and prints is not None and prints != paper.fingerprints:
            found[FINGERPRINTS] = ["They are not those of the source's rows."]
    except InputError as error:
        if not any(found.values()):  # nothing is known to differ, so this is no finding
            raise InputError(f"The workpaper cannot be re-performed. {error}") from error
        found["pack"].append(f"Its figures cannot be recomputed from these files. {error}")
    return Verification(
        differences=tuple(Difference(part, text) for part in found for text in found[part]),
        notes=tuple(_version_notes(versions)),
        figures=comparison.figures,
        reworded=() if comparison.is_same_code else tuple(comparison.reworded.values()),
    )


def _content_differences(
    pack: Pack, paper: Workpaper, comparison: Comparison
) -> dict[str, list[str]]:
    """The manifest is compared with the recomputed contents, and the documents with it."""
    members, ours = pack.members, paper.sections
    parts = _MANIFEST_PARTS - ({"outline"} if pack.version == 1 else set())
    added = [f"{quoted(name)} was added." for name in pack.manifest if name not in parts]
    try:
        theirs = _recorded(pack, ours)
    except (AttributeError, KeyError, TypeError, ValueError):
        return {MANIFEST: ["Its results are damaged, or parts of them were added or removed."]}
    if pack.version == 1:
        ours = tuple(in_format_1(ours, theirs))
    right = Documents(paper.work.recipe, comparison.of_sections(theirs, ours), pack.version)
    found = {MANIFEST: _named(comparison.differences + added)}
    if REPORT in members:
        in_text = report_differences(members[REPORT], right.report())
        found[REPORT] = _named(chain(comparison.in_drawings, in_text))
    if WORKBOOK in members:
        found[WORKBOOK] = _named(workbook_differences(members[WORKBOOK], right.workbook()))
    return found


def _recorded(pack: Pack, recomputed: Sequence[Section]) -> tuple[Section, ...]:
    results = pack.manifest["results"]
    if pack.version == 1:
        outline = format_1_outline(results)
    else:
        outline = typed(tuple[SectionOutline, ...], pack.manifest["outline"])
    totals = {table.name: table.total for section in recomputed for table in section.tables}
    return recorded_sections(results, outline, pack.members.get(REPORT, b""), totals)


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
            f"The workpaper was made with other versions: {listed(others, most=20)}. If scores "
            "differ, verify with the recorded ones."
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
    labels = None if recipe.labelling.is_withheld else recipe.labelling.file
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
