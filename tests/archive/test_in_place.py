"""A small change to a large archive, which is made without copying it. Here any size is large."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import duckdb
import pytest

from kula_log.archive import Archive, staging
from tests.archive.helpers import log, scores, tables

resource = pytest.importorskip("resource", reason="Windows always copies")

# Halts with every change made and committed, until it is given a line.
INDEXER = """
import sys
from kula_log.archive import Archive, index_report, staging

staging.SLOW_TO_COPY = 0
changes = index_report.changes
index_report.changes = lambda db: (print("halted", flush=True), input(), changes(db))[-1]
Archive(sys.argv[1]).index(sys.argv[2])
"""


@pytest.fixture(autouse=True)
def _three_games_and_an_edit(archive, logs, monkeypatch):
    for vp in 1, 2, 3:
        (logs / f"{vp}.kula").write_text(log(vp))
    archive.index(logs)
    (logs / "3.kula").write_text(log(4) + log(5))
    monkeypatch.setattr(staging, "SLOW_TO_COPY", 0)


@contextmanager
def halted(archive, logs, **options):
    command = [sys.executable, "-c", INDEXER, archive.path, logs]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, text=True, **options) as indexer:
        try:
            assert indexer.stdout.readline() == "halted\n"
            yield indexer
        finally:
            indexer.kill()


def is_copied_by_indexing(archive, logs):
    with archive.path.open("rb"):  # so that a new file cannot be given its number
        before = archive.path.stat().st_ino
        archive.index(logs)
        return archive.path.stat().st_ino != before


def test_it_gives_the_tables_that_a_fresh_archive_has(archive, logs, tmp_path):
    assert not is_copied_by_indexing(archive, logs)
    fresh = Archive(tmp_path / "fresh.duckdb")
    fresh.index(logs)
    assert scores(archive) == [1, 2, 4, 5]
    assert tables(archive) == tables(fresh)


def test_a_kill_changes_nothing(archive, logs, tmp_path):
    before = tables(archive)
    with halted(archive, logs):
        assert not list(tmp_path.glob(".*/*.duckdb"))  # there is no draft
    assert tables(archive) == before
    archive.index(logs)
    assert scores(archive) == [1, 2, 4, 5]


def test_ctrl_c_changes_nothing(archive, logs, monkeypatch):
    def interrupt(db):
        raise KeyboardInterrupt

    before = tables(archive)
    monkeypatch.setattr("kula_log.archive.index_report.changes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        archive.index(logs)
    assert tables(archive) == before


def test_a_full_disk_changes_nothing(archive, logs):
    before, room = tables(archive), (archive.path.stat().st_size,) * 2
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room)}
    with halted(archive, logs, **limit) as indexer:
        assert "cannot be written, and is as it was" in indexer.communicate("\n")[1]
    assert tables(archive) == before


def test_a_new_query_waits_and_sees_the_change(archive, logs):
    with ThreadPoolExecutor(1) as thread, halted(archive, logs) as indexer:
        query = thread.submit(scores, archive)
        assert not wait([query], timeout=0.3).done
        indexer.communicate("\n")
        assert query.result() == [1, 2, 4, 5]


def test_it_is_copied_under_a_running_query(archive, logs):
    begun = archive.stream("SELECT amount FROM ledger, range(100000)")
    seen = next(begun).height
    assert is_copied_by_indexing(archive, logs)
    assert seen + sum(part.height for part in begun) == 300_000


def test_it_is_copied_under_another_client(archive, logs):
    with duckdb.connect(archive.path, read_only=True) as client:
        assert is_copied_by_indexing(archive, logs)
        assert client.execute("SELECT count(*) FROM games").fetchall() == [(3,)]


def test_it_is_copied_for_a_large_change(archive, logs):
    (logs / "long.kula").write_text(log(6) + f"# {'remark ' * 10}\n" * 15_000)
    assert is_copied_by_indexing(archive, logs)
