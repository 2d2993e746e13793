"""The tables of the map: routes, deliveries, and whose routes they used."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from engine.events import Deliver, Explore
from engine.replay import Replay
from kula_log.tables.table import PLAYER, SEQ, TURN, Column, Rows, table

MOVER = Column("player", "VARCHAR", "Who delivered.")

# A route travelled, and its owner: the mover if they have it, or else who explored it first.
Leg = tuple[str, str, str | None]


@table(
    "A row for each route that a player explored, or had in the starting position.",
    SEQ,
    TURN,
    PLAYER,
    Column("from_island", "VARCHAR", "One end."),
    Column("to_island", "VARCHAR", "The other end."),
)
def routes(result: Replay) -> Rows:
    return _claims(result)


@table(
    "A row for each delivery.",
    SEQ,
    TURN,
    MOVER,
    Column("colour", "VARCHAR", "The market's colour, if the log says."),
    Column("from_island", "VARCHAR", "Where it set out; null if the log has only the destination."),
    Column("to_island", "VARCHAR", "The destination."),
    Column("legs", "INTEGER", "The number of routes travelled; 0 if the path was not noted."),
    Column("own_legs", "INTEGER", "How many of those were the mover's."),
    Column("rival_legs", "INTEGER", "How many were a rival's."),
    Column("gifts", "INTEGER", "The gifts made in its exchange."),
    Column("returns", "INTEGER", "The returns made in its exchange."),
)
def deliveries(result: Replay) -> Rows:
    handovers = Counter((g.delivery, g.answers is None) for g in result.state.journal.gifts)
    for seq, turn, event, travelled in _trips(result):
        owners = [owner for _, _, owner in travelled]
        own = owners.count(event.player)
        yield (
            *(seq, turn, event.player, event.colour),
            *(event.path[0] if travelled else None, event.path[-1]),
            *(len(owners), own, len(owners) - own - owners.count(None)),
            *(handovers[seq, True], handovers[seq, False]),
        )


@table(
    "A row for each route that a delivery travelled.",
    Column("seq", "INTEGER", "The delivery's seq."),
    TURN,
    MOVER,
    Column("leg", "INTEGER", "Its place in the path, from 1."),
    Column("from_island", "VARCHAR", "The island left."),
    Column("to_island", "VARCHAR", "The island reached."),
    Column("owner", "VARCHAR", "Whose route it is; null if nobody had explored it."),
)
def legs(result: Replay) -> Rows:
    for seq, turn, event, travelled in _trips(result):
        for number, leg in enumerate(travelled, 1):
            yield seq, turn, event.player, number, *leg


def _claims(result: Replay) -> Iterator[tuple[int, int, str, str, str]]:
    position, turns = result.game.header.position, result.event_turns
    if position and result.state.routes:  # a position that was refused has laid none
        for name, held in position.players.items():
            yield from ((0, position.turn, name, *route) for route in held.routes)
    for seq, event in enumerate(result.events, 1):
        if type(event) is Explore:
            yield seq, turns[seq - 1], event.player, *event.route


@lru_cache(maxsize=1)  # two tables ask in turn
def _trips(result: Replay) -> list[tuple[int, int, Deliver, list[Leg]]]:
    claims: dict[tuple[str, str], list[tuple[int, str]]] = {}
    for seq, _, name, one, other in _claims(result):
        claims[other, one] = claims.setdefault((one, other), [])
        claims[one, other].append((seq, name))
    trips = []
    for seq, event in enumerate(result.events, 1):
        if type(event) is Deliver:
            travelled: list[Leg] = []
            for leg in pairwise(event.path):
                owners = [name for since, name in claims.get(leg, ()) if since < seq]
                owner = event.player if event.player in owners else next(iter(owners), None)
                travelled.append((*leg, owner))
            trips.append((seq, result.event_turns[seq - 1], event, travelled))
    return trips
