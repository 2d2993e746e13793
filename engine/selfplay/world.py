"""A whole game in progress: whose decision it is, what they may choose, and what follows.

Every choice becomes events that the referee applies, so the world never scores kula itself.
"""

from collections import deque
from copy import copy
from random import Random
from typing import Final, Literal

from engine.events import (
    Adjust,
    Build,
    Change,
    Deliver,
    End,
    Event,
    Explore,
    Gift,
    Market,
    Note,
    Rot,
    Route,
)
from engine.header import Header
from engine.limits import MAX_NUMBER
from engine.moves import Move, legal_gifts, legal_returns, recipients
from engine.referee import apply_all, preview
from engine.selfplay import pieces
from engine.selfplay.choices import (
    CashIn,
    Choice,
    ChoiceError,
    Claim,
    Delivery,
    Purchase,
    Stage,
    is_own_move,
)
from engine.selfplay.islands import ISLANDS, ROUTES, YIELDS
from engine.selfplay.markets import deal
from engine.selfplay.model import Model
from engine.selfplay.sea import Sea
from engine.start import begin
from engine.state import Player
from engine.turns import next_to_open

COLOUR_RAN_OUT: Final = "colour ran out"
NO_DELIVERIES: Final = "no deliveries"
# Free pieces or endless deliveries could keep one turn going for ever.
EVENT_CAP: Final = 20_000


class World:
    """Read `state`, `model`, `stage` and `player`, and change nothing except through `play`."""

    def __init__(self, header: Header, model: Model, random: Random) -> None:
        self.model = model
        self.state = begin(header)
        self.sea = Sea.unexplored(model)
        self.events: list[Event] = []
        self.order = list(self.state.players)  # of play, in this turn
        self.over = False
        self.stage: Stage = "explore"
        self.player: Player = self.state.players[self.order[0]]  # who decides now
        self._stacks = deal(model, len(header.players), random)
        self._bids: dict[str, int] = {}
        self._rounds = 0  # of deliveries, in this turn
        self._agenda: deque[tuple[Stage | Literal["bids", "round"], str]] = deque()
        for island in ISLANDS:
            self._change_markets(self._stacks.bring_out(island, model.start_markets))
        self._advance()

    def imagine(self, random: Random) -> "World":
        """Return a copy to try choices on. Its hidden markets are shuffled, so it gives no peek."""
        other = copy(self)
        other.state, other.sea = self.state.copy(), self.sea.copy()
        other.player = other.state.players[self.player.name]
        other.events, other.order, other._bids = [], self.order.copy(), self._bids.copy()
        other._agenda, other._stacks = self._agenda.copy(), self._stacks.copy()
        other._stacks.shuffle(random)
        return other

    def options(self) -> list[Choice]:
        """Return what the player may choose. A bid may be higher, and a cash-in larger."""
        match self.stage:
            case "explore":
                claims: list[Choice] = [
                    Claim(route, self.least_bid) for route in self.free_routes()
                ]
                return [*claims, None] if self.state.turn else claims
            case "build":
                cash = [CashIn(1)] if self.player.vp > 0 and self.model.cash_in_rate else []
                return [*pieces.legal_purchases(self.state, self.model, self.player), *cash, None]
            case "deliver":
                return [*self.deliveries()]
            case "give":
                return [*self.gifts(), None]
            case "answer":
                return [*legal_returns(self.state, self.player.name), None]

    @property
    def least_bid(self) -> int:
        return self.model.least_bid if self.state.turn else 0

    def free_routes(self) -> list[Route]:
        claimed = self.state.routes
        return [route for route in ROUTES if route[1] not in claimed.get(route[0], ())]

    def stack_beside(self, island: str) -> int:
        """Return how many markets are still to come out on an island."""
        return len(self._stacks.hidden[island])

    def deliveries(self) -> list[Delivery]:
        sea, mover = self.sea, self.player
        return [found for island in sea.legs for found in sea.deliveries_from(island, mover)]

    def recipients(self) -> list[str]:
        """Return who could still be given a gift in the open delivery."""
        return recipients(self.state)

    def gifts(self) -> list[Move]:
        return [move for name in self.recipients() for move in legal_gifts(self.state, name)]

    def play(self, choice: Choice) -> None:
        """Carry out the player's choice and go on to the next decision, or raise `KulaError`."""
        stage, name = self.stage, self.player.name
        if self.over:
            raise ChoiceError("the game is over")
        if choice is None:
            if stage == "deliver" or self.state.turn == 0:
                raise ChoiceError(f"a player must {stage} here")
        elif stage == "explore" and isinstance(choice, Claim):
            self._claim(choice)
        elif stage == "build" and isinstance(choice, Purchase):
            self._purchase(choice)
        elif stage == "build" and isinstance(choice, CashIn):
            self._cash_in(choice.vp)
        elif stage == "deliver" and isinstance(choice, Delivery):
            self._deliver(choice)
        elif stage in ("give", "answer") and is_own_move(choice, name, stage):
            assert isinstance(choice, tuple)
            if len(choice) == 2:  # or a refused gift would leave its enhancement standing
                preview(self.state, *choice)
            self._apply(*choice)
            if isinstance(gift := choice[-1], Gift):
                self._agenda.appendleft(("give", name))
                self._agenda.appendleft(("answer", gift.to))
        else:
            raise ChoiceError(f'it is not {name}\'s to choose at the "{stage}" stage')
        self._advance()

    def _claim(self, claim: Claim) -> None:
        state, name, route = self.state, self.player.name, claim.route
        if route not in YIELDS or state.owners(*route):
            raise ChoiceError("the map has no such free route")
        if type(claim.bid) is not int or not self.least_bid <= claim.bid <= MAX_NUMBER:
            raise ChoiceError(f"a bid is a whole number, and at least {self.least_bid}")
        payment = pieces.paying(self.player, claim.bid, "bid")
        if state.turn:
            self._bids[name] = self._bids.get(name, 0) + claim.bid
            self._agenda.appendleft(("explore", name))
        self._apply(Explore(name, route, payment))
        self.sea.note_route(state, route)
        for island in route:
            self._change_markets(self._stacks.bring_out(island, self.model.claim_markets))
        self._stacks.discard_finished(state, route)

    def _purchase(self, purchase: Purchase) -> None:
        player, why = self.player, "kahuna move" if purchase.leaving else purchase.piece
        pieces.require_legal(self.state, self.model, player, purchase)
        payment = pieces.paying(player, pieces.price_of(self.model, purchase), why)
        self._apply(Build(player.name, purchase.piece, purchase.at, purchase.leaving, payment))
        for island in filter(None, (purchase.at, purchase.leaving)):
            self.sea.note_yield(self.state, island)
        self._agenda.appendleft(("build", player.name))

    def _cash_in(self, vp: int) -> None:
        name, rate = self.player.name, self.model.cash_in_rate
        most = min(self.player.vp, MAX_NUMBER // rate) if rate else 0
        if type(vp) is not int or not 0 < vp <= most:
            raise ChoiceError(f"{name} can cash in at most {most} VP")
        self._apply(Adjust((Change(name, vp=-vp, fish=vp * rate, why="cash-in"),)))
        self._agenda.appendleft(("build", name))

    def _deliver(self, delivery: Delivery) -> None:
        state, name, path, colour = self.state, self.player.name, delivery.path, delivery.colour
        self.sea.require_legal(state, self.player, delivery)
        self._apply(Deliver(name, tuple(path), colour, self.sea.pay(state, name, delivery)))
        self.sea.note_markets(state, path[0], colour)
        self.sea.note_markets(state, path[-1], colour)
        if (stack := state.waiting(path[-1], colour)) >= self.model.stack_size:
            self._change_markets([Market(colour, path[-1], -stack)])
            self._stacks.in_game[colour] -= stack
        self._agenda.appendleft(("give", name))

    def _advance(self) -> None:
        """Do whatever needs no decision."""
        state = self.state
        while not self.over:
            if state.seq >= EVENT_CAP:
                self._stop(f"Left unfinished after {EVENT_CAP:,} events.")
            elif not self._agenda:
                opener = next_to_open(state)
                self._agenda += [("explore", opener)] if opener else self._new_turn()
            else:
                step, name = self._agenda.popleft()
                if step == "bids":  # a tie keeps the order that it had
                    self.order.sort(key=lambda name: -self._bids.get(name, 0))
                    self._agenda += [*(("build", name) for name in self.order), ("round", "")]
                elif step == "round":
                    self._next_round()
                elif self._has_a_say(step, state.players[name]):
                    self.stage, self.player = step, state.players[name]
                    return

    def _new_turn(self) -> list[tuple[Stage | Literal["bids"], str]]:
        self._bids, self._rounds = {}, 0
        return [*(("explore", name) for name in self.order), ("bids", "")]

    def _next_round(self) -> None:
        delivered = [player.deliveries for player in self.state.players.values()]
        # A round in which nobody could deliver changed nothing, so neither would the next.
        if self._rounds < self.state.rules.deliveries_per_turn and self._rounds <= sum(delivered):
            self._rounds += 1
            self._agenda += [*(("deliver", name) for name in self.order), ("round", "")]
        else:
            self._end_turn(any(delivered))

    def _has_a_say(self, stage: Stage, player: Player) -> bool:
        match stage:
            case "explore":
                has_means = player.explores < player.explorers or self.state.turn == 0
                routes_left = bool(self.free_routes())
                return has_means and routes_left and pieces.purse(player) >= self.least_bid
            case "build":
                return True
            case "deliver":
                return self.sea.can_deliver(player)
            case "give":
                return bool(self.recipients())
            case "answer":
                return self.state.rules.returns

    def _end_turn(self, anyone_delivered: bool) -> None:
        state, share = self.state, self.model.spoil_percent
        spoilt = [
            Change(player.name, fish=-lost, why="spoilage")
            for player in state.players.values()
            if (lost := min(player.fish * share // 100, MAX_NUMBER))
        ]
        self._apply(Rot(tuple(spoilt)))
        self.order.reverse()
        if not state.finished_by:
            if self._stacks.colour_ran_out:
                self._apply(End(COLOUR_RAN_OUT))
            elif not anyone_delivered:
                self._apply(End(NO_DELIVERIES))
            elif state.turns_played >= self.model.turn_cap:
                self._stop(f"Left unfinished at the turn cap of {self.model.turn_cap}.")
        self.over = self.over or state.finished_by is not None

    def _stop(self, why: str) -> None:
        self._apply(Note(why))
        self.over = True

    def _change_markets(self, events: list[Market]) -> None:
        self._apply(*events)
        for event in events:
            self.sea.note_markets(self.state, event.at, event.colour)

    def _apply(self, *events: Event) -> None:
        apply_all(self.state, events)
        self.events += events
