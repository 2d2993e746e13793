"""Which of a player's options are dead, needed or harmful, by keeping one seat from each.

The method is restricted play, from Jaffe and others, "Evaluating Competitive Game Balance with
Restricted Play" (2012).
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, Literal

from msgspec import Struct, structs

from engine.problems import KulaError
from engine.rules import Rules
from engine.selfplay.bots.restricted import RestrictedBot
from engine.selfplay.play import Setup
from kula_log.analysis.loops import Loop, find_loops
from kula_log.analysis.stats import RISK, Estimate, share, share_p
from kula_log.simulation.experiment import (
    OPTIONS,
    SEATS,
    Experiment,
    Fixture,
    Workers,
    estimates,
    in_worlds,
)
from kula_log.simulation.setups import make_setups, require_run, rules_as_set
from kula_log.simulation.worlds import AnyWorlds, load_worlds
from kula_log.support.workers import Progress

Verdict = Literal["dead", "optional", "needed", "harmful", "unclear"]

HARDLY_EVER: Final = 0.5  # uses a game, by all players together
_LOOKED_AT_AGAIN: Final = 2  # options whose first games were the most suggestive
_MORE: Final = 3  # times as many games again for each of those
_NO_PREFERENCE: Final = ("discard", "high_bid")


class AuditedOption(Struct, frozen=True):
    """`wins_without` is the win rate of a seat that never takes it, from `low` to `high`."""

    option: str
    uses: float  # in a game
    wins_without: float | None
    low: float | None
    high: float | None
    games: int
    verdict: Verdict
    wins_preferring: Estimate | None = None  # of a seat that favours a dead option


class Audit(Struct, frozen=True):
    options: list[AuditedOption]
    loops: list[Loop]
    fair: float  # a seat's share of the wins
    ruleset: str
    worlds: int


def audit(
    rules: Rules | None = None,
    *,
    settings: Mapping[str, object] | None = None,
    games: int = 200,
    players: int = 4,
    worlds: AnyWorlds = "diary",
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Play `games` games without each option, and more where those leave it in doubt."""
    require_run(games, seed)
    setups = make_setups(players, settings, None, rules, load_worlds(worlds))
    played, fair = rules_as_set(rules, settings, players), 1 / len(setups[0].bots)
    barred = {"return": not played.returns, "kahuna": not played.kahuna_limit}
    options = [option for option in OPTIONS if not barred.get(option)]
    total = games * (len(options) + 1 + _MORE * _LOOKED_AT_AGAIN)
    run = Experiment(seed, total, Workers(jobs, scheduler, progress))

    def wins(bots: Sequence[RestrictedBot], numbers: range) -> Iterator[list[float]]:
        """Yield each bot's share of the win in each of its games that finished."""
        seats = [_seat(setups, number) for number in numbers]
        outcomes = iter(run.measure(f for bot in bots for f in _with_one(bot, setups, numbers)))
        for _ in bots:
            own = [(next(outcomes), SEATS[seat]) for seat in seats]
            yield [game[seat] for game, seat in own if seat in game]

    first = range(1, games + 1)
    usual = run.measure(in_worlds(setups, first))
    measured = estimates(usual, len(setups))
    if not measured["turns"].n:
        raise KulaError("No game finishes under these rules, so nothing can be said of an option.")
    uses = {name: measured[f"uses_{name}"].value or 0 for name in options}
    # Where nobody ever took an option, the games without it are the usual ones.
    seats = (SEATS[_seat(setups, number)] for number in first)
    as_usual = [game[seat] for game, seat in zip(usual, seats, strict=True) if seat in game]
    taken = [name for name in options if uses[name]]
    without = dict(zip(taken, wins([RestrictedBot(name) for name in taken], first), strict=True))
    dead = [name for name in options if uses[name] < HARDLY_EVER]
    favoured = [RestrictedBot(name, prefers=True) for name in dead if name not in _NO_PREFERENCE]
    preferring = {bot.option: own for bot, own in zip(favoured, wins(favoured, first), strict=True)}

    risk = RISK / (2 * len(options))  # for two looks at each

    def chance(name: str) -> float:
        return share_p(sum(without[name]), len(without[name]), fair) if without[name] else 1.0

    doubtful = sorted(
        (name for name in taken if name not in dead and chance(name) > risk), key=chance
    )
    again = [RestrictedBot(name) for name in doubtful[:_LOOKED_AT_AGAIN]]
    for bot, own in zip(again, wins(again, range(games + 1, games * (_MORE + 1) + 1)), strict=True):
        without[bot.option] += own

    found = []
    for name in options:
        rate, liked = _rate(without.get(name, as_usual)), preferring.get(name)
        verdict: Verdict = "dead" if name in dead else _verdict(rate, fair, chance(name) <= risk)
        if (
            liked
            and sum(liked) > fair * len(liked)
            and share_p(sum(liked), len(liked), fair) <= risk
        ):
            verdict = "unclear"  # it is our bots that neglect it
        figures = rate.value, rate.low, rate.high, rate.n
        found.append(
            AuditedOption(name, uses[name], *figures, verdict, _rate(liked) if liked else None)
        )
    return Audit(found, find_loops(played), fair, played.title, len(setups))


def _seat(setups: Sequence[Setup], number: int) -> int:
    """Return a seat that goes round the table within each world too."""
    return (number + number // len(setups) * (len(setups) > 1)) % len(setups[0].bots)


def _with_one(bot: RestrictedBot, setups: Sequence[Setup], numbers: range) -> Iterator[Fixture]:
    for setup, number in in_worlds(setups, numbers):
        seat = _seat(setups, number)
        yield (
            structs.replace(setup, bots=(*setup.bots[:seat], bot, *setup.bots[seat + 1 :])),
            number,
        )


def _rate(wins: Sequence[float]) -> Estimate:
    return share(sum(wins), len(wins))


def _verdict(rate: Estimate, fair: float, is_real: bool) -> Verdict:
    """An option is optional if doing without it moves a seat's wins by less than a third."""
    if is_real:
        return "harmful" if (rate.value or 0) > fair else "needed"
    is_near = fair * 2 / 3 < (rate.low or 0) and (rate.high or 1) < fair * 4 / 3
    return "optional" if is_near else "unclear"
