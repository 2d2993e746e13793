"""Whether the review's losses mean anything: by bot, played afresh, planted, and as advice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Final, Literal

from benchmarks.harness import Figure
from benchmarks.review_games import games_of
from engine.moves import Move, legal_returns
from engine.replay import Replay, replay
from engine.selfplay.bots.default import DefaultBot
from engine.selfplay.world import World
from kula_log.analysis.review.decisions import Choice, Decision, Option, choices, weigh
from kula_log.analysis.review.hindsight import Continuation
from kula_log.analysis.review.positions import win_shares
from kula_log.analysis.review.result import decisions
from kula_log.analysis.review.trials import confirmed, endings
from kula_log.analysis.stats import mean, share
from kula_log.simulation.branching import branch
from kula_log.simulation.simulate import simulate

BOTS: Final = ("searcher", "default", "taker", "merchant", "generous", "random")  # strongest first
RIVALS: Final = ("default", "taker", "generous", "random")  # who share a table
BLUNDER: Final = 0.2  # the win chance that a planted move loses when it is played out


def loss_by_bot(games: int, seed: int, cache: Path | None) -> Iterator[Figure]:
    """Seat the bots together in each rotation, and then each kind at a table of its own.

    A bot that cannot win has no chance to lose, so only the second table measures the weakest.
    """
    tables = {"among the others": [RIVALS[turn:] + RIVALS[:turn] for turn in range(len(RIVALS))]}
    tables["among its own kind"] = [(bot,) * len(RIVALS) for bot in BOTS]
    for company, seatings in tables.items():
        losses = defaultdict(list)
        for number, seated in enumerate(seatings):
            for game in games_of({"bots": seated}, games // 2, seed + 10 + number, cache):
                weighed, bots = (
                    weigh(list(choices(game))),
                    dict(zip(game.names, seated, strict=True)),
                )
                for bot in dict.fromkeys(seated):
                    if own := [100 * each.loss for each in weighed if bots[each.player] == bot]:
                        losses[bot].append(fmean(own))
        for bot in filter(losses.__contains__, BOTS):
            loss = mean(losses[bot])
            detail = f"{loss.low or 0:.2f} to {loss.high or 0:.2f}, {loss.n} games"
            work = f"Loss for each decision, {bot} {company}"
            yield Figure(work, loss.value or 0, "points", detail=detail)


def repeated(name: str, games: Sequence[Replay], seed: int) -> Figure:
    """Play out each mistake again, on other draws than those that confirmed it."""
    losses = [
        _chance(game, each, each.best, 60, seed) - _chance(game, each, each.made, 60, seed)
        for game in games
        for each in decisions(game)
        if each.is_mistake
    ]
    work = f"Mistakes in {len(games)} games that lose 3 points or more afresh, {name}"
    return tally(work, [loss >= 0.03 for loss in losses])


def tally(work: str, hits: Sequence[bool]) -> Figure:
    detail = f"{sum(hits)} of {len(hits)}"
    return Figure(work, 100 * sum(hits) / len(hits) if hits else float("nan"), "%", detail=detail)


def planted(games: Sequence[Replay], seed: int) -> Iterator[Figure]:
    """Plant a contender's best and worst move, as bots find by playing each out, and review both.

    The moves tried are the one made and two drawn at random, so the review does not pick them.
    """
    random, found, blamed = Random(seed), [], []
    for game in games:
        late = weigh([each for each in choices(game) if each.state.turn >= game.turns - 1])
        if not (
            live := [d for d in late if not d.passed and 0.15 < d.made.chances[d.player] < 0.85]
        ):
            continue
        decision = random.choice(live)
        moves = [option for option in decision.alternatives if option.events]
        options = [decision.made, *random.sample(moves, min(2, len(moves)))]
        screened = [_chance(game, decision, option, 16, seed) for option in options]
        best, worst = (options[screened.index(pick(screened))] for pick in (max, min))
        blamed.append(_is_blamed(game, decision, best))
        if max(screened) - min(screened) >= BLUNDER:
            good, bad = (_chance(game, decision, each, 40, seed + 1) for each in (best, worst))
            if good - bad >= BLUNDER:
                found.append(_is_blamed(game, decision, worst))
    yield tally("Planted blunders found", found)
    yield tally("Sound moves blamed", blamed)


def _chance(game: Replay, decision: Decision, option: Option, games: int, seed: int) -> float:
    seat, worlds = game.names.index(decision.player), endings(game, decision, option, seed)
    return fmean(win_shares(world.state.placings())[seat] for world in islice(worlds, games))


def _is_blamed(game: Replay, decision: Decision, option: Option) -> bool:
    start = Continuation(game).start_of(decision.seq)
    result = replay(branch(game, start, option.events, play=True))
    seq = start + len(option.events) - 1
    planted = weigh([c for c in choices(result) if c.seq == seq and c.moves[0]])
    return confirmed(result, planted)[0].is_mistake


class AdvisedBot(DefaultBot):
    """Takes the best gift or return by the review, and otherwise plays as the default does."""

    name = "advised"

    def give(self, world: World) -> Move | None:
        return self._advised(world, "gift", super().give(world), world.gifts())

    def answer(self, world: World) -> Move | None:
        moves = legal_returns(world.state, world.player.name)
        return self._advised(world, "return", super().answer(world), moves)

    def _advised(
        self, world: World, kind: Literal["gift", "return"], own: Move | None, moves: list[Move]
    ) -> Move | None:
        if not moves:
            return None
        # No move has been made yet, so a pass stands in for it and every option is an alternative.
        options: list[Move | tuple[()]] = [(), own or (), *moves, ()]
        (decision,) = weigh([Choice(0, world.player.name, kind, world.state, options, ())])
        return next(move for move in options if move == decision.alternatives[0].events) or None


def best_move(games: int, seed: int) -> Figure:
    wins: list[float] = []
    for seat in range(4):
        bots = [AdvisedBot if each == seat else DefaultBot for each in range(4)]
        results = map(replay, simulate(games // 4, seed=seed + 20 + seat, bots=bots))
        wins += (win_shares(result.placings)[seat] for result in results)
    won = share(sum(wins), len(wins))
    return Figure(
        "Wins of a bot that takes the best move, against default bots: the interval's low end",
        100 * (won.low or 0),
        "%",
        detail=f"{won.value:.1%} of {won.n} games, at most {won.high:.1%}",
    )
