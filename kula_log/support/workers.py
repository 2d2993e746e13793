"""Spreading work over processes. Indexing, self-play and sweeps all come through here."""

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from threading import Thread
from typing import TYPE_CHECKING, Any, Final, Protocol, TypeVar

from engine.problems import KulaError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # takes the amounts done and to do

_RESTARTS: Final = 2  # in a row, with no task finished between them


class WorkersLostError(KulaError):
    """The workers died, with every task that they had."""


class WorkerPool(Protocol):
    """Somewhere to run tasks: this machine's cores, or a cluster."""

    def size(self) -> int: ...
    def submit(self, work: Callable[[Any], Any], task: object) -> Any: ...
    def result(self, future: Any) -> Any: ...
    def close(self) -> None: ...


def run_tasks(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Yield `work(task)` for each task in order, with only a few in flight at a time.

    A single task, or `jobs=1`, runs in this process, so make each task worth starting a worker
    for. Otherwise `work` and the tasks must pickle, and a task whose worker dies is run again.
    With the address of a Dask `scheduler`, the cluster does the work and `jobs` has no say.
    """
    if scheduler is not None:
        from kula_log.support.cluster import Cluster

        yield from _in_order(lambda: Cluster(scheduler), work, tasks)
        return
    if jobs is not None and jobs < 1:
        raise KulaError(f"jobs is the number of workers, so it must be 1 or more, not {jobs}.")
    rest = iter(tasks)
    first = list(islice(rest, jobs or cores()))
    if len(first) < 2:
        yield from map(work, chain(first, rest))
    else:
        yield from _in_order(lambda: _Pool(len(first)), work, chain(first, rest))


def cores() -> int:
    """Return how many cores this process may use, which in a container is not all of them."""
    from loky import cpu_count

    return int(cpu_count())


def _in_order(
    start: Callable[[], WorkerPool], work: Callable[[Task], Result], tasks: Iterable[Task]
) -> Generator[Result, None, None]:
    rest, unfinished, restarts = iter(tasks), deque[Task](), 0
    while True:
        try:
            with closing(start()) as workers:
                futures = deque(workers.submit(work, task) for task in unfinished)
                while True:
                    for task in islice(rest, max(0, 2 * workers.size() + 1 - len(futures))):
                        unfinished.append(task)
                        futures.append(workers.submit(work, task))
                    if not futures:
                        return
                    result = workers.result(futures.popleft())
                    unfinished.popleft()
                    restarts = 0
                    yield result
        except WorkersLostError:
            restarts += 1
            if restarts > _RESTARTS:
                raise


class _Pool:
    """Fresh processes, since a fork of one with Polars or DuckDB threads can deadlock."""

    def __init__(self, size: int) -> None:
        from multiprocessing import Pipe

        from loky import ProcessPoolExecutor

        self._size = size
        self._lifeline = Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(
            size,
            initializer=_start_worker,
            initargs=self._lifeline[:1],
            env={"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1"},  # each has one core
        )

    def size(self) -> int:
        return self._size

    def submit(self, work: Callable[[Any], Any], task: object) -> Any:
        with self._noticing_deaths(), _ctrl_c_held():
            return self._pool.submit(work, task)

    def result(self, future: Any) -> Any:
        with self._noticing_deaths():
            return future.result()

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
        for end in self._lifeline:
            end.close()

    @contextmanager
    def _noticing_deaths(self) -> Iterator[None]:
        from loky.process_executor import TerminatedWorkerError

        try:
            yield
        except TerminatedWorkerError:
            lost = WorkersLostError("The worker processes keep dying, perhaps for lack of memory.")
            raise lost.with_flag_advice("Use fewer with --jobs.") from None


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker started in this block cannot be interrupted before it learns to ignore Ctrl-C."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # now, since starting it would lift the hold
    held = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)


def _start_worker(lifeline: "Connection") -> None:
    gc.set_threshold(200_000)  # a task keeps many small objects, and hardly any in a cycle
    _follow_parent(lifeline)


def _follow_parent(lifeline: "Connection") -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        try:
            lifeline.recv_bytes()  # nothing is ever sent
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
