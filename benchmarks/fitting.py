"""Fitting: how well five games of a hidden table foretell that table under another rule."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import kula_log
from benchmarks.harness import Figure
from benchmarks.peers import ROOT, release
from kula_log.simulation.experiment import measures_of
from kula_log.simulation.fitting import world_at
from kula_log.simulation.worlds import PLAUSIBLE

MEASURES = ("turns", "last_turn_share", "first_gift_turn", "gifts")
SEEN, TRUE, FORETOLD = 5, 60, 120  # games
OTHER_RULE = {"returns": False}
# Tables of the first release's bots, and the bots of today's that sit at hidden worlds' tables.
OLD_TABLES: list[dict[str, Any]] = [
    {"proa_price": 18},
    {"least_bid": 9, "start_fish": 8},
    {"kahuna_price": 16, "explorer_price": 6},
]
STYLES = ["default", "generous", "merchant,default", "taker,default", "default"]

_PLAY = """
import json, sys, kula_log
file, games, seed, settings, bots = json.loads(sys.argv[1])
kula_log.write(kula_log.simulate(games, seed=seed, settings=settings, bots=bots, jobs=1), file)
"""


def measure(quick: bool) -> Iterator[Figure]:
    points = np.random.default_rng(30).random((len(STYLES), len(PLAUSIBLE)))
    unfitted = _foretold("diary")
    errors: dict[str, list[tuple[float, float]]] = {name: [] for name in MEASURES}
    held, seconds = [], []
    with release() as first:
        tables = [(first, settings, "default") for settings in OLD_TABLES]
        tables += [
            (ROOT, world_at(PLAUSIBLE, at), bots) for at, bots in zip(points, STYLES, strict=True)
        ]
        for seed, (tree, settings, bots) in enumerate(tables[2:4] if quick else tables, 200):
            seen = _play(tree, SEEN, seed, settings, bots)
            other = list(map(measures_of, _play(tree, TRUE, -seed, settings | OTHER_RULE, bots)))
            started = time.process_time()
            worlds = kula_log.fit(seen, jobs=1).worlds
            seconds.append(time.process_time() - started)
            fitted = _foretold(worlds)
            for name in MEASURES:
                truth, found = fmean(game[name] for game in other if name in game), fitted[name]
                errors[name].append((abs(found.value - truth), abs(unfitted[name].value - truth)))
                # If every game gave the same figure, there is no range but that figure.
                low, high = (found.value if e is None else e for e in (found.low, found.high))
                held.append(low <= truth <= high)
    for name, pairs in errors.items():
        after, before = map(fmean, zip(*pairs, strict=True))
        detail = f"{after:.2f} against {before:.2f}, over {len(pairs)} hidden tables"
        yield Figure(
            f"Error in {name} after a fit, against none", after / before, "times", detail=detail
        )
    yield Figure("95% ranges that hold the truth", 100 * fmean(held), "%", detail=f"of {len(held)}")
    yield Figure("A fit", fmean(seconds), "s", detail="CPU time, one core")


def _foretold(worlds: Any) -> dict[str, Any]:
    return kula_log.sweep(OTHER_RULE, games=FORETOLD, worlds=worlds, jobs=1).variants[0].measures


def _play(tree: Path, *arguments: object) -> list[kula_log.Replay]:
    with TemporaryDirectory() as folder:
        file = str(Path(folder, "games.jsonl"))
        command = [sys.executable, "-c", _PLAY, json.dumps([file, *arguments])]
        subprocess.run(command, cwd=tree, check=True)
        return list(map(kula_log.replay, kula_log.read_games(file)))
