"""Kohonen's self-organising map, trained in batches: all cases move all nodes at once."""

import numpy as np

from .partition import NearestCentre
from .space import Cloud

_ROUNDS = 25
_LAST_REACH = 0.3  # in nodes: at the end a node follows its own cases, hardly its neighbours'


def self_organising_map(cloud: Cloud, side: int) -> NearestCentre:
    """Nodes row by row. They start on the plane of the two main axes, so no seed is needed."""
    grid = np.indices((side, side)).reshape(2, -1).T
    apart = ((grid[:, None] - grid) ** 2).sum(axis=2)
    mean = np.average(cloud.points, axis=0, weights=cloud.counts)
    centred = (cloud.points - mean) * np.sqrt(cloud.counts / cloud.counts.sum())[:, None]
    variances, axes = np.linalg.eigh(centred.T @ centred)
    plane = (axes * np.sqrt(np.maximum(variances, 0))).T[::-1][:2]
    nodes = mean + (4 * grid[:, : len(plane)] / (side - 1) - 2) @ plane
    points = cloud.points.astype(np.float32)
    for reach in np.geomspace(max(side / 4, 1), _LAST_REACH, _ROUNDS):
        closeness = points @ nodes.T.astype(np.float32)
        closeness -= (nodes**2).sum(axis=1, dtype=np.float32) / 2
        sums, sizes = cloud.sums(closeness.argmax(axis=1), len(nodes))
        pull = np.exp(np.maximum(-apart / (2 * reach**2), -100))
        total = pull @ sizes
        is_pulled = total > 1e-9
        nodes[is_pulled] = (pull @ sums)[is_pulled] / total[is_pulled, None]
    return NearestCentre(nodes)
