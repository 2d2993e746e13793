"""Today's code beside each release, on the first release's games, which all of them can read."""

import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import Figure, cpu_seconds, rates
from benchmarks.peers import RELEASES, ROOT, chess_replay, release

_WRITE = """
import sys, kula_log
folder, games = sys.argv[1], list(kula_log.simulate(int(sys.argv[2]), seed=1))
for file in "typed.kula", "full.jsonl":
    kula_log.write(games[:100], f"{folder}/{file}")
kula_log.write(games[0], f"{folder}/one.jsonl")
for number, game in enumerate(games):
    kula_log.write(game, f"{folder}/season/{number}.jsonl")
"""
# Prints events a second. The first game is not timed, since it pays for the imports.
_REPLAY = """
import sys, time, kula_log
games = kula_log.read_games(sys.argv[1])
kula_log.replay(next(games))
start = time.process_time()
events = sum(kula_log.replay(game).state.seq for game in games)
print(events / (time.process_time() - start))
"""
# The releases confirm no mistake by play, so this compares the same work.
_WITHOUT_PLAY_OUTS = """
import contextlib, msgspec, runpy
with contextlib.suppress(ImportError):
    from kula_log.analysis.review.trials import QUICK
    msgspec.structs.force_setattr(QUICK, "most_events", 0)
runpy.run_module("kula_log", run_name="__main__")
"""


def measure(quick: bool) -> Iterator[Figure]:
    games, rounds = (100, 1) if quick else (1_000, 5)
    found: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        trees = {commit: stack.enter_context(release(commit)) for commit in RELEASES}
        folder = Path(stack.enter_context(TemporaryDirectory()))
        (folder / "season").mkdir()
        _python(trees[RELEASES[0]], _WRITE, folder, games)
        chess = {"chess": chess_replay()}
        for _ in range(rounds):
            for name, tree in (trees | {"today": ROOT}).items():
                for work, value in _round(tree, folder, games, rates(chess, 3)["chess"]):
                    found[work][name].append(value)
    for (work, unit), by_tree in found.items():
        detail = ", ".join(f"{name}: {median(by_tree[name]):.3g}" for name in RELEASES)
        yield Figure(work, median(by_tree["today"]), unit, detail=detail)


def _round(
    tree: Path, folder: Path, games: int, moves: float
) -> Iterator[tuple[tuple[str, str], float]]:
    for form, file in ("the notation", "typed.kula"), ("JSON Lines", "full.jsonl"):
        rate = float(_python(tree, _REPLAY, folder / file))
        yield (f"Read and replay {form}", "× python-chess"), rate / moves
    with TemporaryDirectory() as scratch:

        def kula(*arguments: object, start: tuple[str, str] = ("-m", "kula_log")) -> float:
            command = [sys.executable, *start, *map(str, arguments)]
            return cpu_seconds(command, tree, KULA_CACHE_DIR=f"{scratch}/cache")

        report = "report", folder / "one.jsonl", "-o", f"{scratch}/game.html"
        yield ("`kula report` on one game", "s of CPU"), kula(*report)
        yield (
            ("The same without play-outs", "s of CPU"),
            kula(*report, start=("-c", _WITHOUT_PLAY_OUTS)),
        )
        index = kula("index", folder / "season", "--archive", f"{scratch}/kula.duckdb")
        yield (f"`kula index` on {games:,} games", "s of CPU"), index
        first, second = (kula("ask", "length", folder / "season") for _ in range(2))
        yield ("`kula ask` on that folder again", "times as fast"), first / second


def _python(tree: Path, script: str, *arguments: object) -> bytes:
    return subprocess.check_output([sys.executable, "-c", script, *map(str, arguments)], cwd=tree)
