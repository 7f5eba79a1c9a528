"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches

from .formatting import listed, quoted


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and the next step."""


class ChoiceNeededError(InputError):
    """The file cannot settle one setting: a page asks for it, a command names its option."""

    def __init__(self, problem: str, *, setting: str, choices: dict[str, str]) -> None:
        self.problem = problem
        self.setting = setting
        self.choices = choices  # the setting's value -> what it would mean
        option = "--" + setting.replace("_", "-")
        offers = [
            f'"{value}"' if value == meaning else f'"{value}" ({meaning})'
            for value, meaning in choices.items()
        ]
        super().__init__(f"{problem} Say which with {option}: {listed(offers, 'or', most=12)}.")


def not_found(kind: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a name that does not exist, with the nearest one that does."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    message = f"There is no {kind} named {quoted(name)}."
    if nearest := get_close_matches(name.casefold(), by_folded, n=1):
        message += f" Did you mean {quoted(by_folded[nearest[0]])}?"
    elif by_folded:
        message += f" Choose from {listed(map(quoted, by_folded.values()), 'or', most=12)}."
    return InputError(message)
