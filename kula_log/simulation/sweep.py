"""Self-play across variants of the rules or the model, compared game by game on the same deals."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from msgspec import Struct, structs

from engine.game import Game
from kula_log.analysis.loops import Loop, find_loops
from kula_log.analysis.stats import ENOUGH_GAMES, Estimate, beyond_noise, share_p
from kula_log.formats.files import StrPath, parse, write
from kula_log.formats.json_lines import dump
from kula_log.simulation.effects import Effect, effects, paired
from kula_log.simulation.experiment import (
    MEASURES,
    SEATS,
    Experiment,
    Outcome,
    Workers,
    by_world,
    estimates,
    in_worlds,
    outcome,
    with_return_rate,
)
from kula_log.simulation.setups import Bots, require_run, rotated
from kula_log.simulation.simulate import game_path, require_unused
from kula_log.simulation.variants import RuleSets, SettingGrid, Values, label, lineup, make_grid
from kula_log.simulation.worlds import AnyWorlds, load_worlds
from kula_log.support.workers import Progress


class Variant(Struct, frozen=True):
    """One combination of the varied settings, and what its games gave."""

    label: str
    settings: Values
    ruleset: str
    players: int
    bots: tuple[str, ...]
    games: int
    unfinished: int
    measures: dict[str, Estimate]
    rules_name: str = ""
    loops: list[Loop] = []


class VariantDifference(Struct, frozen=True):
    """How a measure moves between two variants, by label, that differ only in `setting`."""

    setting: str
    before: str
    after: str
    measure: str
    change: Estimate
    p: float
    beyond_noise: bool = False


class SeatAdvantage(Struct, frozen=True):
    """A seat's share of the wins in one variant, against a fair share."""

    variant: str
    seat: int
    wins: Estimate
    fair: float
    p: float
    beyond_noise: bool = False


class Sweep(Struct, frozen=True):
    """The `effects` pool the grid. A `beyond_noise` allows for all differences and seats."""

    seed: int
    games: int  # of each variant
    varied: dict[str, list[object]]
    fixed: Values
    variants: list[Variant]
    differences: list[VariantDifference]
    seat_advantages: list[SeatAdvantage]
    effects: list[Effect] = []
    worlds: int = 1
    worlds_name: str = "usual"


def sweep(
    values: Mapping[str, object] | None = None,
    *,
    games: int = 200,
    players: int = 4,
    seed: int = 1,
    rules: RuleSets | None = None,
    bots: Bots | None = None,
    worlds: AnyWorlds = "diary",
    out: StrPath | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Play `games` games of every combination of `values`, such as {"prestige_end": [37, 39]}.

    Besides rule and model settings, `values` may have "players", "base" and "bots". Several
    `rules` are compared too, each with its own model. The bots move on one seat each game. With
    `out`, the games are kept there, in a folder for each variant.
    """
    require_run(games, seed)
    grid = make_grid(values or {}, players, bots, rules, load_worlds(worlds))
    folders = [] if out is None else _folders(Path(out), grid)
    require_unused(folders, seed, games, force=force)

    fixtures = (
        (rotated(setup, number), number)
        for _, setups in grid.variants
        for setup, number in in_worlds(setups, range(1, games + 1))
    )
    experiment = Experiment(seed, games * len(grid.variants), Workers(jobs, scheduler, progress))
    played = experiment.play(fixtures, _measure_and_keep if folders else _measure)
    outcomes: list[list[Outcome]] = [[] for _ in grid.variants]
    for index, (measured, log) in enumerate(played):
        variant, before = divmod(index, games)
        outcomes[variant].append(measured)
        if log is not None:
            write(parse(log), game_path(folders[variant], seed, before + 1))
    return compare(grid, outcomes, seed)


def compare(grid: SettingGrid, outcomes: Sequence[Sequence[Outcome]], seed: int) -> Sweep:
    """Sum up each variant's outcomes, which are in the order of the games' numbers."""
    outcomes = [with_return_rate(each) for each in outcomes]
    worlds = len(grid.worlds)
    variants = [
        Variant(
            label(settings) or "as set",
            settings,
            setup.rules.label,
            len(setup.bots),
            lineup(setup),
            len(each),
            unfinished=int(sum(game["unfinished"] for game in each)),
            measures=estimates(each, worlds),
            rules_name=setup.rules.name,
            loops=find_loops(setup.rules),
        )
        for (settings, (setup, *_)), each in zip(grid.variants, outcomes, strict=True)
    ]
    differences = list(_differences(variants, outcomes, worlds))
    seats = [advantage for variant in variants for advantage in _seat_advantages(variant)]
    chances = [each.p for each in differences]
    chances += [seat.p if seat.wins.n >= ENOUGH_GAMES else 1.0 for seat in seats]
    stands = iter(beyond_noise(chances))
    return Sweep(
        seed,
        len(outcomes[0]),
        grid.varied,
        grid.fixed,
        variants,
        [structs.replace(each, beyond_noise=next(stands)) for each in differences],
        [structs.replace(each, beyond_noise=next(stands)) for each in seats],
        effects(grid, outcomes),
        worlds,
        grid.worlds.name,
    )


def _differences(
    variants: list[Variant], outcomes: Sequence[Sequence[Outcome]], worlds: int
) -> Iterator[VariantDifference]:
    for (one, first), (other, second) in combinations(zip(variants, outcomes, strict=True), 2):
        unlike = [name for name, value in one.settings.items() if other.settings[name] != value]
        if len(unlike) != 1:
            continue
        for measure in MEASURES:
            if measure in SEATS and one.players != other.players:
                continue  # a seat's fair share is another at a larger table
            changes = [
                [
                    after[measure] - was[measure]
                    for was, after in own
                    if measure in was and measure in after
                ]
                for own in by_world(list(zip(first, second, strict=True)), worlds)
            ]
            if any(map(any, changes)):
                yield VariantDifference(
                    unlike[0], one.label, other.label, measure, *paired(changes)
                )


def _seat_advantages(variant: Variant) -> Iterator[SeatAdvantage]:
    fair = 1 / variant.players
    for seat, measure in enumerate(SEATS, 1):
        wins = variant.measures[measure]
        if wins.value is not None:
            p = share_p(wins.value * wins.n, wins.n, fair)
            yield SeatAdvantage(variant.label, seat, wins, fair, p)


def _folders(out: Path, grid: SettingGrid) -> list[Path]:
    """Name each variant's folder in a way that every file system takes."""
    words = (re.sub(r"[^\w.]+", "-", label(each), flags=re.ASCII) for each, _ in grid.variants)
    return [out / f"{n}-{name[:80]}".rstrip("-.") for n, name in enumerate(words, 1)]


def _measure(game: Game) -> tuple[Outcome, bytes | None]:
    return outcome(game), None


def _measure_and_keep(game: Game) -> tuple[Outcome, bytes | None]:
    return outcome(game), dump(game)
