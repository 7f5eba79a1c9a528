"""`casetrail score`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..conditions.vocabulary import load_filters
from ..errors import ChoiceNeededError, InputError
from ..formatting import listed
from ..log import EventLog
from ..partitioned.log import PartitionedLog
from ..partitioned.ranking import apply_partitioned, rank_partitioned
from ..scoring.methods import DEFAULT_METHOD, METHODS, method_named
from ..scoring.ranking import DEFAULT_SEED, rank_cases
from ..scoring.saving.model_file import CONFIDENTIAL, load_model, read_card, save_model
from ..scoring.scorer import REASON_KINDS
from ..scoring.shortlist import shortlist, weighting_in_words
from ..writing.csv_file import write_csv
from .cluster import reads_log_anywhere
from .options import terminal_progress
from .output import inputs, notice, output_file


def _known_method(name: str | None) -> str | None:
    if name is not None:
        method_named(name)  # refuses the name before a long read, not after it
    return name


def _readable_filters(path: Path | None) -> Path | None:
    if path:
        load_filters(path)
        inputs.add(path.resolve())
    return path


def _readable_model(path: Path | None) -> Path | None:
    if path:
        read_card(path)
        inputs.add(path.resolve())
    return path


@reads_log_anywhere
def command(
    log: EventLog | PartitionedLog,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A CSV file. Without it, the CSV is printed.")
    ] = None,
    method: Annotated[
        str | None, Option(callback=_known_method, help=f"{listed(METHODS, 'or', most=20)}.")
    ] = None,
    model: Annotated[
        Path | None,
        Option(metavar="FILE", callback=_readable_model, help="Score with this saved model."),
    ] = None,
    save_to: Annotated[
        Path | None,
        Option("--save-model", metavar="FILE", help="Save the model, to score later logs with."),
    ] = None,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same scores.")] = DEFAULT_SEED,
    fit_on: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            callback=_readable_filters,
            help="A TOML file of filters. Learn only from the cases they leave, and score all.",
        ),
    ] = None,
    in_full: Annotated[
        bool, Option("--in-full", help="Learn from every case of a large log, not from a sample.")
    ] = False,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="List only as many cases as you can review.")
    ] = None,
    amount_share: Annotated[
        float | None,
        Option(min=0, max=1, metavar="SHARE", help="Or stop at this share of the amount: 0.2."),
    ] = None,
    by_amount: Annotated[
        bool, Option("--by-amount", help="Order by score weighted by amount.")
    ] = False,
    reason: Annotated[
        list[str] | None,
        Option(metavar="KIND", help=f"Only cases with such a reason: {', '.join(REASON_KINDS)}."),
    ] = None,
    in_currency: Annotated[
        str | None, Option(metavar="NAME", help="Only cases whose amount is in this currency.")
    ] = None,
) -> None:
    """Rank the cases, the most suspect first, each with its score and reasons."""
    if model and (method or fit_on or save_to):
        raise InputError(
            "A saved model has been fitted already. Leave out --method, --fit-on and --save-model."
        )
    if save_to and (save_to.resolve() == (output or Path("-")).resolve()):
        raise InputError("The model and the scores need a file each. Change --save-model or -o.")
    if (fit_on or in_full or save_to) and not isinstance(log, EventLog):
        raise InputError(
            "--fit-on, --in-full and --save-model do not work on a cluster. Fit and save a model "
            "on a part of the log without --scheduler, and give it here with --model."
        )
    filters, method = load_filters(fit_on) if fit_on else (), method or DEFAULT_METHOD
    with terminal_progress() as progress:
        if not isinstance(log, EventLog):
            ranking = (
                apply_partitioned(log, load_model(model))
                if model
                else rank_partitioned(log, method=method, seed=seed)
            )
        elif model:
            ranking = load_model(model).rank(log, progress=progress)
        else:
            ranking = rank_cases(
                log, method=method, seed=seed, fit_on=filters, in_full=in_full, progress=progress
            )
        try:
            chosen = shortlist(
                ranking,
                top=top,
                amount_share=amount_share,
                kinds=reason or (),
                by_amount=by_amount,
                currency=in_currency,
            )
        except ChoiceNeededError as error:  # --currency is taken: it names the column
            raise ChoiceNeededError(
                error.problem, setting="in_currency", choices=error.choices
            ) from error
        is_plain = not (top or amount_share or by_amount or reason or in_currency)
        progress(0.95, "Writing the reasons")
        table = ranking.table() if is_plain else chosen.table()
    for text in ranking.notices:
        notice(text)
    if not is_plain:
        notice(f"Listed: {chosen}.")
    if by_amount:
        notice(weighting_in_words(ranking.method))
    if save_to:
        with output_file(save_to) as file:
            save_model(ranking, file, name=save_to.stem)
        notice(CONFIDENTIAL)
    with output_file(output) as file:
        notice(write_csv(table, file))
    if ranking.is_flat:
        notice("Every case has the same score, so their order says nothing.")
