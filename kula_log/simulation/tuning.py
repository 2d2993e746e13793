"""Searching for rules that meet a designer's goals, and confirming them on fresh deals."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import ceil, inf
from statistics import fmean
from typing import Final, NamedTuple

import numpy as np
from msgspec import Struct

from engine.rules import Rules
from engine.selfplay.play import Setup
from engine.settings import SettingError, key_of
from engine.words import quote, suggest
from kula_log.analysis.stats import Estimate, beyond_noise, mean_p
from kula_log.simulation.experiment import (
    MEASURES,
    Experiment,
    Outcome,
    Workers,
    estimates,
    in_worlds,
    is_rate,
    with_return_rate,
)
from kula_log.simulation.regression import Array, foretold, near, spread_out
from kula_log.simulation.setups import (
    TABLE_SETTINGS,
    by_setting_name,
    make_setup,
    make_setups,
    require_run,
    rules_as_set,
)
from kula_log.simulation.variants import Values, listed_values, value_in
from kula_log.simulation.worlds import AnyWorlds, Worlds, load_worlds
from kula_log.support.workers import Progress

MOST_VARIED: Final = 8
CONFIRMED: Final = 4  # candidates, besides the rules as they are
_DRAWN: Final = 6000  # points that the regression weighs
_NUMBER: Final = r"(-?[0-9]{0,9}\.?[0-9]{1,9})(%?)"
_RANGE: Final = re.compile(rf"(?:{_NUMBER})? ?\.\. ?(?:{_NUMBER})?")


class Goal(NamedTuple):
    measure: str
    low: float
    high: float

    def miss(self, value: float | None) -> float:
        """Return how far a value is above the goal, or below it if negative."""
        return inf if value is None else value - min(max(value, self.low), self.high)


class Candidate(Struct, frozen=True):
    """A rule set as it was confirmed. `misses` has how far it is from each goal that it fails."""

    settings: Values
    changed: list[str]
    measures: dict[str, Estimate]
    misses: dict[str, float | None]


class Influence(Struct, frozen=True):
    """A measure that a setting moves. It `rises` or falls along the values that were given."""

    setting: str
    measure: str
    rises: bool


class Tuning(Struct, frozen=True):
    """The `candidates` are best first, and `rules` are the best one's."""

    met: bool
    goals: list[Goal]
    candidates: list[Candidate]
    influences: list[Influence]
    ends: dict[str, tuple[object, object]]  # each setting's first value and its last
    rules: Rules
    games: int  # that confirmed each candidate
    worlds: int


def tune(
    vary: Mapping[str, object],
    goals: Mapping[str, str],
    *,
    rules: Rules | None = None,
    settings: Mapping[str, object] | None = None,
    games: int = 160,
    players: int = 4,
    worlds: AnyWorlds = "diary",
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Search `vary`, as {"prestige_end": "20..45"}, for `goals`, as {"turns": "8..12"}.

    Each candidate is confirmed on `games` games, and the search takes six times as many.
    """
    require_run(games, seed)
    space = _Space(vary, by_setting_name(settings or {}), players, rules, load_worlds(worlds))
    wanted = [_goal(name, text) for name, text in goals.items()]
    if not wanted:
        raise SettingError("Give a goal, such as turns=8..12.")
    run = Experiment(seed, games * (7 + CONFIRMED), Workers(jobs, scheduler, progress))
    random, aims = np.random.default_rng(seed % 2**63), [*wanted, Goal("unfinished", 0, 0.05)]

    points = space.snapped(spread_out(4 * games, len(space.values), random))
    outcomes = space.play(run, points, first=1)
    influences = list(_influences(space, points, outcomes, wanted))
    space.idle = space.values.keys() - {each.setting for each in influences}
    best = space.best(points, outcomes, aims, random, 20)
    more = space.snapped(near(best, 2 * games, 0.08, random))
    outcomes += space.play(run, more, first=len(points) + 1)
    points = np.vstack([points, more])
    weights = np.array([1.0] * 4 * games + [3.0] * 2 * games)
    chosen = space.best(points, outcomes, aims, random, CONFIRMED, weights)

    tried = [space.settings_at(point) for point in chosen]
    tried += [space.baseline] if space.baseline not in tried else []
    first = len(points) + 1
    numbers = range(first, first + games)
    played = run.measure(f for each in tried for f in in_worlds(space.setups(each), numbers))
    scale = _scales(outcomes, aims)
    candidates = [
        space.candidate(
            each, estimates(played[n * games : (n + 1) * games], len(space.worlds), first), aims
        )
        for n, each in enumerate(tried)
    ]
    candidates.sort(
        key=lambda each: (
            sum(
                inf if miss is None else ceil(5 * abs(miss) / scale[name])
                for name, miss in each.misses.items()
            ),
            space.cost(each.settings),
        )
    )
    ends = {name: (values[0], values[-1]) for name, values in space.values.items()}
    tuned = space.rules_of(candidates[0].settings)
    return Tuning(
        not candidates[0].misses,
        wanted,
        candidates,
        influences,
        ends,
        tuned,
        games,
        len(space.worlds),
    )


def _goal(name: str, text: str) -> Goal:
    if (measure := key_of(name)) not in MEASURES:
        raise SettingError(f"There is no measure {quote(name)}. {suggest(measure, MEASURES)}")
    found = _RANGE.fullmatch(str(text).strip())
    if not found or not (found[1] or found[3]):
        raise SettingError(
            f"{measure}: a goal is a range, such as 8..12, ..0.25 or 3.., not {quote(text)}."
        )
    scale = 100 if found[2] or found[4] else 1
    low, high = (
        float(end) / scale if end else far for end, far in ((found[1], -inf), (found[3], inf))
    )
    if low > high:
        raise SettingError(f"{measure}: put the lower end of {quote(text)} first.")
    if is_rate(measure) and any(1 < end < inf for end in (low, high)):
        raise SettingError(f"{measure} is a share, so write its goal as ..0.25 or as ..25%.")
    return Goal(measure, low, high)


class _Space:
    """The rule sets that can be made from the values given. Points stand for them."""

    def __init__(
        self,
        vary: Mapping[str, object],
        fixed: Values,
        players: int,
        rules: Rules | None,
        worlds: Worlds,
    ) -> None:
        self._fixed, self._players, self._rules, self.worlds = fixed, players, rules, worlds
        given = by_setting_name(vary)
        if not 0 < len(given) <= MOST_VARIED:
            raise SettingError(f"Vary 1 to {MOST_VARIED} settings, such as prestige_end=20..45.")
        if both := next((name for name in given if name in fixed), None):
            raise SettingError(f"{both} is both set and varied. Keep one.")
        if wrong := next((name for name in given if name in TABLE_SETTINGS), None):
            raise SettingError(f"{wrong} cannot be varied here. Set it, or compare it in a sweep.")
        self.values = {
            name: list(
                dict.fromkeys(self._in_force(name, {name: v}) for v in listed_values(name, each))
            )
            for name, each in given.items()
        }
        self.idle: set[str] = set()  # the settings that were not seen to move any goal
        self.baseline = {name: self._in_force(name, {}) for name in given}

    def _in_force(self, name: str, settings: Values) -> object:
        setup = make_setup(self._players, self._fixed | settings, None, self._rules)
        return value_in(setup, name, self._rules)

    def setups(self, settings: Values) -> list[Setup]:
        return make_setups(self._players, self._fixed | settings, None, self._rules, self.worlds)

    def rules_of(self, settings: Values) -> Rules:
        return rules_as_set(self._rules, self._fixed | settings, self._players)

    def snapped(self, points: Array) -> Array:
        """Move each point to the middle of the part of the space that has its values."""
        sizes = np.array([len(values) for values in self.values.values()])
        middles: Array = (np.minimum(np.floor(points * sizes), sizes - 1) + 0.5) / sizes
        return middles

    def settings_at(self, point: Array) -> Values:
        places = zip(self.values.items(), point, strict=True)
        return {name: values[int(place * len(values))] for (name, values), place in places}

    def cost(self, settings: Values) -> float:
        """Return 1 for each setting that is changed, and up to 1 more for how far."""
        cost = 0.0
        for name, value in settings.items():
            if value != (usual := self.baseline[name]):
                values = self.values[name]
                is_number = isinstance(value, int | float) and isinstance(usual, int | float)
                cost += 1 + (min(abs(value - usual) / len(values), 1) if is_number else 0.5)  # type: ignore[operator]
        return cost

    def play(self, run: Experiment, points: Array, first: int) -> list[Outcome]:
        """Play a game at each point. Each world's own level is only noise, and is taken out."""
        worlds = self.worlds.members
        outcomes = with_return_rate(
            run.measure(
                (
                    make_setup(
                        self._players,
                        self._fixed | self.settings_at(point),
                        None,
                        self._rules,
                        worlds[n % len(worlds)],
                    ),
                    n,
                )
                for n, point in enumerate(points, first)
            )
        )
        for name in MEASURES if len(points) >= 10 * len(worlds) else ():
            groups = [
                [g for g in outcomes[at :: len(worlds)] if name in g] for at in range(len(worlds))
            ]
            if every := [game[name] for group in groups for game in group]:
                for group in filter(None, groups):
                    level = fmean(game[name] for game in group) - fmean(every)
                    for game in group:
                        game[name] -= level
        return outcomes

    def best(
        self,
        points: Array,
        outcomes: Sequence[Outcome],
        goals: Sequence[Goal],
        random: np.random.Generator,
        most: int,
        weights: Array | None = None,
    ) -> Array:
        """Return points foretold to meet the goals with the least change, from bold to safe."""
        drawn = random.random((_DRAWN, len(self.values)))
        for at, (name, values) in enumerate(self.values.items()):
            if self.baseline[name] in values:  # so that many leave it as it is
                usual = (values.index(self.baseline[name]) + 0.5) / len(values)
                drawn[random.random(_DRAWN) < 0.4, at] = usual
        drawn = np.unique(self.snapped(drawn), axis=0)
        cost = np.array([self.cost(self.settings_at(point)) for point in drawn])
        # The regression's noise alone would change an idle setting, but it may have a best middle.
        usual_idle = [(name, self.baseline[name]) for name in self.idle]
        cost += [5 * sum(self.settings_at(p)[name] != v for name, v in usual_idle) for p in drawn]
        scale, beyond = _scales(outcomes, goals), []
        for name, low, high in goals:
            value = foretold(points, [game.get(name) for game in outcomes], drawn, weights)[0]
            beyond.append(np.nan_to_num(np.maximum(low - value, value - high) / scale[name]))
        chosen: list[int] = []
        for margin in np.linspace(0.02, 0.5, most):  # the regression errs, so some keep clear
            margins = np.array([[margin]] * (len(goals) - 1) + [[0]])  # but not of being unfinished
            miss = np.maximum(np.array(beyond) + margins, 0).sum(axis=0)
            ranked = np.argsort(miss * 20 + cost, kind="stable")
            chosen += [int(at) for at in ranked[:most] if at not in chosen][:1]
        return drawn[chosen]

    def candidate(
        self, settings: Values, measures: dict[str, Estimate], goals: Sequence[Goal]
    ) -> Candidate:
        changed = [name for name, value in settings.items() if value != self.baseline[name]]
        misses = {goal.measure: goal.miss(measures[goal.measure].value) for goal in goals}
        failed = {name: None if miss == inf else miss for name, miss in misses.items() if miss}
        return Candidate(settings, changed, measures, failed)


def _scales(outcomes: Sequence[Outcome], goals: Sequence[Goal]) -> dict[str, float]:
    """Return how much each measure varies, by which misses of unlike goals are compared."""
    seen = {
        goal.measure: [g[goal.measure] for g in outcomes if goal.measure in g] for goal in goals
    }
    return {name: max(float(np.std(values or [0])), 0.02) for name, values in seen.items()}


def _influences(
    space: _Space, points: Array, outcomes: Sequence[Outcome], goals: Sequence[Goal]
) -> Iterator[Influence]:
    """Test each setting's slope, once the slopes of the others are allowed for."""
    slopes = []
    for name, *_ in goals:
        has = [at for at, game in enumerate(outcomes) if name in game]
        if len(has) <= 2 * (len(space.values) + 1):
            continue
        seen = np.array([outcomes[at][name] for at in has])
        centred = points[has] - points[has].mean(axis=0)
        fitted = np.linalg.lstsq(centred, seen - seen.mean())[0]
        spread = float(np.std(seen - centred @ fitted))
        for setting, slope, column in zip(space.values, fitted, centred.T, strict=True):
            p = mean_p(float(slope * np.std(column)), spread or None, len(has))
            slopes.append((Influence(setting, name, bool(slope > 0)), p))
    stands = beyond_noise([p for _, p in slopes])
    yield from (each for (each, _), is_real in zip(slopes, stands, strict=True) if is_real)
