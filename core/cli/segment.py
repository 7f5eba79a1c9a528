"""`casetrail segment`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..errors import InputError, not_found
from ..formatting import counted, listed, percent
from ..log import EventLog
from ..scoring.saving.model_file import CONFIDENTIAL, load_model, save_model
from ..scoring.segments.fitting import segment_with
from ..scoring.segments.partition import DISTANCES
from ..scoring.segments.rules import Rules, association_rules
from ..scoring.segments.segmentation import Segmentation, assign_segments
from ..scoring.segments.settings import CLUSTERERS, SIDE, Settings
from ..writing.csv_file import write_csv
from .options import reads_log, terminal_progress
from .output import inputs, notice, output_file, say, say_json

_LISTED = 20


def _known_method(name: str | None) -> str | None:
    if name is not None and name not in CLUSTERERS:  # refused before a long read, not after it
        raise not_found("method", name, CLUSTERERS)
    return name


@reads_log
def command(
    log: EventLog,
    method: Annotated[
        str | None, Option(callback=_known_method, help=f"{listed(CLUSTERERS, 'or', most=9)}.")
    ] = None,
    segments: Annotated[
        int | None, Option("--segments", "--clusters", metavar="N", help="How many to look for.")
    ] = None,
    levels: Annotated[
        int | None, Option(metavar="N", help="2 or 3: split each segment again.")
    ] = None,
    side: Annotated[
        int | None, Option(metavar="N", help=f"Nodes along the map's side; {SIDE} if not given.")
    ] = None,
    distance: Annotated[
        str | None, Option(help=f"For dbscan and hdbscan: {listed(DISTANCES, 'or')}.")
    ] = None,
    radius: Annotated[float | None, Option(help="For dbscan: how near neighbours are.")] = None,
    seed: Annotated[int, Option(help="The same seed gives the same segments.")] = 0,
    with_rules: Annotated[bool, Option("--associations", help="Add association rules.")] = False,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="Assign the cases to these saved segments.")
    ] = None,
    save_to: Annotated[
        Path | None, Option("--save-model", metavar="FILE", help="Save the segments.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A CSV file of each case's segment.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Write JSON.")] = False,
) -> None:
    """Group similar cases. With a label, order the groups by their rate of findings."""
    settings = Settings(
        method=method,
        segments=segments,
        levels=levels,
        side=side,
        distance=distance,
        radius=radius,
        seed=seed,
    )
    if model and (save_to or settings != Settings()):
        raise InputError("Saved segments are fixed. Leave out --save-model and their settings.")
    if save_to and output and save_to.resolve() == output.resolve():
        raise InputError("The segments and the cases need a file each. Change --save-model or -o.")
    with terminal_progress() as progress:
        if model:
            inputs.add(model.resolve())
            found = assign_segments(log, load_model(model))
        else:
            found = segment_with(log, settings, progress=progress)
        rules = association_rules(log, seed=seed) if with_rules else None
    for text in (*found.notices, found.caution, *(rules.notices if rules else ())):
        notice(text)
    if save_to:
        with output_file(save_to) as file:
            save_model(found.ranking, file, name=save_to.stem)
        notice(CONFIDENTIAL)
    if output:
        with output_file(output) as file:
            notice(write_csv(found.case_table(), file))
    if as_json:
        say_json(_as_dict(found, rules))
    elif str(output) != "-":
        _say(found, rules)


def _as_dict(found: Segmentation, rules: Rules | None) -> dict[str, Any]:
    result: dict[str, Any] = {
        "method": found.model.method,
        "notices": found.notices,
        "cases": found.log.n_cases,
        "outliers": len(found.outliers),
        "segments": found.table.to_dicts(),
    }
    if (found.settings.levels or 1) > 1:
        result["tree"] = found.tree.to_dicts()
    if found.log.roles.label:
        result["test"] = {"average_precision": None}  # unless its cases hold both classes
    for name, test in found.tests.items():
        result[name] = {
            "average_precision": test.metrics["average_precision"],
            "roc_auc": test.metrics["roc_auc"],
            "cases": len(test.cases),
            "findings": test.n_findings,
        }
    if rules:
        result["rules_with_findings"] = rules.findings_table.to_dicts()
        result["strong_rules"] = [
            rule | {"broken_by": rules.breaking(row)}
            for row, rule in enumerate(rules.strong_table.to_dicts())
        ]
    return result


def _say(found: Segmentation, rules: Rules | None) -> None:
    for row in found.table.head(_LISTED).to_dicts():
        rate = f", estimated rate {percent(row['estimated_rate'])}" if found.model.rates else ""
        say(f"{row['segment']}: {counted(row['cases'], 'case')}{rate}. {row['description']}.")
    if (more := found.table.height - _LISTED) > 0:
        say(f"And {more:,} more, which --json lists.")
    for name, test in found.tests.items():
        say(
            f"Average precision, {name.replace('_', ' ')}: {test.metrics['average_precision']:.3f} "
            f"(at random: {test.labels.mean():.3f})"
        )
    for table in (rules.findings_table, rules.strong_table) if rules else ():
        for rule in table.head(_LISTED).to_dicts():
            say(
                f"If: {rule['if']}. Then: {rule['then']}, in {percent(rule['confidence'])} of "
                f"{counted(rule['cases'], 'case')} (lift {rule['lift']:.1f})."
            )
