"""Indexing, as whole `kula index` processes, and then querying what it made."""

import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event, Thread

import psutil

from benchmarks.corpus import CACHE, archive_file, corpus, game_id
from benchmarks.harness import Figure, rates
from benchmarks.peers import chess_replay
from kula_log.archive import Archive
from kula_log.archive.connections import reading
from kula_log.questions.answers import ask
from kula_log.questions.question_files import questions
from kula_log.support.files import samples_folder

AGGREGATES = (
    "SELECT track, reason, sum(amount), count(*) FROM ledger GROUP BY 1, 2 ORDER BY 1, 2",
    "SELECT turn, sum(amount) FROM ledger WHERE track = 'prestige' GROUP BY 1 ORDER BY 1",
    "SELECT max(total) FROM (SELECT sum(amount) AS total FROM ledger WHERE track = 'vp'"
    " GROUP BY game_id, player)",
)


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int


def measure(quick: bool) -> Iterator[Figure]:
    small, large = (1_000, 10_000) if quick else (10_000, 100_000)
    chess = {"chess": chess_replay()}
    alone = _index(small, jobs=1)
    runs = {}
    for games in (small, large):  # each close to its peers' timings, as the machine drifts
        corpus(games)
        before = rates(chess, rounds=15)["chess"]
        runs[games] = _index(games, jobs=2)
        yield from _indexing(games, runs[games], (before + rates(chess, rounds=15)["chess"]) / 2)
    yield Figure(
        f"index {small:,} games, two workers against one",
        alone.seconds / runs[small].seconds,
        "times",
        detail=f"{runs[small].seconds:.1f} s and {alone.seconds:.1f} s",
    )
    yield Figure(
        f"index {large:,} games, against {small:,}",
        runs[large].seconds / runs[small].seconds,
        "times as long",
    )
    for games, run in runs.items():
        yield from _size(games, run)
    yield from _reading(large)
    yield _adding(large)
    yield _against_sqlite(10_000)


def _indexing(games: int, run: Run, moves: float) -> Iterator[Figure]:
    rate = _events(archive_file(games)) / run.seconds
    yield Figure(
        f"index {games:,} games with two workers",
        rate / moves,
        "times python-chess",
        detail=f"{rate:,.0f} events/s and {moves:,.0f} moves/s; {run.seconds:.1f} s",
    )
    yield Figure(f"memory of all processes, {games:,} games", run.peak_bytes / 1e9, "GB")
    again = _index(games, jobs=2, afresh=False).seconds
    yield Figure(
        f"index {games:,} games again, unchanged",
        100 * again / run.seconds,
        "% of the first run",
        detail=f"{again:.2f} s, with {games // 2 + 1:,} files",
    )


def _adding(games: int) -> Figure:
    """Time the whole command, with one new log beside the others."""
    log = CACHE / "one-more.kula"
    log.write_bytes((samples_folder() / "advanced-game.kula").read_bytes())
    seconds = _run(log, archive_file(games), jobs=2).seconds
    Archive(archive_file(games)).forget(log)
    return Figure(f"add one game to {games:,}", seconds, "s")


def _size(games: int, run: Run) -> Iterator[Figure]:
    file, scale = archive_file(games), 1_000_000 / games
    size, events = file.stat().st_size, _events(file)
    detail = f"{events / games:.0f} events a game; every table, and the stored logs"
    yield Figure(f"size of {games:,}", size / events, "bytes an event", detail=detail)
    detail = f"a projection from {games:,} games, as is {run.seconds * scale / 60:.0f} min to index"
    yield Figure("archive of a million games (projected)", size * scale / 1e9, "GB", detail=detail)


def _reading(games: int) -> Iterator[Figure]:
    archive = Archive(archive_file(games))
    ids = list(map(game_id, range(1, games, games // 20)))
    for work, read in {
        "open one game": archive.game,
        "read `state` for one game": lambda id_: archive.sql("FROM state WHERE game_id = ?", [id_]),
    }.items():
        taken = [1000 * _seconds(partial(read, each)) for each in ids]
        detail = f"the median of {len(taken)}; the slowest took {max(taken):.0f} ms"
        median = statistics.median(taken)
        yield Figure(f"{work} of {games:,}", median, "ms", detail=detail)
    someone = archive.sql("SELECT mode(person) FROM players").item()
    asking = {
        question.name: _median_seconds(
            partial(ask, archive, question.name, person=someone if question.follows_person else ())
        )
        for question in questions()
    }
    slowest = max(asking, key=asking.__getitem__)
    yield Figure(
        f"the slowest ready-made question, {games:,} games",
        asking[slowest],
        "s",
        detail=f"{slowest}; the median of {len(asking)} is"
        f" {statistics.median(asking.values()):.2f} s",
    )


def _against_sqlite(games: int) -> Figure:
    """Both stay connected. SQLite has its rows in memory, and the archive is a file."""
    archive = Archive(archive_file(games))
    with closing(sqlite3.connect(":memory:")) as peer, reading(archive.path) as ours:
        columns = archive.sql("FROM ledger", limit=0).columns
        peer.execute(f"CREATE TABLE ledger ({', '.join(columns)})")
        insert = f"INSERT INTO ledger VALUES ({', '.join('?' * len(columns))})"
        parts = archive.stream("FROM ledger")
        rows = sum(peer.executemany(insert, part.rows()).rowcount for part in parts)
        ratios, opening = [], []
        for query in AGGREGATES:
            start = time.perf_counter()
            expected = peer.execute(query).fetchall()
            theirs = time.perf_counter() - start
            assert ours.execute(query).fetchall() == expected
            ratios.append(theirs / _median_seconds(lambda q=query: ours.execute(q).fetchall()))
            opening.append(theirs / _median_seconds(partial(archive.sql, query)))
    return Figure(
        "ledger aggregates",
        statistics.geometric_mean(ratios),
        "times SQLite",
        detail=f"geometric mean of {', '.join(f'{r:.0f}' for r in ratios)}, on {rows:,} rows;"
        f" {statistics.geometric_mean(opening):.0f} if the archive is opened for each query",
    )


def _index(games: int, *, jobs: int, afresh: bool = True) -> Run:
    if afresh:
        archive_file(games).unlink(missing_ok=True)
    return _run(corpus(games), archive_file(games), jobs=jobs)


def _run(logs: Path, file: Path, *, jobs: int) -> Run:
    command = [sys.executable, "-m", "kula_log", "index", logs, "--archive", file, f"-j{jobs}"]
    samples, ended = [0], Event()

    def watch() -> None:
        while not ended.wait(0.25):
            with suppress(psutil.NoSuchProcess):
                family = [indexer, *indexer.children(recursive=True)]
                samples.append(sum(each.memory_info().rss for each in family))

    start = time.perf_counter()
    indexer = psutil.Popen(command, stdout=subprocess.DEVNULL)
    Thread(target=watch, daemon=True).start()
    indexer.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    assert indexer.returncode == 0
    return Run(seconds, max(samples))


def _events(file: Path) -> int:
    return Archive(file).sql("SELECT count(*) FROM events").item()


def _median_seconds(work: Callable[[], object]) -> float:
    return statistics.median(_seconds(work) for _ in range(3))


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
