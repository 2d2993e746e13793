"""What a gift or a return pays. Few terms are possible, so each is scored once and remembered."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from typing import Final

from msgspec import Struct

from engine import scoring
from engine.events import KINDS, SIZES, Kind, Size, Track
from engine.rules import Rules
from engine.scoring import Award, Terms

# By the occasion, and whom they pay.
SCORERS: Final = {
    ("gift", "giver"): scoring.for_giving,
    ("gift", "recipient"): scoring.for_receiving,
    ("return", "giver"): scoring.for_returning,
    ("return", "recipient"): scoring.for_being_answered,
}


class Share(Struct, frozen=True, gc=False):
    """What one of the two players earns: in all, and by each clause that pays."""

    prestige: int
    vp: int
    awards: tuple[Award, ...]


@lru_cache(maxsize=8192)
def payout(rules: Rules, terms: Terms) -> tuple[Share, Share]:
    """Return the shares of the player who hands the item over, and of the one who gets it."""
    on = "gift" if terms.answers is None else "return"
    giver, recipient = SCORERS[on, "giver"], SCORERS[on, "recipient"]
    return _share(rules, giver(rules, terms)), _share(rules, recipient(rules, terms))


@cache
def clauses_paying(on: str, to: str) -> dict[str, Track]:
    """Return the note's clauses for the "giver" or "recipient" of a "gift" or a "return"."""
    score, rules = SCORERS[on, to], Rules()
    answers: tuple[Kind, Size] | None = ("fish", "small") if on == "return" else None
    # Large items and true facts first, so that the clauses come in the note's order.
    every_case = (
        Terms(kind, size, stale, bought, enhanced, to_kahuna, 1, answers)
        for size, kind in product(reversed(SIZES), KINDS)
        for stale, bought, enhanced, to_kahuna in product((True, False), repeat=4)
    )
    return {reason: track for terms in every_case for track, _, reason in score(rules, terms)}


def _share(rules: Rules, awards: Iterable[Award]) -> Share:
    paying = tuple(award for award in awards if award[1] and award[2] not in rules.off)
    prestige = sum(amount for track, amount, _ in paying if track == "prestige")
    vp = sum(amount for track, amount, _ in paying if track == "vp")
    return Share(prestige, vp, paying)
