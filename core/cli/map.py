"""`casetrail map`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..drawing.map_labels import Measure
from ..log import EventLog
from ..maps import MapKind, discover_map, map_format
from ..mining.heuristic import DEPENDENCY, SHORT_LOOPS
from ..mining.rare_paths import RARE_SHARE
from ..mining.simplify import MOST_ACTIVITIES, MOST_PATHS
from ..partitioned.graph import merged_graph
from ..partitioned.log import PartitionedLog
from .cluster import reads_log_anywhere
from .output import notice, output_file


def _named_as_map(output: Path | None) -> Path | None:
    if output == Path("-"):
        return None
    if output:
        map_format(output)  # refuses the name before a long read, not after it
    return output


@reads_log_anywhere
def command(
    log: EventLog | PartitionedLog,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            callback=_named_as_map,
            help="An .svg, .png, .pdf or .json file. Without it, JSON is printed.",
        ),
    ] = None,
    kind: Annotated[
        MapKind,
        Option(help="The directly-follows graph, the heuristic miner's net, or rare paths."),
    ] = MapKind.DFG,
    measure: Annotated[
        Measure,
        Option(help="What a picture's figures show: counts, or times."),
    ] = Measure.COUNT,
    activities: Annotated[
        int | None,
        Option(min=1, max=MOST_ACTIVITIES, help="How many to draw."),
    ] = None,
    paths: Annotated[
        int | None,
        Option(min=0, max=MOST_PATHS, help="How many to draw."),
    ] = None,
    across: Annotated[bool, Option("--across", help="Draw from left to right.")] = False,
    dependency: Annotated[
        float,
        Option(min=0, max=1, help="Miner: how clearly a path must run one way."),
    ] = DEPENDENCY,
    short_loops: Annotated[
        float,
        Option(min=0, max=1, help="Miner: how surely two steps must alternate."),
    ] = SHORT_LOOPS,
    min_count: Annotated[int, Option(min=1, help="Miner: the fewest times a path must occur.")] = 1,
    rare_share: Annotated[
        float, Option(min=0, max=1, help="Rare paths: the largest share of cases that take one.")
    ] = RARE_SHARE,
) -> None:
    process_map = discover_map(
        log if isinstance(log, EventLog) else merged_graph(log),
        kind,
        measure=measure,
        activities=activities,
        paths=paths,
        across=across,
        dependency=dependency,
        short_loops=short_loops,
        min_count=min_count,
        rare_share=rare_share,
    )
    file_format = map_format(output) if output else "json"
    content = process_map.content(file_format)
    with output_file(output) as file:
        file.write(content)
    if file_format != "json":
        notice(process_map.coverage)
