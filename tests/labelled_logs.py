"""A simulated process in which findings are hurried, and most of them redo a step."""

from datetime import datetime, timedelta

import numpy as np

from tests.builders import log_from

N_CASES = 300
FINDINGS = np.random.default_rng(0).random(N_CASES) < 0.25


def applications(labels=FINDINGS, *, last_step=None, roles=None, **columns):
    """Case `n` starts on day `n`. `columns` and `last_step` hold one value a case."""
    random, rows = np.random.default_rng(1), []
    for case, hurried in enumerate(FINDINGS):
        time = datetime(2024, 1, 1) + timedelta(days=case)
        redone = random.random() < (0.6 if hurried else 0.2)
        own = {name: values[case] for name, values in columns.items()}
        own["fraud"] = None if labels[case] is None else str(int(labels[case]))
        for step in ["Open", "Check", *["Redo"] * redone, last_step[case] if last_step else "Pay"]:
            rows.append({"case": f"{case:03}", "activity": step, "time": time} | own)
            time += timedelta(seconds=int(random.exponential(100 if hurried else 900)))
    return log_from(rows, label="fraud", **roles or {})
