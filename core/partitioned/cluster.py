"""Running work on a Dask cluster. Every task is a pure function, so a lost one is just redone."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from operator import getitem
from typing import Any, Generic, TypeVar

import numpy as np
import polars as pl

from ..arrays import Ints, stable_order
from ..errors import InputError
from ..progress import Progress, unwatched
from .parcels import Parcel, worked, worked_apart

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Watching = Callable[[], AbstractContextManager[Progress]]  # entered for each wait

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 60
_MUST_MATCH = ("casetrail", "polars", "numpy")  # they decide a case's partition and its score


@dataclass(frozen=True, eq=False)
class Held(Generic[T_co]):
    """A value that stays on the workers for as long as this is kept."""

    future: Any


@contextmanager
def connect(
    address: str, *, watching: Watching = lambda: nullcontext(unwatched)
) -> Iterator["Cluster"]:
    """The cluster behind a Dask scheduler, such as `tcp://10.0.0.5:8786`."""
    if find_spec("distributed") is None:
        raise InputError('A cluster needs Dask. Run pip install "dask[distributed]".')
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` "
            "prints, such as tcp://10.0.0.5:8786."
        ) from error
    with client:
        yield Cluster(client, watching)


class Cluster:
    def __init__(self, client: Any, watching: Watching) -> None:
        self._client, self._watching = client, watching
        self._checked: set[str] = set()
        with watching() as progress:
            self.n_workers = self._await_workers(progress)

    def run(self, work: Callable[..., T], *arguments: object) -> Held[T]:
        """`work` gets the value of each argument that is `Held`, or is a list of such."""
        return Held(self._submit(worked, work, arguments))

    def run_apart(
        self, count: int, work: Callable[..., Sequence[Any]], *arguments: object
    ) -> list[Held[Any]]:
        """The same for work with `count` results, each of which is then used without the others."""
        results = self._submit(partial(worked_apart, count), work, arguments)
        return list(
            map(Held, self._client.map(getitem, [results] * count, range(count), pure=False))
        )

    def put(self, value: T) -> Held[T]:
        """As a task and not scattered, so that it outlives the worker that holds it."""
        return Held(self._client.submit(partial(_same, Parcel.of(value)), pure=False))

    def fetch(self, results: Sequence[Held[T]], doing: str) -> list[T]:
        from distributed import KilledWorker, wait

        futures = [result.future for result in results]
        try:
            with self._watching() as progress:
                while (done := sum(future.done() for future in futures)) < len(futures):
                    progress(done / len(futures), doing)
                    with suppress(TimeoutError):
                        wait(futures, timeout=1)
                        break
                    self._await_workers(progress)
                self._await_workers(progress)
            return [parcel.opened() for parcel in self._client.gather(futures)]
        except KilledWorker as error:
            raise InputError(
                "Workers died again and again on the same task, most likely for lack of memory. "
                "Give each worker one thread and 4 GB or more (--nthreads 1 --memory-limit 4GB)."
            ) from error
        except (CancelledError, OSError) as error:
            raise InputError(
                "The scheduler dropped the work. Check that it is running and has this version of "
                "Casetrail installed, and run this again."
            ) from error

    def value(self, result: Held[T], doing: str) -> T:
        return self.fetch([result], doing)[0]

    def exchange(
        self, wholes: Sequence[object], cut: Callable[[Any, int], list[T]], count: int
    ) -> list[list[Held[T]]]:
        """Cuts each whole into `count` pieces. Gives all the first ones, then the second..."""
        pieces = [self.run_apart(count, cut, whole, count) for whole in wholes]
        return list(map(list, zip(*pieces, strict=True)))

    def regroup(
        self, tables: Sequence[Held[pl.DataFrame]], by: pl.Expr, count: int
    ) -> list[Held[pl.DataFrame]]:
        """Table `n` gets the rows in which `by`, a whole number, leaves the remainder `n`."""
        groups = self.exchange(tables, partial(_cut_table, by), count)
        return [self.run(pl.concat, pieces) for pieces in groups]

    def _submit(
        self,
        runner: Callable[..., object],
        work: Callable[..., object],
        arguments: Sequence[object],
    ) -> Any:
        # Bound first, because Dask would look for tasks inside the arguments.
        held = [_futures(argument) for argument in arguments]
        plain = [_HELD if f is not None else a for a, f in zip(arguments, held, strict=True)]
        task = partial(runner, partial(_filled_in, work, _Plain(plain)))
        return self._client.submit(task, *filter(None, held), pure=False)

    def _await_workers(self, progress: Progress) -> int:
        deadline = time.monotonic() + WAIT_FOR_WORKERS_SECONDS
        while not (workers := set(self._client.nthreads())):
            if time.monotonic() > deadline:
                raise InputError(
                    "The cluster has no workers. Start some with `dask worker ADDRESS`, and run "
                    "this again."
                )
            progress(0, "Waiting for a worker")
            time.sleep(0.2)
        if workers - self._checked:  # Dask lets one with other versions join at any time
            self._check_workers()
            self._checked |= workers
        return len(workers)

    def _check_workers(self) -> None:
        for package in _MUST_MATCH:
            found = self._client.run(version, package, on_error="return")
            # A worker that has just died is the scheduler's business.
            theirs = {
                v if isinstance(v, str) else "none"
                for v in found.values()
                if not isinstance(v, OSError)
            }
            if others := sorted(theirs - {version(package)}):
                raise InputError(
                    f"This computer has {package} {version(package)}, and a worker has "
                    f"{others[0]}. Install the same versions everywhere."
                )


def rows_by_remainder(keys: pl.Series, count: int) -> list[Ints]:
    """For each remainder of the keys, their positions, in order."""
    remainders = (keys % count).cast(pl.Int64).to_numpy()
    sizes = np.bincount(remainders, minlength=count)
    return np.split(stable_order(remainders), np.cumsum(sizes)[:-1])


def _cut_table(by: pl.Expr, table: pl.DataFrame, count: int) -> list[pl.DataFrame]:
    return [table[rows] for rows in rows_by_remainder(table.select(by).to_series(), count)]


def _same(parcel: Parcel) -> Parcel:
    return parcel


def _futures(argument: object) -> object:
    if isinstance(argument, list) and argument and isinstance(argument[0], Held):
        return [held.future for held in argument]
    return argument.future if isinstance(argument, Held) else None


_HELD = ...


@dataclass(frozen=True, repr=False)
class _Plain:
    arguments: list[object]


def _filled_in(work: Callable[..., T], plain: _Plain, *held: object) -> T:
    values = iter(held)
    return work(*(next(values) if given is _HELD else given for given in plain.arguments))
