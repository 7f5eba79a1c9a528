"""A value that does not suit its place, as a sentence with its counts."""

from ....features.feature import Feature
from ....formatting import quoted
from .columns import NameColumn
from .evidence import Reason, of_all
from .steps import Steps
from .value_rows import ValueRows


def value_reason(rows: ValueRows, row: int, context: str, count: float, total: float) -> Reason:
    """`context` names one of the row's contexts or neighbours."""
    steps, column, event = rows.steps, rows.column, int(rows.event[row])
    value, share = column.text(steps, event) or "", of_all(count, total)
    if column.name is None:
        fact, feature = (
            f"{steps.subject(event)} was done by {quoted(value)}",
            Feature("performer", value),
        )
    elif column.of_cases:
        fact, feature = _holds(column, value), Feature("has_value", value, column.name)
    else:
        fact = f"{_holds(column, value)} at {steps.quoted(event)}"
        feature = Feature("value_count", value, column.name)
    side = (
        -1 if context in ("as before", "value before", "step after", "step and value before") else 1
    )
    other = None if (steps.is_first if side < 0 else steps.is_last)[event] else event + side
    if context.startswith("as ") and other is not None:
        is_same = column.text(steps, other) == value
        what = "performer" if column.name is None else "value"
        how = f"the same {what} as" if is_same else f"another {what} than"
        where = f"{steps.quoted(other)} just {'before' if side < 0 else 'after'} it"
        sentence = f"{fact}, {how} at {where}; that happens {share} times."
        return Reason(sentence, (event, other), feature, counts_neighbours=True)
    among = _among(rows, event, context, other, side)
    by_neighbour = context.endswith(("before", "after"))
    events = () if column.of_cases else (event,)
    return Reason(f"{fact}, as in {share} {among}.", events, feature, by_neighbour)


def _among(rows: ValueRows, event: int, context: str, other: int | None, side: int) -> str:
    steps, column = rows.steps, rows.column
    noun = "cases" if column.of_cases else "steps"
    if context.startswith("partner"):
        partner = column.partners[int(context.split()[1])]
        return f"{noun} {_where(steps, partner, event)}"
    if context.startswith(("step", "as ")):
        noun = f"{steps.kin(event)} steps"
    if context in ("all", "step"):
        return noun
    if other is None:
        return f"{noun} that {'open' if side < 0 else 'close'} a case"
    beside = f"one {_where(steps, column, other)}" if "value" in context else steps.kin(other)
    return f"{noun} just {'after' if side < 0 else 'before'} {beside}"


def _where(steps: Steps, column: NameColumn, event: int) -> str:
    value = column.text(steps, event)
    if column.name is None:
        return f"done by {quoted(value)}" if value else "with no performer"
    return f"where {_holds(column, value)}"


def _holds(column: NameColumn, value: str | None) -> str:
    return f"{quoted(column.name or '')} is {quoted(value) if value else 'blank'}"
