"""A real Dask scheduler and two workers, all on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from itertools import count
from types import SimpleNamespace

import pytest

from kula_log import KulaError
from kula_log.archive import Archive, loading
from kula_log.simulation.simulate import simulate
from kula_log.simulation.sweep import sweep
from kula_log.support import cluster
from kula_log.support.workers import run_tasks
from tests.archive.helpers import log, tables, wait_until

distributed = pytest.importorskip("distributed")

# The `dask` command, which ends at once if it turns to any other address.
DASK = """
import os, sys
def stay_home(event, arguments):
    if event in ("socket.connect", "socket.bind") and arguments[1][0] != "127.0.0.1":
        os._exit(9)
sys.addaudithook(stay_home)
from dask.__main__ import main
main()
"""
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def dask(tmp_path):
    """Start a part of a cluster, which is killed when the test ends."""
    with ExitStack() as stack:

        def dask(*arguments):
            command = [sys.executable, "-c", DASK, *arguments, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        yield dask


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(
    dask, archive, logs, tmp_path, monkeypatch
):
    contact = tmp_path / "scheduler.json"
    scheduler = dask("scheduler", "--port", "0", "--scheduler-file", contact)
    wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
    address = json.loads(contact.read_text())["address"]
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "PATIENCE", 0)
        with pytest.raises(KulaError, match="no workers"):
            list(run_tasks(abs, [1], scheduler=address))

    options = ("--no-nanny", "--nthreads", "1", "--local-directory", tmp_path)
    victim, survivor = (dask("worker", address, *options) for _ in range(2))
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=180)

    (logs / "all.kula").write_text("".join(log(vp) for vp in range(1, 41)))
    archive.index(logs, jobs=1)
    monkeypatch.setattr(loading, "TASK_BYTES", 4_000)
    remote, games_read = Archive(tmp_path / "remote.duckdb"), count()
    remote.index(
        logs, scheduler=address, progress=lambda *_: next(games_read) == 20 and victim.kill()
    )
    assert (victim.wait() != 0, survivor.poll()) == (True, None)
    assert tables(remote) == tables(archive)

    assert list(simulate(3, bots="random", scheduler=address)) == list(simulate(3, bots="random"))
    variants = {"prestige_end": [20, 30]}
    assert sweep(variants, games=4, bots="random", scheduler=address) == sweep(
        variants, games=4, bots="random", jobs=1
    )

    with monkeypatch.context() as patch:
        patch.setattr(cluster, "_release", lambda: "0.0.0")
        with pytest.raises(KulaError, match="same release"):
            list(run_tasks(abs, [1], scheduler=address))

    with monkeypatch.context() as patch:
        patch.setattr(
            cluster, "sys", SimpleNamespace(version_info=SimpleNamespace(major=3, minor=2))
        )
        with pytest.raises(
            KulaError, match=r"cluster runs Python 3\.\d+ and this machine runs 3.2"
        ):
            list(run_tasks(abs, [1], scheduler=address))

    results = run_tasks(abs, range(100), scheduler=address)
    assert next(results) == 0
    scheduler.kill()
    with pytest.raises(KulaError, match="stopped answering"):
        list(results)


def test_an_address_with_no_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "TIMEOUT", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unused.getsockname()[1]}", "", "127.0.0.1:port"):
            with pytest.raises(KulaError, match="No Dask scheduler answers"):
                list(run_tasks(abs, [1], scheduler=address))
