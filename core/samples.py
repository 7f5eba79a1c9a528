"""The simulated logs that ship with Casetrail."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    description: str
    rows_are_cases: bool = False

    @property
    def path(self) -> Path:
        return Path(__file__).resolve().parent.parent / "sample_logs" / f"{self.name}.csv"


SAMPLES = (
    Sample(
        name="purchase_to_pay",
        title="Purchase to pay",
        description="Simulated orders from request to payment. A few are split, self-approved, "
        "paid twice, paid to a changed bank account or paid with nothing received.",
    ),
    Sample(
        name="account_onboarding",
        title="Account onboarding",
        description="Simulated applications for a bank account. Each has a fraud label, so a "
        "model can learn from them.",
    ),
    Sample(
        name="card_payments",
        title="Card payments",
        description="Simulated card payments, one a row. A few customers' accounts are taken over.",
        rows_are_cases=True,
    ),
)
