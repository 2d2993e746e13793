"""Starting a world at any event of any log. What the log lacks is drawn anew for each world."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from random import Random
from statistics import median_low

from msgspec import structs

from engine.events import Adjust, Build, Deliver, End, Event, Explore, Has, Resources, Rot
from engine.moves import legal_gifts, legal_returns, recipients
from engine.problems import KulaError
from engine.referee import apply, apply_all
from engine.replay import Replay
from engine.selfplay.markets import ending, keeps_game_going
from engine.selfplay.model import Model
from engine.selfplay.unknowns import MapOfLog, MarketsOfLog
from engine.selfplay.whose_move import agenda_after
from engine.selfplay.world import StartingWorld, World
from engine.settings import SettingError, find_setting, settings_of, with_settings
from engine.state import State
from engine.words import join


class CannotResumeError(KulaError):
    """Too little is known of a game for bots to play on. The message says why."""


class Start:
    """The position after a replay's last event. `assumed` says what had to be made up for it.

    A world's `events` can follow the log's own, under the log's own header.
    """

    def __init__(self, result: Replay, model: Model) -> None:
        self.result, self.model = result, model
        self._map = MapOfLog(result)
        self._markets = MarketsOfLog(result, model)
        self._at_rot = bool(result.events) and isinstance(result.events[-1], Rot)
        self._was_idle = self._at_rot and self._is_idle(result.last_turn_seen)
        self._idle = self._is_idle(result.state.turn)
        self.assumed = [*self._map.assumed, *self._markets.assumed]
        if not result.header.simulation:
            self.assumed.insert(
                0, "Production, and any price that the log lacks, are the reconstruction's."
            )
        if not result.tracks_resources:
            self.assumed.append("Fish and shells are not tracked, so each purse is drawn.")
        if not agenda_after(result, model, Random(0))[1]:
            self.assumed.append("The log does not settle the order of play, so the rest is drawn.")
        if result.known.unsure:
            self.assumed.append(f"The totals of {join(result.known.unsure)} lack what a gap hid.")
        if result.state.enhanced:
            self.assumed.append("The item that was just enhanced goes to someone who may have it.")

    @classmethod
    def of(cls, result: Replay, model: Model | None = None) -> "Start":
        """Start after the last applied event, with the log's own model unless one is given."""
        if not result.known.has_moves:
            raise CannotResumeError(
                "A score sheet has totals, but no routes, hands or moves to play on from."
            )
        if result.state.abandoned:  # bots take over where the table gave up
            result = result.at(next(n for n, e in enumerate(result.events) if type(e) is End))
        if result.errors and not result.errors[0].seq:
            raise CannotResumeError(f"The header has an error: {result.errors[0].message}")
        try:
            model = model or model_of_log(result)
            if model.turn_cap < result.state.turn:  # or the game would stop at once
                model = structs.replace(model, turn_cap=result.state.turn + model.turn_cap)
            start = cls(result, model)
            start.world(Random(0))
        except SettingError as error:
            raise CannotResumeError(str(error)) from None
        return start

    def world(self, random: Random) -> World:
        result, state = self.result, self.result.state.copy()
        game_map, drawn_routes = self._map.draw(random)
        start = result.header.start or Resources()
        state.header = structs.replace(result.header, start=start, track_markets=True)
        first: list[Event] = [Has(name, routes=routes) for name, routes in drawn_routes.items()]
        apply_all(state, first)
        if not result.tracks_resources:
            self._draw_purses(state, random)
        stacks, due = self._markets.draw(state, game_map, random)
        if state.enhanced:
            first.append(_hand_over_enhanced(state, random))
        agenda, _ = agenda_after(result, self.model, random, state)
        agenda.idle = self._idle
        if state.finished_by:
            due = []
        elif self._at_rot and self._markets.are_known:
            due += filter(None, [ending(self.model, stacks, self._was_idle)])
        world = World(
            state.header, self.model, random, StartingWorld(state, game_map, stacks, agenda, due)
        )
        world.events[:0] = first
        return world

    def _draw_purses(self, state: State, random: Random) -> None:
        """Give each player up to what the reconstruction starts with, and a turn's income more."""
        model = self.model
        income = 2 * model.production * min(state.turn - 1, 6) if state.turn else 0
        for player in state.players.values():
            player.fish, player.shells = model.start_fish, model.start_shells
            if income:
                player.fish = random.randint(0, model.start_fish + income)
                player.shells = random.randint(0, model.start_shells + income)

    def _is_idle(self, turn: int) -> bool:
        """Whether the log shows that no delivery of this turn has kept the game going."""
        result = self.result
        if turn in result.known.missed_turns or (
            result.header.position and turn == result.turn_of(0)
        ):
            return False
        before = result.at(result.end_of_turn(turn - 1))
        for event in result.events[len(before.events) : result.end_of_turn(turn)]:
            if isinstance(event, Deliver):
                colour = event.colour if self._markets.are_known else None
                if keeps_game_going(self.model, before.state, event.path[-1], colour):
                    return False
            apply(before.state, event)
        return True


def model_of_log(result: Replay, assumed: Mapping[str, object] | None = None) -> Model:
    """Return the model of a simulated log, or the usual one with what a table's log states."""
    if not (simulation := result.header.simulation):
        return with_settings(Model(), {**(assumed or {}), **stated_settings([result])})
    played = {k: v for k, v in simulation.model.items() if k in settings_of(Model)}
    return with_settings(Model(), {**played, **(assumed or {})})


def _hand_over_enhanced(state: State, random: Random) -> Event:
    assert state.enhanced is not None
    owner = state.enhanced[0]
    gifts = (move for name in recipients(state) for move in legal_gifts(state, name))
    if not (moves := [*legal_returns(state, owner), *gifts]):
        raise CannotResumeError(f"{owner} has enhanced an item, and nobody may be given it.")
    event = random.choice(moves)[-1]
    apply(state, event)
    return event


def stated_settings(results: Iterable[Replay]) -> dict[str, object]:
    """Return the middle of the values that were seen, or for the least bid the least."""
    seen: dict[str, list[float]] = defaultdict(list)
    for result in results:
        for name, value in _seen(result):
            seen[name].append(value)
    stated = {}
    for name, values in seen.items():
        with suppress(SettingError):  # a figure past the model's limits tells it nothing
            value = min(values) if name == "least_bid" else median_low(values)
            stated[name] = find_setting(name, Model).parse(value)
    return stated


def _seen(result: Replay) -> Iterator[tuple[str, float]]:
    if not result.known.has_moves:
        return
    if (start := result.header.start) and not result.header.position:
        yield from (("start_fish", start.fish), ("start_shells", start.shells))
    for event, turn in zip(result.events, result.event_turns, strict=True):
        if isinstance(event, Explore | Build):
            own = [change for change in event.changes if change.player == event.player]
            paid = -sum(change.fish + change.shells for change in own)
            if isinstance(event, Build) and event.this_turn:
                yield from (("extra_piece_prestige", -c.prestige) for c in own if c.prestige < 0)
            elif paid > 0 and isinstance(event, Build):
                yield f"{'kahuna_move' if event.leaving else event.piece}_price", paid
            elif paid > 0 and turn:
                yield "least_bid", paid
        elif isinstance(event, Adjust):
            cashed = (change for change in event.changes if change.vp < 0 < change.fish)
            yield from (("cash_in_rate", round(each.fish / -each.vp, 1)) for each in cashed)
    yield from _spoilage(result)


def _spoilage(result: Replay) -> Iterator[tuple[str, float]]:
    fish, lost, held = Counter[str](), 0.0, 0
    for row in result.ledger if result.tracks_resources and not result.gaps else ():
        if row.track == "fish":
            is_spoilt = row.reason == "rot" and isinstance(result.events[row.seq - 1], Rot)
            if is_spoilt and 0 < -row.amount <= fish[row.player]:
                # The loss was rounded down, by a quarter of a fish or so.
                lost, held = lost + 0.25 - row.amount, held + fish[row.player]
            fish[row.player] += row.amount
    if held >= 20:
        yield "spoil_percent", min(5 * round(20 * lost / held), 100)
