"""`casetrail review`"""

from pathlib import Path
from typing import Annotated

import polars as pl
from typer import Option

from ..errors import InputError
from ..formatting import counted, listed
from ..log import EventLog
from ..scoring.methods import DEFAULT_METHOD, METHODS
from ..scoring.ranking import DEFAULT_SEED, rank_cases
from ..scoring.review.answers import read_answers
from ..scoring.review.replay import replay
from ..writing.csv_file import write_csv
from .options import reads_log, terminal_progress
from .output import inputs, notice, output_file


@reads_log
def command(
    log: EventLog,
    truth: Annotated[
        Path,
        Option(
            "--replay",
            metavar="FILE",
            help="The answers: case_id and kind. Any kind but normal is a finding.",
        ),
    ],
    budget: Annotated[int, Option(min=1, metavar="N", help="How many cases to review.")] = 100,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A CSV file. Without it, the CSV is printed.")
    ] = None,
    method: Annotated[
        str, Option(help=f"The ranking to start from: {listed(METHODS, 'or', most=len(METHODS))}.")
    ] = DEFAULT_METHOD,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same queue.")] = DEFAULT_SEED,
) -> None:
    """Run the review queue with answers from a file, and list the cases in the order shown."""
    inputs.add(truth.resolve())
    known = read_answers(truth)
    answers = [known.get(case_id) for case_id in log.case_ids]
    if (unanswered := answers.count(None)) == log.n_cases:
        raise InputError(f"{truth} answers none of this log's cases. Check its case_id column.")
    if unanswered:
        notice(f"Cases with no answer in {truth} count as unsure: {unanswered:,}.")
    # Opened first, so that a bad path is refused before a long run.
    with output_file(output) as file:
        with terminal_progress() as progress:
            ranking = rank_cases(log, method=method, seed=seed, progress=progress)
            shown = []
            for case, _ in replay(ranking, answers.__getitem__, budget=budget, seed=seed):
                shown.append(case)
                progress(len(shown) / min(budget, log.n_cases), "Reviewing")
        table = pl.DataFrame(
            {
                "case_id": log.case_ids.gather(shown),
                "finding": pl.Series([answers[case] for case in shown], dtype=pl.Boolean),
                "first_rank": ranking.ranks[shown],
            }
        )
        notice(write_csv(table, file))
    unaided = [answers[case] for case in ranking.order[: len(shown)]].count(True)
    notice(
        f"{counted(int(table['finding'].sum()), 'finding')} in {counted(len(shown), 'review')}. "
        f"Without learning: {unaided:,}."
    )
