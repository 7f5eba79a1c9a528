"""Other libraries' estimators as bytes, in formats that run no code when they are read."""

import json
import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import numpy as np

from ...errors import InputError

# Beyond what skops trusts by itself: scikit-learn's estimators and NumPy's arrays.
_TRUSTED = ["sklearn.tree._tree.Tree"]
# skops would build any estimator, and some read files: a `CountVectorizer`, for one.
_SAVED = ("RandomForestClassifier", "DecisionTreeClassifier", "Tree")


def library_of(value: object) -> str | None:
    library = type(value).__module__.partition(".")[0]
    return library if library in ("sklearn", "xgboost") else None


def estimator_bytes(estimator: Any) -> bytes:
    if library_of(estimator) == "xgboost":
        return bytes(estimator.save_raw("json"))
    from skops.io import dumps

    return bytes(dumps(estimator))


def read_booster(content: bytes) -> Any:
    from xgboost import Booster, __version__

    if not content.startswith(b'{"'):
        raise ValueError("not XGBoost's JSON")
    # An older XGBoost may read a newer one's trees without complaint, and score them wrongly.
    major, minor = json.loads(content)["version"][:2]
    if [major, minor] > [int(part) for part in __version__.split(".")[:2]]:
        raise InputError(
            f"This model was saved with XGBoost {major:d}.{minor:d}, and {__version__} is "
            "installed here. Update XGBoost to use it."
        )
    return Booster(model_file=bytearray(content))


def read_estimator(content: bytes) -> Any:
    from sklearn.exceptions import InconsistentVersionWarning
    from skops.io import loads

    with ZipFile(BytesIO(content)) as archive:
        json.loads(archive.read("schema.json"), object_hook=_check_class)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InconsistentVersionWarning)
        estimator = loads(content, trusted=_TRUSTED)
    for tree in _trees(estimator):
        _check(tree, estimator.n_features_in_)
    return estimator


def _check_class(node: dict[str, Any]) -> None:
    is_plain = node.get("__module__", "builtins") in ("builtins", "numpy")
    if not is_plain and node["__class__"] not in _SAVED:
        raise ValueError("a class that no model holds")


def _trees(estimator: Any) -> Iterator[Any]:
    if hasattr(estimator, "tree_"):
        yield estimator.tree_
    for member in getattr(estimator, "estimators_", ()):
        yield from _trees(member)


def _check(tree: Any, n_features: int) -> None:
    """scikit-learn follows a tree's links without looking where they lead."""
    if not 0 < tree.node_count <= tree.capacity:
        raise ValueError("a tree lacks nodes")
    splits = np.flatnonzero(tree.children_left != -1)
    children = np.array([tree.children_left[splits], tree.children_right[splits]])
    features = tree.feature[splits]
    leads_on = (children > splits) & (children < tree.node_count)
    if not (leads_on & (features >= 0) & (features < n_features)).all():
        raise ValueError("a tree's links lead nowhere")
