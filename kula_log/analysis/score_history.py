"""Everyone's prestige, VP and projected score after each event that moves them."""

from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from engine.replay import Replay
from engine.result import placings
from kula_log.analysis.measures import Basis


class Moment(Struct, frozen=True):
    """The totals after event `seq`, in seat order. Scores and ranks are as if it were the last."""

    seq: int
    turn: int
    prestige: tuple[int, ...]
    vp: tuple[int, ...]
    score: tuple[int, ...]
    multiplier: tuple[int, ...]
    rank: tuple[int, ...]

    def values(self, basis: Basis) -> tuple[int, ...]:
        return {"prestige": self.prestige, "vp": self.vp, "score": self.score}[basis]


@lru_cache(maxsize=4)  # each chart of a game asks, and again at each step of a replay
def course(result: Replay) -> tuple[Moment, ...]:
    """Return the start, then a moment for each event that books prestige or VP."""
    prestige = dict.fromkeys(result.names, 0)
    vp = prestige.copy()

    def moment(seq: int) -> Moment:
        projected = placings(result.rules, [(prestige[name], vp[name]) for name in vp])
        return Moment(
            seq,
            result.turn_of(seq),
            tuple(prestige.values()),
            tuple(vp.values()),
            score=tuple(placing.score for placing in projected),
            multiplier=tuple(placing.multiplier for placing in projected),
            rank=tuple(placing.rank for placing in projected),
        )

    moments = {0: moment(0)}
    points = (row for row in result.ledger if row.track in ("prestige", "vp"))
    for seq, rows in groupby(points, attrgetter("seq")):
        for row in rows:
            (vp if row.track == "vp" else prestige)[row.player] += row.amount
        moments[seq] = moment(seq)
    return tuple(moments.values())
