"""How sure a share is."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats

_Z = 1.959963984540054


def wilson_interval(hits: ArrayLike, tries: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's 95% score interval.

    >>> [round(float(bound), 4) for bound in wilson_interval(81, 263)]
    [0.2553, 0.3662]
    """
    found, total = np.asarray(hits, dtype=float), np.asarray(tries, dtype=float)
    centre, scale = found + _Z**2 / 2, total + _Z**2
    reach = _Z * np.sqrt(found * (total - found) / np.maximum(total, 1) + _Z**2 / 4)
    return ((centre - reach) / scale).round(12) + 0.0, ((centre + reach) / scale).round(12)
