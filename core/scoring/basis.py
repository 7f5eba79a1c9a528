"""What a ranking rests on in this log, read from the fitted scorer itself."""

from dataclasses import dataclass
from typing import Any

from ..case_sample import case_sample
from ..features.columns import IDENTIFIER, columns_left_out
from ..formatting import quoted
from .behaviour.scorer import BehaviourModel
from .detectors.default.evidence import Evidence
from .detectors.default.identifiers import IdentifierNorm
from .detectors.default.scorer import DefaultScores
from .fitted_part import JoinedScores, split_log
from .ranking import Ranking
from .sampled import SampleScores
from .saving.seen_cases import RememberedScores
from .scorer import REASON_KINDS

_ORDER = "Order of steps: skipped, extra, repeated, early or late"
_OF_THE_ROUTE = ("skipped", "added", "repeated", "order")
# By the name of the default scorer's evidence.
_PERSPECTIVES = dict.fromkeys(_OF_THE_ROUTE, _ORDER) | {
    "prerequisite": "Steps that nearly always come together",
    "performer None": "Who performed each step",
    "same person": "One person on two steps",
    "wait": "The wait before each step",
    "work": "How long each step took",
    "pace": "The pace of the whole case",
    "time": "Time of day and day of the week",
    "amount": "The amount, within its currency",
    "amount change": "Changes of the amount within a case",
    "numbers together": "A case's numbers taken together",
}
# By what stands before the column's name.
_OF_A_COLUMN = {
    "amount of": "The amount, beside others of the same {}",
    "value": "The value of {}",
    "number": "High or low values of {}",
    "shared": "{} shared with another case",
    "several": "Several values of {} in one case, if that is rare",
}
_NEEDS_TWO_STEPS = ("prerequisite", "same person")
_SAYS_NOTHING = "never varies, or repeats another column"


@dataclass(frozen=True)
class Basis:
    n_cases: int  # that the method was given to learn from
    noun: str  # what `looks_at` holds: "perspective" or "feature"
    looks_at: tuple[str, ...]
    left_out: dict[str, str]  # column -> why


def ranking_basis(ranking: Ranking) -> Basis:
    log, scored = ranking.log, ranking.scored
    if isinstance(scored, RememberedScores):
        scored = scored.fresh
    if isinstance(scored, JoinedScores):
        log, scored = split_log(log, ranking.fit_on)[0], scored.fitted
    if isinstance(scored, SampleScores):
        log, scored = case_sample(log), scored.scores.fitted
    if isinstance(scored, DefaultScores):
        noun, read = "perspective", [_in_words(found) for found in _in_use(scored)]
    elif isinstance(ranking.model, BehaviourModel):
        noun, read = "perspective", ranking.model.looks_at
    else:
        model: Any = ranking.model  # an early warning has several populations
        features = getattr(model, "population", model).features
        noun, read = "feature", [(feature.name, feature.column) for feature in features]
    used = {column for _, column in read} | {log.roles.currency}
    why = columns_left_out(log) | getattr(ranking.model, "left_out", {})  # a leak guard's too
    return Basis(
        log.n_cases,
        noun,
        tuple(dict.fromkeys(words for words, _ in read)),
        {name: why.get(name, _SAYS_NOTHING) for name in log.attributes.columns if name not in used},
    )


def _in_use(scores: DefaultScores) -> list[Evidence]:
    log = scores.steps.log
    idle = {
        f"shared {norm.column}"
        for norm in scores.model.norms
        if isinstance(norm, IdentifierNorm) and norm.owners is None
    }
    if log.n_events == log.n_cases:
        identifiers = (name for name, why in columns_left_out(log).items() if why == IDENTIFIER)
        idle |= {*_NEEDS_TWO_STEPS, *(f"several {name}" for name in identifiers)}
        idle |= set(_OF_THE_ROUTE if len(log.activities) == 1 else ())
    return [found for found in scores.evidence if found.name not in idle]


def _in_words(evidence: Evidence) -> tuple[str, str]:
    """The perspective, and the attribute column that it reads, if any."""
    if evidence.name in _PERSPECTIVES:
        return _PERSPECTIVES[evidence.name], ""
    for lead, words in _OF_A_COLUMN.items():
        if (column := evidence.name.removeprefix(f"{lead} ")) != evidence.name:
            return words.format(quoted(column)), column
    return f"{REASON_KINDS[evidence.kind]}: {evidence.name}", ""
