"""What a bot believes of a rule set, which it finds by trying a turn's exchanges on the engine."""

from functools import lru_cache
from statistics import fmean
from typing import Final, NamedTuple

from engine.events import SIZES, Size
from engine.header import Header
from engine.journal import Item
from engine.own_clauses import Scene, breaches_of, dues_of
from engine.payouts import payout
from engine.problems import IllegalEventError
from engine.rules import Rules
from engine.scoring import Terms, terms_of
from engine.start import empty_table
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
