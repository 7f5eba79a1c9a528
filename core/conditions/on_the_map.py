"""The cases behind a box or an arrow of a map."""

from ..mining.graph import Marker, Subject
from .activities import EndsWith, HasActivity, StartsWith
from .condition import Condition
from .follows import Follows


def condition_of(subject: Subject) -> Condition:
    if isinstance(subject, str):
        return HasActivity(subject)
    source, target = subject
    if source is Marker.START:
        return StartsWith((str(target),))
    if target is Marker.END:
        return EndsWith((str(source),))
    return Follows(str(source), str(target), directly=True)
