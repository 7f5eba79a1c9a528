"""Writes the models that later releases must open. Run it once for each new format version:

python -m tests.core.scoring.saving.make_fixtures
"""

import json
from pathlib import Path

from core import rank_cases, save_model
from core.scoring.saving.model_file import FORMAT_VERSION, SUFFIX
from tests.core.scoring.saving.logs import payment_rows, payments

if __name__ == "__main__":
    folder = Path(__file__).parent / f"format_{FORMAT_VERSION}"
    folder.mkdir(exist_ok=True)
    log, later, scores = payments(), payments(list(payment_rows(10, seed=1, first=500))), {}
    for method in ("default", "ecod", "lof", "classifier"):
        ranking = rank_cases(log, method=method)
        save_model(ranking, folder / f"{method}{SUFFIX}", name="Simulated payments")
        scores[method] = ranking.apply_to(later).scores.tolist()
    (folder / "scores.json").write_text(json.dumps(scores, indent=1) + "\n")
