"""How well the default ranking and Isolation Forest find known cases in public logs.

python -m benchmarks.quality DATA_FOLDER
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from core.conditions.timing import Period
from core.log import EventLog
from core.scoring.ranking import Ranking, rank_cases

from .processes import print_header, print_row
from .truth import average_precision, kinds_of, quietly

METHODS = ("default", "isolation-forest")
Figures = Iterator[tuple[str, str]]


class Trial:
    def __init__(self, data: Path, method: str) -> None:
        self.data, self.method = data, method
        self.slowest, self.shared = 0.0, 20

    def figures(self) -> Figures:
        yield from self.injected()
        yield from self.planted()
        yield from self.cut_off()
        path = self.data / "onboarding.zip"
        log = quietly(path).where(Period(start="2020-10-09"))  # type: ignore[arg-type]
        frauds = (kinds_of(log, path) != "normal")[self.rank(log).order[:100]].sum()
        yield "Onboarding from 2020-10-09: real frauds in the top 100", str(frauds)
        yield "Top 20 shared by two seeds, least of these logs", str(self.shared)
        yield "Seconds to fit and score, slowest of these logs", f"{self.slowest:.1f}"

    def rank(self, log: EventLog) -> Ranking:
        began = time.perf_counter()
        ranking = rank_cases(log, method=self.method)
        top = ranking.order[:20]
        self.slowest = max(self.slowest, time.perf_counter() - began)
        other = rank_cases(log, method=self.method, seed=1).order[:20]
        self.shared = min(self.shared, len(np.intersect1d(top, other)))
        return ranking

    def injected(self) -> Figures:
        found: dict[str, list[float]] = {"simulated logs": [], "real logs": []}
        for path in sorted(self.data.glob("injected/*.csv.gz")):
            log = quietly(path)
            is_finding = (kinds_of(log, path) != "normal")[self.rank(log).order]
            group = "real logs" if path.name.startswith("bpic") else "simulated logs"
            found[group].append(average_precision(is_finding))
        for group, values in found.items():
            yield f"Injected in {group}: mean average precision", f"{np.mean(values):.3f}"

    def planted(self) -> Figures:
        path = self.data / "planted" / "loans.csv.gz"
        log = quietly(path)
        ranking, kinds = self.rank(log), kinds_of(log, path)
        on_top, planted = ranking.ranks <= log.n_cases // 20, kinds != "normal"
        yield "Planted in the loans: share in the top 5%", f"{on_top[planted].mean():.2f}"
        worst = min(on_top[kinds == kind].mean() for kind in set(kinds[planted]))
        yield "The same, for the worst kind of scheme", f"{worst:.2f}"
        original = quietly(self.data / "bpic2012.xes.gz", lifecycle="complete")
        named = [_is_named(ranking, original, case) for case in log.case_ids.filter(planted)]
        yield "First reason names the planted step or amount", f"{np.mean(named):.2f}"
        correlation = spearmanr(ranking.scores, log.case_lengths).statistic
        yield "Rank correlation of score and length, on the loans", f"{correlation:.2f}"

    def cut_off(self) -> Figures:
        """The loans as an export of the middle half of their period would have them."""
        whole = quietly(self.data / "planted" / "loans.csv.gz")
        opens, closes = np.quantile(whole.time, [0.25, 0.75])
        inside = (whole.time >= opens) & (whole.time <= closes)
        log = whole.keep_events(inside)
        kept = np.unique(whole.case[inside])
        on_top = self.rank(log).ranks <= log.n_cases // 20
        at_start, at_end = whole.case_starts[kept] < opens, whole.case_ends[kept] > closes
        groups = (at_start, at_end & ~at_start, ~at_start & ~at_end)
        shares = " / ".join(f"{on_top[group].mean():.3f}" for group in groups)
        yield "Share in the top 5%: cut off at the start / at the end / whole", shares


def _is_named(ranking: Ranking, original: EventLog, case_id: str) -> bool:
    """Whether the first reason has what differs from the log that the scheme was planted in."""

    def steps(log: EventLog) -> tuple[Counter[tuple[str, float, str]], float]:
        events = log.case_events(log.case_index(case_id))
        names = [log.activities[code] for code in log.activity[events]]
        performers = [(*log.resources, "")[code] for code in log.resource[events]]
        seconds = (log.local_time[events] // 1e6).tolist()
        amount = log.events["amount"][events.start]
        return Counter(zip(names, seconds, performers, strict=True)), amount

    (before, amount_before), (after, amount) = steps(original), steps(ranking.log)
    reason = ranking.reasons(case_id)[0]
    if amount != amount_before:
        return f"{amount:,.0f}" in reason
    return any(f"“{name}”" in reason for name, _, _ in before - after)


def main() -> None:
    results = [dict(Trial(Path(sys.argv[1]), method).figures()) for method in METHODS]
    print_header("Work", "Default", "Isolation Forest")
    for work in results[0]:
        print_row(work, *(figures[work] for figures in results))


if __name__ == "__main__":
    main()
