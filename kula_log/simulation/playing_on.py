"""Letting bots finish a game many times, for win chances with intervals."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Final

from msgspec import Struct, structs

from engine.game import Game
from engine.replay import Replay, replay
from engine.selfplay.model import Model
from engine.selfplay.resuming import Start, model_of_log
from engine.settings import with_settings
from kula_log.analysis.review.positions import win_shares
from kula_log.analysis.review.trials import finish
from kula_log.analysis.stats import NOT_NEGATIVE, Estimate, mean, share
from kula_log.simulation.setups import require_run
from kula_log.support.workers import Progress, run_tasks

_BATCH: Final = 50  # games in a task


class Trial(Struct, frozen=True):
    """A log's first events, to be finished once for each of `numbers`."""

    shared: int
    numbers: range
    model: Model | None = None  # or else the log's own


class Ending(Struct, frozen=True):
    """How a game came out. If it stopped at the turn cap, its leader counts as the winner."""

    shares: tuple[float, ...]
    turns: int
    finished: bool


class PlayedOn(Struct, frozen=True):
    """What came of `games` continuations of one game, and what had to be `assumed` for them."""

    games: int
    chances: dict[str, Estimate]
    last_turn: Estimate
    unfinished: int  # games that stopped at the turn cap, and count for whoever led then
    assumed: tuple[str, ...]


def play_on(
    result: Replay,
    games: int = 200,
    *,
    model: Mapping[str, object] | None = None,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> PlayedOn:
    """Let bots finish a game from its last event. Raises `KulaError` if too little is known.

    `model` changes settings of the reconstruction, as in `simulate`.
    """
    require_run(games, seed)
    start = Start.of(result, with_settings(model_of_log(result), model or {}))
    numbers, shared = range(games), len(result.events)
    trials = [Trial(shared, numbers[n : n + _BATCH], model=start.model) for n in numbers[::_BATCH]]
    endings: list[Ending] = []
    work = partial(run_trial, Game(result.header, result.events), seed)
    for batch in run_tasks(work, trials, jobs=jobs, scheduler=scheduler):
        endings += batch
        if progress:
            progress(len(endings), games)
    return PlayedOn(
        games,
        chances_of(result, endings),
        mean([ending.turns for ending in endings], NOT_NEGATIVE),
        sum(not ending.finished for ending in endings),
        tuple(start.assumed),
    )


def chances_of(result: Replay, endings: Sequence[Ending]) -> dict[str, Estimate]:
    return {
        name: share(sum(ending.shares[seat] for ending in endings), len(endings))
        for seat, name in enumerate(result.names)
    }


def run_trial(game: Game, seed: int, trial: Trial) -> list[Ending]:
    shared = structs.replace(game, events=game.events[: trial.shared])
    start = Start.of(replay(shared), trial.model)
    states = (finish(start, seed, number).state for number in trial.numbers)
    return [
        Ending(win_shares(state.placings()), state.turns_played, state.finished_by is not None)
        for state in states
    ]
