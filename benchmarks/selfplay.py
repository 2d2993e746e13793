"""Self-play: the bots against catanatron's and the first release's, and the time of a sweep."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import Figure, rates
from benchmarks.peers import ROOT, catan_self_play, release
from engine.events import Market
from kula_log.simulation.simulate import simulate
from kula_log.simulation.sweep import sweep

_PLAY = """
import time, kula_log
start = time.process_time()
events = sum(len(game.events) for game in kula_log.simulate({games}, jobs=1))
print(events / (time.process_time() - start))
"""


def measure(quick: bool) -> Iterator[Figure]:
    games = 10 if quick else 40

    def random_self_play() -> int:
        # Markets come out by themselves, so they are no one's action. Passes are not counted.
        played = simulate(games, bots="random", jobs=1)
        return sum(not isinstance(event, Market) for game in played for event in game.events)

    cases = {"ours": random_self_play, "catanatron": catan_self_play(3 if quick else 12)}
    rate = rates(cases, rounds=3 if quick else 5)
    yield Figure(
        "Random self-play, against catanatron's",
        rate["ours"] / rate["catanatron"],
        "times",
        detail=f"{rate['ours']:,.0f} and {rate['catanatron']:,.0f} actions/s, one core",
    )

    with release() as first:
        runs = [[_default_bots(tree, games) for tree in (ROOT, first)] for _ in range(3)]
    now, released = map(median, zip(*runs, strict=True))
    yield Figure(
        "The default bots, against those of the first release",
        now / released,
        "times",
        detail=f"{now:,.0f} and {released:,.0f} events/s, one core",
    )

    each = 20 if quick else 200
    start = time.perf_counter()
    sweep({"prestige_end": [33, 37, 39, 42]}, games=each, jobs=2)
    seconds = time.perf_counter() - start
    yield Figure(
        f"A sweep of four variants at {each} games each",
        seconds,
        "s",
        detail=f"{4 * each / seconds:.0f} games/s, default bots, two workers",
    )


def _default_bots(tree: Path, games: int) -> float:
    """Return the events a second that the code in this folder plays."""
    script = _PLAY.format(games=games)
    return float(subprocess.check_output([sys.executable, "-c", script], cwd=tree))
