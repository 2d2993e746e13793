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
from benchmarks.harness import Figure, Work, rates
from engine.clauses import Clause
from kula_log.formats.notation.memory import remembered
from kula_log.simulation.simulate import simulate

# Two for each occasion. None pays prestige, so every game ends where it did without them.
TEN_CLAUSES = {
    "pair": Clause(on="gift", to="giver", when="gifts % 2 == 0", vp=1),
    "behind": Clause(on="gift", to="giver", when="recipient_prestige < giver_prestige", vp=1),
    "outdone": Clause(on="return", to="giver", vp="max(value - answered_value, 0)"),
    "leftover": Clause(on="return", to="recipient", when="stale and not large", fish=1),
    "cash": Clause(on="discard", vp="value // 2"),
    "scraps": Clause(on="discard", when="stale", fish="2 if large else 1"),
    "toll": Clause(on="deliver", when="not mover", vp="kahuna_passed"),
    "fee": Clause(on="deliver", when="not mover", fish="own_legs"),
    "waste": Clause(on="rot", vp="-stale_items"),
    "network": Clause(on="rot", when="turn > 2", shells="routes // 3"),
}


def measure(quick: bool) -> Iterator[Figure]:
    games = list(simulate(30 if quick else 240, seed=1))
    with tempfile.TemporaryDirectory() as scratch:
        names = ("full.jsonl", "clauses.jsonl", "full.kula", "one.jsonl")
        full, clauses, typed, one = (Path(scratch, name) for name in names)
        kula_log.write(games, full)
        kula_log.write(map(_with_ten_clauses, games), clauses)
        kula_log.write(games[:30], typed)
        kula_log.write(games[0], one)
        rate = rates(
            {
                "full": _replay(full),
                "clauses": _replay(clauses),
                "notation": _replay(typed),
                "first": _afresh(_replay(typed)),
                "decode": _decode(full),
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

    def against(work: str, ours: str, peer: str, unit: str) -> Figure:
        detail = f"{rate[ours]:,.0f} against {rate[peer]:,.0f} a second"
        return Figure(work, rate[ours] / rate[peer], unit, detail=detail)

    reading = "Read logs in JSON Lines, check every event, build the ledger"
    yield against(reading, "full", "chess", "× python-chess")
    yield against("The same", "full", "eventsourcing", "× eventsourcing")
    yield against("The same", "full", "decode", "× typed decoding alone")
    yield against("The same, with ten clauses of their own", "clauses", "full", "× with none")
    yield against("Read the notation and replay", "notation", "chess", "× python-chess")
    yield against("The same, with no event remembered", "first", "chess", "× python-chess")
    yield Figure(
        "`kula check` on one game, as a process",
        starts["imports"] / starts["check"],
        "× importing msgspec, Typer and Rich",
        detail=f"{1000 / starts['check']:.0f} against {1000 / starts['imports']:.0f} ms",
    )


def _with_ten_clauses(game: kula_log.Game) -> kula_log.Game:
    rules = msgspec.structs.replace(game.header.rules, clauses=TEN_CLAUSES)
    return kula_log.Game(msgspec.structs.replace(game.header, rules=rules), game.events)


def _replay(path: Path) -> Work:
    def work() -> int:
        return sum(kula_log.replay(game).state.seq for game in kula_log.read_games(path))

    return work


def _afresh(work: Work) -> Work:
    def afresh() -> int:
        remembered.cache_clear()
        return work()

    return afresh


def _decode(path: Path) -> Work:
    decode = msgspec.json.Decoder(kula_log.Header | kula_log.Event).decode_lines
    return lambda: len(decode(path.read_bytes()))


def _process(*command: str | Path) -> Work:
    def work() -> int:
        subprocess.run(command, check=True, capture_output=True)
        return 1

    return work
