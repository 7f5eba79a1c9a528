"""`python -m sample_logs` writes the sample logs and their truth into this folder."""

from pathlib import Path
from random import Random

from . import account_onboarding, card_payments, purchase_to_pay
from .simulation import write_log

_PROCESSES = {
    "purchase_to_pay": (purchase_to_pay.simulate, "Order ID", "PO-{}", 410_001),
    "account_onboarding": (account_onboarding.simulate, "Application ID", "AP-{}", 72_001),
    "card_payments": (card_payments.simulate, "Payment ID", "P{}", 500_001),
}


def write_samples(folder: Path, *, seed: int = 2024) -> None:
    for name, (simulate, id_column, pattern, first) in _PROCESSES.items():
        cases = sorted(simulate(Random(seed)), key=lambda case: case.events[0].time)
        # Numbered in order of arrival, as a real system would, so that an id gives nothing away.
        by_id = {pattern.format(number): case for number, case in enumerate(cases, first)}
        write_log(by_id, folder / f"{name}.csv", id_column=id_column)


if __name__ == "__main__":
    write_samples(Path(__file__).parent)
