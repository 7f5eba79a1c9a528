"""The clustering methods by name, and the choice among them."""

from dataclasses import dataclass

from ...errors import InputError, not_found
from ...features.encoding import Encoding
from ...formatting import counted, listed
from .partition import DISTANCES
from .space import categories

SIDE = 25
MOST_SIDE = 40
MOST_SEGMENTS = 1000
MOST_LEVELS = 3
PER_LEVEL = 5

_FEW_CASES = 2000


@dataclass(frozen=True)
class Clusterer:
    title: str
    about: str
    sample_size: int
    takes: tuple[str, ...] = ("segments", "levels")


CLUSTERERS = {
    "kmeans": Clusterer("k-means", "Groups around averages. Fast at any size.", 50_000),
    "kmedians": Clusterer(
        "k-medians", "Groups around medians, which extremes do not move.", 15_000
    ),
    "kprototypes": Clusterer("k-prototypes", "For numbers mixed with categories.", 30_000),
    "som": Clusterer(
        "Self-organising map", "A grid on which similar cases lie close.", 30_000, ("side",)
    ),
    "gmm": Clusterer("Gaussian mixture", "Groups that may be tight or wide.", 15_000),
    "dbscan": Clusterer(
        "DBSCAN", "Dense groups of any shape, and outliers.", 3000, ("distance", "radius")
    ),
    "hdbscan": Clusterer(
        "HDBSCAN", "Dense groups of differing density, and outliers.", 3000, ("distance",)
    ),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None leaves a choice to the log."""

    method: str | None = None
    segments: int | None = None  # with several levels, at each split
    levels: int | None = None
    side: int | None = None
    distance: str | None = None
    radius: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method is not None and self.method not in CLUSTERERS:
            raise not_found("method", self.method, CLUSTERERS)
        if self.distance is not None and self.distance not in DISTANCES:
            raise not_found("distance", self.distance, DISTANCES)
        for name, least, most in (
            ("segments", 2, MOST_SEGMENTS),
            ("levels", 1, MOST_LEVELS),
            ("side", 2, MOST_SIDE),
            ("seed", 0, 2**32 - 1),
        ):
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise InputError(f"Give {name} as a number from {least} to {most:,}, not {value}.")
        if self.radius is not None and not 0 < self.radius < float("inf"):
            raise InputError(f"Give a radius above 0, not {self.radius}.")
        if (self.segments or PER_LEVEL) ** (self.levels or 1) > MOST_SEGMENTS:
            raise InputError(
                f"That makes more than the limit of {MOST_SEGMENTS:,} segments. "
                "Ask for fewer levels, or fewer segments at each."
            )
        for name in ("segments", "levels", "side", "distance", "radius"):
            takes = CLUSTERERS[self.method or "kmeans"].takes
            if getattr(self, name) is not None and name not in takes:
                able = [method for method, own in CLUSTERERS.items() if name in own.takes]
                raise InputError(f"The setting {name} needs the method {listed(able, 'or')}.")


def choose_method(encoding: Encoding) -> tuple[str, str]:
    """A method for these cases, and why."""
    features = encoding.features
    kinds = sum(
        any(features[flag].kind == "has_value" for flag in flags) for flags in categories(features)
    )
    numbers = sum(feature.unit != "flag" for feature in features)
    cases = counted(encoding.n_cases, "case")
    if kinds and 3 * kinds >= numbers:
        return "kprototypes", (
            f"the {cases} have {counted(kinds, 'column')} of categories beside "
            f"{counted(numbers, 'number')}, and a category has no average"
        )
    if encoding.n_cases <= _FEW_CASES:
        return "kmedians", (
            f"most features are numbers, and among only {cases} a few extremes would pull an "
            "average away"
        )
    return "kmeans", f"most features are numbers, and it stays fast with {cases}"
