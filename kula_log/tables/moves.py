"""The tables of gifts, kula items, routes and deliveries."""

from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from engine.events import Deliver, Explore, Has
from engine.journal import PAYMENTS
from engine.replay import Replay
from kula_log.analysis.flows import journeys
from kula_log.analysis.order_of_play import slots
from kula_log.analysis.score_history import at_start, by_turn
from kula_log.tables.declaration import PLAYER, SEQ, TURN, Column, Rows, derived, part, table
from kula_log.tables.events import ledger

if TYPE_CHECKING:
    from polars import LazyFrame


ITEM = Column("item", "INTEGER", "The item's number in its game, kept from purchase to discard.")
KIND = Column("kind", "VARCHAR", "fish or shell.")
MOVER = Column("player", "VARCHAR", "Who delivered.")


@part(
    seq="INTEGER",
    turn="INTEGER",
    delivery="INTEGER",
    giver="VARCHAR",
    recipient="VARCHAR",
    island="VARCHAR",
    item="INTEGER",
    kind="VARCHAR",
    size="VARCHAR",
    value="INTEGER",
    stale="BOOLEAN",
    bought="BOOLEAN",
    enhanced_at="INTEGER",
    to_kahuna="BOOLEAN",
    answers="INTEGER",
    answered_by="INTEGER",
    recipient_rank="INTEGER",
    recipient_out="BOOLEAN",
    round="INTEGER",
    place="INTEGER",
    recipient_place="INTEGER",
)
def handovers(result: Replay) -> Rows:
    journal, value = result.journal, result.rules.value
    answered_by = {gift.answers: gift.seq for gift in journal.gifts}
    enhanced_at = {step.item.number: step.seq for step in journal.steps if step.step == "enhanced"}
    seats = {name: seat for seat, name in enumerate(result.names)}
    first, turn_starts = result.turn_of(0), [at_start(result), *by_turn(result)]
    slot_of = slots(result)
    for gift in journal.gifts:
        item, began, slot = gift.item, turn_starts[gift.turn - first], slot_of[gift.delivery]
        place = began.places[seats[gift.recipient]]
        yield (
            gift.seq,
            gift.turn,
            gift.delivery,
            gift.giver,
            gift.recipient,
            gift.island,
            item.number,
            item.kind,
            item.size,
            value(item.kind, item.size),
            item.stale,
            gift.bought,
            enhanced_at[item.number] if gift.enhanced else None,
            gift.to_kahuna,
            gift.answers,
            answered_by.get(gift.seq),
            *((place.rank, place.eliminated) if began.is_known() else (None, None)),
            slot.round,
            slot.places.get(gift.giver),
            slot.places.get(gift.recipient),
        )


@derived(
    "A row for each gift or return.",
    SEQ,
    TURN,
    Column("giver", "VARCHAR", "Who gave the item."),
    Column("recipient", "VARCHAR", "Who got it."),
    Column("island", "VARCHAR", "The delivery's destination."),
    ITEM,
    KIND,
    Column("size", "VARCHAR", "small or large."),
    Column("value", "INTEGER", "The item's value under the game's rules."),
    Column("stale", "BOOLEAN", "Whether it was face down."),
    Column("bought", "BOOLEAN", "Whether it was bought for this gift."),
    Column("enhanced", "BOOLEAN", "Whether it was enhanced for this gift."),
    Column("to_kahuna", "BOOLEAN", "Whether the recipient had a kahuna there."),
    Column("is_return", "BOOLEAN", "Whether it answers a gift."),
    Column("answers", "INTEGER", "The seq of the gift that a return answers."),
    Column("answered_by", "INTEGER", "The seq of the return that answered a gift."),
    Column("cost", "BIGINT", "Fish and shells paid to buy or enhance the item for this gift."),
    Column("giver_prestige", "BIGINT", "The prestige that the giver gained, less any lost."),
    Column("recipient_prestige", "BIGINT", "The same for the recipient."),
    Column("recipient_vp", "BIGINT", "The VP that the recipient gained, less any lost."),
    Column(
        "recipient_rank", "INTEGER", "The recipient's projected place as the turn began, if known."
    ),
    Column("recipient_out", "BOOLEAN", "Whether they faced elimination then, if known."),
    Column("delivery", "INTEGER", "The seq of the delivery whose exchange it is in."),
    Column("round", "INTEGER", "That delivery's round, as in deliveries."),
    Column(
        "place", "INTEGER", "The giver's place in that round's order of play, as in deliveries."
    ),
    Column("recipient_place", "INTEGER", "The recipient's place in it."),
    sources=(handovers, ledger),
)
def gifts(handovers: "LazyFrame", ledger: "LazyFrame") -> "LazyFrame":
    from polars import col

    event, amount = ["game", "seq"], col("amount")
    paid = ledger.filter(col("reason").is_in(PAYMENTS)).group_by(event).agg(paid=-amount.sum())
    is_prestige, is_givers = col("track") == "prestige", col("player") == col("giver")
    points = (
        ledger.filter(col("counterparty").is_not_null())
        .join(handovers.select(*event, "giver"), on=event)
        .select(
            *event,
            giver_prestige=amount * (is_prestige & is_givers),
            recipient_prestige=amount * (is_prestige & ~is_givers),
            recipient_vp=amount * (~is_prestige & ~is_givers),
        )
        .group_by(event)
        .sum()
    )
    paid_to_enhance = paid.rename({"seq": "enhanced_at", "paid": "paid_to_enhance"})
    return (
        handovers.join(points, on=event, how="left", maintain_order="left")
        .join(paid, on=event, how="left", maintain_order="left")
        .join(paid_to_enhance, on=["game", "enhanced_at"], how="left", maintain_order="left")
        .with_columns(
            col("giver_prestige", "recipient_prestige", "recipient_vp").fill_null(0),
            cost=col("paid").fill_null(0) + col("paid_to_enhance").fill_null(0),
            enhanced=col("enhanced_at").is_not_null(),
            is_return=col("answers").is_not_null(),
        )
    )


@table(
    "A row for each kula item, from purchase to discard.",
    ITEM,
    KIND,
    Column("size", "VARCHAR", "small or large, at the last."),
    Column("source", "VARCHAR", "bought, start (stated as held), or supplied (a gift stood)."),
    Column("first_holder", "VARCHAR", "Who bought it, or first had it."),
    Column("seq", "INTEGER", "The event at which it came into play; 0 for the position."),
    Column("turn", "INTEGER", "The turn in which it came into play."),
    Column("times_given", "INTEGER", "How often it changed hands."),
    Column("enhanced", "BOOLEAN", "Whether it was enhanced."),
    Column("last_holder", "VARCHAR", "Who had it last."),
    Column(
        "discarded_seq", "INTEGER", "The rot or discard that ended it; null if it is held or lost."
    ),
    Column("discarded_turn", "INTEGER", "The turn of that event."),
    Column("lost", "BOOLEAN", "Whether it was held at a gap, and never seen again."),
)
def kula(result: Replay) -> Rows:
    for journey in journeys(result):
        first, last = journey.first, journey.last
        yield (
            *(first.item.number, first.item.kind, last.item.size),
            *(first.step, first.holder, first.seq, first.turn),
            *(journey.handovers, journey.enhanced, last.holder),
            *((last.seq, last.turn) if journey.ended else (None, None)),
            journey.lost,
        )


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
