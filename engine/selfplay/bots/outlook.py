"""What a bot expects: how long the game may go on, and what prestige and resources are worth.

It learns a rule set by trying a turn's exchanges on the engine. So doubling all prices and incomes,
or all prestige with its track, leaves its play as it was.
"""

from functools import lru_cache
from statistics import fmean
from typing import Final, NamedTuple

from msgspec import Struct

from engine.events import SIZES, Size
from engine.header import Header
from engine.journal import Item
from engine.own_clauses import Scene, breaches_of, dues_of
from engine.payouts import payout
from engine.positions import empty_table
from engine.problems import IllegalEventError
from engine.result import multiplier
from engine.rules import Rules
from engine.scoring import Terms, terms_of
from engine.selfplay.world import World
from engine.state import Player, State

CHANCE_OF_ANSWER: Final = 0.7  # from a player who has the means
_RIVALS_MET: Final = (2, 1)  # in two ordinary deliveries
_TURNS_TRIED: Final = (3, 6, 9)  # since a clause may hold for only part of a game
_VP_A_POINT: Final = 3.0  # roughly, under the note's rules


class Bargain(NamedTuple):
    """The exchanges worth beginning with a bought item of one size. The figures are for each."""

    gifts: float  # in a delivery
    price: float
    prestige: float  # for the giver and the recipient together
    vp: float
    given: float  # the prestige for the gift alone


class Beliefs(NamedTuple):
    bargains: list[Bargain]  # the small item's first
    point: float  # the prestige that stands for one point under the note's rules


@lru_cache(maxsize=64)
def beliefs(rules: Rules) -> Beliefs:
    bargains = [_bargain(rules, size) for size in SIZES]
    usual = _bargain(Rules(), "small").given
    earned = next((each.given for each in bargains if each.given > 0), usual)
    return Beliefs(bargains, earned / usual)


def _bargain(rules: Rules, size: Size) -> Bargain:
    """A gift that is forbidden, or that would lose its giver more than it brings, is left out."""
    made = [each for turn in _TURNS_TRIED for each in _exchanges(rules, size, turn)]
    if not made:
        return Bargain(0.0, max(rules.price(size), 0.01), 0.0, 0.0, 0.0)
    price, *earned = (round(fmean(column), 9) for column in zip(*made, strict=True))
    return Bargain(len(made) / len(_TURNS_TRIED) / len(_RIVALS_MET), max(price, 0.01), *earned)


def _exchanges(rules: Rules, size: Size, turn: int) -> list[tuple[float, ...]]:
    state = empty_table(Header(players=("giver", "recipient"), rules=rules))
    state.turn = turn
    giver, rival = state.players.values()
    gift = terms_of(rules, item := Item(0, "fish", size), rival, "", bought=True)
    answer = terms_of(rules, Item(0, "shell", "small"), giver, "", answers=item)
    plain = payout(rules, gift)[0].prestige or 1
    price, made = rules.price(size), list[tuple[float, ...]]()
    for earlier in (number for met in _RIVALS_MET for number in range(met)):
        given = _paid(state, giver, rival, gift, earlier)
        if given is None or not _is_worth(given[0], plain, price):
            continue
        returned = _paid(state, rival, giver, answer, earlier + 1) if rules.returns else None
        if returned is None or not _is_worth(returned[0], plain, rules.small_price):
            returned = _Gain(), _Gain()
        giver.prestige += given[0].prestige + returned[1].prestige
        prestige = given[0].prestige + CHANCE_OF_ANSWER * sum(each.prestige for each in returned)
        vp = given[1].vp + CHANCE_OF_ANSWER * returned[1].vp
        made.append((price - given[0].resources, prestige, vp, given[0].prestige))
    return made


class _Gain(NamedTuple):
    prestige: int = 0
    vp: int = 0
    resources: int = 0


def _is_worth(gain: _Gain, plain: int, price: int) -> bool:
    """Whether a player gains at all, where `plain` prestige is what `price` usually buys."""
    return gain.prestige / plain + gain.vp / (2 * _VP_A_POINT) + gain.resources / (price or 1) > 0


def _paid(
    state: State, giver: Player, recipient: Player, terms: Terms, earlier: int
) -> tuple[_Gain, _Gain] | None:
    """Return what a handover brings its giver and its recipient, unless it cannot be made."""
    scene = Scene.of_handover(state, giver, recipient, terms, "", earlier)
    try:
        if breaches_of(scene):
            return None
        dues = dues_of([scene])
    except IllegalEventError:  # the probe's empty table may be all that makes a clause fail
        dues = []

    def due(player: Player, *tracks: str) -> int:
        return sum(amount for to, track, amount, _ in dues if to is player and track in tracks)

    own, theirs = (
        _Gain(
            share.prestige + due(p, "prestige"), share.vp + due(p, "vp"), due(p, "fish", "shells")
        )
        for p, share in zip((giver, recipient), payout(state.rules, terms), strict=True)
    )
    return own, theirs


# A player's rough idea of an ordinary game. None of these depends on a price or a point.
_NET: Final = 0.6  # of what an exchange pays, once the rival's gain is allowed for
_TURNS_TO_GROW: Final = 10.0  # until incomes stop rising, if a gift costs this many yields:
_YIELDS_A_GIFT: Final = 7
_DELIVERIES_A_MARKET: Final = 1.15  # for each that leaves in a stack
_STRANDED: Final = 0.22  # the share of markets that never leave
_LONGEST_PLAN: Final = 14
_MARKETS_MET: Final = 3.0  # at a delivery's end
_RECEIVED: Final = 41 / 48  # of the VP that exchanges could bring; calibrated
_ROUTES_AT_AN_ISLAND: Final = 3


class Outlook(Struct, frozen=True, gc=False):
    turns_left: float  # after this one
    prestige: float  # the worth of one point
    resource: float  # the worth of one fish or shell
    leg: float  # the resources that one route of a delivery brings
    point: float  # the worth of the prestige that stands for one point under the note's rules
    unit: float  # the resources that stand for one under the usual settings


def outlook(world: World, me: Player) -> Outlook:
    state, model, rules = world.state, world.model, world.state.rules
    rounds, (bargains, point) = rounds_a_turn(rules), beliefs(rules)
    usual = bargains[0] if bargains[0].gifts else bargains[1]
    unit = model.production or usual.price / _YIELDS_A_GIFT
    full_pace = rounds * usual.gifts * usual.prestige
    growth = _TURNS_TO_GROW * (usual.price / unit / _YIELDS_A_GIFT) ** 0.5
    left = 0.0 if state.ending else _turns_left(world, full_pace / point, point, growth)

    # Score is VP times a multiplier, so a point of prestige is worth its share of the next step.
    vp_a_turn = rounds * (_MARKETS_MET * model.delivery_vp + usual.gifts * usual.vp * _RECEIVED)
    final_vp = max(me.vp, 0) + (left + 0.5) * vp_a_turn
    final, near = int(me.prestige + min(left + 0.5, 4) * full_pace * 0.7), round(10 * point) or 1
    slope = (multiplier(rules, final + near) - multiplier(rules, final - near)) / (2 * near)
    prestige = final_vp * slope / max(multiplier(rules, final), 1) + 0.3 / point
    if rules.eliminate_lowest_prestige:
        least = min(player.prestige for player in state.players.values() if player is not me)
        prestige += (1.5 if me.prestige <= least + 2 * point and left < 4 else 0.3) / point

    # Resources are worth the kula that they buy, and less once there are more than can be spent.
    leg = float(model.production * _ROUTES_AT_AN_ISLAND)
    gifts_a_resource = rounds * (left + 0.2) / (unit + me.purse + left * rounds * leg * 2)
    resource = max(
        _NET * prestige * earned * min(1 / price, price * (gifts * gifts_a_resource) ** 2)
        for gifts, price, earned, *_ in bargains
    )
    return Outlook(left, prestige, max(resource, 0.0), leg, prestige * point, unit)


def rounds_a_turn(rules: Rules) -> int:
    return rules.deliveries_per_turn if rules.deliveries_per_turn < 10 else 10


def _turns_left(world: World, full_pace: float, point: float, growth: float) -> float:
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
    to_go, in_hand = (end - top) / point, items / seats
    return min(left, _turns_to_gain(to_go, full_pace, turn, growth, in_hand, delivered / a_turn))


@lru_cache(maxsize=4096)
def _turns_to_gain(
    to_go: float, full_pace: float, turn: int, growth: float, in_hand: float, done: float
) -> float:
    """Giving picks up as incomes grow, or at once if the items are already in people's hands."""
    for turns in range(_LONGEST_PLAN if to_go > 0 else 0):
        grown = max(((turn + turns) / growth) ** 2, in_hand / 1.5)
        pace = max(full_pace * min(grown, 1.2), 0.5)
        to_go -= pace if turns else pace * (1 - done)
        if to_go <= 0:
            return max(turns + to_go / pace / 2, 0.0)
    return _LONGEST_PLAN if to_go > 0 else 0.0
