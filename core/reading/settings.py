"""How to read a file: the column mapping, and what the file cannot settle."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, get_args

import tomli_w

from ..errors import InputError, not_found
from ..formatting import listed, quoted
from ..roles import CaseAmount, Lifecycle
from ..settings_files import parse_toml

Decimal = Literal[".", ","]

LIST_SETTINGS = (
    *("case", "timestamp", "start", "steps"),
    *("entities", "outcomes", "ignore", "system_accounts"),
)
PINNED_ROLES = (
    *("case", "activity", "timestamp", "start", "steps"),
    *("resource", "amount", "currency", "transition", "label"),
)
_FLAGS = ("rows_are_cases", "merge_activities")
_CHOICES = {
    "lifecycle": get_args(Lifecycle),
    "case_amount": get_args(CaseAmount),
    "decimal": get_args(Decimal),
}
_DECIMAL_WORDS = {"point": ".", "dot": ".", "comma": ","}


@dataclass(frozen=True, kw_only=True)
class ReadSettings:
    """`None` asks for a guess. An empty value says that the file has no such column.

    >>> ReadSettings(case="Order", amount="").case
    ('Order',)
    """

    case: tuple[str, ...] | None = None  # several columns make a composite id
    activity: str | None = None
    timestamp: tuple[str, ...] | None = None  # one column, or a date and a time of day
    start: tuple[str, ...] | None = None
    resource: str | None = None
    amount: str | None = None
    currency: str | None = None
    transition: str | None = None
    label: str | None = None
    outcomes: tuple[str, ...] | None = None
    entities: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    system_accounts: tuple[str, ...] | None = None

    rows_are_cases: bool = False
    steps: tuple[str, ...] | None = None  # the date columns of a table with one row a case
    case_key: str | None = None  # the case table's id column
    sheet: str | None = None
    case_sheet: str | None = None  # the sheet of the case table
    object_type: str | None = None

    encoding: str | None = None
    date_format: str | None = None
    decimal: Decimal | None = None
    timezone: str | None = None
    case_amount: CaseAmount | None = None
    lifecycle: Lifecycle = "fold"
    merge_activities: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            value = field.default if value is None else _checked(field.name, value)
            object.__setattr__(self, field.name, value)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "ReadSettings":
        known = [field.name for field in fields(cls)]
        for name in values:
            if name not in known:
                raise not_found("setting", name, known)
        return cls(**values)

    def to_dict(self) -> dict[str, Any]:
        """The settings that differ from the defaults."""
        defaults = asdict(ReadSettings())
        return {name: value for name, value in asdict(self).items() if value != defaults[name]}

    @classmethod
    def from_toml(cls, content: bytes) -> "ReadSettings":
        return cls.from_dict(parse_toml(content, "The mapping"))

    def to_toml(self) -> str:
        return tomli_w.dumps(self.to_dict())


def _checked(name: str, value: Any) -> Any:
    if name in LIST_SETTINGS:
        value = [value] if isinstance(value, str) else value
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
            raise InputError(f"The setting {name} takes a name or a list of names, in quotes.")
        return tuple(dict.fromkeys(filter(None, value)))
    if not isinstance(value, bool if name in _FLAGS else str):
        wanted = "true or false" if name in _FLAGS else "text in quotes"
        raise InputError(f"The setting {name} takes {wanted}.")
    if name in _CHOICES:
        value = _DECIMAL_WORDS.get(str(value).lower(), str(value).lower())
        if value not in _CHOICES[name]:
            choices = listed(map(quoted, _CHOICES[name]), "or")
            raise InputError(f"--{name.replace('_', '-')} takes {choices}, not {quoted(value)}.")
    return value


def revised(asked: ReadSettings, shown: ReadSettings, chosen: Mapping[str, Any]) -> ReadSettings:
    """The settings after a user has seen `shown` in a form and submitted `chosen`.

    Columns that the form showed stay as shown. What it left empty, and lists that the user did
    not touch, go on being guessed.
    """
    after = ReadSettings.from_dict(chosen)
    values = asked.to_dict()
    for name in chosen:
        value, before = getattr(after, name), getattr(shown, name)
        if (value or None) != (before or None) or (value and name in PINNED_ROLES):
            values[name] = value
    for name in (*PINNED_ROLES, "outcomes", "entities"):
        if isinstance(value := values.get(name), tuple):
            values[name] = tuple(column for column in value if column not in after.ignore)
        elif value in after.ignore:
            values[name] = ""
    return ReadSettings.from_dict(values)
