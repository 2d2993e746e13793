"""The tables of the map: routes, deliveries, and whose routes they used."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from engine.events import Deliver, Explore
from engine.replay import Replay
from kula_log.tables.sorting import events_of
from kula_log.tables.table import PLAYER, SEQ, TURN, Column, Rows, table

MOVER = Column("player", "VARCHAR", "Who delivered.")


class Trip(Struct, gc=False):
    """A delivery, with each leg's owner: the mover if they have it, or else its first explorer."""

    seq: int
    turn: int
    delivery: Deliver
    owners: list[str | None]
    own_legs: int
    rival_legs: int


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
    gifts, returns = [0] * (len(result.events) + 1), [0] * (len(result.events) + 1)
    for gift in result.state.journal.gifts:
        (gifts if gift.answers is None else returns)[gift.delivery] += 1
    return [
        (
            trip.seq,
            trip.turn,
            trip.delivery.player,
            trip.delivery.colour,
            trip.delivery.path[0] if trip.owners else None,
            trip.delivery.path[-1],
            len(trip.owners),
            trip.own_legs,
            trip.rival_legs,
            gifts[trip.seq],
            returns[trip.seq],
        )
        for trip in trips(result)
    ]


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
    rows = []
    for trip in trips(result):
        seq, turn, mover, path = trip.seq, trip.turn, trip.delivery.player, trip.delivery.path
        for leg, owner in enumerate(trip.owners, 1):
            rows.append((seq, turn, mover, leg, path[leg - 1], path[leg], owner))
    return rows


@lru_cache(maxsize=1)  # the tables of one game ask in turn
def trips(result: Replay) -> list[Trip]:
    unclaimed = list(_claims(result))[::-1]
    holders: dict[tuple[str, str], list[str]] = {}
    found = []
    for seq, turn, delivery in events_of(result, Deliver):
        while unclaimed and unclaimed[-1][0] < seq:
            _, _, name, one, other = unclaimed.pop()
            holders[other, one] = holders.setdefault((one, other), [])
            holders[one, other].append(name)
        mover, own, rival = delivery.player, 0, 0
        owners: list[str | None] = []
        for leg in pairwise(delivery.path):
            names = holders.get(leg)
            if names is None:
                owners.append(None)
            elif mover in names:
                owners.append(mover)
                own += 1
            else:
                owners.append(names[0])
                rival += 1
        found.append(Trip(seq, turn, delivery, owners, own, rival))
    return found


def _claims(result: Replay) -> Iterator[tuple[int, int, str, str, str]]:
    position = result.game.header.position
    if position and result.state.routes:  # a position that was refused has laid none
        for name, held in position.players.items():
            yield from ((0, position.turn, name, *route) for route in held.routes)
    for seq, turn, event in events_of(result, Explore):
        yield seq, turn, event.player, *event.route
