"""Which activity of the log each task of a model stands for."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ...errors import InputError, not_found
from ...formatting import listed, quoted
from .model import ProcessModel

_MOST_SUGGESTED = 50  # looking for a near name is slow


@dataclass(frozen=True)
class NameMatch:
    activity_of: dict[str, str]  # for each task or event that has one
    respelled: tuple[str, ...]  # matched apart from letter case, spaces and line breaks
    unmatched: dict[str, str | None]  # each task that the log lacks, with the nearest activity
    unmodelled: tuple[str, ...]  # activities that the model lacks

    def notices(self) -> tuple[str, ...]:
        respelled = (f"{quoted(n)} as {quoted(self.activity_of[n])}" for n in self.respelled)
        unmatched = (
            quoted(task) + (f" (is it {quoted(near)}?)" if near else "")
            for task, near in self.unmatched.items()
        )
        texts = {
            "Tasks that match no activity, so no case can have done them": unmatched,
            "Activities that the model lacks, so they always deviate": map(quoted, self.unmodelled),
            "Matched apart from letter case and spacing": respelled,
        }
        named = ((lead, listed(names, most=12)) for lead, names in texts.items())
        return tuple(f"{lead}: {names}." for lead, names in named if names)

    def apply(self, model: ProcessModel) -> ProcessModel:
        """The model in the log's words. Events that the log does not record become routing."""
        if not self.activity_of:
            raise InputError(
                "No task of the model matches an activity of the log. The model has "
                f"{listed(map(quoted, self.unmatched), most=3)}; the log has "
                f"{listed(map(quoted, self.unmodelled), most=3)}. "
                "Check that the two belong together, or pair their names."
            )
        renamed = (
            replace(t, name=self.activity_of.get(t.name or "", None if t.is_event else t.name))
            for t in model.transitions
        )
        steps = tuple(replace(t, is_event=False) for t in renamed)
        runs = tuple(tuple(self.activity_of.get(step, step) for step in run) for run in model.runs)
        return replace(model, transitions=steps, runs=runs)


def match_names(
    model: ProcessModel, activities: Sequence[str], paired: Mapping[str, str] | None = None
) -> NameMatch:
    """`paired` gives the activity of some tasks. A typo is never corrected unasked."""
    exact = set(activities)
    alike: dict[str, list[str]] = defaultdict(list)
    for activity in activities:
        alike[_folded(activity)].append(activity)
    activity_of = _chosen(model, activities, paired or {})
    respelled = []
    for name in (*model.tasks, *model.events):
        if name in activity_of:
            continue
        if name in exact:
            activity_of[name] = name
        elif len(candidates := alike[_folded(name)]) == 1:
            activity_of[name] = candidates[0]
            if name.split() != candidates[0].split():  # wrapped lines are not worth a word
                respelled.append(name)
    unmodelled = sorted(exact - set(activity_of.values()))
    free = {_folded(activity): activity for activity in unmodelled}
    unmatched: dict[str, str | None] = {t: None for t in model.tasks if t not in activity_of}
    for task in list(unmatched)[:_MOST_SUGGESTED]:
        for near in get_close_matches(_folded(task), free, n=1, cutoff=0.7):
            unmatched[task] = free[near]
    return NameMatch(activity_of, tuple(respelled), unmatched, tuple(unmodelled))


def _chosen(
    model: ProcessModel, activities: Sequence[str], paired: Mapping[str, str]
) -> dict[str, str]:
    names = (*model.tasks, *model.events)
    chosen: dict[str, str] = {}
    for task, activity in paired.items():
        meant = [task] if task in names else [n for n in names if _folded(n) == _folded(task)]
        if not meant:
            raise not_found("task", task, names)
        if activity not in activities:
            raise not_found("activity", activity, activities)
        chosen |= dict.fromkeys(meant, activity)
    return chosen


def _folded(name: str) -> str:
    """ProM appends the lifecycle transition to names.

    >>> _folded("Check\\n INVOICE+complete")
    'checkinvoice'
    """
    return "".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix("+complete")
