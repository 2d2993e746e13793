"""Work that goes on while pages run again, and that can be stopped."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from engine.problems import KulaError

T = TypeVar("T")


class StoppedError(KulaError):
    """The user stopped a job."""


class Job(Future[T]):
    """Starts `work(job)` in a thread. The work must call `check` or `advance` to be stoppable."""

    def __init__(self, work: "Callable[[Job[T]], T]") -> None:
        super().__init__()
        self.progress = (0, 0)  # done, and in all
        self._stopping = False
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def stop(self) -> None:
        self._stopping = True

    def check(self) -> None:
        if self._stopping:
            raise StoppedError("Stopped.")

    def advance(self, done: int, total: int) -> None:
        self.progress = (done, total)
        self.check()

    def ends_within(self, seconds: float) -> bool:
        return bool(wait([self], seconds).done)

    def _run(self, work: "Callable[[Job[T]], T]") -> None:
        try:
            self.set_result(work(self))
        except BaseException as error:  # a panic in Polars is no Exception
            self.set_exception(error)
