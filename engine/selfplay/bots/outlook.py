"""What prestige, resources and kula are worth to a player just now, all counted in VP.

Points come from `engine.scoring` and `engine.result`, and prices from the settings, so a bot that
uses these values changes its play when a sweep changes the game.
"""

from functools import lru_cache
from typing import Final

from msgspec import Struct

from engine.events import KINDS, SIZES, Kind
from engine.journal import Item
from engine.payouts import Share, payout
from engine.result import multiplier
from engine.rules import Rules
from engine.scoring import terms_of
from engine.selfplay.pieces import purse
from engine.selfplay.world import World
from engine.state import Player

# A player's rough idea of an ordinary game, until the game in hand shows otherwise.
_PRESTIGE_A_TURN: Final = 3.3
_VP_A_TURN: Final = 9.0
_LONGEST_PLAN: Final = 14.0  # turns
_ROUTES_AT_AN_ISLAND: Final = 3


class Outlook(Struct, frozen=True, gc=False):
    turns_left: float  # after this one
    prestige: float  # the worth of one point
    resource: float  # the worth of one fish or shell
    leg: float  # the resources that one route of a delivery brings


def outlook(world: World, me: Player) -> Outlook:
    state, model = world.state, world.model
    rules, turn = state.rules, max(state.turn, 1)
    totals = [player.prestige for player in state.players.values()]
    pace = max(_PRESTIGE_A_TURN, 1.4 * max(totals) / turn)
    left = min(((rules.track_end or 999) - max(totals)) / pace - 0.5, max(_LONGEST_PLAN - turn, 2))
    left = max(min(left, model.turn_cap - turn), 0.0)

    # Score is VP times a multiplier, so a point of prestige is worth its share of the next step.
    final_vp = me.vp + (left + 0.5) * max(_VP_A_TURN, me.vp / turn)
    final = int(me.prestige + (left + 0.5) * pace * 0.8)
    slope = (multiplier(rules, final + 10) - multiplier(rules, final - 10)) / 20
    prestige = final_vp * slope / multiplier(rules, final) + 0.3
    if rules.eliminate_lowest_prestige:
        prestige += 1.5 if me.prestige <= min(totals) + 2 and turn > 2 else 0.3

    # Resources are worth the kula that they buy, and less once there are more than can be spent.
    leg = float(model.production * _ROUTES_AT_AN_ISLAND)
    deliveries = min(rules.deliveries_per_turn, 10)
    chances = 1.5 * deliveries * (left + 0.2)
    means = 1 + purse(me) + left * deliveries * leg * 2
    resource = max(
        (prestige * share.prestige + share.vp) * min(1 / price, price * (chances / means) ** 2)
        for price, share in _bargains(rules)
    )
    return Outlook(left, prestige, resource, leg)


def other_kind(kind: Kind) -> Kind:
    return KINDS[kind == "fish"]


@lru_cache(maxsize=64)
def _bargains(rules: Rules) -> list[tuple[float, Share]]:
    """Return each size's price, and what giving one that was just bought pays."""
    anyone = Player("", 0, 0)
    gifts = (terms_of(rules, Item(0, "fish", size), anyone, "", bought=True) for size in SIZES)
    return [(max(rules.price(gift.size), 0.01), payout(rules, gift)[0]) for gift in gifts]
