"""How often a sample's upper bound covers the true error, on simulated populations.

python -m benchmarks.sample_coverage
"""

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.audit.sampling.evaluation import evaluate_sample
from core.audit.sampling.plan import Method, SamplePlan
from core.audit.sampling.selection import draw_sample
from core.reading.importer import read_log

CASES, RUNS = 3000, 2000


def main() -> None:
    random = np.random.default_rng(0)
    amounts = random.lognormal(5, 1.2, CASES).round(2)
    amounts[:4] = (20_000, 35_000, 60_000, 90_000)  # above the interval
    table = pd.DataFrame({"case_id": range(CASES), "amount": amounts})
    log = read_log(table, rows_are_cases=True)
    wrong = random.random(CASES) < 0.07
    wrong[:4] = False
    small = amounts < np.median(amounts)
    errors: dict[str, tuple[Method, Floats]] = {
        "7% of cases wholly overstated": ("monetary", wrong * amounts),
        "The same, partly overstated": ("monetary", wrong * amounts * random.random(CASES)),
        "And a case above the interval": ("monetary", (wrong | (amounts == 35_000)) * amounts),
        "And as many understated": ("monetary", (1.0 * wrong - np.roll(wrong, 9)) * amounts),
        "The smaller half overstated": ("monetary", small * amounts),
        "7% of cases deviate": ("attribute", wrong * 1.0),
    }
    results: dict[str, list[tuple[float, float]]] = {name: [] for name in errors}
    for seed in range(RUNS):
        plans = (SamplePlan(method=method, seed=seed) for method in ("monetary", "attribute"))
        samples = {plan.method: draw_sample(log, plan) for plan in plans}
        for name, (method, error) in errors.items():
            found = {case: error[int(case)] for case in samples[method].selected["case_id"]}
            result = evaluate_sample(samples[method], found)
            results[name].append((result.upper_bound, result.projected_error))
    for name, (_, error) in errors.items():
        bounds, projections = np.array(results[name]).T / error[error > 0].sum()
        print(f"{name:<32} covered {(bounds >= 1).mean():.1%}, projected {projections.mean():.2f}")


if __name__ == "__main__":
    main()
