"""The software that a workpaper was made with."""

import platform
from functools import cache
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

_LIBRARIES = (
    *("casetrail", "numpy", "polars", "scipy", "scikit-learn", "xgboost", "xgboost-cpu"),
    *("pygraphviz", "XlsxWriter"),
)


def installed_versions() -> dict[str, str]:
    versions = {"Python": platform.python_version()}
    for name in _LIBRARIES:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:  # a computer has one of the two XGBoosts
            continue
    return versions | {"casetrail's code": _code_digest()}


@cache
def _code_digest() -> str:
    """Tells apart two copies with one version number, which may word a sentence differently."""
    files = sorted(Path(__file__).resolve().parents[1].rglob("*.py"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
