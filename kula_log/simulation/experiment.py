"""The one experiment under sweeps, fits, tuning and audits: a row of measures for each game.

A game depends only on its setup, its seed and its number, so no result depends on the workers.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Final, NamedTuple, TypeVar

from engine.events import Build, Discard, Explore
from engine.game import Game
from engine.replay import Replay, replay
from engine.selfplay.markets import COLOUR_RAN_OUT, NO_DELIVERIES
from engine.selfplay.play import Setup, play_game
from engine.selfplay.resuming import model_of_log
from kula_log.analysis.measures import SKEWED, pace, race
from kula_log.analysis.stats import FRACTION, NOT_NEGATIVE, Bounds, Estimate, across, mean, share
from kula_log.support.workers import Progress, run_tasks

Result = TypeVar("Result")
Fixture = tuple[Setup, int]  # and the game's number
Outcome = dict[str, float]  # the measures that a game has

BY_CLAUSE: Final = "a clause"
ENDINGS: Final = {
    "prestige": "ended_by_prestige",
    COLOUR_RAN_OUT: "ended_by_colour",
    NO_DELIVERIES: "ended_by_no_deliveries",
    BY_CLAUSE: "ended_by_clause",
    None: "unfinished",
}
SEATS: Final = tuple(f"seat_{seat}_wins" for seat in range(1, 6))
# What a player may choose. How often each is chosen in a game is the measure "uses_NAME".
OPTIONS: Final = (
    *("enhance", "large", "fish", "shell", "return", "pass_on", "discard"),
    *("kahuna", "proa", "explorer", "high_bid"),
)
MEASURES: Final = (
    *("turns", *ENDINGS.values(), "top_prestige", "mean_prestige", "mean_vp", "overshoot"),
    *("last_turn_share", "margin", "lead_changes", "lock_in", "runaway", *SEATS),
    *("gifts", "return_rate", "first_gift_turn", "routes_claimed"),
    *(f"uses_{option}" for option in OPTIONS),
)
_SHARES_OF_GAMES: Final = frozenset([*ENDINGS.values(), *SEATS, "runaway"])
# The others that lie between 0 and 1.
_FRACTIONS: Final = ("last_turn_share", "margin", "lock_in", "return_rate", "routes_claimed")
# No table plays just as a world does. Without this, fitted worlds' intervals are too narrow.
_UNLIKE_ANY_WORLD: Final = 0.05
_BATCH: Final = 8  # games in a task: enough to outweigh sending it, few enough to share out evenly


class Workers(NamedTuple):
    """Where games are played, and who is told how far they have got."""

    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress | None = None


class Experiment:
    """Plays about `total` games, in one batch or in several that depend on one another."""

    def __init__(self, seed: int, total: int, workers: Workers) -> None:
        self.seed, self._done, self._total, self._workers = seed, 0, total, workers

    def measure(self, fixtures: Iterable[Fixture]) -> list[Outcome]:
        return list(self.play(fixtures, outcome))

    def play(
        self, fixtures: Iterable[Fixture], report: Callable[[Game], Result]
    ) -> Iterator[Result]:
        """Yield `report(game)` for each fixture in order. The worker runs it, to send less."""
        waiting, (jobs, scheduler, progress) = iter(fixtures), self._workers
        batches = iter(lambda: list(islice(waiting, _BATCH)), [])
        work = partial(_play_batch, report, self.seed)
        if progress:
            progress(self._done, self._total)
        with closing(run_tasks(work, batches, jobs=jobs, scheduler=scheduler)) as reports:
            for batch in reports:
                yield from batch
                self._done += len(batch)
                if progress:
                    progress(self._done, max(self._total, self._done))


def _play_batch(report: Callable[[Game], Result], seed: int, batch: list[Fixture]) -> list[Result]:
    return [report(play_game(setup, seed, number)) for setup, number in batch]


def in_worlds(setups: Sequence[Setup], numbers: Iterable[int]) -> Iterator[Fixture]:
    return ((setups[number % len(setups)], number) for number in numbers)


def by_world(values: Sequence[Result], worlds: int, first: int = 1) -> list[Sequence[Result]]:
    """Sort what `in_worlds` gave for the numbers from `first` on by their worlds."""
    return [values[(world - first) % worlds :: worlds] for world in range(worlds)]


def ending_of(result: Replay) -> str | None:
    return BY_CLAUSE if result.state.finished_by == "clause" else result.end_cause


def outcome(game: Game) -> Outcome:
    """Measure a simulated game. An unfinished one is counted as such, and gives nothing else."""
    result = replay(game)
    ending = {measure: float(cause == ending_of(result)) for cause, measure in ENDINGS.items()}
    if result.status != "finished":
        return ending
    board, uses = game.header.board, _uses(result)
    return (
        ending
        | measures_of(result)
        | dict(zip(SEATS, result.known.win_shares or (), strict=False))
        | {"routes_claimed": len(result.state.claimed()) / len(board.routes) if board else 0}
        | {f"uses_{option}": uses[option] for option in OPTIONS}
    )


def measures_of(result: Replay) -> Outcome:
    """Return what any log can say of its whole game, and nothing that rests on missed play."""
    lead, flow, known = race(result), pace(result), result.known
    from_the_start = known.has_moves and result.turn_of(0) <= 1
    measured: dict[str, float | None] = {
        "first_gift_turn": flow.first_gift_turn if from_the_start else None
    }
    if result.status == "finished":
        has_every_move = from_the_start and known.has_every_move
        measured |= {
            "turns": result.turns,
            "top_prestige": flow.top_prestige,
            "overshoot": flow.overshoot,
            "last_turn_share": flow.last_turn_share,
            "margin": lead.margin,
            "lead_changes": lead.lead_changes,
            "lock_in": lead.lock_in,
            "runaway": lead.runaway,
            "gifts": flow.gifts if has_every_move else None,
            "returns": flow.returns if has_every_move and result.rules.returns else None,
        }
        for track in ("prestige", "vp"):
            totals = (getattr(player, track) for player in result.players)
            measured[f"mean_{track}"] = fmean(totals) if known.knows(track) else None
    return {name: float(value) for name, value in measured.items() if value is not None}


def _uses(result: Replay) -> Counter[str]:
    uses, least = Counter[str](), model_of_log(result).least_bid
    for gift in result.gifts:
        uses.update([gift.item.kind, gift.item.size, "return" if gift.answers else "gift"])
        uses.update({"enhance": gift.enhanced, "pass_on": not gift.bought})
    for event in result.events:
        if isinstance(event, Build) and event.changes and not event.leaving:
            uses[event.piece] += 1
        elif isinstance(event, Explore):
            uses["high_bid"] += -sum(c.fish + c.shells for c in event.changes) > least
        elif isinstance(event, Discard):
            uses["discard"] += 1
    return uses


def with_return_rate(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Give each game with a gift its part in one variant's return rate: all returns over all gifts.

    A game's part is that rate, moved by the returns that it had beyond it. The parts' mean is the
    rate and their spread is its error, so they are estimated and compared like any measure.
    """
    giving = [game for game in outcomes if game.get("gifts") and "returns" in game]
    if not giving:
        return list(outcomes)
    gifts = fmean(game["gifts"] for game in giving)
    rate = sum(game["returns"] for game in giving) / sum(game["gifts"] for game in giving)
    return [
        game | {"return_rate": rate + (game["returns"] - rate * game["gifts"]) / gifts}
        if game.get("gifts") and "returns" in game
        else game
        for game in outcomes
    ]


def estimate(measure: str, outcomes: Sequence[Outcome], worlds: int, first: int = 1) -> Estimate:
    """Estimate a measure at a table that is like one of the worlds, whichever that is."""
    groups = [
        [each[measure] for each in own if measure in each]
        for own in by_world(outcomes, worlds, first)
    ]
    values = [value for group in groups for value in group]
    if measure in _SHARES_OF_GAMES:
        return across(groups, share(sum(values), len(values)), FRACTION)
    pooled = mean(values, bounds_of(measure), skewed=measure in SKEWED)
    return across(groups, pooled, bounds_of(measure), _UNLIKE_ANY_WORLD)


def estimates(outcomes: Sequence[Outcome], worlds: int, first: int = 1) -> dict[str, Estimate]:
    rated = with_return_rate(outcomes)
    return {measure: estimate(measure, rated, worlds, first) for measure in MEASURES}


def is_rate(measure: str) -> bool:
    return measure in _SHARES_OF_GAMES or measure in _FRACTIONS


def bounds_of(measure: str) -> Bounds:
    return FRACTION if is_rate(measure) else NOT_NEGATIVE
