import numpy as np
import pandas as pd
import pytest

from core.arrays import BLOCK
from core.scoring.detectors.default.tallies import Tallies


@pytest.mark.parametrize("spacing", [1, 10**6, 10**13])  # dense, sparse, and too large to pack
def test_each_case_is_left_out_of_its_own_counts(spacing):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"case": np.sort(random.integers(0, 50, 2 * BLOCK + 9))})
    rows["key"] = random.integers(0, 3000, len(rows)) * spacing
    case, keys = rows["case"].to_numpy(), rows["key"].to_numpy()
    tallies = Tallies.of([("key", keys, 3001 * spacing)], case, 50, probed=np.array([7]))

    everywhere = rows.groupby("key")["case"].transform("size")
    own = rows.groupby(["case", "key"])["case"].transform("size")
    assert tallies.others("key", keys, case, slice(None)).tolist() == (everywhere - own).tolist()

    asked = np.arange(2990, 3001) * spacing  # the last was never seen
    expected = [((keys == key) & (case != 7)).sum() for key in asked]
    assert tallies.others("key", asked, np.full(len(asked), 7)).tolist() == expected
