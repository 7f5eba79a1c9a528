"""The files given for a re-performance, set beside those that the workpaper records."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import InputError
from ..formatting import listed, quoted
from ..reading.importer import File
from ..reading.sources import Source
from ..workspace.store import StoredFile
from .preparing import described
from .recipe import Recipe


@dataclass(frozen=True, kw_only=True)
class GivenFiles:
    """Each under its recorded name, whatever it is called now."""

    logs: list[Source]  # in the recorded order
    case_table: Source | None
    model: Source | None
    labels: Source | None
    changes: list[str]


def given_files(
    recipe: Recipe, logs: list[Source], cases: File | None, model: File | None, labels: File | None
) -> GivenFiles:
    withheld = recipe.labelling.file if recipe.labelling.is_withheld else None
    others = [
        (_required(cases, recipe.case_table, "case table", "--cases"), recipe.case_table),
        (_required(model, recipe.model, "saved model", "--model"), recipe.model),
        (_required(labels, withheld, "separate label file", "--labels"), withheld),
    ]
    matched = _matched(logs, recipe.files)
    pairs = [(now, then) for (_, now), then in zip(matched, recipe.files, strict=True)]
    pairs += [(described(source), then) for source, then in others if source and then]
    return GivenFiles(
        logs=[source for source, _ in matched],
        case_table=others[0][0],
        model=others[1][0],
        labels=others[2][0],
        changes=list(_changes(pairs)),
    )


def _matched(
    sources: list[Source], recorded: tuple[StoredFile, ...]
) -> list[tuple[Source, StoredFile]]:
    if len(sources) != len(recorded):
        names = listed(quoted(file.name) for file in recorded)
        raise InputError(f"The workpaper was made from {names}. Give just those as the log.")
    left = [(described(source), source) for source in sources]
    placed: dict[int, tuple[Source, StoredFile]] = {}
    for key in ("sha256", "name", ""):  # the last lets any file take a place that is left
        for place, file in enumerate(recorded):
            wanted = vars(file).get(key)
            match = next((pair for pair in left if vars(pair[0]).get(key) == wanted), None)
            if match and place not in placed:
                placed[place] = Source(match[1].path, file.name), match[0]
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


def _changes(pairs: list[tuple[StoredFile, StoredFile]]) -> Iterator[str]:
    for now, recorded in pairs:
        if (now.sha256, now.size) != (recorded.sha256, recorded.size):
            yield (
                f"{quoted(recorded.name)} is not the recorded file: it has {now.size:,} bytes and "
                f"SHA-256 {now.sha256}, not {recorded.size:,} and {recorded.sha256}."
            )
