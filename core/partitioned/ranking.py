"""Ranking a partitioned log: one fit, and then each partition scored by the local functions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..amounts import case_amounts, case_currencies
from ..arrays import Floats, Ints, Mask
from ..case_sample import is_sampled, sample_share
from ..errors import InputError
from ..formatting import listed
from ..log import EVENT_SCHEMA, EventLog
from ..progress import unwatched
from ..scoring.detectors.default.links import LinkedColumns, Links
from ..scoring.methods import DEFAULT_METHOD, METHODS, method_named
from ..scoring.ranking import Ranking
from ..scoring.sampled import fit_sample, naming_the_sample, sample_notice, score_unsampled
from ..scoring.saving.saved_model import SavedModel, seen_remarks
from ..scoring.scorer import REASON_SCHEMA, Model, Scores
from .cluster import Cluster, Held
from .joining import case_order
from .links import merged_links
from .log import PartitionedLog

_Scored = tuple[pl.DataFrame, pl.DataFrame]  # a row a case, and a row a reason
_KIND = "kind: "


@dataclass(frozen=True, eq=False)
class ClusterScores:
    """The scores of all cases. Their reasons stay on the workers until they are asked for."""

    cluster: Cluster
    cases: pl.DataFrame  # in the log's order
    held_reasons: list[Held[pl.DataFrame]]

    @property
    def values(self) -> Floats:
        return self.cases["score"].to_numpy()

    def members(self, cases: Ints) -> Floats:
        return self.values[cases, None]

    def reason_kinds(self) -> dict[str, Mask]:
        kinds = self.cases.select(pl.selectors.starts_with(_KIND).fill_null(False))
        return {kind.name.removeprefix(_KIND): kind.to_numpy() for kind in kinds}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        """`events` count from each case's first."""
        wanted = self.cases.select("case_id")[cases].with_columns(case=pl.Series(cases))
        held = self.held_reasons
        if len(cases) * len(held) < self.cases.height:
            held = [self.cluster.run(_about, reasons, wanted["case_id"]) for reasons in held]
        reasons = pl.concat(self.cluster.fetch(held, "Fetching the reasons"))
        return reasons.join(wanted, on="case_id", maintain_order="left").select(*REASON_SCHEMA)


@dataclass(frozen=True, eq=False)
class HeldModel:
    cluster: Cluster
    model: Held[Model]

    def score(self, log: EventLog) -> Scores:
        return self.cluster.value(self.model, "Fetching the model").score(log)


def rank_partitioned(log: PartitionedLog, *, method: str, seed: int) -> Ranking:
    """Its `log` has each case's id and amount, and none of its steps."""
    check_runs_on_cluster(method)
    cluster, share, sample = log.cluster, sample_share(log.n_cases, log.n_events), log.sample()
    links = None
    if method == DEFAULT_METHOD:
        columns = cluster.value(cluster.run(LinkedColumns.of, sample), "Drawing the sample")
        links = merged_links(log, columns)
    model, notices, cases, reasons = cluster.run_apart(4, _fit, sample, method, links, seed, share)
    remarks = [sample_notice(method, log.n_cases, log.n_events)]
    remarks += cluster.value(notices, "Learning what is usual")
    rest = log.each_in_two(_score_unsampled, model, share).values() if share < 1 else ()
    ranked, scores = _gathered(log, [(cases, reasons), *rest])
    held = HeldModel(cluster, model)
    return Ranking(ranked, method, held, scores, (), seed, True, tuple(filter(None, remarks)))


def apply_partitioned(log: PartitionedLog, saved: SavedModel) -> Ranking:
    card, cluster = saved.card, log.cluster
    if card.method == "behaviour":
        raise InputError(
            "A behaviour score depends on earlier cases, which may be in other partitions. "
            "Score a period at a time, without --scheduler."
        )
    model = cluster.put(saved)
    remarks = cluster.value(cluster.run(SavedModel.remarks_on, model, log.sample()), "Comparing")
    cases, scores = _gathered(log, list(log.each_in_two(_apply, model).values()))
    seen, flattered = (int(scores.cases[name].sum()) for name in ("is_seen", "is_flattered"))
    remarks += seen_remarks(log.n_cases, seen, flattered, is_refitted=False)
    remarks += card.threshold_remarks(scores.values)
    return Ranking(cases, card.method, saved.model, scores, (), card.seed, True, tuple(remarks))


def check_runs_on_cluster(method: str) -> None:
    if not method_named(method).judges_alone:
        able = listed((name for name in METHODS if METHODS[name].judges_alone), "or", most=20)
        raise InputError(
            f"On a cluster the method is one of {able}. A classifier or segments can be trained "
            "on a part of the log, and then given with --model."
        )


def _fit(
    sample: EventLog, method: str, links: Links | None, seed: int, share: float
) -> tuple[Model, list[str], pl.DataFrame, pl.DataFrame]:
    fit = fit_sample(sample, method, links, seed=seed, progress=unwatched)
    notices = Ranking(sample, method, fit.model, fit.scores, is_applied=True).notices
    return fit.model, notices, *_scored(sample, fit.scores, share)


def _score_unsampled(part: EventLog, model: Model, share: float) -> _Scored:
    cases = part.keep_cases(~is_sampled(part, share))
    if not cases.n_cases:
        return pl.DataFrame(), pl.DataFrame()
    return _scored(cases, score_unsampled(model, cases), share)


def _apply(part: EventLog, saved: SavedModel) -> _Scored:
    scores, is_seen, is_flattered = saved.scores(part)
    cases, reasons = _scored(part, scores, share=1)
    return cases.with_columns(is_seen=is_seen, is_flattered=is_flattered), reasons


def _scored(log: EventLog, scores: Scores, share: float) -> _Scored:
    kinds = {_KIND + kind: has_it for kind, has_it in scores.reason_kinds().items()}
    cases = pl.DataFrame({"case_id": log.case_ids, "score": scores.values, **kinds})
    amounts = pl.Series(case_amounts(log), nan_to_null=True)
    reasons = naming_the_sample(scores.reasons(np.arange(log.n_cases)), share)
    case = reasons["case"].to_numpy()
    reasons = reasons.with_columns(
        case_id=log.case_ids.gather(case), events=reasons["events"] - pl.Series(log.bounds[case])
    )
    return cases.with_columns(amount=amounts, currency=case_currencies(log)), reasons.drop("case")


def _gathered(
    log: PartitionedLog, scored: Sequence[tuple[Held[pl.DataFrame], Held[pl.DataFrame]]]
) -> tuple[EventLog, ClusterScores]:
    cluster = log.cluster
    held, reasons = zip(*scored, strict=True)
    tables = cluster.fetch(held, "Scoring each case")
    cases = pl.concat([table for table in tables if table.height], how="diagonal")
    cases = cases[case_order(cases["case_id"])]
    without_steps = EventLog(
        events=pl.DataFrame(schema=EVENT_SCHEMA),
        attributes=pl.DataFrame(),
        case_ids=cases["case_id"],
        activities=(),
        resources=(),
        roles=log.roles,
        fixed_amounts=cases.select("amount", "currency"),
    )
    filled = [part for part, table in zip(reasons, tables, strict=True) if table.height]
    return without_steps, ClusterScores(cluster, cases, filled)


def _about(reasons: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    return reasons.filter(pl.col("case_id").is_in(ids.implode()))
