"""Why a move mattered: what its points did to brackets, elimination, the end and the rivals."""

from collections.abc import Collection, Iterator

from engine.replay import Replay
from engine.result import placings
from engine.words import join
from kula_log.analysis.review.positions import Totals


def mechanism(
    result: Replay,
    mover: str,
    before: Totals,
    after: Totals,
    helped: Collection[str],
    *,
    late: bool,
) -> str:
    """Say what in the step between two sets of totals favours the `helped`, or nothing.

    The words can follow "It" or "It would have". Thresholds count only `late` in a game, and a
    bracket only if its player did not go on to pass a higher one.
    """
    said = list(_thresholds(result, before, after, helped)) if late else []
    return join(said[:2] or _points(result, mover, before, after, helped))


def _thresholds(
    result: Replay, before: Totals, after: Totals, helped: Collection[str]
) -> Iterator[str]:
    rules = result.rules
    was, now = placings(rules, before), placings(rules, after)
    for seat, name in sorted(enumerate(result.names), key=lambda each: each[1] not in helped):
        old, new, (then, _), (prestige, _) = was[seat], now[seat], before[seat], after[seat]
        final = result.placings[seat].multiplier
        if name in helped:
            if old.eliminated and not new.eliminated:
                yield f"lifted {name} clear of elimination"
            if old.multiplier < new.multiplier >= final:
                yield (
                    f"moved {name} from {then:,} prestige to {prestige:,} (from ×{old.multiplier}"
                    f" to ×{new.multiplier})"
                )
        # A rival's fall matters only if they stood above someone who was helped.
        elif any(old.rank < was[result.names.index(each)].rank for each in helped):
            if new.eliminated and not old.eliminated:
                yield f"left {name} facing elimination"
            elif new.multiplier < old.multiplier >= final:
                yield (
                    f"held {name} to {prestige:,} prestige instead of {then:,} (×{new.multiplier}"
                    f" instead of ×{old.multiplier})"
                )
    ended, ends = (any(rules.ends_at(own) for own, _ in totals) for totals in (before, after))
    if ended != ends:
        yield "brought on the end of the game" if ends else "put off the end of the game"


def _points(
    result: Replay, mover: str, before: Totals, after: Totals, helped: Collection[str]
) -> list[str]:
    gained, denied = list[str](), list[str]()
    for name, old, new in zip(result.names, before, after, strict=True):
        changes = list(zip((new[0] - old[0], new[1] - old[1]), ("prestige", "VP"), strict=True))
        won = ", who won" if name in result.winners else ""
        if name in helped and (more := join(f"{n:,} {track}" for n, track in changes if n > 0)):
            is_own = name == mover
            gained.append(f"brought {name} {more}" if is_own else f"handed {more} to {name}{won}")
        elif name not in helped and (less := join(f"{-n:,} {to}" for n, to in changes if n < 0)):
            denied.insert(0 if won else len(denied), f"kept {less} from {name}{won}")
    if gained and denied and gained[0].endswith(", who won"):
        gained[0] += ","
    return gained[:1] + denied[:1]
