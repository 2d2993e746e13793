"""Self-play: the random bot against catanatron's, and the time that a sweep takes."""

import time
from collections.abc import Iterator

from benchmarks.harness import Figure, rates
from benchmarks.peers import catan_self_play
from engine.events import Market
from kula_log.simulation.simulate import simulate
from kula_log.simulation.sweep import sweep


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
        at_least=1,
        detail=f"{rate['ours']:,.0f} and {rate['catanatron']:,.0f} actions/s, one core",
    )

    each = 20 if quick else 200
    start = time.perf_counter()
    sweep({"prestige_end": [33, 37, 39, 42]}, games=each, jobs=2)
    seconds = time.perf_counter() - start
    yield Figure(
        f"A sweep of four variants at {each} games each",
        seconds,
        "s",
        at_most=None if quick else 60,
        detail=f"{4 * each / seconds:.0f} games/s, default bots, two workers",
    )
