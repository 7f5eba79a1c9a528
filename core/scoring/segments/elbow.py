"""How well each number of segments fits: the elbow and the silhouette."""

import numpy as np
import polars as pl

from ...log import EventLog
from ...memo import per_log
from .centres import k_means, k_medians, k_prototypes
from .mixture import Mixture
from .partition import Partition, distances
from .space import Cloud, categories, profiles_of

SAMPLE_SIZE = 1500
COUNTS = range(2, 13)


def split(log: EventLog, cloud: Cloud, method: str, count: int, seed: int) -> Partition:
    """By one of the methods that are told how many segments to find."""
    if method == "kprototypes":
        return k_prototypes(cloud, count, seed, categories(profiles_of(log).encoding.features))
    if method == "gmm":
        return Mixture.learn(cloud, count, seed)
    return (k_medians if method == "kmedians" else k_means)(cloud, count, seed)


@per_log
def fit_by_count(log: EventLog, method: str, seed: int) -> pl.DataFrame:
    """`segments`, `spread` and `silhouette`, on a seeded sample.

    The spread is the mean squared distance to the centre; for k-medians, the mean L1 distance.
    """
    from sklearn.metrics import silhouette_score

    cloud = Cloud.drawn(profiles_of(log), SAMPLE_SIZE, seed)
    cases, is_l1 = cloud.each_case(), method == "kmedians"
    table = distances(cases, cases, "manhattan" if is_l1 else "euclidean")
    np.fill_diagonal(table, 0)
    rows = []
    for count in COUNTS[: len(cloud) - 1]:
        segment, centre = split(log, cloud, method, count, seed).place(cases)
        if 1 < len(np.unique(segment)) < len(cases):
            spread = (np.abs(cases - centre) ** (1 if is_l1 else 2)).sum(axis=1).mean()
            rows.append((count, spread, silhouette_score(table, segment, metric="precomputed")))
    schema = {"segments": pl.Int64, "spread": pl.Float64, "silhouette": pl.Float64}
    return pl.DataFrame(rows, schema=schema, orient="row")


def clearest_count(log: EventLog, method: str, seed: int) -> int:
    fits = fit_by_count(log, method, seed)
    return int(fits["segments"][fits["silhouette"].arg_max() or 0]) if fits.height else COUNTS[0]
