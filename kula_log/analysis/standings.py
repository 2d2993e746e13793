"""Everyone's totals at the end of each turn, added up from the ledger."""

from functools import lru_cache

from msgspec import Struct

from engine.events import TRACKS
from engine.replay import Replay
from engine.result import placings


class TurnStanding(Struct, frozen=True, gc=False):
    """A player at a turn's end. `score`, `rank` and `eliminated` are as if the game ended there."""

    turn: int
    player: str
    prestige: int
    vp: int
    fish: int | None
    shells: int | None
    score: int
    rank: int
    eliminated: bool


@lru_cache(maxsize=1)  # the tables and the measures of one game ask in turn
def standings_by_turn(result: Replay) -> tuple[tuple[TurnStanding, ...], ...]:
    """Return each turn's standings in seat order, from the log's first turn to its last."""
    rules, tracked = result.rules, result.tracks_resources
    names = result.names
    totals = {track: dict.fromkeys(names, 0) for track in TRACKS}
    prestige, vp, fish, shells = (totals[track].values() for track in TRACKS)
    unknown = [None] * len(names)

    def sample(turn: int) -> tuple[TurnStanding, ...]:
        places = placings(rules, list(zip(prestige, vp, strict=True)))
        resources = (fish, shells) if tracked else (unknown, unknown)
        return tuple(
            [
                TurnStanding(turn, name, p, v, f, s, place.score, place.rank, place.eliminated)
                for name, p, v, f, s, place in zip(
                    names, prestige, vp, *resources, places, strict=True
                )
            ]
        )

    turn, samples = result.turn_of(0), []
    for row in result.ledger:
        while turn < row.turn:
            samples.append(sample(turn))
            turn += 1
        totals[row.track][row.player] += row.amount
    samples += map(sample, range(turn, max(turn, result.turns) + 1))
    return tuple(samples) if names else ()
