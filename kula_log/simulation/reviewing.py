"""Reviewing a game: at once from the standings, or deeply, by having bots play it out.

The work is shared out by counting turns to play, never by the clock, so a seed gives one result.
"""

from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import Final, TypeVar

from msgspec import structs

from engine.events import Deliver, Gift, Reciprocate
from engine.problems import KulaError
from engine.replay import Replay
from engine.selfplay.choices import Delivery
from engine.selfplay.resuming import CannotResumeError, Start
from engine.selfplay.world import World
from kula_log.analysis.review.choices import is_known
from kula_log.analysis.review.decisions import Decision, Option, noise_of, ranked
from kula_log.analysis.review.hindsight import Continuation
from kula_log.analysis.review.model import win_chances
from kula_log.analysis.review.positions import position
from kula_log.analysis.review.result import MOST_JUDGED, Review, review_standings
from kula_log.formats.notation.writer import Writer
from kula_log.simulation.playing_on import Ending, LooseBot, Trial, chances_of, finish, run_trials
from kula_log.simulation.setups import require_run
from kula_log.support.workers import Progress


def review(
    result: Replay,
    *,
    deep: bool = False,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Review:
    """Return the win chances after each event, hindsight, and each decision's loss.

    A `deep` review also lets bots play out what matters most, which takes about a minute.
    """
    require_run(1, seed)
    at_once = review_standings(result)
    return deepen(at_once, seed, jobs, scheduler, progress) if deep else at_once


T = TypeVar("T")

CHANCE_GAMES: Final = range(100)
# The best of several looks better than it is, so it is tried again on draws that did not pick it.
SCREENING_GAMES: Final = range(100, 116)
CONFIRMING_GAMES: Final = range(200, 320)
SCREENED: Final = 3  # alternatives, the best by the standings
TURNS_FOR_A_STAGE: Final = 2_800  # that bots may play for the chances, to screen, and to confirm

_WORTH_CONFIRMING: Final = 0.04
_HOPELESS: Final = 0.01
_STANDARD_ERRORS: Final = 2.5  # more than the usual 2, since a game has many decisions
_LEAST_NOISE: Final = 0.05


def deepen(
    review: Review, seed: int, jobs: int | None, scheduler: str | None, progress: Progress | None
) -> Review:
    """Play out the positions and decisions that matter most. The rest keep their estimates."""
    try:
        return _Deepening(review.result, seed, jobs, scheduler, progress).of(review)
    except CannotResumeError as error:
        return structs.replace(review, not_played=str(error))


class _Deepening:
    def __init__(
        self,
        result: Replay,
        seed: int,
        jobs: int | None,
        scheduler: str | None,
        progress: Progress | None,
    ) -> None:
        Start.of(result)  # to refuse at once what cannot be played
        self._result, self._progress, self._stages_done = result, progress, 0
        self._seed, self._jobs, self._scheduler = seed, jobs, scheduler
        self._start_of = Continuation(result).start_of
        start = Start.of(result.at(result.end_of_turn(result.last_turn_seen - 1)))
        self._assumed = tuple(start.assumed)
        # Bots may play on long after a log stops, and the work depends on where they stop.
        self._last_turn = max(result.last_turn_seen, finish(start, seed, 0).state.turns_played)

    def of(self, review: Review) -> Review:
        result = self._result
        seqs = self._played(self._positions(), lambda seq: [Trial(seq, CHANCE_GAMES)])
        played_out = {seq: chances_of(result, endings) for seq, (endings,) in sorted(seqs)}

        since = len(result.events) - MOST_JUDGED + 1
        every = [*review.decisions, *delivery_decisions(result, since)]
        late = [d for d in every if d.turn >= result.last_turn_seen - 1 and not _is_hopeless(d)]
        wanted = sorted((d for d in every if d.is_mistake), key=lambda d: -d.loss)
        wanted += sorted((d for d in late if not d.is_mistake), key=lambda d: -d.seq)
        screened = self._replayed(wanted, SCREENED, SCREENING_GAMES)
        suspects = [decision for decision in screened if decision.loss > _WORTH_CONFIRMING]
        confirmed = self._replayed(sorted(suspects, key=lambda d: -d.loss), 1, CONFIRMING_GAMES)

        # What was not confirmed is no mistake.
        screened = [structs.replace(d, noise=max(d.noise, d.loss)) for d in screened]
        latest = {(d.seq, d.player, d.kind, d.passed): d for d in (*every, *screened, *confirmed)}
        decisions = tuple(sorted(latest.values(), key=lambda d: (d.seq, not d.passed)))
        return structs.replace(
            review, decisions=decisions, played_out=played_out, assumed=self._assumed
        )

    def _positions(self) -> list[int]:
        """Return the positions to play out, latest first. They thin out away from the end."""
        result, found = self._result, set()
        for seq, event in enumerate(result.events, 1):
            turns_left = result.last_turn_seen - result.turn_of(seq)
            if isinstance(event, Deliver) and turns_left <= 1:
                found.add(seq - 1)
            elif isinstance(event, Gift | Reciprocate) and turns_left == 0:
                found.add(seq)
        found.update(map(result.end_of_turn, range(result.turn_of(0), result.last_turn_seen)))
        if result.status != "finished":
            found.add(len(result.events))
        sound = (seq for seq in found if result.turn_of(seq) not in result.known.missed_turns)
        return sorted(sound, reverse=True)

    def _replayed(self, wanted: Sequence[Decision], most: int, numbers: range) -> list[Decision]:
        """Weigh each decision again, by playing out the move made and its best alternatives."""

        def options(decision: Decision) -> tuple[Option, ...]:
            return decision.made, *decision.alternatives[:most]

        def trials(decision: Decision) -> list[Trial]:
            shared = (decision.seq if decision.passed else self._start_of(decision.seq)) - 1
            passes = None if decision.kind == "delivery" else decision.kind
            return [
                Trial(
                    shared, numbers, option.events, None if option.events else passes, bot=LooseBot
                )
                for option in options(decision)
            ]

        return [
            _weighed(self._result, decision, options(decision), endings)
            for decision, endings in self._played(wanted, trials)
        ]

    def _played(
        self, wanted: Sequence[T], trials_of: Callable[[T], list[Trial]]
    ) -> Iterator[tuple[T, list[list[Ending]]]]:
        """Play the trials of as many as one stage can afford, the first first."""
        chosen, turns = [], 0.0
        for each in wanted:
            trials = trials_of(each)
            left = self._last_turn - self._result.turn_of(trials[0].shared + 1) + 0.5
            cost = max(left, 0.5) * sum(len(trial.numbers) for trial in trials)
            if turns + cost <= TURNS_FOR_A_STAGE:
                chosen.append((each, trials))
                turns += cost
        flat = [trial for _, trials in chosen for trial in trials]
        endings = run_trials(self._result, flat, self._seed, self._jobs, self._scheduler)
        for done, (each, trials) in enumerate(chosen, 1):
            yield each, [next(endings) for _ in trials]
            if self._progress:
                self._progress(100 * self._stages_done + 100 * done // len(chosen), 300)
        self._stages_done += 1


def _is_hopeless(decision: Decision) -> bool:
    return decision.best.chances[decision.player] < _HOPELESS


def _weighed(
    result: Replay, decision: Decision, options: Sequence[Option], endings: list[list[Ending]]
) -> Decision:
    seat = result.names.index(decision.player)
    played = [
        structs.replace(option, chances=_averages(result, each))
        for option, each in zip(options, endings, strict=True)
    ]
    made, *others = ([ending.shares[seat] for ending in each] for each in endings)
    gains = [best - own for best, own in zip(max(others, key=sum), made, strict=True)]
    noise = max(_STANDARD_ERRORS * stdev(gains) / sqrt(len(gains)), _LEAST_NOISE)
    weighed = ranked(decision.seq, decision.turn, decision.player, decision.kind, played, noise)
    return structs.replace(weighed, basis="played out", games=len(gains))


def _averages(result: Replay, endings: Sequence[Ending]) -> dict[str, float]:
    columns = zip(*(ending.shares for ending in endings), strict=True)
    return dict(zip(result.names, map(fmean, columns), strict=True))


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
        chances = win_chances(result.rules, [position(world.state) for world in worlds])
        options = [
            Option(
                (world.events[0],),
                (writer.line(world.events[0]),),
                dict(zip(result.names, row, strict=True)),
            )
            for world, row in zip(worlds, chances.tolist(), strict=True)
        ]
        noise = noise_of(before.state)
        weighed = ranked(seq, result.turn_of(seq), event.player, "delivery", options, noise)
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
