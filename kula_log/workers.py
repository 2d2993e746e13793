"""Spreading work over processes. Indexing, self-play and sweeps all come through here."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # takes the amounts done and to do


def run_tasks(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """Yield `work(task)` for each task in order, with only a few in flight at a time.

    `work` and the tasks must pickle, unless `jobs` is 1, which runs them in this process.
    """
    workers = jobs or os.cpu_count() or 1
    if workers == 1:
        yield from map(work, tasks)
        return
    # Spawned, since a fork of a process with Polars or DuckDB threads can deadlock.
    with ProcessPoolExecutor(workers, get_context("spawn"), _leave_ctrl_c_to_parent) as pool:
        yield from _in_order(pool, work, tasks, window=2 * workers)


def _in_order(
    pool: Executor, work: Callable[[Task], Result], tasks: Iterable[Task], window: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > window:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _leave_ctrl_c_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
