"""A parallel map, on this machine or a Ray cluster, that survives dead workers."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

from signalctl.errors import InputError
from signalctl.workers.process import LocalPool, Reply, Setup, WorkerLost, usable_cpus

Item = TypeVar("Item")
Value = TypeVar("Value")

ATTEMPTS = 3


@dataclass(frozen=True)
class Outcome:
    """How one call ended: with a `value` or with an `error`."""

    index: int
    item: Any
    value: Any
    error: Exception | None
    attempts: int


class Pool(Protocol):
    @property
    def size(self) -> int: ...
    def submit(self, ticket: int, function: Callable[[Any], Any], item: object) -> None: ...
    def next_reply(self) -> tuple[int, Reply]: ...
    def cancel(self) -> None: ...
    def close(self) -> None: ...


class Workers:
    """Worker processes that stay alive from one `map` to the next.

        with Workers(cluster=address, files=read_config(scenario).inputs) as workers:
            for generation in range(100):
                delays_s = workers.map(partial(rollout, scenario), candidates)

    Functions, items and values travel by cloudpickle, so lambdas and whatever a script or notebook defines will do,
    and scripts need no `__main__` guard. A module-level `functools.cache` lives as long as its worker. A call whose
    process dies, runs out of memory or passes `timeout_s` is made again in a new process, `ATTEMPTS` times in all.
    Errors that the function raises are not retried. No process outlives the `with` block or the caller, and files
    made with `tempfile` go with their worker.

    count: calls at once. By default one per usable core, of this machine or of the cluster.
    cluster: a Ray address. Its nodes need the same signalctl, but no shared file system.
    files: files and folders that calls read. A cluster's nodes get copies, and a path to one of them inside a
        function or item points to the copy there. Return what a call makes: do not write it.
    fresh: make each call in a new fork of a process that has only run `preload`. Results to be reported need this,
        because SUMO's outcome for one seed can depend on what its process did before.
    preload: called once as each worker starts.
    """

    def __init__(
        self,
        count: int | None = None,
        cluster: str | None = None,
        *,
        files: Iterable[Path] = (),
        fresh: bool = False,
        preload: Callable[[], object] | None = None,
        timeout_s: float | None = None,
    ) -> None:
        if count is not None and count < 1:
            raise InputError(f"the number of workers must be at least 1, not {count}")
        setup = Setup(fresh, preload, timeout_s)
        self._pool: Pool
        if cluster:
            from signalctl.workers.cluster import RayPool

            self._pool = RayPool(cluster, count, setup, files)
        else:
            self._pool = LocalPool(count or usable_cpus(), setup)

    @property
    def count(self) -> int:
        return self._pool.size

    def map(self, function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        """`[function(item) for item in items]`. The first failure stops the other calls and is raised."""
        values = {}
        with closing(self.outcomes(function, items)) as outcomes:
            for outcome in outcomes:
                if outcome.error:
                    raise outcome.error
                values[outcome.index] = outcome.value
        return [values[index] for index in range(len(values))]

    def outcomes(self, function: Callable[[Item], Any], items: Iterable[Item]) -> Generator[Outcome, None, None]:
        """Each call's outcome as it ends, failures included. Items are drawn only as workers fall idle."""
        waiting = enumerate(items)
        running: dict[int, tuple[Item, int]] = {}

        def fill() -> None:
            for index, item in islice(waiting, max(0, self.count - len(running))):
                running[index] = item, 1
                self._pool.submit(index, function, item)

        try:
            fill()
            while running:
                index, (value, error) = self._pool.next_reply()
                item, attempts = running.pop(index)
                if isinstance(error, WorkerLost) and attempts < ATTEMPTS:
                    running[index] = item, attempts + 1
                    self._pool.submit(index, function, item)
                else:
                    fill()  # No worker waits while the caller deals with an outcome.
                    yield Outcome(index, item, value, error, attempts)
        finally:
            self._pool.cancel()

    def close(self) -> None:
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
