"""The settings of the reconstruction that logs state outright, so that none need be assumed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from statistics import median_low

from engine.events import Adjust, Build, Explore, Rot
from engine.replay import Replay
from engine.selfplay.model import Model
from engine.settings import SettingError, find_setting


def stated_settings(results: Iterable[Replay]) -> dict[str, object]:
    """Return the middle of the values that were seen, or for the least bid the least."""
    seen: dict[str, list[float]] = defaultdict(list)
    for result in results:
        for name, value in _seen(result):
            seen[name].append(value)
    stated = {}
    for name, values in seen.items():
        with suppress(SettingError):  # a figure past the model's limits tells it nothing
            value = min(values) if name == "least_bid" else median_low(values)
            stated[name] = find_setting(name, Model).parse(value)
    return stated


def _seen(result: Replay) -> Iterator[tuple[str, float]]:
    if not result.known.has_moves:
        return
    if (start := result.header.start) and not result.header.position:
        yield from (("start_fish", start.fish), ("start_shells", start.shells))
    for event, turn in zip(result.events, result.event_turns, strict=True):
        if isinstance(event, Explore | Build):
            own = [change for change in event.changes if change.player == event.player]
            paid = -sum(change.fish + change.shells for change in own)
            if isinstance(event, Build) and event.this_turn:
                yield from (("extra_piece_prestige", -c.prestige) for c in own if c.prestige < 0)
            elif paid > 0 and isinstance(event, Build):
                yield f"{'kahuna_move' if event.leaving else event.piece}_price", paid
            elif paid > 0 and turn:
                yield "least_bid", paid
        elif isinstance(event, Adjust):
            cashed = (change for change in event.changes if change.vp < 0 < change.fish)
            yield from (("cash_in_rate", round(each.fish / -each.vp, 1)) for each in cashed)
    yield from _spoilage(result)


def _spoilage(result: Replay) -> Iterator[tuple[str, float]]:
    fish, lost, held = Counter[str](), 0.0, 0
    for row in result.ledger if result.tracks_resources and not result.gaps else ():
        if row.track == "fish":
            is_spoilt = row.reason == "rot" and isinstance(result.events[row.seq - 1], Rot)
            if is_spoilt and 0 < -row.amount <= fish[row.player]:
                # The loss was rounded down, by a quarter of a fish or so.
                lost, held = lost + 0.25 - row.amount, held + fish[row.player]
            fish[row.player] += row.amount
    if held >= 20:
        yield "spoil_percent", min(5 * round(20 * lost / held), 100)
