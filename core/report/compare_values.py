"""Where recorded values differ from recomputed ones."""

import json
import math

from ..formatting import quoted, shortened

ABSENT = object()
_UNDER_A_CENT = 0.004
_CONTEXT = 30


def is_same(recorded: object, recomputed: object) -> bool:
    """Decimals may differ in their last digits, as they do between processors. Never by a cent.

    >>> is_same(0.1 + 0.2, 0.3), is_same(177634511.01, 177634511.0), is_same(True, 1)
    (True, False, False)
    """
    if isinstance(recomputed, float) and type(recorded) in (int, float):
        assert isinstance(recorded, int | float)
        return recomputed - _UNDER_A_CENT <= recorded <= recomputed + _UNDER_A_CENT and (
            math.isclose(recorded, recomputed, rel_tol=1e-9, abs_tol=1e-9)
        )
    return type(recorded) is type(recomputed) and recorded == recomputed


def mismatch(place: str, recorded: object, recomputed: object) -> str:
    if isinstance(recorded, str) and isinstance(recomputed, str):
        pairs = enumerate(zip(recorded, recomputed, strict=False))
        alike = next((at for at, (a, b) in pairs if a != b), min(len(recorded), len(recomputed)))
        if (cut := alike - _CONTEXT) > 0:  # or both would be shortened to the same words
            recorded, recomputed = f"…{recorded[cut:]}", f"…{recomputed[cut:]}"
    return f"{place}: has {_shown(recorded)}, recomputed {_shown(recomputed)}."


def _shown(value: object) -> str:
    if value is ABSENT or value is None:
        return "nothing"
    if isinstance(value, list | dict):
        return "a table"
    return quoted(value) if isinstance(value, str) else shortened(json.dumps(value))
