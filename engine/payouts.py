"""What a gift or a return pays. Few terms are possible, so each is scored once and remembered."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from engine import scoring
from engine.rules import Rules
from engine.scoring import Award, Terms


class Share(Struct, frozen=True, gc=False):
    """What one of the two players earns: in all, and by each clause that pays."""

    prestige: int
    vp: int
    awards: tuple[Award, ...]


@lru_cache(maxsize=8192)
def payout(rules: Rules, terms: Terms) -> tuple[Share, Share]:
    """Return the shares of the player who hands the item over, and of the one who gets it."""
    if terms.answers is None:
        giver, recipient = scoring.for_giving, scoring.for_receiving
        return _share(rules, giver(rules, terms)), _share(rules, recipient(rules, terms))
    returner, mover = scoring.for_returning, scoring.for_being_answered
    return _share(rules, returner(rules, terms)), _share(rules, mover(rules, terms))


def _share(rules: Rules, awards: Iterable[Award]) -> Share:
    paying = tuple(award for award in awards if award[1] and award[2] not in rules.off)
    prestige = sum(amount for track, amount, _ in paying if track == "prestige")
    vp = sum(amount for track, amount, _ in paying if track == "vp")
    return Share(prestige, vp, paying)
