"""A variant against its reference, as a row of steps. A sign and a word repeat each colour."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import groupby

from ..formatting import counted, shortened
from ..mining.variant_differences import Step
from .style import GREEN, GREY, ORANGE, PURPLE, VERMILION

_MOST_BOXES = 80
_LONGEST_UNCHANGED_RUN = 4
_MOST_UNFOLDED = 16
_MINUS = "\N{MINUS SIGN}"
_LOOKS = {
    "skips": (VERMILION, f"{_MINUS} skipped"),
    "stops": (VERMILION, f"{_MINUS} not reached"),
    "fewer": (VERMILION, f"{_MINUS} not repeated"),
    "adds": (GREEN, "+ added"),
    "repeats": (ORANGE, "↻ repeated"),
    "swaps": (PURPLE, "⇄ swapped"),
    "early": (PURPLE, "← early"),
    "late": (PURPLE, "→ late"),
    "ties": (GREY, "= same time"),
}


def steps_as_html(steps: Sequence[Step]) -> str:
    """Steps that were not done are dashed and struck through."""
    runs: list[tuple[Step, int]] = []
    shown = (step for step in steps if step.done or step.kind != "ties")
    for _, alike in groupby(shown, key=lambda step: (step.activity, step.done)):
        # An alignment may call any of several equal steps the repeat; people expect the last.
        runs += sorted(Counter(alike).items(), key=lambda run: run[0].kind == "repeats")
    fold = len(runs) > _MOST_UNFOLDED and any(step.kind for step in steps)
    boxes: list[str] = []
    for unchanged, stretch in groupby(runs, key=lambda run: run[0].kind is None):
        part = list(stretch)
        if fold and unchanged and len(part) > _LONGEST_UNCHANGED_RUN:
            hidden = counted(sum(times for _, times in part[1:-1]), "step")
            boxes += [_box(*part[0]), _gap(f"{hidden} as usual"), _box(*part[-1])]
        else:
            boxes += [_box(*run) for run in part[: _MOST_BOXES + 1]]
        if len(boxes) > _MOST_BOXES:
            boxes[_MOST_BOXES:] = [_gap("and more: open a case to see every step")]
            break
    return (
        '<ol style="display:flex;flex-wrap:wrap;gap:6px 4px;align-items:center;list-style:none;'
        f'margin:0;padding:0">{_gap("▸").join(boxes)}</ol>'
    )


def _box(step: Step, times: int) -> str:
    colour, word = _LOOKS[step.kind] if step.kind else (GREY, "")
    if not step.done and step.kind in ("swaps", "early", "late"):
        word = "usual place"
    name = escape(shortened(step.activity, 48))
    if times > 1:
        name += f" \N{MULTIPLICATION SIGN} {times:,}"
    title = escape(shortened(step.activity, 300))
    border = f"{1 if colour == GREY else 2}px {'solid' if step.done else 'dashed'} {colour}"
    return (
        f'<li title="{title}" style="margin:0;padding:2px 8px;font-size:13px;'
        f'border-radius:6px;border:{border};background:{colour}{"2b" if step.done else "00"}">'
        + (f"<b>{word}</b> " if word else "")
        + (name if step.done else f"<s>{name}</s>")
        + "</li>"
    )


def _gap(text: str) -> str:
    return f'<li style="margin:0;padding:0;font-size:13px;opacity:.65">{text}</li>'
