"""Letting bots finish a game, and trying a decision by finishing it both ways.

Work is counted in events played, never by the clock, so a seed always gives the same result.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count
from math import inf
from random import Random
from typing import Final, Literal

import numpy as np
from msgspec import Struct, structs

from engine.game import cut_short
from engine.problems import KulaError
from engine.replay import Replay, replay
from engine.selfplay.bots.default import DefaultBot
from engine.selfplay.model import Model
from engine.selfplay.play import play_out
from engine.selfplay.resuming import Start, model_of_log
from engine.selfplay.world import World
from kula_log.analysis.review.decisions import Decision, Option
from kula_log.analysis.review.hindsight import Continuation
from kula_log.analysis.review.positions import win_shares

_LEAST_LOSS: Final = 0.1  # of a mistake, when it is played out
_SETTING_UP: Final = 15  # a game takes as long to set up as so many events take to play
CERTAIN: Final = 0.99  # a loss that is the whole game needs no second opinion


class LooseBot(DefaultBot):
    """Varies among moves of about equal worth.

    The default bot all but always makes the same move, so a trifle that tips it to another can
    seem to decide a game. That must not be blamed on the player whose move is being weighed.
    """

    whim = 4.0


def finish(
    start: Start,
    seed: int,
    number: int,
    passes: Literal["gift", "return"] | None = None,
    bot: type[DefaultBot] = DefaultBot,
) -> World:
    """Play one game to its end, with this bot in every seat."""
    world = start.world(Random(f"{seed}/{number}/world"))
    if passes and not world.over and world.stage == "answer":
        world.play(None)
    if passes == "gift" and not world.over and world.stage == "give":
        world.play(None)
    play_out(world, [bot()], seed, number)
    return world


def finishes(
    result: Replay,
    models: Sequence[Model],
    seed: int,
    numbers: Iterable[int],
    passes: Literal["gift", "return"] | None = None,
    bot: type[DefaultBot] = DefaultBot,
) -> Iterator[World]:
    """Finish game number n under model n, modulo their number."""
    start = cache(partial(Start.of, result))
    return (finish(start(models[n % len(models)]), seed, n, passes, bot) for n in numbers)


def endings(
    result: Replay, decision: Decision, option: Option, seed: int, models: Sequence[Model] = ()
) -> Iterator[World]:
    """Yield game after game that follows from an option. Each option gets the same chance draws."""
    first = decision.seq if decision.passed else Continuation(result).start_of(decision.seq)
    chosen = replay(cut_short(result.game, first - 1, *option.events))
    passes = None if option.events or decision.kind == "delivery" else decision.kind
    return finishes(chosen, models or [model_of_log(result)], seed, count(), passes, LooseBot)


class Effort(Struct, frozen=True):
    """Games go on in batches until the loss is so many standard errors from `_LEAST_LOSS`."""

    errors: float
    batch: int
    most_games: int
    most_events: int


QUICK: Final = Effort(errors=1, batch=12, most_games=36, most_events=12_000)


def tried(
    result: Replay, seed: int, effort: Effort, decision: Decision, models: Sequence[Model] = ()
) -> tuple[Decision, int]:
    """Weigh the move made against its best alternative by playing out, and count the events."""
    options, seat = (decision.made, decision.best), result.names.index(decision.player)
    shares, events, error = [], len(result.events) // 4, inf
    games = (endings(result, decision, each, seed, models) for each in options)
    for pair in zip(*games, strict=True):
        shares.append([win_shares(world.state.placings()) for world in pair])
        events += sum(len(world.events) + _SETTING_UP for world in pair)
        if len(shares) % effort.batch == 0:
            gains = np.diff(np.array(shares)[:, :, seat])
            error = effort.errors * float(gains.std(ddof=1)) / len(gains) ** 0.5
            if abs(gains.mean() - _LEAST_LOSS) > error:
                break
        if len(shares) >= effort.most_games or events >= effort.most_events:
            break
    made, other = (
        structs.replace(option, chances=dict(zip(result.names, row, strict=True)))
        for option, row in zip(options, np.mean(shares, axis=0).tolist(), strict=True)
    )
    loss = max(other.chances[decision.player] - made.chances[decision.player], 0)
    figures = {"loss": loss, "noise": min(max(_LEAST_LOSS, error), 1), "games": len(shares)}
    played = structs.replace(decision, made=made, alternatives=(other,), basis="played out")
    return structs.replace(played, **figures), events


def confirmed(result: Replay, decisions: Sequence[Decision]) -> tuple[Decision, ...]:
    """Leave as mistakes only those that a few games bear out, trying the largest losses first.

    So few games say whether a move cost something, but not how much. The figures stay as they are.
    """
    found, left = list(decisions), QUICK.most_events
    for index, decision in sorted(enumerate(found), key=lambda each: -each[1].loss):
        if not decision.is_mistake or decision.loss > CERTAIN:
            continue
        played = decision.excused()
        with suppress(KulaError):  # bots cannot play every game
            if left > 0:
                effort = structs.replace(QUICK, most_events=left)
                played, events = tried(result, 0, effort, decision)
                left -= events
        found[index] = decision if played.is_mistake else decision.excused()
    return tuple(found)
