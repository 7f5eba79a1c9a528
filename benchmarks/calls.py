"""Times one call of the Python API on a log that has just been read, and prints the seconds.

python -m benchmarks.calls NAME LOG.csv
"""

import sys
import time
import warnings
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import core as api

RULES = Path(__file__).with_name("rules.toml")
_STEP = "Process step 5"
_USUAL_ROUTE = [f"Process step {number}" for number in range(8)]


def _compare(log: Any) -> object:
    result = api.compare(log)
    return result.differences, result.paths, result.waits


def _follow_behaviour(log: Any) -> object:
    vendors = api.follow_behaviour(log)
    return vendors.entities, vendors.change_points, vendors.against_peers


def _log_drift(log: Any) -> object:
    drift = api.log_drift(log)
    return drift.trends, drift.matrix


def _saved_model(log: Any) -> object:
    api.save_model(api.rank_cases(log), file := BytesIO())
    return api.load_model(BytesIO(file.getvalue())).rank(log).top(20)


def _saved_segments(log: Any) -> object:
    api.save_model(api.segment_cases(log).ranking, file := BytesIO())
    return api.assign_segments(log, api.load_model(BytesIO(file.getvalue()))).assignments


def _compare_rankings(log: Any) -> object:
    rankings = [api.rank_cases(log, method=name) for name in ("isolation-forest", "ecod")]
    return api.compare_rankings(rankings).overlap()


def _learn_from_verdicts(log: Any) -> object:
    ranking = api.rank_cases(log)
    verdicts = {case: place % 3 == 0 for place, case in enumerate(ranking.top(20)["case_id"])}
    return api.learn_from_verdicts(ranking, verdicts).top(10)


def _evaluate_sample(log: Any) -> object:
    sample = api.draw_sample(log, api.SamplePlan())
    return api.evaluate_sample(sample, dict.fromkeys(sample.to_pandas()["case_id"], 0.0))


def _cheapest_model(log: Any) -> object:
    training = api.train_classifier(log, models=["xgboost"])
    return api.cheapest_model(training, api.Costs(false_alarm=1, miss=20))


def _write_xes(log: Any) -> None:
    with TemporaryDirectory() as scratch:
        api.write_log(log, Path(scratch, "log.xes"))


# The calls that no command makes, and those whose own time a command's reading would hide.
CALLS: dict[str, Callable[[Any], object]] = {
    "summarize": lambda log: api.summarize(log),
    "to_pandas": lambda log: log.to_pandas(),
    "write_log": _write_xes,
    "where": lambda log: log.where(api.HasActivity(_STEP), api.Rework()),
    "discover_map": lambda log: api.discover_map(log, "heuristic").edges,
    "explain_variants": lambda log: api.explain_variants(log),
    "check_against_variants": lambda log: api.check_against_variants(log, [_USUAL_ROUTE]),
    "compare": _compare,
    "handovers": lambda log: api.handovers(log),
    "performers_by_activity": lambda log: api.performers_by_activity(log),
    "weekday_by_hour": lambda log: api.weekday_by_hour(log),
    "dotted_chart_points": lambda log: api.dotted_chart_points(log),
    "rank_cases": lambda log: api.rank_cases(log).top(20),
    "shortlist": lambda log: api.shortlist(api.rank_cases(log), amount_share=0.2).to_pandas(),
    "compare_rankings": _compare_rankings,
    "load_model": _saved_model,
    "label_by_column": lambda log: api.label_by_column(log),
    "cheapest_model": _cheapest_model,
    "early_warning": lambda log: api.early_warning(log),
    "assign_segments": _saved_segments,
    "association_rules": lambda log: api.association_rules(log),
    "follow_behaviour": _follow_behaviour,
    "linked_cases": lambda log: api.linked_cases(log, "invoice"),
    "log_drift": _log_drift,
    "learn_from_verdicts": _learn_from_verdicts,
    "check_rules": lambda log: api.check_rules(log, api.load_rules(RULES)),
    "suggest_rules": lambda log: api.suggest_rules(log),
    "benford_test": lambda log: api.benford_test(log, digits=2),
    "exact_duplicates": lambda log: api.exact_duplicates(log, same=["vendor"]).to_pandas(),
    "near_duplicates": lambda log: api.near_duplicates(log, same=["vendor"]).to_pandas(),
    "round_amounts": lambda log: api.round_amounts(log),
    "sequence_gaps": lambda log: api.sequence_gaps(log, "invoice"),
    "stratify": lambda log: api.stratify(log),
    "evaluate_sample": _evaluate_sample,
}


def main() -> None:
    name, path = sys.argv[1:]
    warnings.simplefilter("ignore", api.ImportNotice)
    log = api.read_log(path)
    began = time.perf_counter()
    CALLS[name](log)
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main()
