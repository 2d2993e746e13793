"""Kills, full disks and rivals, with real processes."""

import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.archive.helpers import log, scores, tables, wait_until

# Indexes in tiny tasks, and halts at the moment named until it is given a line.
INDEXER = """
import sys
from kula_log.archive import staging
from kula_log.archive import Archive, loading

def halt():
    print("halted", flush=True)
    sys.stdin.readline()

moment, archive, logs = sys.argv[1:]
loading.TASK_BYTES = 1
publish = staging._publish
if moment == "publishing":
    staging._publish = lambda *given: (halt(), publish(*given))
calls = iter(range(1000))
Archive(archive).index(
    logs,
    jobs=2 if moment == "reading" else 1,
    progress=lambda done, total: moment == "reading" and next(calls) == 7 and halt(),
)
"""


@pytest.fixture
def halted(archive, logs):
    """Archive one game, then start an indexer on nine more and yield it where it halts."""
    (logs / "a.kula").write_text(log(1))
    archive.index(logs)
    (logs / "b.kula").write_text("".join(log(vp) for vp in range(2, 11)))

    @contextmanager
    def halted(moment):
        command = [sys.executable, "-c", INDEXER, moment, archive.path, logs]
        with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as indexer:
            try:
                assert indexer.stdout.readline() == "halted\n"
                yield indexer
            finally:
                indexer.kill()

    return halted


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("moment", ["reading", "publishing"])
def test_a_kill_leaves_the_archive_whole_and_no_workers(moment, halted, archive, logs, tmp_path):
    with halted(moment) as indexer:
        before = archive.path.read_bytes()
        workers = psutil.Process(indexer.pid).children(recursive=True)
        assert len(workers) >= 2 or moment == "publishing"
        indexer.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    assert archive.path.read_bytes() == before
    assert scores(archive) == [1]
    assert archive.index(logs).added == 9
    assert {file.name for file in tmp_path.iterdir()} <= {"logs", "kula.duckdb", "kula.duckdb.lock"}


def test_queries_go_on_and_a_second_indexer_waits_its_turn(halted, archive, tmp_path):
    (tmp_path / "other.kula").write_text(log(11))
    with halted("publishing") as first:
        assert scores(archive) == [1]
        begun = archive.stream("SELECT amount FROM ledger, range(1000000)")
        seen = next(begun).height

        def let_first_finish():
            first.stdin.write("\n")
            first.stdin.flush()

        assert archive.index(tmp_path / "other.kula", waiting=let_first_finish).games == 11
        assert first.wait() == 0
    assert scores(archive) == list(range(1, 12))
    assert seen + sum(part.height for part in begun) == 1_000_000  # still of its own moment


@pytest.mark.parametrize("spare", [-100_000, 100], ids=["copying", "loading"])
def test_a_full_disk_leaves_the_archive_whole(spare, kula_process, archive, logs, tmp_path):
    resource = pytest.importorskip("resource")
    (logs / "a.kula").write_text(log(1))
    archive.index(logs)
    before, room = tables(archive), archive.path.stat().st_size + spare
    (logs / "b.kula").write_text(log(2))
    done = kula_process(
        "index", logs, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert done.returncode == 1
    assert "cannot be written, and is as it was" in done.stderr
    assert tables(archive) == before
    assert not list(tmp_path.glob(".*"))
    assert archive.index(logs).added == 1
