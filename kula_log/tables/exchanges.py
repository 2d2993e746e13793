"""The tables of kula: each gift, and each item."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from engine.journal import ItemStep
from engine.replay import Replay
from engine.result import Placing, placings
from kula_log.analysis.standings import TurnStanding, standings_by_turn
from kula_log.tables.table import SEQ, TURN, Column, Rows, table

ITEM = Column("item", "INTEGER", "The item's number in its game, kept from purchase to discard.")
KIND = Column("kind", "VARCHAR", "fish or shell.")
_PAYMENTS = frozenset({"buy", "enhance"})


@table(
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
)
def gifts(result: Replay) -> Rows:
    journal, value = result.state.journal, result.state.rules.value
    answered_by = {gift.answers: gift.seq for gift in journal.gifts}
    enhanced_at = {s.item.number: s.seq for s in journal.journeys() if s.step == "enhanced"}
    rows_of = defaultdict(list)
    for row in [row for row in result.ledger if row.counterparty or row.reason in _PAYMENTS]:
        rows_of[row.seq].append(row)
    seats = {name: seat for seat, name in enumerate(result.state.players)}
    as_turn_began: dict[int, Sequence[TurnStanding | Placing]] = {
        sample[0].turn + 1: sample for sample in standings_by_turn(result)
    }
    as_turn_began[result.turn_of(0)] = _starting_places(result)
    for gift in journal.gifts:
        item, rows = gift.item, rows_of[gift.seq]
        if gift.enhanced:
            rows += rows_of[enhanced_at[item.number]]
        cost = giver_prestige = recipient_prestige = recipient_vp = 0
        for row in rows:
            if row.track == "vp":
                recipient_vp += row.amount
            elif row.track != "prestige":
                cost -= row.amount
            elif row.player == gift.giver:
                giver_prestige += row.amount
            else:
                recipient_prestige += row.amount
        standing = as_turn_began[gift.turn][seats[gift.recipient]]
        yield (
            gift.seq,
            gift.turn,
            gift.giver,
            gift.recipient,
            gift.island,
            item.number,
            item.kind,
            item.size,
            value(item.kind, item.size),
            item.stale,
            gift.bought,
            gift.enhanced,
            gift.to_kahuna,
            gift.answers is not None,
            gift.answers,
            answered_by.get(gift.seq),
            cost,
            giver_prestige,
            recipient_prestige,
            recipient_vp,
            standing.rank,
            standing.eliminated,
        )


@table(
    "A row for each kula item, from purchase to discard.",
    ITEM,
    KIND,
    Column("size", "VARCHAR", "small or large, at the last."),
    Column("source", "VARCHAR", "bought, start (in the position), or supplied (a gift stood)."),
    Column("first_holder", "VARCHAR", "Who bought it, or first had it."),
    Column("seq", "INTEGER", "The event at which it came into play; 0 for the position."),
    Column("turn", "INTEGER", "The turn in which it came into play."),
    Column("times_given", "INTEGER", "How often it changed hands."),
    Column("enhanced", "BOOLEAN", "Whether it was enhanced."),
    Column("last_holder", "VARCHAR", "Who had it last."),
    Column("discarded_seq", "INTEGER", "The rot that discarded it; null if it is still held."),
    Column("discarded_turn", "INTEGER", "The turn of that rot."),
)
def kula(result: Replay) -> Rows:
    journeys: dict[int, list[ItemStep]] = defaultdict(list)
    for step in result.state.journal.journeys():
        journeys[step.item.number].append(step)
    for number, journey in journeys.items():
        first, last, steps = journey[0], journey[-1], [step.step for step in journey]
        rotted = last.step == "rotted"
        yield (
            number,
            last.item.kind,
            last.item.size,
            first.step,
            first.holder,
            first.seq,
            first.turn,
            steps.count("given") + steps.count("returned"),
            "enhanced" in steps,
            last.holder,
            last.seq if rotted else None,
            last.turn if rotted else None,
        )


def _starting_places(result: Replay) -> list[Placing]:
    start = Counter({(row.player, row.track): row.amount for row in result.rows_of(0)})
    totals = [(start[name, "prestige"], start[name, "vp"]) for name in result.state.players]
    return placings(result.state.rules, totals)
