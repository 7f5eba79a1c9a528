import json
from pathlib import Path

import pytest

from core import load_model
from tests.core.scoring.saving.logs import payment_rows, payments

MODELS = sorted(Path(__file__).parent.glob("format_*/*.ctmodel"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_model_of_an_earlier_release_gives_the_scores_that_it_gave_then(path):
    then = json.loads((path.parent / "scores.json").read_text())[path.stem]
    later = payments(list(payment_rows(10, seed=1, first=500)))
    assert load_model(path).rank(later).scores == pytest.approx(then, abs=1e-4)
