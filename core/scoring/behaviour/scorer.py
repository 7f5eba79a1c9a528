"""Cases ranked by how far their customer, vendor or performer strayed from its own past."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask, marked
from ...errors import InputError
from ...features.feature import Feature
from ...formatting import quoted
from ...log import EventLog
from ...memo import per_log
from ...progress import Progress
from ..reasons import or_else
from ..scorer import REASON_SCHEMA, Fit
from .entities import NEEDS_TIMES, check_can_follow, entity_columns, habit_columns, is_performer
from .judging import Judged, judge
from .running import Memory, Past
from .signatures import LEAST_HISTORY
from .wording import NOTED, row_reasons

_USUAL = "Nothing stands out against earlier behaviour."
_USUAL_FOR_PEERS = (
    "Too little history of its own, so it was compared with its peers. Nothing stands out."
)
_FIRST = "Not judged: too little came before it, of its own or from its peers."
_UNJUDGED = "Not judged: it has no time, or names no customer, vendor, performer or the like."


@dataclass(frozen=True, eq=False)
class Signatures:
    """Where every value of one column stood when the fitted log ended."""

    column: str
    of_performers: bool
    tables: dict[str, pl.DataFrame]

    @cached_property
    def past(self) -> Past:
        return Past(self.tables)


@dataclass(frozen=True, eq=False)
class BehaviourModel:
    signatures: tuple[Signatures, ...]
    habits: tuple[str, ...]
    until: float  # the last time in the fitted log
    reads: tuple[Feature, ...]  # so that a saved model refuses a log without them

    def score(self, log: EventLog) -> "BehaviourScores":
        """Unlike other models', these scores do depend on the log's earlier cases."""
        if not log.has_times:
            raise InputError(NEEDS_TIMES)
        wanted = [each.column for each in self.signatures if not each.of_performers]
        for name in (*wanted, *self.habits):
            if name not in log.attributes.columns:
                raise InputError(
                    f"The model follows the column {quoted(name)}, which this log lacks. "
                    "Export the log again, or fit a model on this one."
                )
        judged = {
            each.column: judge(log, each.column, self.habits, Memory(each.past), self.until)
            for each in self.signatures
        }
        return BehaviourScores(log, judged)

    @property
    def looks_at(self) -> list[tuple[str, str]]:
        """What it judges, in words, each with the attribute column that it reads, if any."""
        own = [(f"The history of each {quoted(s.column)}", s.column) for s in self.signatures]
        habits = [(f"{quoted(name)}, against earlier values", name) for name in self.habits]
        amounts = [("The amount, against earlier ones", "")] * (Feature("amount") in self.reads)
        return [*own, *amounts, ("Time of day and gaps between cases", ""), *habits]


@dataclass(frozen=True, eq=False)
class BehaviourScores:
    """A case has the score of its most unusual event, under any entity column."""

    log: EventLog
    judged: dict[str, Judged]

    @cached_property
    def values(self) -> Floats:
        return np.asarray(np.max([self._highest(j, "score") for j in self.judged.values()], axis=0))

    def members(self, cases: Ints) -> Floats:
        return self._members[cases]

    def reason_kinds(self) -> dict[str, Mask]:
        found = self._noted(np.arange(self.log.n_cases)).partition_by("kind", as_dict=True)
        return {
            kind: marked(table["case"].to_numpy(), self.log.n_cases)
            for (kind,), table in found.items()
        }

    def reasons(self, cases: Ints) -> pl.DataFrame:
        reasons = self._noted(cases)
        for standing, sentence in ((3, _USUAL), (2, _USUAL_FOR_PEERS), (1, _FIRST), (0, _UNJUDGED)):
            if len(alike := cases[self._standing[cases] == standing]):
                reasons = or_else(reasons, alike, sentence)
        return reasons

    def _noted(self, cases: Ints) -> pl.DataFrame:
        is_open = np.zeros(self.log.n_cases, dtype=bool)
        is_open[cases] = self.values[cases] >= NOTED
        parts = [pl.DataFrame(schema=REASON_SCHEMA)]
        for column, judged in self.judged.items():
            case, score = judged.rows["case"].to_numpy(), judged.rows["score"].to_numpy()
            rows = judged.rows.filter(is_open[case] & (score == self.values[case]))
            if rows.is_empty():
                continue
            rows = rows.unique("case", keep="first", maintain_order=True)
            is_open[rows["case"].to_numpy()] = False
            found = row_reasons(judged, column, rows["row"])
            at = judged.rows[found["row"]].select("case", events=pl.concat_list("event"))
            parts.append(found.hstack(at).select(*REASON_SCHEMA))
        return pl.concat(parts, how="vertical_relaxed")

    @cached_property
    def _members(self) -> Floats:
        parts = ("of_amount", "of_habits")
        return np.column_stack([self._highest(j, p) for j in self.judged.values() for p in parts])

    @cached_property
    def _standing(self) -> Ints:
        """What each case was held against: 3 its own past, 2 peers, 1 too little, 0 no entity."""
        standing = np.zeros(self.log.n_cases, dtype=np.int8)
        for judged in self.judged.values():
            hours = judged.habits["hour"]
            case = judged.rows["case"].to_numpy()[hours["row"].to_numpy()]
            enough = (hours[name].to_numpy() >= LEAST_HISTORY for name in ("history", "of"))
            np.maximum.at(standing, case, (1 + sum(enough, np.zeros(len(case), dtype=np.int8))))
        return standing

    def _highest(self, judged: Judged, part: str) -> Floats:
        highest = np.zeros(self.log.n_cases)
        np.maximum.at(highest, judged.rows["case"].to_numpy(), judged.rows[part].to_numpy())
        return highest


@per_log
def followed(log: EventLog, column: str) -> tuple[Judged, Signatures]:
    """One column's events judged from the start of the log, and the signatures at its end."""
    memory, of_performers = Memory(), is_performer(log, column)
    judged = judge(log, column, () if of_performers else habit_columns(log), memory)
    return judged, Signatures(column, of_performers, memory.tables)


def fit_behaviour(log: EventLog, *, seed: int, progress: Progress) -> Fit:
    """Nothing in it is random."""
    check_can_follow(log)
    columns, judged, signatures = entity_columns(log), {}, []
    for place, column in enumerate(columns):
        progress(0.1 + 0.8 * place / len(columns), f"Following each {quoted(column)}")
        judged[column], last = followed(log, column)
        signatures.append(last)
    habits = () if all(each.of_performers for each in signatures) else habit_columns(log)
    reads = [Feature("wait"), *(Feature("blank", column=name) for name in habits)]
    reads += [Feature("amount")] * log.has_amounts
    reads += [Feature("people")] * any(each.of_performers for each in signatures)
    model = BehaviourModel(tuple(signatures), habits, float(np.nanmax(log.time)), tuple(reads))
    return Fit(model, BehaviourScores(log, judged))
