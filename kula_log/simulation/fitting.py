"""Finding the worlds whose games look like a table's own. The method is history matching.

Waves of games narrow the search through a regression, but every figure reported is from play.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from math import sqrt
from statistics import fmean
from typing import Final

import numpy as np
from msgspec import Struct

from engine.knowledge import PLAUSIBLE_STEPS
from engine.problems import KulaError
from engine.replay import Replay
from engine.rules import Rules
from engine.selfplay.play import PLAYER_COUNTS
from engine.selfplay.resuming import stated_settings
from engine.settings import SettingError
from engine.words import count, join
from kula_log.analysis.stats import variances
from kula_log.formats.map_files import load_map
from kula_log.simulation.experiment import Experiment, Outcome, Workers, bounds_of, measures_of
from kula_log.simulation.regression import Array, foretold, near, spread_out
from kula_log.simulation.setups import by_setting_name, make_setup, require_run
from kula_log.simulation.worlds import (
    BRACKETS,
    PLAUSIBLE,
    AnyWorlds,
    Assumptions,
    Dial,
    Worlds,
    load_worlds,
)
from kula_log.support.workers import Progress

COMPARED: Final = (
    *("turns", "last_turn_share", "first_gift_turn", "gifts", "return_rate"),
    *("mean_prestige", "mean_vp"),
)
KEPT: Final = 20
# The worlds of each wave, and the games in each of them. The last wave's best are kept.
WAVES: Final = ((400, 1), (150, 2), (100, 3), (50, 10))
CHECKING_GAMES: Final = 240
_DRAWN: Final = 4000  # points, from which the regression chooses a wave's worlds
_Z: Final = 2.1  # for 95%, with some allowance for spreads that are themselves estimates


class FitCheck(Struct, frozen=True):
    """A measure's mean over the logs that have it, and the range that so many games would give."""

    measure: str
    games: int
    observed: float
    low: float
    high: float
    agrees: bool


class Fit(Struct, frozen=True):
    """`read` has the settings that the logs state. `left_out` says why a log was of no use."""

    games: int
    worlds: Worlds
    read: dict[str, object]
    checks: list[FitCheck]
    left_out: list[str]
    observed: list[Outcome]
    simulated: list[Outcome]
    is_fitted: bool


def fit(
    results: Iterable[Replay],
    *,
    check: AnyWorlds = None,
    settings: Mapping[str, object] | None = None,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Fit worlds to these games, or with `check` only set the games beside those worlds."""
    require_run(1, seed)
    given, left_out, usable = by_setting_name(settings or {}), [], []
    for result in results:
        if why := why_unusable(result):
            left_out.append(f"{result.game.source.path or result.game.title} {why}.")
        else:
            usable.append(result)
    if not usable:
        needed = "It takes a finished game of 3 to 5 players, or a log from the start to a gift."
        raise KulaError(" ".join(["There is no game to fit.", *left_out[:5], needed]))

    read = stated_settings(usable) | _stated_map(usable) | _stated_brackets(usable)
    total = CHECKING_GAMES + (0 if check else sum(worlds * games for worlds, games in WAVES))
    table = _Table(usable, given, Experiment(seed, total, Workers(jobs, scheduler, progress)))
    worlds = load_worlds(check) if check else _search(table, read, given)
    played = table.play(worlds.members, max(CHECKING_GAMES // len(worlds), 2))
    checks = [found for name in table.measures if (found := table.check(name, played))]
    simulated = [game for own in played for game, _ in own]
    return Fit(len(usable), worlds, read, checks, left_out, table.observed, simulated, not check)


def why_unusable(result: Replay) -> str | None:
    if result.status == "broken":
        return f"is broken at {result.errors[0].place}"
    if result.header.parent:
        return "is a branch of another game"
    if len(result.names) not in PLAYER_COUNTS:
        return f"has {count(len(result.names), 'player')}"
    return None if _compared(measures_of(result)) else "has no length, last totals or first gift"


def _compared(measured: Outcome) -> Outcome:
    if measured.get("gifts") and "returns" in measured:
        measured = measured | {"return_rate": measured["returns"] / measured["gifts"]}
    return {name: measured[name] for name in COMPARED if name in measured}


def _stated_map(results: Sequence[Replay]) -> Assumptions:
    """Return the latest board that bots can play on, unless it is the usual one."""
    for result in reversed(results):
        board, path = result.header.board, result.game.source.path
        if board and board.routes and path:
            try:
                game_map = load_map(path)
                make_setup(len(result.names), {"map": path}, None, result.rules)
            except (SettingError, KulaError):
                continue
            if game_map.board == board:
                return {} if game_map.name == "polynesia" else {"map": path}
    return {}


def _stated_brackets(results: Sequence[Replay]) -> Assumptions:
    """Return the nearest brackets that give every stated winner, if the assumed ones do not."""
    steps, usual = set(PLAUSIBLE_STEPS), Rules().multiplier_steps
    for known in (result.known for result in results):
        if known.stated and known.steps_by_winners:
            steps.intersection_update(known.steps_by_winners.get(tuple(known.stated), ()))
    if not steps or usual[0] in steps:
        return {}
    step = min(sorted(steps), key=lambda each: abs(each - usual[0]))
    return {BRACKETS: tuple(range(step, usual[-1] + step, step))}


# A simulated game's measures, and how far each is from the mean of the logs that it imitates.
_Played = tuple[Outcome, Outcome]


class _Table:
    """The logs to imitate. Simulated games take the rules and the players of each in turn."""

    def __init__(self, results: Sequence[Replay], given: Assumptions, run: Experiment) -> None:
        self.observed = [_compared(measures_of(result)) for result in results]
        self.measures = [name for name in COMPARED if any(name in each for each in self.observed)]
        self.seed, self._given, self._run, self._number = run.seed, given, run, 0
        kinds = [(result.rules, len(result.names)) for result in results]
        alike: dict[tuple[Rules, int], list[Outcome]] = defaultdict(list)
        for kind, measured in zip(kinds, self.observed, strict=True):
            alike[kind].append(measured)
        self._logs = cycle(
            (kind, {name: fmean(o[name] for o in alike[kind] if name in o) for name in measured})
            for kind, measured in zip(kinds, self.observed, strict=True)
        )

    def games_with(self, measure: str) -> int:
        return sum(measure in each for each in self.observed)

    def play(self, worlds: Sequence[Assumptions], games: int) -> list[list[_Played]]:
        logs = [(world, *next(self._logs)) for world in worlds for _ in range(games)]
        first, self._number = self._number + 1, self._number + len(logs)
        outcomes = self._run.measure(
            (make_setup(players, self._given, None, rules, world), number)
            for number, (world, (rules, players), _) in enumerate(logs, first)
        )
        played = [
            (game, {name: game[name] - seen[name] for name in seen if name in game})
            for game, (_, _, seen) in zip(map(_compared, outcomes), logs, strict=True)
        ]
        return [played[start : start + games] for start in range(0, len(played), games)]

    def check(self, name: str, played: Sequence[Sequence[_Played]]) -> FitCheck | None:
        groups, games = _misses(name, played), self.games_with(name)
        if not any(groups):
            return None
        observed = fmean(each[name] for each in self.observed if name in each)
        centre = observed + fmean(miss for own in groups for miss in own)
        (between, within), (least, most) = variances(groups), bounds_of(name)
        half = _Z * sqrt(between + within / games)
        low, high = max(centre - half, least), min(centre + half, most)
        return FitCheck(name, games, observed, low, high, low - 1e-9 <= observed <= high + 1e-9)


def _misses(name: str, played: Sequence[Sequence[_Played]]) -> list[list[float]]:
    return [[miss[name] for _, miss in own if name in miss] for own in played]


def _search(table: _Table, read: Assumptions, given: Assumptions) -> Worlds:
    random = np.random.default_rng(table.seed % 2**63)
    dials = [dial for dial in PLAUSIBLE if dial.name not in read | given]
    if not dials:
        raise KulaError(f"Nothing is left to fit, since {join(given)} are all set.")
    points = spread_out(WAVES[0][0], len(dials), random)
    tried, played = np.empty((0, len(dials))), list[list[_Played]]()
    for wave, (_, games) in enumerate(WAVES):
        latest = table.play([read | world_at(dials, point) for point in points], games)
        tried, played = np.vstack([tried, points]), played + latest
        noise = {name: variances(_misses(name, latest)) for name in table.measures}
        if wave + 1 < len(WAVES):
            drawn = np.vstack([near(points, _DRAWN, 0.2 - 0.04 * wave, random), points])
            doubt = _doubt_by_regression(table, tried, played, drawn, noise if wave else None)
            points = drawn[_likeliest(doubt, WAVES[wave + 1][0], random)]
    doubts = [_doubt_by_play(table, name, latest, noise[name][1]) for name in table.measures]
    kept = points[_likeliest(np.sum(doubts, axis=0), KEPT, random)]
    fixed = {name: value for name, value in given.items() if name in {d.name for d in PLAUSIBLE}}
    return Worlds("fitted", [read | fixed | world_at(dials, point) for point in kept])


def world_at(dials: Sequence[Dial], point: Iterable[float]) -> Assumptions:
    return {dial.name: dial.at(place) for dial, place in zip(dials, point, strict=True)}


def _doubt_by_regression(
    table: _Table,
    tried: Array,
    played: Sequence[Sequence[_Played]],
    at: Array,
    noise: Mapping[str, tuple[float, float]] | None,
) -> Array:
    """Return the squared misses that are foretold for these points, each over its variance."""
    doubt = np.zeros(len(at))
    weights = np.array([len(own) ** 2 for own in played], dtype=float)  # later waves are nearer
    for name in table.measures:
        means = [fmean(own) if own else None for own in _misses(name, played)]
        miss, spread = foretold(tried, means, at, weights)
        # The first wave has one game a world, so only the regression can tell its noise.
        within = noise[name][1] if noise else spread**2 / 2
        doubt += np.nan_to_num(miss**2 / (within / table.games_with(name) + spread**2 / 8 + 1e-9))
    return doubt


def _doubt_by_play(
    table: _Table, name: str, played: Sequence[Sequence[_Played]], within: float
) -> Array:
    games = table.games_with(name)
    # A world whose games never have the measure, such as a first gift, is unlike the logs.
    return np.array(
        [
            fmean(own) ** 2 / (within / games + within / len(own) + 1e-9) if own else 25.0
            for own in _misses(name, played)
        ]
    )


def _likeliest(doubt: Array, most: int, random: np.random.Generator) -> list[int]:
    """Draw by likelihood, and not only the best, so that few games leave the worlds far apart.

    The measures overlap, so each counts for half.
    """
    return list(np.argsort(doubt / 4 - random.gumbel(size=len(doubt)), kind="stable")[:most])
