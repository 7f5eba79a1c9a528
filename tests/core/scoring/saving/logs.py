"""A small simulated log with a little of everything that a model can read."""

from datetime import timedelta

import numpy as np

from tests.builders import MONDAY, log_from


def payment_rows(n_cases=80, *, seed=0, first=0):
    random = np.random.default_rng(seed)
    for case in range(first, first + n_cases):
        is_fraud, time = case % 5 == 0, MONDAY + timedelta(days=case)
        skips = random.random() < (0.8 if is_fraud else 0.05)
        of_case = {
            "case": f"c{case:04}",
            "vendor": f"v{random.integers(6)}",
            "device_id": f"d{case // 2 if case < 4 else case}",
            "channel": str(random.choice(["web", "post"])),
            "weight": round(random.normal(50, 5), 2),
            "distance": round(random.normal(9, 2), 2),
            "fraud": int(is_fraud),
        }
        amount = round(random.lognormal(5, 1), 2)
        for step in ("Order", "Pay") if skips else ("Order", "Check", "Pay"):
            start = time + timedelta(minutes=int(random.integers(5, 200)))
            time = start + timedelta(minutes=int(random.integers(1, 30)))
            amount += random.random() < 0.1
            who = f"{step[0]}{random.integers(3)}"
            own = {"activity": step, "start": start, "time": time, "resource": who}
            yield of_case | own | {"amount": amount}


def payments(rows=None, *, without=()):
    rows = [{k: v for k, v in row.items() if k not in without} for row in rows or payment_rows()]
    return log_from(rows, label=None if "fraud" in without else "fraud", entities=("vendor",))
