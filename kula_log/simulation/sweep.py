"""Self-play across variants of the rules or the model, compared game by game on the same deals."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from msgspec import Struct, structs

from engine.game import Game
from kula_log.analysis.stats import ENOUGH_GAMES, Estimate, beyond_noise, mean, paired_p, share_p
from kula_log.formats.files import StrPath, parse, write
from kula_log.formats.json.lines import dump
from kula_log.simulation.setups import Bots, require_run, rotated
from kula_log.simulation.simulate import game_path, play_all
from kula_log.simulation.variants import (
    MEASURES,
    SEATS,
    Grid,
    Outcome,
    RuleSets,
    Values,
    estimate,
    label,
    lineup,
    make_grid,
    outcome,
    with_return_rate,
)
from kula_log.support.atomic_write import require_room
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
    """`beyond_noise` allows for the number of differences and seats that were tested together."""

    seed: int
    games: int  # of each variant
    varied: dict[str, list[object]]
    fixed: Values
    variants: list[Variant]
    differences: list[VariantDifference]
    seat_advantages: list[SeatAdvantage]


def sweep(
    values: Mapping[str, object] | None = None,
    *,
    games: int = 200,
    players: int = 4,
    seed: int = 1,
    rules: RuleSets | None = None,
    bots: Bots | None = None,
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
    grid, numbers = make_grid(values or {}, players, bots, rules), range(1, games + 1)
    folders = [] if out is None else _folders(Path(out), grid)
    require_room((game_path(f, seed, n) for f in folders for n in numbers), force=force)

    played = play_all(
        ((rotated(setup, number), number) for _, setup in grid.variants for number in numbers),
        games * len(grid.variants),
        seed,
        _measure_and_keep if folders else _measure,
        jobs=jobs,
        scheduler=scheduler,
        progress=progress,
    )
    outcomes: list[list[Outcome]] = [[] for _ in grid.variants]
    for index, (measured, log) in enumerate(played):
        variant, before = divmod(index, games)
        outcomes[variant].append(measured)
        if log is not None:
            write(parse(log), game_path(folders[variant], seed, before + 1))
    return compare(grid, outcomes, seed)


def compare(grid: Grid, outcomes: Sequence[Sequence[Outcome]], seed: int) -> Sweep:
    """Sum up each variant's outcomes, which are in the order of the games' numbers."""
    outcomes = [with_return_rate(each) for each in outcomes]
    variants = [
        Variant(
            label(settings) or "as set",
            settings,
            setup.rules.label,
            len(setup.bots),
            lineup(setup),
            len(each),
            unfinished=int(sum(game["unfinished"] for game in each)),
            measures={measure: estimate(measure, each) for measure in MEASURES},
            rules_name=setup.rules.name,
        )
        for (settings, setup), each in zip(grid.variants, outcomes, strict=True)
    ]
    differences = list(_differences(variants, outcomes))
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
    )


def _differences(
    variants: list[Variant], outcomes: Sequence[Sequence[Outcome]]
) -> Iterator[VariantDifference]:
    for (one, first), (other, second) in combinations(zip(variants, outcomes, strict=True), 2):
        unlike = [name for name, value in one.settings.items() if other.settings[name] != value]
        if len(unlike) != 1:
            continue
        for measure in MEASURES:
            if measure in SEATS and one.players != other.players:
                continue  # a seat's fair share is another at a larger table
            changes = [
                after[measure] - before[measure]
                for before, after in zip(first, second, strict=True)
                if measure in before and measure in after
            ]
            if any(changes):
                p = paired_p(changes)
                yield VariantDifference(
                    unlike[0], one.label, other.label, measure, mean(changes), p
                )


def _seat_advantages(variant: Variant) -> Iterator[SeatAdvantage]:
    fair = 1 / variant.players
    for seat, measure in enumerate(SEATS, 1):
        wins = variant.measures[measure]
        if wins.value is not None:
            p = share_p(wins.value * wins.n, wins.n, fair)
            yield SeatAdvantage(variant.label, seat, wins, fair, p)


def _folders(out: Path, grid: Grid) -> list[Path]:
    """Name each variant's folder in a way that every file system takes."""
    words = (re.sub(r"[^\w.]+", "-", label(each), flags=re.ASCII) for each, _ in grid.variants)
    return [out / f"{n}-{name[:80]}".rstrip("-.") for n, name in enumerate(words, 1)]


def _measure(game: Game) -> tuple[Outcome, bytes | None]:
    return outcome(game), None


def _measure_and_keep(game: Game) -> tuple[Outcome, bytes | None]:
    return outcome(game), dump(game)
