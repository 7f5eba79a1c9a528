"""The trees of Liu, Ting and Zhou's Isolation Forest, as plain arrays.

Nodes are numbered as in a heap: the root is 1, and node `n` has the children `2n` (values up to
the threshold) and `2n + 1`. A tree is at most 8 deep, so the way to a leaf fits in one byte, its
path: a bit for each turn, padded with zeros.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints, Mask, run_starts, stable_order
from ...features.measures import Column

DEPTH = 8
PATHS = 2**DEPTH
LEAF = -1

Bytes = NDArray[np.uint8]
EVERY_PATH = np.arange(PATHS, dtype=np.uint8)

_FEW_CASES = 8
_CASES_AT_ONCE = 2**18
_TRIES = (1, 2, 4, 8, 16, 32)


@dataclass(frozen=True, eq=False)
class IsolationTrees:
    """Each array is trees by nodes."""

    feature: Ints  # or LEAF
    threshold: Floats
    size: Ints  # how many cases of the tree's sample reached the node

    @classmethod
    def grow(cls, matrix: Floats, samples: Ints, random: np.random.Generator) -> "IsolationTrees":
        """`matrix` is cases by features, and `samples` has at most 256 of its rows for each tree.

        All trees grow together, a level at a time.
        """
        (n_trees, sample_size), width = samples.shape, 2 * PATHS
        feature = np.full(n_trees * width, LEAF, dtype=np.int32)
        threshold = np.zeros(n_trees * width)
        size = np.zeros(n_trees * width, dtype=np.int16)
        rows = samples.ravel()
        node = np.arange(len(rows)) // sample_size * width + 1
        size[1::width] = sample_size
        for _ in range(int(np.ceil(np.log2(sample_size))) if matrix.size else 0):
            for nodes, chosen, low, high in _varying(matrix, rows, node, size[node] > 1, random):
                feature[nodes] = chosen
                drawn = low + random.random(len(nodes)) * (high - low)
                threshold[nodes] = np.minimum(drawn, np.nextafter(high, low))
            splits = feature[node] != LEAF
            rows, node = rows[splits], node[splits]
            node = node + node % width + (matrix[rows, feature[node]] > threshold[node])
            size += np.bincount(node, minlength=len(size))
            order = stable_order(node)
            rows, node = rows[order], node[order]
        return cls(*(array.reshape(n_trees, width) for array in (feature, threshold, size)))

    def walk(self, matrix: Floats) -> Bytes:
        """`paths` for the rows of a matrix. Quicker where cases are few."""
        flat = np.ascontiguousarray(matrix).ravel()
        row_starts = np.arange(len(matrix)) * matrix.shape[1]
        tree_starts = np.arange(len(self.feature))[:, None] * 2 * PATHS
        feature, threshold = self._splits
        node = np.ones((len(self.feature), len(matrix)), dtype=np.int64)
        for _ in range(DEPTH):
            at = node + tree_starts
            node += node
            if flat.size:
                node += flat.take(feature.take(at) + row_starts) > threshold.take(at)
        return np.asarray(node - PATHS, dtype=np.uint8)

    def paths(self, columns: Sequence[Column], blanks: Floats, n_cases: int) -> Bytes:
        """Trees by cases: the path that each case takes. A NaN in column `i` is `blanks[i]`."""
        if n_cases <= _FEW_CASES and columns:
            matrix = np.column_stack(columns).astype(np.float64)
            return self.walk(np.where(np.isnan(matrix), blanks, matrix))
        paths = np.empty((len(self.feature), n_cases), dtype=np.uint8)
        for start in range(0, n_cases, _CASES_AT_ONCE):
            batch = slice(start, start + _CASES_AT_ONCE)
            self._follow([column[batch] for column in columns], blanks, paths[:, batch])
        return paths

    def savings(self, paths: Bytes = EVERY_PATH) -> tuple[Ints, Floats]:
        """Trees by these paths by turns: each turn's feature, and the steps that it saved.

        Before a turn, a case among `n` can expect `expected_depth(n)` more steps. What the turns
        save adds up to how much sooner than average the tree isolates the case.
        """
        nodes = (PATHS + paths.astype(np.int64))[..., None] >> np.arange(DEPTH, -1, -1)
        nodes = nodes + np.arange(len(self.feature))[:, None, None] * 2 * PATHS
        feature = self.feature.take(nodes[..., :-1])
        expected = _EXPECTED_DEPTHS.take(self.size.take(nodes))
        saved = expected[..., :-1] - 1 - expected[..., 1:]
        return np.maximum(feature, 0), np.where(feature == LEAF, 0, saved)

    @cached_property
    def saved_on_path(self) -> Floats:
        """Trees by all paths: `savings`, added up."""
        return np.asarray(self.savings()[1].sum(axis=2))

    @cached_property
    def _splits(self) -> tuple[Ints, Floats]:
        """Of all nodes end to end, with leaves that send every case to the left."""
        threshold = np.where(self.feature == LEAF, np.inf, self.threshold)
        return np.maximum(self.feature, 0).ravel(), threshold.ravel()

    def _follow(self, columns: Sequence[Column], blanks: Floats, paths: Bytes) -> None:
        # The cases at a node are a set of bits, so one AND moves 64 of them down a level.
        known: dict[tuple[int, int], Bytes] = {}

        def above(feature: int, threshold: float) -> Bytes:
            column = columns[feature]
            if column.dtype.kind == "f":
                blank_is_above = blanks[feature] > threshold
                return np.packbits(~(column <= threshold) if blank_is_above else column > threshold)
            key = feature, int(threshold)
            if key not in known:
                known[key] = np.packbits(column > key[1])
            return known[key]

        n_cases = paths.shape[1]
        everyone = np.packbits(np.ones(n_cases, dtype=bool))
        for features, thresholds, path in zip(self.feature, self.threshold, paths, strict=True):
            turns = np.zeros((DEPTH, len(everyone)), dtype=np.uint8)
            reached = {1: everyone}
            for node in np.flatnonzero(features != LEAF).tolist():
                here = reached.pop(node)
                right = here & above(int(features[node]), float(thresholds[node]))
                turns[node.bit_length() - 1] |= right
                reached[2 * node], reached[2 * node + 1] = here ^ right, right
            path[:] = 0
            for turn in turns:
                path += path
                path |= np.unpackbits(turn, count=n_cases)


def _varying(
    matrix: Floats, rows: Ints, node: Ints, is_open: Mask, random: np.random.Generator
) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
    """Nodes, each with a random one of the features that vary in it, and that feature's range.

    Trying a few features first spares most nodes a look at all of them.
    """
    n_features = matrix.shape[1]
    for tries in (*(few for few in _TRIES if few < n_features), n_features):
        rows, node = rows[is_open], node[is_open]
        if not len(rows):
            return
        is_first = run_starts(node)
        starts, run = np.flatnonzero(is_first), np.cumsum(is_first) - 1
        if tries < n_features:
            tried = random.integers(n_features, size=(tries, len(starts)))
        else:
            tried = random.random((tries, len(starts))).argsort(axis=0)
        values = matrix[rows, tried[:, run]]
        low = np.minimum.reduceat(values, starts, axis=1)
        high = np.maximum.reduceat(values, starts, axis=1)
        varies = low < high
        found = np.flatnonzero(varies.any(axis=0))
        first = varies.argmax(axis=0)[found], found
        yield node[starts[found]], tried[first], low[first], high[first]
        is_open = ~np.take(varies.any(axis=0), run)


def expected_depth(size: Ints) -> Floats:
    """The average number of random splits that isolate one of `size` cases."""
    many = np.maximum(size, 3.0)
    depth = 2 * (np.log(many - 1) + np.euler_gamma) - 2 * (many - 1) / many
    return np.asarray(np.where(size > 2, depth, size == 2))


_EXPECTED_DEPTHS = expected_depth(np.arange(PATHS + 1))
