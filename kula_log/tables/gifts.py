"""The tables of kula: each gift, and each item."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.journal import PAYMENTS
from engine.replay import Replay
from engine.result import Placing, placings
from kula_log.analysis.standings import TurnStanding, standings_by_turn
from kula_log.tables.declaration import SEQ, TURN, Column, Rows, derived, part, table
from kula_log.tables.events import ledger

if TYPE_CHECKING:
    from polars import LazyFrame

ITEM = Column("item", "INTEGER", "The item's number in its game, kept from purchase to discard.")
_LAST_STEPS = ("rotted", "discarded")
KIND = Column("kind", "VARCHAR", "fish or shell.")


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
)
def handovers(result: Replay) -> Rows:
    journal, value = result.journal, result.rules.value
    answered_by = {gift.answers: gift.seq for gift in journal.gifts}
    enhanced_at = {step.item.number: step.seq for step in journal.steps if step.step == "enhanced"}
    seats = {name: seat for seat, name in enumerate(result.names)}
    first, places = result.turn_of(0), _places_as_turns_began(result)
    for gift in journal.gifts:
        item, place = gift.item, places[gift.turn - first][seats[gift.recipient]]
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
            place.rank,
            place.eliminated,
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
    Column("giver_prestige", "BIGINT", "The prestige that the giver gained."),
    Column("recipient_prestige", "BIGINT", "The prestige that the recipient of a return gained."),
    Column("recipient_vp", "BIGINT", "The VP that the recipient gained."),
    Column("recipient_rank", "INTEGER", "The recipient's projected place as the turn began."),
    Column("recipient_out", "BOOLEAN", "Whether they faced elimination as the turn began."),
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
        "discarded_seq", "INTEGER", "The rot or discard that ended it; null if it is still held."
    ),
    Column("discarded_turn", "INTEGER", "The turn of that event."),
)
def kula(result: Replay) -> Rows:
    journal = result.journal
    arrivals = [step for step in journal.steps if step.step in ("start", "supplied")]
    arrivals += [gift.purchase() for gift in journal.gifts if gift.bought]
    arrivals.sort(key=lambda step: step.item.number)
    times_given = [0] * (len(arrivals) + 1)  # by the items' numbers, which run from 1
    holders = {step.item.number: step.holder for step in arrivals}
    for gift in journal.gifts:
        times_given[gift.item.number] += 1
        holders[gift.item.number] = gift.recipient
    enhanced = {step.item.number for step in journal.steps if step.step == "enhanced"}
    rots = {step.item.number: step for step in journal.steps if step.step in _LAST_STEPS}
    for first in arrivals:
        item, number = first.item, first.item.number
        rot = rots.get(number)
        yield (
            number,
            item.kind,
            "large" if number in enhanced else item.size,
            first.step,
            first.holder,
            first.seq,
            first.turn,
            times_given[number],
            number in enhanced,
            holders[number],
            rot and rot.seq,
            rot and rot.turn,
        )


def _places_as_turns_began(result: Replay) -> list[Sequence[TurnStanding | Placing]]:
    start = Counter({(row.player, row.track): row.amount for row in result.rows_of(0)})
    totals = [(start[name, "prestige"], start[name, "vp"]) for name in result.names]
    return [placings(result.rules, totals), *standings_by_turn(result)]
