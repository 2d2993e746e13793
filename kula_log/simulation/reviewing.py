"""Reviewing a game: quickly, or deeply, by having bots play it out at length."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from operator import call
from random import Random
from typing import Any, Final

from msgspec import structs

from engine.events import Deliver
from engine.game import Game
from engine.problems import KulaError
from engine.replay import Replay, replay
from engine.selfplay.choices import Delivery
from engine.selfplay.model import Model
from engine.selfplay.resuming import CannotResumeError, Start
from engine.selfplay.world import World
from kula_log.analysis.review.decisions import NOISE, Decision, Option, is_known, ranked
from kula_log.analysis.review.model import win_chances
from kula_log.analysis.review.positions import position
from kula_log.analysis.review.result import MOST_JUDGED, Review, judged_at, quick_review
from kula_log.analysis.review.trials import CERTAIN, Effort, finish, tried
from kula_log.formats.notation.writer import Writer
from kula_log.simulation.experiment import Workers
from kula_log.simulation.playing_on import Trial, chances_of, models_for, run_trial
from kula_log.simulation.setups import require_run
from kula_log.simulation.worlds import AnyWorlds
from kula_log.support.workers import Progress, run_tasks


def review(
    result: Replay,
    *,
    deep: bool = False,
    model: Mapping[str, object] | None = None,
    worlds: AnyWorlds = None,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Review:
    """Return the win chances after each event, hindsight, and each decision's loss.

    A `deep` review plays out the doubtful decisions at length, and the chances near the end.
    Its `model` and `worlds` are those of `play_on`.
    """
    require_run(1, seed)
    quick = quick_review(result)
    if not deep:
        return quick
    models = models_for(result, worlds, model)
    try:
        return _deepened(quick, models, seed, Workers(jobs, scheduler, progress))
    except CannotResumeError as error:
        return structs.replace(quick, not_played=str(error))


CHANCE_GAMES: Final = range(100)
TURNS_FOR_CHANCES: Final = 1_300  # that bots may play, in all
DEEP: Final = Effort(errors=2, batch=40, most_games=400, most_events=30_000)
_MOST_TRIED: Final = 6  # decisions
# The least loss that adds to the quick review's mistakes. Smaller ones come and go with the seed.
_NEW_MISTAKE: Final = 0.2


def _deepened(quick: Review, models: Sequence[Model], seed: int, workers: Workers) -> Review:
    result, (jobs, scheduler, progress) = quick.result, workers
    Start.of(result, models[0])  # to refuse at once what cannot be played
    start = Start.of(result.at(result.end_of_turn(result.last_turn_seen - 1)), models[0])
    # Bots may play on long after a log stops, and the work depends on where they stop.
    seqs = _positions(result, max(result.last_turn_seen, finish(start, seed, 0).state.turns_played))
    deliveries = delivery_decisions(result, len(result.events) - MOST_JUDGED + 1)
    decisions = [*quick.decisions, *(each.excused() for each in deliveries)]
    suspects = _suspects(result, decisions)

    game = Game(result.header, result.events)
    tasks: list[Callable[[], Any]] = [
        *(partial(_tried, game, models, seed, decisions[index]) for index in suspects),
        *(partial(run_trial, game, models, seed, Trial(seq, CHANCE_GAMES)) for seq in seqs),
    ]
    done = []
    for outcome in run_tasks(call, tasks, jobs=jobs, scheduler=scheduler):
        done.append(outcome)
        if progress:
            progress(len(done), len(tasks))
    for index, decision in zip(suspects, done, strict=False):
        least = 0 if decisions[index].is_mistake else _NEW_MISTAKE
        decisions[index] = structs.replace(decision, noise=max(decision.noise, least))
    endings = zip(seqs, done[len(suspects) :], strict=True)
    return structs.replace(
        quick,
        decisions=tuple(sorted(decisions, key=lambda each: (each.seq, not each.passed))),
        played_out={seq: chances_of(result, each, len(models)) for seq, each in sorted(endings)},
        assumed=tuple(start.assumed),
    )


def _suspects(result: Replay, decisions: Sequence[Decision]) -> list[int]:
    """Return the places of the mistakes, and then of the late losses that were not borne out."""
    worst = sorted(enumerate(decisions), key=lambda each: (not each[1].is_mistake, -each[1].loss))
    return [
        index
        for index, each in worst
        if NOISE < each.loss <= CERTAIN
        and (each.is_mistake or each.turn >= result.last_turn_seen - 1)
    ][:_MOST_TRIED]


def _tried(game: Game, models: Sequence[Model], seed: int, decision: Decision) -> Decision:
    return tried(replay(game), seed, DEEP, decision, models)[0]


def _positions(result: Replay, last_turn: int) -> list[int]:
    """Return the last turn's settled positions, and as many turns' ends as there is time for."""
    found = {*judged_at(result, "last turn")}
    found.update(map(result.end_of_turn, range(result.turn_of(0), result.last_turn_seen)))
    if result.status != "finished":
        found.add(len(result.events))
    seqs = [seq for seq in found if result.turn_of(seq) not in result.known.missed_turns]
    seqs.sort(reverse=True)
    turns = accumulate(max(last_turn - result.turn_of(seq + 1), 0) + 0.5 for seq in seqs)
    return seqs[: bisect_right(list(turns), TURNS_FOR_CHANCES / len(CHANCE_GAMES))]


_MOST_KEPT: Final = 6  # alternatives, of the hundred or so that there may be


def delivery_decisions(result: Replay, since: int) -> Iterator[Decision]:
    """Weigh the deliveries by the standings, up to the first gap, after which the map is unsure.

    The one that was made is paid as the reconstruction would pay it, as its alternatives are.
    """
    if not result.header.board or not result.header.track_markets:
        return
    writer = Writer(result.header)
    for seq, event in enumerate(result.events[: min(result.gaps, default=None)], 1):
        if seq < since or not isinstance(event, Deliver):
            continue
        before = result.at(seq - 1)
        if not is_known(result, before.state) or not (worlds := _after_each(before, event)):
            continue
        reached = [position(world.state) for world in worlds]
        options = [
            Option(
                (world.events[0],),
                (writer.line(world.events[0]),),
                dict(zip(result.names, row, strict=True)),
                each.totals,
            )
            for world, each, row in zip(
                worlds, reached, win_chances(result.rules, reached).tolist(), strict=True
            )
        ]
        weighed = ranked(seq, result.turn_of(seq), event.player, "delivery", options, NOISE)
        yield structs.replace(weighed, alternatives=weighed.alternatives[:_MOST_KEPT])


def _after_each(before: Replay, made: Deliver) -> list[World]:
    """Return the world after this delivery and after each other, or none if it had no choice."""
    try:
        world = Start.of(before).world(Random(0))
        while not world.over and world.stage != "deliver":
            world.play(None)
        if world.over or world.player.name != made.player:
            return []
        others = [d for d in world.deliveries() if (d.path, d.colour) != (made.path, made.colour)]
        deliveries = [Delivery(made.path, made.colour or ""), *others]
        worlds = [world.imagine(Random(0)) for _ in deliveries]
        for each, delivery in zip(worlds, deliveries, strict=True):
            each.play(delivery)
    except KulaError:  # the table's delivery is not one that the reconstruction allows
        return []
    return worlds if others else []
