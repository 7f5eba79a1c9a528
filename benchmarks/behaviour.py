"""How well and how fast `score --method behaviour` finds account takeovers.

python -m benchmarks.behaviour PUBLIC_DATA_FOLDER
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from .processes import CASETRAIL, measure, print_header, print_row
from .truth import average_precision

GIVEN = ("TRANSACTION_ID", "TX_DATETIME", "CUSTOMER_ID", "TX_AMOUNT")
TAKEOVER, FIRST_DAY = 3, 60
SAMPLE = Path(__file__).parents[1] / "sample_logs" / "card_payments.csv"


def scored(log: Path, method: str, folder: str) -> tuple[pl.DataFrame, float]:
    """The ranking, best first, and the seconds that the whole command took."""
    output = Path(folder) / "scores.csv"
    cost = measure(CASETRAIL, "score", log, "--rows-are-cases", "--method", method, "-o", output)
    return pl.read_csv(output, columns=["case_id"], infer_schema=False), cost.seconds


def report(name: str, ranking: pl.DataFrame, truth: pl.DataFrame, seconds: float) -> None:
    found = ranking.join(truth, "case_id", maintain_order="left")["is_finding"].to_numpy()
    print_row(name, f"{average_precision(found):.3f}", f"{seconds:.1f}")


def main(data: str) -> None:
    payments = pl.read_parquet(Path(data) / "card_transactions.parquet")
    scenario = pl.col("TX_FRAUD_SCENARIO")
    truth = payments.filter(scenario.is_in([0, TAKEOVER]), pl.col("TX_TIME_DAYS") >= FIRST_DAY)
    truth = truth.select(case_id=pl.col(GIVEN[0]).cast(str), is_finding=scenario == TAKEOVER)
    kinds = pl.read_csv(SAMPLE.with_suffix(".truth.csv"))
    kinds = kinds.with_columns(is_finding=pl.col("kind") != "normal")
    print_header("Log and method", "Average precision", "Seconds")
    with TemporaryDirectory() as folder:
        payments.select(GIVEN).write_parquet(log := Path(folder) / "payments.parquet")
        ranking, seconds = scored(log, "behaviour", folder)
        report("Handbook payments, behaviour", ranking, truth, seconds)
        for method in ("behaviour", "default"):
            ranking, seconds = scored(SAMPLE, method, folder)
            report(f"Card sample, {method}", ranking, kinds, seconds)


if __name__ == "__main__":
    main(sys.argv[1])
