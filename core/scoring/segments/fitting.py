"""Finding a log's segments."""

from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...features.labels import case_labels, labels_to_learn_from
from ...formatting import counted
from ...log import EventLog
from ...memo import per_log
from ...progress import Progress, unwatched
from ..population import Population
from ..scorer import Fit
from .density import DenseAreas, dbscan, hdbscan
from .elbow import COUNTS, clearest_count, split
from .model import OUTLIERS, Placement, SegmentModel, SegmentScores
from .partition import HeldToLargeSegments, Nested, Partition
from .rates import FOLDS, Rates, deal, neighbours_of
from .segmentation import Segmentation
from .settings import CLUSTERERS, PER_LEVEL, SIDE, Settings, choose_method
from .som import self_organising_map
from .space import Cloud, Space, profiles_of
from .traits import describe

CASES_A_SEGMENT = 30
MOST_BY_DEFAULT = 400

_FEWEST_TO_SPLIT = 10
_FEWEST_TO_BE_USUAL = 5


def segment_cases(
    log: EventLog,
    *,
    method: str | None = None,
    segments: int | None = None,
    levels: int | None = None,
    side: int | None = None,
    distance: str | None = None,
    radius: float | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Segmentation:
    """Group similar cases. What is left at None is chosen from the log, and `notices` says why.

    Labels never enter the clustering. Those of the training cases order the segments.
    """
    settings = Settings(
        method=method,
        segments=segments,
        levels=levels,
        side=side,
        distance=distance,
        radius=radius,
        seed=seed,
    )
    return segment_with(log, settings, progress=progress)


def fit_segments(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    labels_to_learn_from(log)
    scores = segment_with(log, Settings(seed=seed), progress=progress).scores
    return Fit(scores.model, scores)


@per_log
def segment_with(
    log: EventLog, settings: Settings, *, progress: Progress = unwatched
) -> Segmentation:
    progress(0.05, "Describing each case")
    profiles, notices = profiles_of(log), []
    is_labelled = log.roles.label is not None
    if is_labelled:
        try:
            labels_to_learn_from(log)
        except InputError as error:
            is_labelled = False
            notices.append(f"Labels do not order these segments. {error}")
    method = settings.method
    if method is None:
        method, why = choose_method(profiles.encoding)
        notices.append(f"Chose {CLUSTERERS[method].title}, because {why}.")
    progress(0.2, "Grouping similar cases")
    settings = replace(settings, method=method)
    if "segments" in CLUSTERERS[method].takes and settings.segments is None:
        count, why = _count(log, method, settings, is_labelled)
        settings = replace(settings, segments=count)
        notices.append(why)
    cloud = Cloud.drawn(profiles, CLUSTERERS[method].sample_size, settings.seed)
    if (sampled := int(cloud.counts.sum())) < log.n_cases:
        notices.append(
            f"To save time, the segments come from a seeded sample of {sampled:,} of "
            f"{log.n_cases:,} cases. Every case is then assigned to one."
        )
    partition = _partition(log, cloud, method, settings)
    names = _names(partition, method)
    sums, sizes = cloud.sums(partition.place(cloud.points)[0], partition.size)
    centres = getattr(partition, "centres", sums / np.maximum(sizes, 1)[:, None])
    is_tiny = sizes < _FEWEST_TO_BE_USUAL
    if OUTLIERS not in names and sizes[is_tiny].sum() < sampled / 2:
        partition = HeldToLargeSegments(partition, is_tiny, centres[~is_tiny])
    placement = Placement.of(profiles, partition, progress)

    progress(0.9, "Describing each segment")
    neighbours = neighbours_of(centres, sizes > 0)
    fold, rates = deal(log.n_cases, settings.seed), []
    if is_labelled:
        # No rate counts a test case, and a training case is judged without its own fold.
        for own in range(FOLDS):
            training = (fold != 0) & (fold != own)
            rates.append(Rates.of(placement.segment, case_labels(log), training, neighbours))
    assert isinstance(profiles.scaling, Space)
    model = SegmentModel(
        method,
        Population.of(profiles.encoding),
        profiles.scaling,
        partition,
        names,
        tuple(describe(profiles.encoding, placement.segment, partition.size)),
        rates[0] if rates else None,
        typical_distance=float(np.median(placement.distance)),
        cases_sampled=sampled,
        cases_fitted=log.n_cases,
    )
    scores = SegmentScores(model, placement, tuple(rates), fold)
    return Segmentation(log, settings, scores, neighbours, tuple(notices))


def _count(log: EventLog, method: str, settings: Settings, is_labelled: bool) -> tuple[int, str]:
    if (settings.levels or 1) > 1:
        return PER_LEVEL, f"Each level splits a segment into at most {PER_LEVEL}."
    if is_labelled:
        count = min(max(log.n_cases // CASES_A_SEGMENT, COUNTS[0]), MOST_BY_DEFAULT)
        return count, (
            f"Looked for {count} segments, because findings stand out best in small ones."
        )
    count = clearest_count(log, method, settings.seed)
    return count, (
        f"Looked for {counted(count, 'segment')}, because that number has the best silhouette "
        f"from {COUNTS[0]} to {COUNTS[-1]}."
    )


def _partition(log: EventLog, cloud: Cloud, method: str, settings: Settings) -> Partition:
    distance = settings.distance or "euclidean"
    match method:
        case "som":
            return self_organising_map(cloud, settings.side or SIDE)
        case "dbscan":
            return dbscan(cloud, distance, settings.radius)
        case "hdbscan":
            return hdbscan(cloud, distance)

    def nested(part: Cloud, levels: int, count: int) -> Partition:
        broad = split(log, part, method, count, settings.seed)
        if levels == 1:
            return broad
        segment, _ = broad.place(part.points)
        splits: list[Partition] = []
        for index in range(broad.size):
            own = part.part(segment == index)
            if len(own) < 2 or own.counts.sum() < _FEWEST_TO_SPLIT:
                splits.append(split(log, own if len(own) else part, method, 1, settings.seed))
            else:
                splits.append(nested(own, levels - 1, count))
        return Nested(broad, tuple(splits))

    return nested(cloud, settings.levels or 1, settings.segments or PER_LEVEL)


def _names(partition: Partition, method: str) -> tuple[str, ...]:
    """1, 2, 3 by size; 2.1 within 2; R3C7 on a map."""
    if isinstance(partition, Nested):
        return tuple(
            f"{number}.{name}" if part.size > 1 else str(number)
            for number, part in enumerate(partition.splits, start=1)
            for name in _names(part, method)
        )
    if method == "som":
        places = range(1, round(partition.size**0.5) + 1)
        return tuple(f"R{row}C{column}" for row in places for column in places)
    names = tuple(str(number + 1) for number in range(partition.size))
    return (*names[:-1], OUTLIERS) if isinstance(partition, DenseAreas) else names
