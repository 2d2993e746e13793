"""Reading, checking and scoring logs, and the start-up of `kula check`."""

import compileall
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

import kula_log
from benchmarks import peers
from benchmarks.corpus import points_only
from benchmarks.harness import Figure, Work, rates
from kula_log.simulation.simulate import simulate


def measure(quick: bool) -> Iterator[Figure]:
    games = list(simulate(30 if quick else 240, seed=1))
    with tempfile.TemporaryDirectory() as scratch:
        names = ("full.jsonl", "plain.jsonl", "full.kula", "one.jsonl")
        full, plain, typed, one = (Path(scratch, name) for name in names)
        kula_log.write(games, full)
        kula_log.write(map(points_only, games), plain)
        kula_log.write(games[:30], typed)
        kula_log.write(games[0], one)
        rate = rates(
            {
                "full": _replay(full),
                "plain": _replay(plain),
                "notation": _replay(typed),
                "decode full": _decode(full),
                "decode plain": _decode(plain),
                "chess": peers.chess_replay(),
                "eventsourcing": peers.eventsourcing_replay(),
            },
            rounds=3 if quick else 15,
        )
        for package in ("engine", "kula_log"):  # as an install would
            compileall.compile_dir(Path(kula_log.__path__[0]).with_name(package), quiet=1)
        starts = rates(
            {
                "check": _process(Path(sys.executable).with_name("kula"), "check", one),
                "imports": _process(sys.executable, "-c", "import msgspec, typer, rich.console"),
            },
            rounds=7 if quick else 31,
        )

    def against(work: str, ours: str, peer: str, unit: str, target: float | None) -> Figure:
        detail = f"{rate[ours]:,.0f} against {rate[peer]:,.0f} a second"
        return Figure(work, rate[ours] / rate[peer], unit, at_least=target, detail=detail)

    for logs in ("plain", "full"):
        reading = f"Read {logs} logs in JSON Lines, check every event, build the ledger"
        yield against(reading, logs, "chess", "× python-chess", 6)
        yield against("The same", logs, "eventsourcing", "× eventsourcing", 8)
        yield against("The same", logs, f"decode {logs}", "× typed decoding alone", None)
    yield against("Read the notation and replay", "notation", "chess", "× python-chess", 1)
    yield Figure(
        "`kula check` on one game, as a process",
        starts["imports"] / starts["check"],
        "× importing msgspec, Typer and Rich",
        at_most=1.5,
        detail=f"{1000 / starts['check']:.0f} against {1000 / starts['imports']:.0f} ms",
    )


def _replay(path: Path) -> Work:
    def work() -> int:
        return sum(kula_log.replay(game).state.seq for game in kula_log.read_games(path))

    return work


def _decode(path: Path) -> Work:
    decode = msgspec.json.Decoder(kula_log.Header | kula_log.Event).decode_lines
    return lambda: len(decode(path.read_bytes()))


def _process(*command: str | Path) -> Work:
    def work() -> int:
        subprocess.run(command, check=True, capture_output=True)
        return 1

    return work
