"""Which setting of a sweep moves which measure, and whether that holds in every world.

A setting's effect is averaged over all values of the others, so every game of the grid counts.
"""

from collections.abc import Iterator, Sequence
from math import ceil, hypot, sqrt
from statistics import fmean
from typing import Any, Final, Literal

from msgspec import Struct, structs

from engine.selfplay.model import Model
from engine.settings import settings_of
from kula_log.analysis.stats import (
    ENOUGH_GAMES,
    RISK,
    Estimate,
    beyond_noise,
    mean,
    paired_p,
    variances,
    welch_p,
)
from kula_log.simulation.experiment import Outcome, by_world
from kula_log.simulation.variants import SettingGrid, Values

TESTED: Final = (
    *("turns", "last_turn_share", "margin", "lead_changes", "lock_in", "runaway", "overshoot"),
    *("ended_by_prestige", "gifts", "return_rate", "first_gift_turn"),
)
_ENOUGH_WORLDS: Final = 12  # for their means to be tested; with fewer, single games are
_SMALLEST_SIDE: Final = 4  # worlds on each side of the value at which a finding turns
_NEGLIGIBLE: Final = 0.2  # of an effect
_POWER: Final = 16  # times variance over effect squared: the games that show it 4 times in 5

Verdict = Literal["holds", "turns", "cannot tell"]
Groups = Sequence[Sequence[float]]  # by world
_Sorted = list[tuple[Any, Sequence[float]]]  # worlds, each with its value of an assumption


class Side(Struct, frozen=True):
    """A change where some other setting is from `least` to `most`."""

    least: object
    most: object
    change: float


class Effect(Struct, frozen=True):
    """How a measure moves when a setting goes from its baseline to `value`.

    `real_games` is about how many games under each rule would show that at one table. It
    is there whenever the mean over all worlds is more than noise.
    """

    setting: str
    baseline: object
    value: object
    measure: str
    before: float
    change: Estimate
    p: float
    verdict: Verdict = "cannot tell"
    turns_on: str | None = None
    sides: list[Side] = []
    real_games: int | None = None


def paired(changes: Groups) -> tuple[Estimate, float]:
    """Return a paired change, and the chance of one so large if there is none.

    Its interval reaches from the world where it is least to that where it is most. Each world's
    mean is first drawn towards the others, by as much as its few games make it doubtful.
    """
    every, filled = [change for own in changes for change in own], list(filter(None, changes))
    means, pooled, (between, within) = list(map(fmean, filled)), mean(every), variances(changes)
    p = paired_p(means if len(means) >= _ENOUGH_WORLDS else every)
    if pooled.value is None or pooled.low is None or pooled.high is None or not between:
        return pooled, p
    apart = [
        (own - pooled.value) * sqrt(between / (between + within / len(games)))
        for own, games in zip(means, filled, strict=True)
    ]
    half = pooled.high - pooled.value
    low, high = (
        pooled.value + sign * hypot(half, far) for sign, far in ((-1, min(apart)), (1, max(apart)))
    )
    return Estimate(pooled.value, low, high, pooled.n), p


def holds_everywhere(change: Estimate) -> bool:
    """Whether no world has more than a trifle of the opposite change."""
    size, low, high = (each or 0 for each in structs.astuple(change)[:3])
    return min(low / size, high / size) > -_NEGLIGIBLE


def turning_point(
    changes: Groups, models: Sequence[Model], risk: float
) -> tuple[str, list[Side]] | None:
    """Return the assumption on one side of which worlds show a change, and on the other do not."""
    splits = list(_splits(changes, models))
    if not splits:
        return None
    p, name, low, high = min(splits, key=lambda split: split[0])
    sides = [Side(own[0][0], own[-1][0], fmean(fmean(c) for _, c in own)) for own in (low, high)]
    weak, strong = sorted(sides, key=lambda side: abs(side.change))
    of_strong = [c for _, own in (low if strong is sides[0] else high) for c in own]
    is_clear = p < RISK / len(splits) and paired_p(of_strong) < risk
    return (name, sides) if is_clear and weak.change / strong.change < _NEGLIGIBLE else None


def _splits(
    changes: Groups, models: Sequence[Model]
) -> Iterator[tuple[float, str, _Sorted, _Sorted]]:
    """Yield each way to part the worlds by an assumption, with the chance that it is luck."""
    for name in settings_of(Model):
        known = [(getattr(m, name), own) for m, own in zip(models, changes, strict=True) if own]
        known.sort(key=lambda pair: pair[0])
        for cut in range(_SMALLEST_SIDE, len(known) - _SMALLEST_SIDE + 1):
            if known[cut - 1][0] != known[cut][0]:
                low, high = ([fmean(own) for _, own in each] for each in (known[:cut], known[cut:]))
                yield welch_p(low, high), name, known[:cut], known[cut:]


def effects(grid: SettingGrid, outcomes: Sequence[Sequence[Outcome]]) -> list[Effect]:
    contrasts = [
        _Contrast(grid, outcomes, setting, value, measure)
        for setting, values in grid.varied.items()
        for measure in TESTED
        for value in values
        if value != grid.baseline[setting]
    ]
    found = [(each, effect) for each in contrasts if (effect := each.effect())]
    stands = beyond_noise([effect.p for _, effect in found])
    return [
        each.judged(effect, is_real, RISK / len(found))
        for (each, effect), is_real in zip(found, stands, strict=True)
    ]


class _Contrast:
    """The pairs of variants in which one setting goes from its baseline to another value."""

    def __init__(
        self,
        grid: SettingGrid,
        outcomes: Sequence[Sequence[Outcome]],
        setting: str,
        value: object,
        of: str,
    ) -> None:
        self._grid, self._setting, self._value, self._measure = grid, setting, value, of
        played = {
            tuple(v.values()): own for (v, _), own in zip(grid.variants, outcomes, strict=True)
        }
        self._pairs: list[tuple[Values, Sequence[Outcome], Sequence[Outcome]]] = [
            (
                values,
                played[tuple(values.values())],
                played[tuple((values | {setting: value}).values())],
            )
            for values, _ in grid.variants
            if values[setting] == grid.baseline[setting]
        ]
        self._changes = self._where({})

    def effect(self) -> Effect | None:
        """Return the effect without a verdict, unless no game has the measure both ways."""
        name, setting = self._measure, self._setting
        before = [game[name] for _, games, _ in self._pairs for game in games if name in game]
        if not any(self._changes):
            return None
        baseline = self._grid.baseline[setting]
        return Effect(setting, baseline, self._value, name, fmean(before), *paired(self._changes))

    def judged(self, effect: Effect, is_real: bool, risk: float) -> Effect:
        if turning := next(self._turnings(risk), None):
            return structs.replace(effect, verdict="turns", turns_on=turning[0], sides=turning[1])
        if not is_real:
            return effect
        size = effect.change.value or 0
        games = max(ceil(_POWER * self._variance_at_a_table() / size**2), ENOUGH_GAMES)
        verdict: Verdict = "holds" if holds_everywhere(effect.change) else "cannot tell"
        return structs.replace(effect, verdict=verdict, real_games=games)

    def _where(self, others: Values) -> list[list[float]]:
        """Return by world each deal's mean change, over the pairs that have these other values."""
        name = self._measure
        pairs = [pair for values, *pair in self._pairs if others.items() <= values.items()]
        deals = [
            [new[name] - old[name] for old, new in deal if name in old and name in new]
            for deal in zip(*(zip(*pair, strict=True) for pair in pairs), strict=True)
        ]
        worlds = by_world(deals, len(self._grid.worlds))
        return [[fmean(deal) for deal in own if deal] for own in worlds]

    def _turnings(self, risk: float) -> Iterator[tuple[str, list[Side]]]:
        """Yield each other setting, varied or assumed, with which the effect turns or vanishes."""
        for name, values in self._grid.varied.items():
            tests = [(v, *paired(self._where({name: v}))) for v in values if name != self._setting]
            sides = [Side(v, v, change.value or 0) for v, change, p in tests if p < risk]
            if len({side.change > 0 for side in sides}) > 1:
                yield name, sides
        models = [setup.model for setup in self._grid.variants[0][1]]
        if turning := turning_point(self._changes, models, risk):
            yield turning

    def _variance_at_a_table(self) -> float:
        name, worlds = self._measure, len(self._grid.worlds)
        groups = (
            [[game[name] for game in own if name in game] for own in by_world(games, worlds)]
            for _, *pair in self._pairs
            for games in pair
        )
        return fmean(within or between for between, within in map(variances, groups))
