"""Running tasks on a Dask cluster, which is an optional extra."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any, Final

from engine.problems import KulaError
from engine.words import quote

TIMEOUT: Final = 10  # seconds in which the scheduler must answer
PATIENCE: Final = 60  # seconds for which the cluster may have no workers


class Cluster:
    """A connection to a scheduler. Dask itself runs a task again if its worker dies."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise KulaError(
                'A cluster needs Dask. In the project folder, run: pip install ".[cluster]"'
            ) from None
        self._address = address
        self._checked: set[str] = set()  # the workers whose Python is known to match
        # Dask logs a traceback beside each error that it raises, and we explain those ourselves.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            if not address.strip():  # for which Dask would start a cluster of its own
                raise ValueError("the address is blank")
            connect: Any = distributed.Client
            self._client = connect(
                address, timeout=TIMEOUT, set_as_default=False, direct_to_workers=False
            )
        except (OSError, ValueError, OverflowError, RuntimeError, TypeError) as error:
            raise KulaError(
                f"No Dask scheduler answers at {quote(address)}: {error}."
                " Give its address, such as tcp://127.0.0.1:8786."
            ) from None

    def size(self) -> int:
        """Return the number of threads, waiting a while if there are none."""
        deadline = time.monotonic() + PATIENCE
        with self._explained():
            while not (threads := self._client.nthreads()):
                if time.monotonic() > deadline:
                    raise KulaError(
                        f"The cluster has had no workers for {PATIENCE} seconds."
                        f" Start one with: dask worker {self._address}"
                    )
                time.sleep(0.2)
            if threads.keys() - self._checked:
                self._require_same_python()
                self._checked.update(threads)
        return int(sum(threads.values()))

    def submit(self, work: Callable[[Any], Any], task: object) -> Any:
        from cloudpickle import dumps

        # As bytes, so that the scheduler needs none of our code and Dask looks inside nothing.
        call = dumps(partial(_on_worker, _release(), work, task))
        with self._explained():
            return self._client.submit(_unpickler(), call, pure=False)

    def result(self, future: Any) -> Any:
        from pickle import loads

        with self._explained():
            while True:
                with suppress(TimeoutError):
                    return loads(future.result(timeout=2))
                self.size()

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=TIMEOUT)

    def _require_same_python(self) -> None:
        """Tasks travel as bytecode, which crashes any other version of Python."""
        versions = self._client.get_versions()
        ours = f"{sys.version_info.major}.{sys.version_info.minor}"
        for machine in (versions["scheduler"], *versions["workers"].values()):
            theirs = ".".join(machine["host"]["python"].split(".")[:2])
            if theirs != ours:
                raise KulaError(
                    f"The cluster runs Python {theirs} and this machine runs {ours}."
                    " Use the same version on the scheduler, the workers and this machine."
                )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker:
            raise KulaError(
                "The cluster's workers keep dying, and their logs say why. They may be short of"
                " memory, or run another version of Python."
            ) from None
        except ImportError as error:
            raise KulaError(f"A worker lacks {error.name}. Install kula-log on each.") from None
        except (OSError, CancelledError, ClosedClientError):
            raise KulaError(f"The scheduler at {self._address} stopped answering.") from None


def _unpickler() -> Callable[[bytes], Any]:
    def kula(call: bytes) -> Any:  # local, so that it travels as code and not as a name
        from pickle import loads

        return loads(call)()

    return kula


def _on_worker(release: str, work: Callable[[Any], Any], task: object) -> bytes:
    from cloudpickle import dumps

    if release != _release():
        raise KulaError(
            f"A worker has kula-log {_release()} and this machine has {release}, so they could"
            " score differently. Install the same release on all."
        )
    return bytes(dumps(work(task)))


@cache
def _release() -> str:
    from importlib.metadata import version

    return version("kula-log")
