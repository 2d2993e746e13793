"""Each delivery against the others that the reconstruction allows, where the log has the board."""

from collections.abc import Iterator
from random import Random
from typing import Final

from msgspec import structs

from engine.events import Deliver
from engine.problems import KulaError
from engine.replay import Replay
from engine.selfplay.choices import Delivery
from engine.selfplay.resuming import Start
from engine.selfplay.world import World
from kula_log.analysis.review.choices import is_known
from kula_log.analysis.review.decisions import Decision, Option, noise_of, ranked
from kula_log.analysis.review.model import win_chances
from kula_log.analysis.review.positions import position
from kula_log.formats.notation.writer import Writer

_MOST_KEPT: Final = 6  # alternatives, of the hundred or so that there may be


def delivery_decisions(result: Replay, since: int) -> Iterator[Decision]:
    """Weigh the deliveries by the standings, up to the first gap, after which the map is unsure.

    The one that was made is paid as the reconstruction would pay it, as its alternatives are.
    """
    if not result.header.board or not result.header.track_markets:
        return
    writer = Writer(result.header)
    for seq, event in enumerate(result.events[: min(result.gaps, default=None)], 1):
        if seq < since or not isinstance(event, Deliver):
            continue
        before = result.at(seq - 1)
        if not is_known(result, before.state) or not (worlds := _after_each(before, event)):
            continue
        chances = win_chances(result.rules, [position(world.state) for world in worlds])
        options = [
            Option(
                (world.events[0],),
                (writer.line(world.events[0]),),
                dict(zip(result.names, row, strict=True)),
            )
            for world, row in zip(worlds, chances.tolist(), strict=True)
        ]
        noise = noise_of(before.state)
        weighed = ranked(seq, result.turn_of(seq), event.player, "delivery", options, noise)
        yield structs.replace(weighed, alternatives=weighed.alternatives[:_MOST_KEPT])


def _after_each(before: Replay, made: Deliver) -> list[World]:
    """Return the world after this delivery and after each other, or none if it had no choice."""
    try:
        world = Start.of(before).world(Random(0))
        while not world.over and world.stage != "deliver":
            world.play(None)
        if world.over or world.player.name != made.player:
            return []
        others = [d for d in world.deliveries() if (d.path, d.colour) != (made.path, made.colour)]
        deliveries = [Delivery(made.path, made.colour or ""), *others]
        worlds = [world.imagine(Random(0)) for _ in deliveries]
        for each, delivery in zip(worlds, deliveries, strict=True):
            each.play(delivery)
    except KulaError:  # the table's delivery is not one that the reconstruction allows
        return []
    return worlds if others else []
