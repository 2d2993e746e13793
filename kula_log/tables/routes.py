"""The tables of the map: routes, deliveries, and whose routes they used."""

from functools import lru_cache
from itertools import pairwise

from engine.events import Deliver, Explore, Has
from engine.replay import Replay
from kula_log.analysis.order_of_play import slots
from kula_log.tables.declaration import PLAYER, SEQ, TURN, Column, Rows, table

MOVER = Column("player", "VARCHAR", "Who delivered.")


@table(
    "A row for each route that a player explored, or is stated to have.",
    SEQ,
    TURN,
    PLAYER,
    Column("from_island", "VARCHAR", "One end."),
    Column("to_island", "VARCHAR", "The other end."),
)
def routes(result: Replay) -> Rows:
    return _claims(result)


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
    return _voyages(result)[1]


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
    Column(
        "round",
        "INTEGER",
        "The turn's round of deliveries, from 1, read off the order of deliveries and passes;"
        " null if a gap or a missing move leaves it open.",
    ),
    Column(
        "place",
        "INTEGER",
        "The mover's place in that round's order of play, from 1; null unless every player"
        " delivered or passed in the round.",
    ),
)
def deliveries(result: Replay) -> Rows:
    return _voyages(result)[0]


@lru_cache(maxsize=1)  # the tables of one game ask in turn
def _claims(result: Replay) -> list[tuple[int, int, str, str, str]]:
    position, turns = result.header.position, result.event_turns
    rows = []
    if position and result.state.routes:  # a position that was refused has laid none
        for name, held in position.players.items():
            rows += [(0, position.turn, name, *route) for route in held.routes]
    for seq, event in enumerate(result.events, 1):
        if type(event) is Explore:
            rows.append((seq, turns[seq - 1], event.player, *event.route))
        elif type(event) is Has:
            rows += [(seq, turns[seq - 1], event.player, *route) for route in event.routes]
    return rows


@lru_cache(maxsize=1)
def _voyages(result: Replay) -> tuple[Rows, Rows]:
    """Return the rows of `deliveries` and of `legs`."""
    events, turns, slot_of = result.events, result.event_turns, slots(result)
    gifts, returns = dict.fromkeys(slot_of, 0), dict.fromkeys(slot_of, 0)
    for gift in result.gifts:
        (returns if gift.answers else gifts)[gift.delivery] += 1
    claims = _claims(result)[::-1]
    owners: dict[tuple[str, str], tuple[str, ...]] = {}  # so far, first explorer first
    deliveries, legs = [], []
    for seq, slot in slot_of.items():
        while claims and claims[-1][0] < seq:
            _, _, name, one, other = claims.pop()
            if name not in (earlier := owners.get((one, other), ())):
                owners[one, other] = owners[other, one] = (*earlier, name)
        event, turn = events[seq - 1], turns[seq - 1]
        assert type(event) is Deliver
        mover, path = event.player, event.path
        leg = own = rival = 0
        for leg, ends in enumerate(pairwise(path), 1):
            owner = None
            if mover in (theirs := owners.get(ends, ())):
                owner, own = mover, own + 1
            elif theirs:
                owner, rival = theirs[0], rival + 1
            legs.append((seq, turn, mover, leg, ends[0], ends[1], owner))
        origin, place = path[0] if leg else None, slot.places.get(mover)
        where = seq, turn, mover, event.colour, origin, path[-1]
        deliveries.append((*where, leg, own, rival, gifts[seq], returns[seq], slot.round, place))
    return deliveries, legs
