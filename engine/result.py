"""Who wins, given everyone's prestige and VP."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct

from engine.rules import Rules


class Placing(Struct, frozen=True, gc=False):
    """One player's result. Rank 1 wins; tied players share a rank; the eliminated come last."""

    multiplier: int
    score: int
    eliminated: bool
    rank: int


def multiplier(rules: Rules, prestige: int) -> int:
    bracket = bisect_right(rules.multiplier_steps, prestige)
    return rules.multipliers[bracket] if rules.multipliers else bracket + 1


def placings(rules: Rules, totals: Sequence[tuple[int, int]], step: int = 0) -> list[Placing]:
    """Return the result if the game ended on these (prestige, VP) totals, in the same order.

    With `step`, the multiplier rises every so much prestige, whatever the rules' brackets are.
    """
    if not totals:
        return []
    least = min(totals)[0]
    eliminates = rules.eliminate_lowest_prestige and least < max(totals)[0]
    merits = []
    for prestige, vp in totals:
        times = max(prestige, 0) // step + 1 if step else multiplier(rules, prestige)
        merits.append((not eliminates or prestige > least, vp * times, prestige, times))
    best_first = sorted(merits, reverse=True)
    return [
        Placing(merit[3], merit[1], not merit[0], 1 + best_first.index(merit)) for merit in merits
    ]
