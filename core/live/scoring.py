"""One case at a time, judged by a saved model and by the rules that need no other case."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ..audit.rules.hits import hits_among
from ..audit.rules.rule import Rule, Rules
from ..conditions.attributes import AttributeValue
from ..conditions.condition import Condition
from ..conditions.leaves import leaves
from ..conditions.limits import OnLimit
from ..conditions.routes import Incomplete, VariantFrequency
from ..conditions.segment import InSegment
from ..conditions.windows import Windowed
from ..errors import InputError
from ..formatting import listed, quoted
from ..log import EventLog
from ..reading.assemble import assemble
from ..reading.settings import ReadSettings
from ..scoring.drift import unseen_remark
from ..scoring.saving.headings import Headings
from ..scoring.saving.saved_model import SavedModel, seen_remarks
from .case import CaseReader

_NEEDS_OTHERS = "It compares a case with other cases. Check it on the whole log."


class LiveScorer:
    def __init__(
        self, saved: SavedModel, rules: Rules = (), options: ReadSettings | None = None
    ) -> None:
        if (headings := saved.training.needs.headings) is None:
            raise InputError("This older model does not record its log's columns. Save it again.")
        self.saved = saved
        self._skipped = [rule.name for rule in rules if _needs_other_cases(rule.condition)]
        self._rules = tuple(rule for rule in rules if rule.name not in self._skipped)
        parts = leaves(rule.condition for rule in self._rules)
        named = [part.column for part in parts if hasattr(part, "column")]
        self._reader = CaseReader(
            headings, options or ReadSettings(), needed=saved.training.needs.columns, compared=named
        )
        self._seen = {
            aspect: frozenset(aspect.names)
            for aspect in saved.training.aspects
            if aspect.names is not None
        }
        example = _example_log(headings)
        for rule in self._rules:
            _check_names(rule, example)
        with suppress(InputError):
            self._judge(example, [])  # so that the first request waits for no import or index

    def score(self, text: str) -> dict[str, Any]:
        """The answer to a request's body, as JSON values."""
        log, unknown = self._reader.read(text)
        return self._judge(log, unknown)

    def _judge(self, log: EventLog, unknown_fields: list[str]) -> dict[str, Any]:
        scores, is_seen, is_flattered = self.saved.scores(log)
        score, threshold = float(scores.values[0]), self.saved.card.threshold
        reasons = scores.reasons(np.array([0])).select("sentence", "kind", "events").rows()
        hits = hits_among(log, self._rules).table().select("rule", "evidence")
        notices = seen_remarks(1, int(is_seen[0]), int(is_flattered[0]), is_refitted=False)
        for aspect, seen in self._seen.items():
            if new := sorted(aspect.names_in(log) - seen):
                notices.append(unseen_remark(aspect.title, new))
        if unknown_fields:
            notices.append(f"Not read: {listed(map(quoted, unknown_fields))}.")
        return {
            "case_id": log.case_ids[0],
            "score": score,
            "at_threshold": None if threshold is None else score >= threshold,
            "reasons": [
                {"sentence": sentence, "kind": kind, "steps": sorted({n + 1 for n in events or ()})}
                for sentence, kind, events in reasons
            ],
            "rule_hits": hits.to_dicts(),
            "rules_not_evaluated": [{"rule": name, "why": _NEEDS_OTHERS} for name in self._skipped],
            "notices": notices,
            "model": self.saved.card.name,
        }


def _needs_other_cases(condition: Condition) -> bool:
    return any(
        isinstance(part, Windowed | VariantFrequency)
        or (isinstance(part, Incomplete) and not part.ends)
        for part in leaves([condition])
    )


def _example_log(headings: Headings) -> EventLog:
    """One made-up case with every activity and column of the training log."""
    roles, names = headings.roles, pl.Series("activity", headings.activities)
    rows = names.to_frame().with_columns(case=pl.lit("example"))
    values = {
        "resource": roles.resource and pl.lit("someone"),
        "amount": roles.amount and pl.lit(1.0),
        "time": roles.timestamp and pl.datetime(2024, 1, 1, 12),
    }
    rows = rows.with_columns(**{k: v for k, v in values.items() if isinstance(v, pl.Expr)})
    columns = {
        name: pl.ones(len(names), pl.Int8, eager=True).cast(kind)
        for name, kind in headings.types.items()
    }
    return assemble(rows, pl.DataFrame(columns), roles)


def _check_names(rule: Rule, example: EventLog) -> None:
    """A mistyped step or column would never hit. The model does not know every value."""
    for part in leaves([rule.condition]):
        if isinstance(part, AttributeValue):
            part = replace(part, values=("",))
        elif isinstance(part, OnLimit):
            part = replace(part, currency=None)
        if not isinstance(part, InSegment):
            Rule(rule.name, part).check(example)
