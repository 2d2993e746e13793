"""Letting bots finish a game many times, for win chances with intervals."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Final

from msgspec import Struct

from engine.game import Game, cut_short
from engine.knowledge import PLAUSIBLE_STEPS
from engine.replay import Replay, replay
from engine.result import placings
from engine.selfplay.model import Model
from engine.selfplay.resuming import CannotResumeError, Start, model_of_log
from engine.settings import with_settings
from engine.words import join
from kula_log.analysis.review.positions import Totals, win_shares
from kula_log.analysis.review.trials import finishes
from kula_log.analysis.stats import (
    FRACTION,
    NOT_NEGATIVE,
    RISK,
    Estimate,
    across,
    mean,
    paired_p,
    share,
)
from kula_log.simulation.effects import Side, Verdict, holds_everywhere, paired, turning_point
from kula_log.simulation.experiment import by_world
from kula_log.simulation.setups import require_run
from kula_log.simulation.worlds import BRACKETS, AnyWorlds, load_worlds
from kula_log.support.workers import Progress, run_tasks

_BATCH: Final = 50  # games in a task


class Trial(Struct, frozen=True):
    """A log's first events, to be finished once for each of `numbers`."""

    shared: int
    numbers: range


class Ending(Struct, frozen=True):
    """How a game came out. If it stopped at the turn cap, its leader counts as the winner."""

    shares: tuple[float, ...]
    totals: Totals
    turns: int
    finished: bool


class PlayedOn(Struct, frozen=True):
    """What came of `games` continuations of one game, and what had to be `assumed` for them.

    The `verdict` is on the likeliest winner's lead over the next, as for an effect in a sweep.
    """

    games: int
    chances: dict[str, Estimate]
    last_turn: Estimate
    unfinished: int  # games that stopped at the turn cap, and count for whoever led then
    assumed: tuple[str, ...]
    worlds: int = 1
    verdict: Verdict = "cannot tell"
    turns_on: str | None = None
    sides: list[Side] = []


def models_for(
    result: Replay, worlds: AnyWorlds, settings: Mapping[str, object] | None
) -> list[Model]:
    """Return what bots assume in each world. The log overrules a world, and `settings` both.

    Unless `worlds` are given, a simulated game has its own, and any other has the diary's.
    """
    members = load_worlds(worlds or ("usual" if result.header.simulation else "diary")).members
    assumed = ({name: world[name] for name in world if name != BRACKETS} for world in members)
    return [with_settings(model_of_log(result, each), settings or {}) for each in assumed]


def play_on(
    result: Replay,
    games: int = 200,
    *,
    model: Mapping[str, object] | None = None,
    worlds: AnyWorlds = None,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> PlayedOn:
    """Let bots finish a game from its last event. Raises `KulaError` if too little is known.

    `model` changes settings of the reconstruction in all the `worlds`, as in `simulate`.
    """
    require_run(games, seed)
    if result.known.has_moves and (unsure := result.known.unsure):
        raise CannotResumeError(
            f"The log does not give the totals of {join(unsure)} after its gap."
        )
    models = models_for(result, worlds, model)[:games]
    start, numbers = Start.of(result, models[0]), range(games)
    trials = [Trial(len(result.events), numbers[n : n + _BATCH]) for n in numbers[::_BATCH]]
    endings: list[Ending] = []
    work = partial(run_trial, Game(result.header, result.events), models, seed)
    for batch in run_tasks(work, trials, jobs=jobs, scheduler=scheduler):
        endings += batch
        if progress:
            progress(len(endings), games)
    turns = [ending.turns for ending in endings]
    return PlayedOn(
        games,
        chances_of(result, endings, len(models)),
        across(by_world(turns, len(models), 0), mean(turns, NOT_NEGATIVE), NOT_NEGATIVE),
        sum(not ending.finished for ending in endings),
        tuple(start.assumed),
        len(models),
        *_judged(result, endings, models),
    )


def _judged(
    result: Replay, endings: Sequence[Ending], models: Sequence[Model]
) -> tuple[Verdict, str | None, list[Side]]:
    wins = list(zip(*(ending.shares for ending in endings), strict=True))
    first, second, *_ = sorted(wins, key=sum, reverse=True)
    if sides := list(_other_brackets(result, endings, wins.index(first))):
        return "turns", BRACKETS, sides
    leads = by_world([a - b for a, b in zip(first, second, strict=True)], len(models), 0)
    risk = RISK / len(wins)  # since the favourite was picked by these same games
    if turning := turning_point(leads, models, risk):
        return "turns", *turning
    lead, p = paired(leads)
    is_sure = p < risk and (lead.low is None or holds_everywhere(lead))
    return "holds" if is_sure else "cannot tell", None, []


def _other_brackets(result: Replay, endings: Sequence[Ending], seat: int) -> Iterator[Side]:
    """Yield the plausible steps at which these same games would clearly favour another player."""
    for step in PLAUSIBLE_STEPS if result.known.assumes_brackets else ():
        games = [win_shares(placings(result.rules, each.totals, step)) for each in endings]
        wins = list(zip(*games, strict=True))
        leads = [own - other for own, other in zip(wins[seat], max(wins, key=sum), strict=True)]
        if paired_p(leads) < RISK / len(PLAUSIBLE_STEPS):
            yield Side(step, step, fmean(leads))


def chances_of(result: Replay, endings: Sequence[Ending], worlds: int) -> dict[str, Estimate]:
    wins = zip(*(ending.shares for ending in endings), strict=True)
    return {
        name: across(by_world(own, worlds, 0), share(sum(own), len(own)), FRACTION)
        for name, own in zip(result.names, wins, strict=True)
    }


def run_trial(game: Game, models: Sequence[Model], seed: int, trial: Trial) -> list[Ending]:
    shared = replay(cut_short(game, trial.shared))
    states = (world.state for world in finishes(shared, models, seed, trial.numbers))
    return [
        Ending(
            win_shares(state.placings()),
            tuple((each.prestige, each.vp) for each in state.players.values()),
            state.turns_played,
            state.finished_by is not None,
        )
        for state in states
    ]
