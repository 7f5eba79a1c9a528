"""All that a workpaper is computed from, apart from the files: what people chose and recorded."""

from dataclasses import dataclass
from datetime import datetime

from ..audit.rules.rule import Rules, parse_rules
from ..conditions.filtering import Filters
from ..conditions.vocabulary import parse_filters
from ..errors import InputError
from ..reading.settings import ReadSettings
from ..scoring.methods import method_named
from ..workspace.history import Entry
from ..workspace.samples import Result, SampleEntry
from ..workspace.store import StoredFile
from .json_types import typed
from .pack import NOT_A_PACK

MOST_SAMPLES = 100
LONGEST_TITLE = 200


@dataclass(frozen=True, kw_only=True)
class Labelling:
    """Where labels come from, beyond the log's own column."""

    file: StoredFile | None = None
    column: str | None = None  # of that file
    by_verdicts: bool = False
    value: str | None = None
    blank_is_no: bool = False
    is_withheld: bool = False  # the file names other cases, so it is not in a one-case pack


@dataclass(frozen=True, kw_only=True)
class RecordedSample:
    entry: SampleEntry
    errors: dict[str, float]  # as they count now, also those that were entered as outcomes
    results: tuple[Result, ...]  # all that was ever entered with the sample


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Filters and rules are kept as the TOML that their files hold."""

    title: str
    prepared_by: str
    prepared_at: str
    files: tuple[StoredFile, ...]
    case_table: StoredFile | None
    settings: ReadSettings
    labelling: Labelling
    filters: str
    method: str
    seed: int
    fit_on: str
    model: StoredFile | None
    top: int
    case: str | None  # the only case that is reported on
    rules: str
    samples: tuple[RecordedSample, ...]
    history: tuple[Entry, ...]
    # Format 1 did not record these, and always worked as their defaults say.
    fits_on_a_sample: bool = False  # if the log is large
    steps_a_case: int | None = None  # the most that are listed

    def __post_init__(self) -> None:
        method_named(self.method)
        datetime.fromisoformat(self.prepared_at)
        if self.steps_a_case is not None and self.steps_a_case < 1:
            raise InputError("The number of steps to list is 1 or more.")
        if self.top < 0:
            raise InputError("The number of top cases to list is 0 or more.")
        if max(len(self.title), len(self.prepared_by)) > LONGEST_TITLE:
            raise InputError(f"A title or a name holds at most {LONGEST_TITLE} characters.")
        if len(self.samples) > MOST_SAMPLES:
            raise InputError(f"A workpaper holds at most {MOST_SAMPLES} samples.")

    @classmethod
    def from_json(cls, values: object) -> "Recipe":
        """The values come from elsewhere, so each must have the type of its field."""
        try:
            recipe: Recipe = typed(cls, values)
        except InputError as error:
            raise InputError(f"The workpaper's settings cannot be used. {error}") from error
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(NOT_A_PACK) from error
        return recipe

    @property
    def scope_filters(self) -> Filters:
        return parse_filters(self.filters.encode()) if self.filters else ()

    @property
    def fit_on_filters(self) -> Filters:
        return parse_filters(self.fit_on.encode()) if self.fit_on else ()

    @property
    def parsed_rules(self) -> Rules:
        return parse_rules(self.rules.encode()) if self.rules else ()
