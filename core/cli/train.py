"""`casetrail train`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..errors import InputError
from ..formatting import listed, percent, quoted
from ..log import EventLog
from ..scoring.classifiers.early_warning import early_warning
from ..scoring.classifiers.evaluation import DEFAULT_CAPACITY, METRIC_TITLES, Evaluation
from ..scoring.classifiers.leaks import CAN_BE_PUT_BACK
from ..scoring.classifiers.recipes import DEFAULT_RECIPE, MODEL_TITLES, RECIPES, recipe_named
from ..scoring.classifiers.training import Training, Trial, train_classifier
from ..scoring.cost import Costs, cheapest_model
from ..scoring.ranking import DEFAULT_SEED
from ..scoring.saving.model_file import CONFIDENTIAL, save_model
from .options import reads_log, terminal_progress
from .output import notice, output_file, say, say_json

_FEATURES_LISTED = 10


def _known_recipe(name: str) -> str:
    recipe_named(name)  # refuses the name before a long read, not after it
    return name


@reads_log
def command(
    log: EventLog,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Save the model, for `score --model`.")
    ] = None,
    recipe: Annotated[
        str, Option(callback=_known_recipe, help=f"{listed(RECIPES, 'or')}.")
    ] = DEFAULT_RECIPE,
    model: Annotated[
        list[str] | None,
        Option(metavar="NAME", help=f"Train only these: {', '.join(MODEL_TITLES)}."),
    ] = None,
    balance: Annotated[
        bool, Option("--balance", help="Test on equal numbers of each class.")
    ] = False,
    put_back: Annotated[
        list[str] | None, Option(metavar="COL", help="Use a column that looks like a leak.")
    ] = None,
    without_activity: Annotated[
        list[str] | None, Option(metavar="NAME", help="Hide a step that follows from the verdict.")
    ] = None,
    most_features: Annotated[
        int | None, Option(min=1, metavar="N", help="Keep only the strongest features.")
    ] = None,
    capacity: Annotated[
        int, Option(min=1, metavar="N", help="How many cases you can review.")
    ] = DEFAULT_CAPACITY,
    false_alarm_cost: Annotated[
        float, Option(metavar="SUM", help="With a cost of a miss, picks model and threshold.")
    ] = 0,
    miss_cost: Annotated[float, Option(metavar="SUM", help="The cost of a missed finding.")] = 0,
    false_alarm_share: Annotated[
        float, Option(metavar="SHARE", help="A share of the case's amount, added to that cost.")
    ] = 0,
    miss_share: Annotated[float, Option(metavar="SHARE", help="The same for a miss.")] = 0,
    early: Annotated[
        bool, Option("--early-warning", help="Also test on the first steps of each case.")
    ] = False,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same model.")] = DEFAULT_SEED,
    as_json: Annotated[bool, Option("--json", help="Write JSON.")] = False,
) -> None:
    """Learn from the labels, and test each model on the latest period and in shuffled folds."""
    if str(output) == "-":
        raise InputError("A model cannot be printed. Give -o the name of a file.")
    prices = {
        "false_alarm": false_alarm_cost,
        "miss": miss_cost,
        "false_alarm_share": false_alarm_share,
        "miss_share": miss_share,
    }
    costs = Costs(**prices) if any(prices.values()) else None
    shared: dict[str, Any] = {
        "put_back": put_back or (),
        "without_activities": without_activity or (),
        "seed": seed,
    }
    with terminal_progress() as progress:
        training = train_classifier(
            log,
            recipe=recipe,
            models=model or (),
            balance=balance,
            most_features=most_features,
            progress=progress,
            **shared,
        )
        warning = early_warning(log, progress=progress, **shared).table() if early else None
    cheapest = cheapest_model(training, costs) if costs else None
    trial = training.trial(cheapest.model if cheapest else None)
    _notices(training)
    notice(trial.caution)
    if output:
        with output_file(output) as file:
            threshold = cheapest.threshold if cheapest else None
            save_model(trial.ranking, file, name=output.stem, threshold=threshold)
        notice(f"Saved {trial.title} as {output}. {CONFIDENTIAL}")
    if as_json:
        stages = {} if warning is None else {"early_warning": warning.to_dict("records")}
        cost = {"least_cost": cheapest.to_dict()} if cheapest else {}
        say_json(_as_dict(training, trial, capacity) | cost | stages)
        return
    _say_tests(training, trial, capacity)
    if cheapest:
        say(f"\nLeast cost: {trial.title}. {cheapest}")
    if warning is not None:
        say(f"\nEarly warning\n{warning.to_string(index=False, float_format='{:.2f}'.format)}")


def _notices(training: Training) -> None:
    for name, why in training.left_out.items():
        way_back = " To use it, name it with --put-back." if why in CAN_BE_PUT_BACK else ""
        notice(f"Left out: {quoted(name)} ({why}).{way_back}")
    for suspect in training.suspect_activities:
        notice(f"{suspect} To hide it, name it with --without-activity.")
    if training.period is None:
        notice(f"No test on the latest period. {training.why_no_period}")


def _as_dict(training: Training, trial: Trial, capacity: int) -> dict[str, Any]:
    return trial.to_dict(capacity) | {
        "model": trial.name,
        "recipe": training.recipe,
        "balance": training.balance,
        "folds": training.folds,
        "later_period_start": training.period and f"{training.period.start.isoformat()}Z",
        "left_out": list(training.left_out),
        "left_out_because": training.left_out,
        "suspect_activities": [vars(each) for each in training.suspect_activities],
        "models": {name: each.to_dict(capacity) for name, each in training.trials.items()},
        "groups": trial.importances.groups.to_dicts(),
        "features": trial.importances.features.to_dicts(),
    }


def _say_tests(training: Training, trial: Trial, capacity: int) -> None:
    balanced = ", on equal numbers of each class" if training.balance else ""
    headings = {
        "later_period": f"Latest period{balanced}: {training.period}",
        "cross_validation": f"{training.folds} shuffled folds{balanced}, which mix past and future",
    }
    for test, heading in headings.items():
        if found := getattr(trial, test):
            say(heading)
            say(f"{'':24}" + "".join(f"{title:21}" for title in METRIC_TITLES.values()).rstrip())
            for each in training.trials.values():
                say(f"{each.title:24}{_cells(getattr(each, test))}")
            say(f"{trial.title}: {found.top_in_words(capacity)}\n")
    say(f"{trial.title}: what its scores rest on")
    for feature, _, share in trial.importances.features.head(_FEATURES_LISTED).iter_rows():
        say(f"{percent(share):>6}  {feature}")


def _cells(test: Evaluation) -> str:
    return "  ".join(
        f"{test.metrics[name]:.2f} ({test.interval_in_words(name) or 'few cases':^12})"
        for name in METRIC_TITLES
    )
