"""A whole game in progress: whose decision it is, what they may choose, and what follows.

Every choice becomes events that the referee applies, so the world never scores kula itself.
"""

from copy import copy
from math import ceil
from random import Random
from typing import Final, NamedTuple

from engine.events import (
    Adjust,
    Build,
    Change,
    Deliver,
    Discard,
    Event,
    Explore,
    Gift,
    Market,
    Note,
    Rot,
    Route,
)
from engine.header import COLOURS, Header
from engine.limits import MAX_NUMBER
from engine.moves import (
    Move,
    all_legal_gifts,
    legal_discards,
    legal_returns,
    recipients,
)
from engine.own_clauses import has_clause
from engine.positions import begin
from engine.referee import apply, is_allowed, preview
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
from engine.selfplay.deliveries import DeliveryIndex, whole
from engine.selfplay.maps import POLYNESIA, Map
from engine.selfplay.markets import Stacks, colour_count, deal, ending, keeps_game_going
from engine.selfplay.model import Model
from engine.selfplay.whose_move import Agenda
from engine.settings import SettingError
from engine.state import Player, State
from engine.turns import next_to_open


class StartingWorld(NamedTuple):
    """All that a world starts from. `due` are the events that must come before any decision."""

    state: State
    map: Map
    stacks: Stacks
    agenda: Agenda
    due: list[Event]


def new_layout(
    header: Header, model: Model, random: Random, game_map: Map = POLYNESIA
) -> StartingWorld:
    stacks = deal(model, game_map, COLOURS[: colour_count(model, len(header.players))], random)
    out = (stacks.bring_out(island, model.start_markets) for island in game_map.neighbours)
    due: list[Event] = [market for markets in out for market in markets]
    return StartingWorld(begin(header), game_map, stacks, Agenda(header.players), due)


# Free pieces or endless deliveries could keep one turn going for ever.
EVENT_CAP: Final = 20_000
_BIDS_TRIED: Final = 50  # above the least, where a clause forbids low ones


class World:
    """Read `state`, `model`, `stage` and `player`, and change nothing except through `play`."""

    def __init__(
        self, header: Header, model: Model, random: Random, layout: StartingWorld | None = None
    ) -> None:
        layout = layout or new_layout(header, model, random)
        self.state, self.map, self._stacks, self.agenda, due = layout
        self.model = model
        self.events: list[Event] = []
        self._event_cap = self.state.seq + EVENT_CAP
        self.over = self.state.finished_by is not None
        self._apply(*due)
        self.index = DeliveryIndex.of(self.state, model, self.map, list(self._stacks.in_game))
        self.stage: Stage = "explore"
        self.player: Player = self.state.players[self.order[0]]  # who decides now
        self._advance()

    @property
    def order(self) -> list[str]:
        """The order of play in this turn."""
        return self.agenda.order

    def imagine(self, random: Random) -> "World":
        """Return a copy to try choices on. Its hidden markets are shuffled, so it gives no peek."""
        other = copy(self)
        other.state, other.index, other.events = self.state.copy(), self.index.copy(), []
        other.player = other.state.players[self.player.name]
        other.agenda, other._stacks = self.agenda.copy(), self._stacks.copy()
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
                purchases = pieces.legal_purchases(self.state, self.model, self.player)
                return [*purchases, *filter(None, [self.cash_in_for(1)]), None]
            case "deliver":
                return [*self.deliveries()]
            case "give":
                return [*self.gifts(), None]
            case "answer":
                return [*legal_returns(self.state, self.player.name), None]
            case "discard":
                return [*legal_discards(self.state, self.player.name), None]

    @property
    def least_bid(self) -> int:
        return self._least_bid(self.player) or 0

    def may_bid(self, bid: int) -> bool:
        """Whether no clause forbids the player to explore at this price."""
        return self._may_bid(self.player, bid)

    def free_routes(self) -> list[Route]:
        claimed = self.state.routes
        return [route for route in self.map.routes if route[1] not in claimed.get(route[0], ())]

    def stack_beside(self, island: str) -> int:
        """Return how many markets are still to come out on an island."""
        return len(self._stacks.hidden[island])

    def markets_left(self) -> int:
        """Return how many markets are on the board or still to come out."""
        return sum(self._stacks.in_game.values())

    def cash_in_for(self, fish: int) -> CashIn | None:
        """Return the least cash-in that brings this many fish, if the player has the VP."""
        rate = self.model.cash_in_rate
        vp = ceil(min(fish / rate, 2 * MAX_NUMBER) - 1e-9) if rate else 0
        return CashIn(vp) if 0 < vp <= self._most_cashable() else None

    def deliveries(self) -> list[Delivery]:
        index, mover = self.index, self.player
        match = index.must_match(mover)
        return [found for at in index.legs for found in index.deliveries_from(at, mover, match)]

    def recipients(self) -> list[str]:
        """Return who could still be given a gift in the open delivery."""
        return recipients(self.state)

    def gifts(self) -> list[Move]:
        return all_legal_gifts(self.state)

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
                self.agenda.next_up("give", name)
                self.agenda.next_up("answer", gift.to)
        elif stage == "discard" and isinstance(choice, Discard) and choice in self.options():
            self._apply(choice)
            self.agenda.next_up("discard", name)
        else:
            raise ChoiceError(f'it is not {name}\'s to choose at the "{stage}" stage')
        self._advance()

    def _claim(self, claim: Claim) -> None:
        state, name, route = self.state, self.player.name, claim.route
        if route not in self.map.yields or state.owners(*route):
            raise ChoiceError("the map has no such free route")
        if type(claim.bid) is not int or not self.least_bid <= claim.bid <= MAX_NUMBER:
            raise ChoiceError(f"a bid is a whole number, and at least {self.least_bid}")
        events = self._claim_events(self.player, claim)
        if not self.may_bid(claim.bid):
            raise ChoiceError("a clause forbids it")
        if state.turn:
            self.agenda.bids[name] = self.agenda.bids.get(name, 0) + claim.bid
            self.agenda.next_up("explore", name)
        self._apply(*events)
        self.index.note_route(state, route)
        for island in route:
            self._change_markets(self._stacks.bring_out(island, self.model.claim_markets))
        self._stacks.discard_finished(state, self.map, route)

    def _claim_events(self, player: Player, claim: Claim) -> list[Event]:
        explore = Explore(player.name, claim.route, pieces.paying(player, claim.bid, "bid"))
        if self.state.turn and player.explores >= player.explorers:
            return [pieces.build(self.model, player, Purchase("explorer", this_turn=True)), explore]
        return [explore]

    def _least_bid(self, player: Player) -> int | None:
        """Return the least that the player can pay for a route and that no clause forbids."""
        least = self.model.least_bid if self.state.turn else 0
        bids = range(least, min(player.purse, least + _BIDS_TRIED) + 1)
        return next((bid for bid in bids if self._may_bid(player, bid)), None)

    def _may_bid(self, player: Player, bid: int) -> bool:
        if not has_clause(self.state.rules, "forbids", "explore", "build"):
            return True
        claim = Claim(self.free_routes()[0], bid)  # no fact tells routes apart
        return is_allowed(self.state, *self._claim_events(player, claim))

    def _purchase(self, purchase: Purchase) -> None:
        player = self.player
        pieces.require_legal(self.state, self.model, player, purchase)
        self._apply(pieces.build(self.model, player, purchase))
        for island in filter(None, (purchase.at, purchase.leaving)):
            self.index.note_yield(self.state, island)
        self.agenda.next_up("build", player.name)

    def _cash_in(self, vp: int) -> None:
        name, most = self.player.name, self._most_cashable()
        if type(vp) is not int or not 0 < vp <= most:
            raise ChoiceError(f"{name} can cash in at most {most} VP")
        self._apply(
            Adjust((Change(name, vp=-vp, fish=whole(vp * self.model.cash_in_rate), why="cash-in"),))
        )
        self.agenda.next_up("build", name)

    def _most_cashable(self) -> int:
        rate = self.model.cash_in_rate
        return min(self.player.vp, int(MAX_NUMBER / max(rate, 1))) if rate else 0

    def _deliver(self, delivery: Delivery) -> None:
        state, name, path, colour = self.state, self.player.name, delivery.path, delivery.colour
        self.index.require_legal(state, self.player, delivery)
        if keeps_game_going(self.model, state, path[-1], colour):
            self.agenda.idle = False
        self._apply(Deliver(name, tuple(path), colour, self.index.pay(state, name, delivery)))
        self.index.note_markets(state, path[0], colour)
        self.index.note_markets(state, path[-1], colour)
        if (stack := state.waiting(path[-1], colour)) >= self.model.stack_size:
            self._change_markets([Market(colour, path[-1], -stack)])
            self._stacks.in_game[colour] -= stack
        self.agenda.next_up("give", name)

    def _advance(self) -> None:
        """Do whatever needs no decision."""
        state, agenda = self.state, self.agenda
        while not self.over:
            if state.seq >= self._event_cap:
                self._stop(f"Left unfinished after {EVENT_CAP:,} events.")
            elif agenda.steps:
                step, name = agenda.steps.popleft()
                if step == "bids":
                    agenda.settle_bids()
                    self._give_free_proas()
                    agenda.each("build", then="round")
                elif step == "round":
                    self._next_round()
                elif step == "rot":
                    self._end_turn()
                elif self._has_a_say(step, state.players[name]):
                    self.stage, self.player = step, state.players[name]
                    return
            elif opener := next_to_open(state):
                if not self._has_a_say("explore", state.players[opener]):
                    raise SettingError(
                        f"{opener} cannot finish the opening, since no route is free or a clause"
                        ' forbids exploring. In the opening, "turn" is 0.'
                    )
                agenda.next_up("explore", opener)
            else:
                agenda.begin_turn()

    def _give_free_proas(self) -> None:
        most = min(self.state.turn, self.model.max_proas) if self.model.free_proas else 0
        for name in self.order:
            is_due = self.state.players[name].proas < most and name not in self.agenda.had_free_proa
            if is_due and is_allowed(self.state, proa := Build(name, "proa")):
                self._apply(proa)

    def _next_round(self) -> None:
        agenda, delivered = self.agenda, sum(p.deliveries for p in self.state.players.values())
        # A round in which nobody could deliver changed nothing, so neither would the next.
        if agenda.rounds < self.state.rules.deliveries_per_turn and agenda.rounds <= delivered:
            agenda.rounds += 1
            agenda.each("deliver", then="round")
        else:
            agenda.each("discard", then="rot")

    def _has_a_say(self, stage: Stage, player: Player) -> bool:
        rules = self.state.rules
        match stage:
            case "explore":
                has_explorer = player.explores < player.explorers or self.state.turn == 0
                has_means = has_explorer or pieces.may_hire(self.model, player)
                return has_means and self._any_free() and self._least_bid(player) is not None
            case "build":
                return True
            case "deliver":
                is_due = player.deliveries < rules.deliveries_per_turn
                return is_due and self.index.can_deliver(player)
            case "give":
                return bool(self.recipients())
            case "answer":
                return rules.returns
            case "discard":  # with no clause for it, a discard can do nothing but harm
                pays = has_clause(rules, "pays", "discard") or has_clause(rules, "ends", "discard")
                return pays and player.hand.size > 0

    def _any_free(self) -> bool:
        return sum(map(len, self.state.routes.values())) < len(self.map.yields)

    def _end_turn(self) -> None:
        state, share = self.state, self.model.spoil_percent
        spoilt = [
            Change(player.name, fish=-lost, why="spoilage")
            for player in state.players.values()
            if (lost := min(player.fish * share // 100, MAX_NUMBER)) > 0
        ]
        self._apply(Rot(tuple(spoilt)))
        self.order.reverse()
        if not state.finished_by:
            if end := ending(self.model, self._stacks, self.agenda.idle):
                self._apply(end)
            elif state.turns_played >= self.model.turn_cap:
                self._stop(f"Left unfinished at the turn cap of {self.model.turn_cap}.")

    def _stop(self, why: str) -> None:
        self._apply(Note(why))
        self.over = True

    def _change_markets(self, events: list[Market]) -> None:
        self._apply(*events)
        for event in events:
            self.index.note_markets(self.state, event.at, event.colour)

    def _apply(self, *events: Event) -> None:
        """Apply events, but none past one that a clause ends the game with."""
        for event in events:
            if not self.over:
                apply(self.state, event)
                self.events.append(event)
                self.over = self.state.finished_by is not None
