"""`--scheduler`: a command reads its log on a Dask cluster, and gets it in partitions."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Annotated, Any

import typer

from ..conditions.filtering import Remainder
from ..errors import InputError
from ..partitioned.account import Account
from ..partitioned.log import PartitionedLog
from . import output
from .labels import NO_LABEL_OPTIONS
from .options import Request, reads_log, terminal_progress, with_shared_options

Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Read Parquet files on this Dask scheduler's workers."),
]


@dataclass(frozen=True)
class OnCluster:
    """Named as the parameters of a command that `reads_log`."""

    log: PartitionedLog
    report: Account
    request: Request
    whole: PartitionedLog


def reads_log_anywhere(command: Callable[..., None]) -> Callable[..., None]:
    """`reads_log`, with the option --scheduler."""
    local = reads_log(command)
    taken = [
        name for name in inspect.signature(command).parameters if name in OnCluster.__match_args__
    ]

    def call(address: str, request: Request, **own: Any) -> None:
        with read_on_cluster(address, request) as read:
            command(*(getattr(read, name) for name in taken), **own)

    @wraps(local)
    def run(scheduler: str | None, **given: Any) -> None:
        if scheduler is None:
            return local(**given)
        on_cluster = partial(call, scheduler)
        with_shared_options(command, skipped=len(taken), call=on_cluster, log_is_needed=True)(
            **given
        )

    option = inspect.Parameter(
        "scheduler", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Scheduler
    )
    signature = inspect.Signature([*inspect.signature(local).parameters.values(), option])
    run.__signature__ = signature  # type: ignore[attr-defined]
    run.__annotations__ = local.__annotations__ | {option.name: option.annotation}
    return run


@contextmanager
def read_on_cluster(address: str, request: Request) -> Iterator[OnCluster]:
    from ..partitioned.cluster import connect
    from ..partitioned.reading import read_partitioned
    from ..partitioned.rules import scopes

    if request.cases or request.labels != NO_LABEL_OPTIONS or request.extract or not request.paths:
        raise InputError(
            "A cluster reads Parquet files alone: no database, case table or label file. Join "
            "those columns to the log's, or leave out --scheduler."
        )
    with connect(address, watching=terminal_progress) as cluster:
        whole, account = read_partitioned(cluster, request.sources, request.settings)
        notices = [f"Columns: {account.roles_in_words}.", *account.notices]
        _, *left = scopes(whole, request.filters)
        for condition, scope in zip(request.filters, left, strict=True):
            remainder = Remainder(scope.n_cases, scope.n_cases / whole.n_cases, {})
            notices.append(f"Filter: {condition}. Left: {remainder}.")
        output.notice("\n".join(notices))
        yield OnCluster(
            [whole, *left][-1], replace(account, notices=tuple(notices)), request, whole
        )
