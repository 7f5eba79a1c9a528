"""A case at a glance: its rank and the reasons for it, beside its main facts."""

import math
from collections.abc import Iterable, Iterator

import streamlit as st

from core.amounts import case_amounts, case_currencies, cases_with_varying_amount
from core.errors import InputError
from core.features.labels import case_labels
from core.formatting import counted, day, duration, listed, money, shortened
from core.log import EventLog
from core.mining.case import case_period, case_values, one_case
from core.scoring.detectors.default.scorer import TIES
from core.scoring.methods import METHODS
from core.scoring.ranking import Ranking, Standing
from pages.widgets.text import plain

_AMOUNT_RULES = {"first": "the first", "last": "the last", "max": "the highest", "sum": "their sum"}


def show_header(log: EventLog, index: int, ranking: Ranking | None) -> None:
    show_standing(log, index, ranking.standing(index) if ranking else None)


def show_standing(log: EventLog, index: int, standing: Standing | None) -> None:
    left, right = st.columns([3, 2])
    if standing:
        with left.container(border=True, height="stretch", gap="xsmall"):
            _show_rank(log, index, standing)
    with (right if standing else left).container(border=True, height="stretch"):
        facts = (f":gray[{plain(name)}:] {plain(value)}" for name, value in _facts(log, index))
        st.markdown("  \n".join(facts))


def _show_rank(log: EventLog, index: int, standing: Standing) -> None:
    method = METHODS[standing.method]
    line = f"**Rank {standing.rank:,}** of {standing.n_cases:,}"
    line += f" · {method.title} score **{standing.score:.3f}**"
    if standing.tied:
        line += f", the same as {counted(standing.tied, 'other case')}"
    st.markdown(line, help=method.about)
    st.markdown(
        "\n".join(
            f"{number}. {plain(sentence)}{_steps_note(log, index, events)}"
            for number, (sentence, events) in enumerate(standing.reasons, start=1)
        )
    )
    explain_ties(sentence for sentence, _ in standing.reasons)


def explain_ties(reasons: Iterable[str]) -> None:
    if any(TIES in reason for reason in reasons):
        st.caption(
            "Tied steps have the same time, so the file's order of them proves nothing. The "
            "ranking puts them in the order that they usually have in the log, and counts that way."
        )


def _steps_note(log: EventLog, index: int, events: list[int]) -> str:
    if not events or log.case_lengths[index] == 1:
        return ""
    steps = [f"{event - log.bounds[index] + 1:,}" for event in sorted(set(events))]
    return f" :orange-badge[Step{'s' * (len(steps) > 1)} {listed(steps, most=4)}]"


def _facts(log: EventLog, index: int) -> Iterator[tuple[str, str]]:
    case, roles = one_case(log, index), log.roles
    if not math.isnan(amount := case_amounts(case)[0]):
        text = money(amount, case_currencies(case)[0])
        if cases_with_varying_amount(case):
            rule = _AMOUNT_RULES[roles.case_amount or "last"]
            text += f" (its steps' amounts differ; this is {rule})"
        yield "Amount", text
    steps = counted(case.n_events, "step")
    if period := case_period(log, index):
        first, last = map(day, period)
        yield "Period", first if first == last else f"{first} to {last}"
        if seconds := case.case_durations[0]:
            steps += f" in {duration(seconds)}"
    yield "Length", steps
    notes = dict.fromkeys(roles.entities, "") | dict.fromkeys(roles.outcomes, " (outcome)")
    if roles.label:
        notes[roles.label] = " (label)"
    for column, note in notes.items():
        values = case_values(log, index, column)
        text = listed(map(shortened, values), most=3) or "blank"
        if column == roles.label:
            text = _label_in_words(log, index, text)
        yield shortened(column) + note, text


def _label_in_words(log: EventLog, index: int, written: str) -> str:
    """Yes or No, as in lists of cases, and what the file has where that is another word."""
    try:
        meaning = {1.0: "Yes", 0.0: "No"}.get(float(case_labels(log)[index]))
    except InputError:  # nobody has said yet which value marks a finding
        return written
    if meaning is None:
        return written
    return meaning if meaning.lower() == written.lower() else f"{meaning} ({written} in the file)"
