"""Who performed each step, and every other column of names: does the value suit its place?

Several counts each predict a value: by the step, by the values around it, by other columns. A
logistic regression that tells real values from decoys weighs them, and its odds are the ratio.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Floats, Ints, blocks
from .columns import NameColumn
from .evidence import Evidence, Learned, Reason, beyond_ordinary, by_case, trust
from .steps import Steps
from .tallies import Rows, Tallies, Tally, joined
from .value_rows import FITTED_ROWS, ValueRows
from .value_words import value_reason

_BORROWED = 5.0
_UNIFORM = 0.9  # how far a wrong value is any value, and not a commonly used one
_GOLDEN = 0.6180339887498949  # its multiples spread evenly, so decoys need no seed


@dataclass(frozen=True, eq=False)
class ValueNorm:
    column: NameColumn
    tallies: Tallies
    share: Floats  # of each value
    repeat_rates: dict[str, float]  # how often a value is that of the step before, or after
    heads: tuple[dict[str, float], ...] = ()  # the weight of each clue, with and without partners

    def evidence(self, steps: Steps) -> list[Evidence]:
        return [self.judged(ValueRows(steps, self.column))]

    def judged(self, rows: ValueRows) -> Evidence:
        ratio = np.zeros(len(rows.case))
        for at in blocks(len(ratio)):
            clues = dict(self._clues(rows, at))
            for head in self.heads:
                log_odds = sum(clues[name] * np.float32(weight) for name, weight in head.items())
                ratio[at] += np.exp(-np.clip(log_odds, -25, 25)) / len(self.heads)
        steps = rows.steps
        places = np.ones_like(steps.lengths) if self.column.of_cases else steps.lengths
        if not self.column.of_cases:  # what came before a cut-off case's first step is unknown
            ratio[steps.is_first[rows.event] & ~steps.case_is_whole[rows.case]] = 0
        mean, strongest = by_case(rows.case, beyond_ordinary(ratio), places)

        def explain(cases: Ints) -> list[Reason]:
            return self._reasons(rows, strongest[cases])

        kind = "performer" if self.column.name is None else "value"
        return Evidence(kind, f"{kind} {self.column.name}", mean, explain)

    def weighed(self, rows: ValueRows, trusted: Floats) -> "ValueNorm":
        at = np.tile(rows.sample, max(1, min(5, FITTED_ROWS // len(rows.sample))))
        spread = np.arange(1, len(at) + 1) * _GOLDEN % 1
        decoy = np.searchsorted(np.cumsum(self._wrong())[:-1], spread)
        real, fake = dict(self._clues(rows, at)), dict(self._clues(rows, at, decoy))
        # A wrong performer brings their own group along, so partners must not have the last word.
        alone = [name for name in real if not name.startswith("partner")]
        heads = []
        for names in (list(real), alone)[: 1 + bool(self.column.partners)]:
            tables = (np.column_stack([clues[name] for name in names]) for clues in (real, fake))
            weights = _logistic(np.concatenate(list(tables)), trusted[rows.case[at]])
            heads.append(dict(zip(names, weights.tolist(), strict=True)))
        return replace(self, heads=tuple(heads))

    def _wrong(self) -> Floats:
        return np.asarray((1 - _UNIFORM) * self.share + _UNIFORM / len(self.share))

    def _clues(
        self, rows: ValueRows, at: Rows, decoy: Ints | None = None
    ) -> Iterator[tuple[str, Floats]]:
        """What the other cases say of the value at these rows, or of a decoy in its place.

        A name starts with its tally's. Only rows of `rows.sample` take decoys.
        """
        case, size = rows.case[at], self.column.size
        value, own = (rows.value[at], at) if decoy is None else (decoy, None)
        wrong = np.log(self._wrong()).astype(np.float32)[value]
        yield "constant", np.ones(len(case), dtype=np.float32)
        yield "wrong", wrong
        chances: dict[str, Floats | float] = {"": 1 / size}
        for name, context, _ in rows.contexts(at):
            start = chances[rows.wider(name)]
            key = joined(context, value, size)
            chances[name] = self.tallies.chance(name, context, key, case, start, _BORROWED, own)
            yield name, np.log(chances[name] / start)
        for name, context, _, neighbour in rows.neighbours(at):
            same, rate = neighbour == value, np.float32(self.repeat_rates[name])
            start = np.where(same, rate, 1 - rate)
            key = joined(context, same.astype(np.int8), 2)
            chance = np.log(self.tallies.chance(name, context, key, case, start, _BORROWED, own))
            yield from ((name, chance * ~same), (f"{name}: same", chance * same))
            yield from ((f"is {name}", same.astype(np.float32)), (f"wrong {name}", same * wrong))
        if not self.column.of_cases:
            elsewhere = rows.elsewhere_in_case(at, decoy)
            usual = self.share[value] + 1e-4
            yield "in case", np.log((elsewhere + 3 * usual) / (rows.sizes[case] + 2) / usual)
            yield "is in case", (elsewhere > 0).astype(np.float32)

    def _reasons(self, rows: ValueRows, at: Ints) -> list[Reason]:
        """Of the counts that weighed against the value, each cites the rarest."""
        clues, value = dict(self._clues(rows, at)), rows.value[at]
        counts = {}
        for name, context, _ in rows.contexts(at):
            counts[name] = self.tallies.counts(
                name, context, joined(context, value, self.column.size)
            )
        for name, context, _, neighbour in rows.neighbours(at):
            same = (neighbour == value).astype(np.int8)
            counts[name] = self.tallies.counts(name, context, joined(context, same, 2))
        against = np.zeros((len(counts), len(at)))
        for clue, weight in self.heads[0].items():
            if (name := clue.split(":")[0]) in counts:
                against[list(counts).index(name)] += weight * clues[clue]
        shares = np.array([(count + 0.5) / (total + 1) for count, total in counts.values()])
        # Counts overlap, so the regression may credit one for what a plainer one shows as well.
        is_fair = against <= np.minimum(against.min(axis=0) / 4, 0)
        is_fair[list(counts).index("all" if self.column.of_cases else "step")] = True
        names, worst = list(counts), np.where(is_fair, shares, np.inf).argmin(axis=0).tolist()
        return [
            value_reason(rows, row, names[by], *(count[n] for count in counts[names[by]]))
            for n, (row, by) in enumerate(zip(at.tolist(), worst, strict=True))
        ]


def learn_values(steps: Steps, column: NameColumn) -> Learned:
    rows = ValueRows(steps, column)
    rates = {
        name: 0.01 + 0.98 * float(np.mean(neighbour == rows.value))
        for name, _, _, neighbour in rows.neighbours(slice(None))
    }
    share = Tally.of(rows.value, column.size).count(np.arange(column.size)) / len(rows.case)
    tallies = Tallies.of(rows.keyed(), rows.case, steps.log.n_cases, rows.case[rows.sample])
    first = ValueNorm(column, tallies, share, rates).weighed(rows, np.ones(steps.log.n_cases))
    trusted = trust(first.judged(rows).ratio)
    tallies = tallies.trusting(rows.keyed(), rows.case, trusted)
    norm = replace(first, tallies=tallies).weighed(rows, trusted)
    return replace(norm, tallies=tallies.for_other_logs()), [norm.judged(rows)]


def _logistic(rows: Floats, weights: Floats) -> Floats:
    """Ridge logistic regression by Newton's method, on real rows followed by as many decoys.

    Importing scikit-learn for it would take longer than scoring most logs.
    """
    rows, sign, weights = rows.astype(float), np.repeat([1, -1], len(weights)), np.tile(weights, 2)
    found = np.zeros(rows.shape[1])
    for _ in range(12):
        wrong = 1 / (1 + np.exp(np.clip(sign * (rows @ found), -30, 30)))
        slope = rows.T @ (weights * sign * wrong) - found
        curve = (rows.T * (weights * wrong * (1 - wrong))) @ rows + np.eye(len(found))
        step = np.linalg.solve(curve, slope)
        found += step
        if np.abs(step).max() < 0.01:
            break
    return found
