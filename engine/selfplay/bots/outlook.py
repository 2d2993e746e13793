"""How long the game may go on, and what prestige and resources are worth just now, in VP.

Points come from the engine and prices from the settings, so a bot that uses these values changes
its play when a sweep changes the game.
"""

from functools import lru_cache
from typing import Final

from msgspec import Struct

from engine.events import SIZES
from engine.header import Header
from engine.journal import Item
from engine.own_clauses import for_handover
from engine.payouts import payout
from engine.problems import IllegalEventError
from engine.result import multiplier
from engine.rules import Rules
from engine.scoring import terms_of
from engine.selfplay.world import World
from engine.start import empty_table
from engine.state import Player

# A player's rough idea of an ordinary game.
_GIFTS_A_DELIVERY: Final = 1.5  # once everyone can afford them
_ANSWERED: Final = 0.7  # the share of gifts
_NET: Final = 0.6  # of what an exchange pays, once the rival's gain is allowed for
_TURNS_TO_GROW: Final = 10.0  # until incomes stop rising
_DELIVERIES_A_MARKET: Final = 1.15  # for each that leaves in a stack
_STRANDED: Final = 0.22  # the share of markets that never leave
_LONGEST_PLAN: Final = 14
_VP_A_DELIVERY: Final = 3.0
_ROUTES_AT_AN_ISLAND: Final = 3


class Outlook(Struct, frozen=True, gc=False):
    turns_left: float  # after this one
    prestige: float  # the worth of one point
    resource: float  # the worth of one fish or shell
    leg: float  # the resources that one route of a delivery brings


def outlook(world: World, me: Player) -> Outlook:
    state, model, rules = world.state, world.model, world.state.rules
    rounds, bargains = rounds_a_turn(rules), _bargains(rules)
    full_pace = rounds * _GIFTS_A_DELIVERY * bargains[0][1]
    left = _turns_left(world, full_pace)

    # Score is VP times a multiplier, so a point of prestige is worth its share of the next step.
    final_vp = max(me.vp, 0) + (left + 0.5) * (rounds * _VP_A_DELIVERY + full_pace * 0.5)
    final = int(me.prestige + min(left + 0.5, 4) * full_pace * 0.7)
    slope = (multiplier(rules, final + 10) - multiplier(rules, final - 10)) / 20
    prestige = final_vp * slope / max(multiplier(rules, final), 1) + 0.3
    if rules.eliminate_lowest_prestige:
        least = min(player.prestige for player in state.players.values() if player is not me)
        prestige += 1.5 if me.prestige <= least + 2 and left < 4 else 0.3

    # Resources are worth the kula that they buy, and less once there are more than can be spent.
    leg = float(model.production * _ROUTES_AT_AN_ISLAND)
    chances = _GIFTS_A_DELIVERY * rounds * (left + 0.2)
    means = 1 + me.purse + left * rounds * leg * 2
    resource = max(
        _NET * prestige * earned * min(1 / price, price * (chances / means) ** 2)
        for price, earned in bargains
    )
    return Outlook(left, prestige, max(resource, 0.0), leg)


def rounds_a_turn(rules: Rules) -> int:
    return rules.deliveries_per_turn if rules.deliveries_per_turn < 10 else 10


def _turns_left(world: World, full_pace: float) -> float:
    """Return the turns after this one until the markets give out or someone reaches the end."""
    state, model, turn = world.state, world.model, world.state.turn or 1
    seats, items, delivered, top = len(state.players), 0, 0, 0
    for player in state.players.values():
        items += player.hand.size
        delivered += player.deliveries
        if player.prestige > top:
            top = player.prestige
    deliveries = (world.markets_left() - _STRANDED * model.markets) * _DELIVERIES_A_MARKET
    a_turn = seats * rounds_a_turn(state.rules) or 1
    left = max(min(max(deliveries / a_turn - 1, 0.7), model.turn_cap - turn, _LONGEST_PLAN), 0.0)
    if (end := state.rules.track_end) is None:
        return left
    return min(left, _turns_to_gain(end - top, full_pace, turn, items / seats, delivered / a_turn))


@lru_cache(maxsize=4096)
def _turns_to_gain(to_go: float, full_pace: float, turn: int, in_hand: float, done: float) -> float:
    """Giving picks up as incomes grow, or at once if the items are already in people's hands."""
    for turns in range(_LONGEST_PLAN if to_go > 0 else 0):
        grown = max(((turn + turns) / _TURNS_TO_GROW) ** 2, in_hand / 1.5)
        pace = max(full_pace * min(grown, 1.2), 0.5)
        to_go -= pace if turns else pace * (1 - done)
        if to_go <= 0:
            return max(turns + to_go / pace / 2, 0.0)
    return _LONGEST_PLAN if to_go > 0 else 0.0


@lru_cache(maxsize=64)
def _bargains(rules: Rules) -> list[tuple[float, float]]:
    """Return each size's price, and the prestige that an exchange begun with it tends to pay."""
    state = empty_table(Header(players=("giver", "recipient"), rules=rules))
    giver, recipient = state.players.values()
    found = []
    for size in SIZES:
        gift = terms_of(rules, item := Item(0, "fish", size), recipient, "", bought=True)
        answer = terms_of(rules, Item(0, "shell", "small"), giver, "", answers=item)
        earned = float(payout(rules, gift)[0].prestige)
        try:
            dues = [
                due for n in (0, 1) for due in for_handover(state, giver, recipient, gift, "", n)
            ]
        except IllegalEventError:
            dues = []
        earned += sum(due[2] for due in dues if due[:2] == (giver, "prestige")) / 2
        returned = sum(share.prestige for share in payout(rules, answer)) if rules.returns else 0
        found.append((max(rules.price(size), 0.01), earned + _ANSWERED * returned))
    return found
