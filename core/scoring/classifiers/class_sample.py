"""A random sample of labelled cases, drawn class by class."""

import numpy as np

from ...arrays import Floats, Ints


def class_sample(
    labels: Floats, random: np.random.Generator, *, most: int, equal: bool = False
) -> Ints:
    """Positions of up to `most` labels of each class, the findings last.

    With `equal`, the larger class gives no more than the smaller one.

    >>> labels = np.array([1, 0, 0, np.nan, 0])
    >>> labels[class_sample(labels, np.random.default_rng(0), most=2)].tolist()
    [0.0, 0.0, 1.0]
    >>> labels[class_sample(labels, np.random.default_rng(0), most=2, equal=True)].tolist()
    [0.0, 1.0]
    """
    classes = [np.flatnonzero(labels == label) for label in (0, 1)]
    size = min(most, *map(len, classes)) if equal else most
    return np.concatenate([random.permutation(each)[:size] for each in classes])
