"""The bot that searches ahead."""

from collections.abc import Sequence
from math import exp
from typing import ClassVar, Final, TypeVar

from engine.moves import Move
from engine.result import placings
from engine.selfplay.bots.default import DefaultBot
from engine.selfplay.bots.giving import MoveValuer, paid_in_fish
from engine.selfplay.choices import Choice, Delivery
from engine.selfplay.world import World

C = TypeVar("C", bound=Choice)

_WITHIN_REACH: Final = 20  # a rival this many VP behind the strongest counts about a third as much


class _Steady(DefaultBot):
    """Stands in for every player in a search: the default bot at its most predictable."""

    whim = 0.0


class SearcherBot(DefaultBot):
    """Plays its best few deliveries, gifts and returns out against its rivals' likely replies."""

    name = "searcher"
    whim = 0.1
    breadth: ClassVar[int] = 5  # options played out
    depth: ClassVar[int] = 1  # further deliveries played out, or all that are left in the last turn

    def deliver(self, world: World) -> Delivery:
        return self._search(world, self._shortlist(self.weigh_deliveries(world)), self.depth)

    def pick_move(self, world: World, moves: list[Move]) -> Move | None:
        best = self._shortlist(self.weigh_moves(world, moves))
        paid = [paid_in_fish(world.state, world.player, move) for move in best]
        return self._search(world, [*paid, None], 0)

    def _shortlist(self, weighed: list[tuple[float, C]]) -> list[C]:
        weighed.sort(key=lambda pair: -pair[0])
        return [option for _, option in weighed[: self.breadth]]

    def _search(self, world: World, options: Sequence[C], depth: int) -> C:
        if len(options) == 1:
            return options[0]
        valuer, state = self.valuer(world), world.state
        if state.is_last_turn:
            depth = 2 * len(state.players)
        return max(options, key=lambda option: _judge(self._play_out(world, option, depth), valuer))

    def _play_out(self, world: World, option: Choice, depth: int) -> World:
        """Return the world after the option and `depth` more deliveries, within this turn."""
        trial, everyone = world.imagine(self.random), _Steady()
        everyone.random = self.random
        trial.play(option)
        while not trial.over and trial.state.turn == world.state.turn:
            if trial.stage == "deliver" and (depth := depth - 1) < 0:
                break
            trial.play(everyone.choose(trial))
        return trial


def _judge(trial: World, valuer: MoveValuer) -> float:
    """Return the searcher's lead over its rivals, counting the strongest of them most."""
    state, view = trial.state, valuer.view
    players = list(state.players.values())
    if state.finished_by:
        result = placings(state.rules, [(player.prestige, player.vp) for player in players])
        times = max(1, *(placing.multiplier for placing in result))  # back to the scale of VP
        worths = [0 if placing.eliminated else placing.score / times for placing in result]
    else:
        worths = [
            player.vp
            + player.prestige * view.prestige
            + player.purse * valuer.resource
            + sum(valuer.of_item(item) for item in player.kula)
            for player in players
        ]
    own = worths.pop(list(state.players).index(valuer.me.name))
    best = max(worths)
    weights = [exp((worth - best) / _WITHIN_REACH) for worth in worths]
    return own - sum(w * worth for w, worth in zip(weights, worths, strict=True)) / sum(weights)
