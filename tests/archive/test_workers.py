"""The local pool of workers."""

import os
import subprocess
import sys

import pytest

from kula_log import KulaError
from kula_log.archive import Archive, loading
from kula_log.support.workers import run_tasks
from tests.archive.helpers import log, tables


def test_a_single_task_starts_no_process():
    assert list(run_tasks(lambda _: os.getpid(), [1], jobs=8)) == [os.getpid()]


def test_results_keep_their_order_though_a_worker_dies(tmp_path):
    def square(number):
        if number == 7 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return number * number

    assert list(run_tasks(square, range(20), jobs=2)) == [n * n for n in range(20)]
    assert (tmp_path / "died").exists()


def test_workers_that_always_die_are_reported():
    with pytest.raises(KulaError, match="keep dying"):
        list(run_tasks(os._exit, [1, 1], jobs=2))


def test_tasks_are_drawn_only_as_needed_and_errors_come_back():
    tasks = iter(["1", "x", *"1" * 100])
    with pytest.raises(ValueError, match="'x'"):
        list(run_tasks(int, tasks, jobs=2))
    assert len(list(tasks)) > 90


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from kula_log.support.workers import run_tasks\n"
        "print('once')\n"
        "print(list(run_tasks(abs, [-1, -2], jobs=2)))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("once\n[1, 2]\n", "")


def test_workers_share_one_file_and_give_the_same_tables(archive, logs, tmp_path, monkeypatch):
    (logs / "all.kula").write_text("".join(log(vp % 9 + 1, f"g{vp % 12}") for vp in range(30)))
    archive.index(logs, jobs=1)
    monkeypatch.setattr(loading, "TASK_BYTES", 10_000)
    shared = Archive(tmp_path / "shared.duckdb")
    shared.index(logs, jobs=2)
    assert tables(shared) == tables(archive)
