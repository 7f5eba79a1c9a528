"""A log in segments: their table and tree, their cases, and how well they find what is known."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask, marked
from ...conditions.segment import InSegment
from ...errors import InputError, not_found
from ...features.feature import Feature
from ...features.labels import case_labels
from ...formatting import counted
from ...log import EventLog
from ...memo import per_log
from ..classifiers.evaluation import Evaluation
from ..classifiers.later_period import later_period
from ..ranking import Ranking
from ..saving.saved_model import SavedModel
from .model import OUTLIERS, SegmentModel, SegmentScores
from .rates import Rates
from .settings import Settings
from .traits import describe, in_words

if TYPE_CHECKING:
    import pandas as pd

FURTHEST_SHARE = 0.01


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation:
    log: EventLog
    settings: Settings  # with the method and the number of segments that were chosen
    scores: SegmentScores
    neighbours: Ints | None  # of each segment; None where the segments come from another log
    notices: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Segmentation: {counted(self.table.height, 'segment')} by {self.model.method}>"

    @property
    def model(self) -> SegmentModel:
        return self.scores.model

    @property
    def segment(self) -> Ints:
        """For each case, a position in `model.names`."""
        return self.scores.placement.segment

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.segment, minlength=len(self.model.names))

    @cached_property
    def ranking(self) -> Ranking:
        """Pass it to `save_model` to keep these segments."""
        is_applied = self.neighbours is None
        seed = self.settings.seed
        return Ranking(self.log, "segments", self.model, self.scores, (), seed, is_applied)

    @property
    def segments(self) -> "pd.DataFrame":
        """One row a segment: by estimated rate of findings, or without labels by size."""
        return self.table.to_pandas()

    @property
    def assignments(self) -> "pd.DataFrame":
        """`case_id`, `segment`, `distance`, `is_outlier`, `score` and `part` of each case."""
        return self.case_table().to_pandas()

    @cached_property
    def table(self) -> pl.DataFrame:
        model = self.model
        columns: dict[str, object] = {
            "segment": model.names,
            "cases": self.sizes,
            "share": self.sizes / self.log.n_cases,
        }
        if model.rates:
            columns |= {
                "estimated_rate": model.rates.estimate,
                "training_cases": model.rates.labelled,
                "training_findings": model.rates.findings,
            }
        if self._is_tested:
            test = self._rates(self.scores.judge == 0)
            columns |= {"test_cases": test.labelled, "test_findings": test.findings}
        table = pl.DataFrame(columns | {"description": list(map(in_words, model.traits))})
        return table.filter(pl.col("cases") > 0).sort(
            "estimated_rate" if model.rates else "cases", descending=True, maintain_order=True
        )

    def case_table(self) -> pl.DataFrame:
        table = pl.DataFrame(
            {
                "case_id": self.log.case_ids,
                "segment": pl.Series(self.model.names).gather(self.segment),
                "distance": self.scores.placement.distance,
                "is_outlier": marked(self.outliers, self.log.n_cases),
                "score": self.scores.values,
            }
        )
        if not self._is_tested:
            return table
        part = np.where(np.isnan(case_labels(self.log)), 2, self.scores.judge != 0)
        return table.with_columns(part=pl.Series(["test", "training", "unlabelled"]).gather(part))

    @cached_property
    def tree(self) -> pl.DataFrame:
        """`segment`, `parent`, `cases`, `training_cases`, `training_findings` and `description`.

        It has the segments of every level, the broadest first.
        """
        rates, nothing, levels = self.model.rates, np.zeros_like(self.sizes), []
        counts = {
            "cases": self.sizes,
            "training_cases": rates.labelled if rates else nothing,
            "training_findings": rates.findings if rates else nothing,
        }
        for names, node in self._levels:
            level = {"segment": names, "parent": [name.rpartition(".")[0] for name in names]}
            sums = {name: np.bincount(node, each).astype(int) for name, each in counts.items()}
            words = [in_words(self.traits[name]) for name in names]
            levels.append(pl.DataFrame({**level, **sums, "description": words}))
        tree = pl.concat(levels).unique("segment", keep="first", maintain_order=True)
        return tree.filter(pl.col("cases") > 0)

    @cached_property
    def traits(self) -> dict[str, tuple[str, ...]]:
        """What sets each segment of each level apart."""
        traits = dict(zip(self.model.names, self.model.traits, strict=True))
        encoding = self.scores.placement.profiles.encoding
        for names, node in self._levels[-2::-1]:
            described = describe(encoding, node[self.segment], len(names))
            traits |= zip(names, described, strict=True)
        return traits

    def holds(self, segment: str | int) -> Mask:
        """Which cases are in this segment, or in one that it was split into."""
        names, name = self.model.names, str(segment)
        is_part = np.array([f"{own}.".startswith(f"{name}.") for own in names])
        if not is_part.any():
            raise not_found("segment", name, names)
        return np.asarray(is_part[self.segment])

    def filter(self, segment: str | int, *, among: EventLog | None = None) -> InSegment:
        """A filter that keeps exactly its cases: in this log, or in the wider log `among`."""
        case_ids = self.log.case_ids.filter(pl.Series(self.holds(segment)))
        return InSegment.of(str(segment), case_ids, among or self.log)

    @cached_property
    def outliers(self) -> Ints:
        """The furthest first: cases in no dense group, or the 1% furthest from their centres."""
        distance = self.scores.placement.distance
        order = np.argsort(-distance, kind="stable")
        if OUTLIERS in self.model.names:
            return order[self.holds(OUTLIERS)[order]]
        furthest = order[: int(np.ceil(FURTHEST_SHARE * len(order)))]
        return furthest[distance[furthest] > self.model.typical_distance]

    def means(self, feature: Feature) -> Floats:
        """The feature's mean in each segment; NaN where no case has a value."""
        values = self.scores.placement.profiles.encoding.values(feature)
        is_known, size = ~np.isnan(values), len(self.sizes)
        known = np.bincount(self.segment[is_known], minlength=size)
        sums = np.bincount(self.segment[is_known], values[is_known], size)
        return np.where(known > 0, sums / np.maximum(known, 1), np.nan)

    @cached_property
    def tests(self) -> dict[str, Evaluation]:
        """`training`, `test` and `later_period`, each where it has findings and other cases."""
        if not self._is_tested or not self.model.rates:
            return {}
        labels, is_test = case_labels(self.log), self.scores.judge == 0
        is_known = ~np.isnan(labels)
        parts = {
            "training": (np.flatnonzero(is_known & ~is_test), self.model.rates),
            "test": (np.flatnonzero(is_known & is_test), self.model.rates),
        }
        if not isinstance(period := later_period(self.log, labels), str):
            is_earlier = marked(period.earlier, self.log.n_cases)
            parts["later_period"] = period.later, self._rates(is_earlier)
        return {
            name: Evaluation(cases, labels[cases], rates.estimate[self.segment[cases]])
            for name, (cases, rates) in parts.items()
            if 0 < labels[cases].sum() < len(cases)
        }

    @property
    def caution(self) -> str:
        """Empty, unless the order does much worse on later cases than on a random part."""
        precision = {name: test.metrics["average_precision"] for name, test in self.tests.items()}
        if precision.get("later_period", 1) >= precision.get("test", 0) / 2:
            return ""
        chance = self.tests["later_period"].labels.mean()
        return (
            "This order describes the past better than it foretells: average precision is "
            f"{precision['test']:.2f} on the test cases, and {precision['later_period']:.2f} on "
            f"the latest period, where a random order gets {chance:.2f}."
        )

    @cached_property
    def _levels(self) -> list[tuple[list[str], Ints]]:
        """From the broadest: a level's segments, and the one that each finest segment is in."""
        paths, levels = [name.split(".") for name in self.model.names], []
        for depth in range(1, max(map(len, paths)) + 1):
            names, node = np.unique([".".join(path[:depth]) for path in paths], return_inverse=True)
            levels.append((names.tolist(), node))
        return levels

    @property
    def _is_tested(self) -> bool:
        return self.model.rates is not None and self.neighbours is not None

    def _rates(self, cases: Mask) -> Rates:
        assert self.neighbours is not None
        return Rates.of(self.segment, case_labels(self.log), cases, self.neighbours)


@per_log
def assign_segments(log: EventLog, saved: SavedModel) -> Segmentation:
    """The cases of any log in saved segments, which keep their names, words and rates."""
    if not isinstance(saved.model, SegmentModel):
        raise InputError(
            "This model holds no segments. Save one on the Segments page, or rank with it."
        )
    notices = (
        f"These are saved segments: {saved.card}. Their descriptions and rates are of that log.",
        *saved.drift(log).notices,
    )
    settings = Settings(method=saved.model.method, seed=saved.card.seed)
    return Segmentation(log, settings, saved.model.score(log), None, notices)
