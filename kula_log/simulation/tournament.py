"""Bots against each other, with every bot in every seat in turn."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, cycle, islice
from random import Random
from statistics import fmean

from msgspec import Struct, structs

from engine.game import Game
from engine.replay import Standing, replay
from engine.rules import Rules
from engine.selfplay.bots import BOTS
from engine.selfplay.bots.bot import Bot
from engine.selfplay.play import Setup
from engine.settings import SettingError
from engine.words import quote
from kula_log.analysis.stats import NOT_NEGATIVE, Estimate, beyond_noise, mean, paired_p, share
from kula_log.simulation.experiment import Experiment, Fixture, Workers
from kula_log.simulation.setups import (
    Bots,
    by_setting_name,
    make_bots,
    make_setups,
    require_run,
    rotated,
)
from kula_log.simulation.worlds import AnyWorlds, load_worlds
from kula_log.support.workers import Progress

Finish = dict[str, list[Standing]]  # a finished game's seats, by the name of their bot


class Entrant(Struct, frozen=True):
    """A bot's record. `wins` is the share of games won by each seat that it takes."""

    bot: str
    seats: int  # in each of its games
    wins: Estimate
    score: Estimate
    prestige: Estimate
    vp: Estimate
    stronger_than: list[str]  # by more than noise, allowing for the number of pairs


class Tournament(Struct, frozen=True):
    """The entrants, strongest first. Unfinished games count for nobody."""

    seed: int
    games: int
    unfinished: int
    players: int
    ruleset: str
    entrants: list[Entrant]
    worlds: int = 1


def tournament(
    bots: Bots | None = None,
    *,
    games: int = 120,
    players: int = 4,
    seed: int = 1,
    settings: Mapping[str, object] | None = None,
    rules: Rules | None = None,
    worlds: AnyWorlds = "diary",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Tournament:
    """Rank these bots, or all the built-in ones.

    If there are seats to spare, the last bot takes them. If there are too few, every table that
    the bots can make up plays in turn.
    """
    require_run(games, seed)
    if "bots" in by_setting_name(settings or {}):
        raise SettingError("A tournament's bots are not a setting. Name them with --bots.")
    field = make_bots(list(BOTS) if bots is None else bots)
    setups = make_setups(players, settings, field[0], rules, load_worlds(worlds))
    players = len(setups[0].bots)
    _require_distinct(field, players)
    field += [field[-1]] * (players - len(field))

    fixtures = islice(_fixtures(setups, field, seed), games)
    played = Experiment(seed, games, Workers(jobs, scheduler, progress)).play(fixtures, _finish)
    finishes = [finish for finish in played if finish]
    entrants = _rank(Counter(bot.name for bot in field), finishes, players)
    ruleset = setups[0].rules.label
    return Tournament(seed, games, games - len(finishes), players, ruleset, entrants, len(setups))


def _require_distinct(field: list[Bot], players: int) -> None:
    if len({bot.name for bot in field}) < 2:
        raise SettingError("A tournament needs two bots or more, such as searcher,default.")
    for one, other in combinations(field, 2):
        alike = type(one) is type(other) and vars(one) == vars(other)
        if one.name == other.name and (len(field) > players or not alike):
            raise SettingError(f"Two entrants are called {quote(one.name)}. Rename or drop one.")


def _fixtures(setups: list[Setup], field: list[Bot], seed: int) -> Iterator[Fixture]:
    """Each table plays a game in each rotation, and is shuffled so that neighbours vary too."""
    players, random, number = len(setups[0].bots), Random(f"{seed}/tables"), 0
    tables = list(combinations(field, players))
    random.shuffle(tables)  # so that a short tournament is not all the first entrant's games
    for table in cycle(tables):
        bots = tuple(random.sample(table, players))
        for _ in range(players):
            number += 1
            yield rotated(structs.replace(setups[number % len(setups)], bots=bots), number), number


def _finish(game: Game) -> Finish:
    result, finish = replay(game), Finish()
    if result.status == "finished" and game.header.simulation:
        for bot, standing in zip(game.header.simulation.bots, result.players, strict=True):
            finish.setdefault(bot, []).append(standing)
    return finish


def _rank(seats: Counter[str], finishes: Sequence[Finish], players: int) -> list[Entrant]:
    # Each game's win for a seat of each bot. A bot that sat a game out neither gains nor loses.
    wins = {
        bot: [_won(finish, bot) / taken if bot in finish else 1 / players for finish in finishes]
        for bot, taken in seats.items()
    }
    entrants = [_record(bot, taken, finishes) for bot, taken in seats.items()]
    entrants.sort(key=lambda entrant: -(entrant.wins.value or 0))
    pairs = list(combinations(entrants, 2))
    gaps = [[a - b for a, b in zip(wins[x.bot], wins[y.bot], strict=True)] for x, y in pairs]
    stands = beyond_noise([paired_p(gap) for gap in gaps])
    for (stronger, weaker), gap, is_real in zip(pairs, gaps, stands, strict=True):
        if is_real and sum(gap) > 0:
            stronger.stronger_than.append(weaker.bot)
    return entrants


def _record(bot: str, seats: int, finishes: Sequence[Finish]) -> Entrant:
    own = [finish for finish in finishes if bot in finish]
    # Its seats in one game are not separate trials, so the interval is for the games.
    games = share(sum(_won(finish, bot) for finish in own), len(own))
    for_all_seats = games.value, games.low, games.high
    value, low, high = (None if figure is None else figure / seats for figure in for_all_seats)
    score, prestige, vp = (
        mean([fmean(getattr(seat, total) for seat in game[bot]) for game in own], NOT_NEGATIVE)
        for total in ("score", "prestige", "vp")
    )
    return Entrant(bot, seats, Estimate(value, low, high, games.n), score, prestige, vp, [])


def _won(finish: Finish, bot: str) -> float:
    winners = sum(bool(seat.won) for seats in finish.values() for seat in seats)
    return sum(bool(seat.won) for seat in finish[bot]) / winners
