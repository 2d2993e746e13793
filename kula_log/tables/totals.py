"""Small tables of sums, so that a question about many games need not read the whole ledger."""

from typing import TYPE_CHECKING

from engine.journal import PAYMENTS
from engine.replay import Replay
from kula_log.analysis.measures import winning_seats
from kula_log.analysis.score_history import by_turn
from kula_log.tables.declaration import TURN, Column, Rows, derived, part
from kula_log.tables.events import events, ledger
from kula_log.tables.moves import deliveries

if TYPE_CHECKING:
    from polars import LazyFrame

_COUNTED = {
    "explores": "explore",
    "builds": "build",
    "enhancements": "enhance",
    "adjustments": "adjust",
    "gifts": "gift",
    "returns": "reciprocate",
    "deliveries": "deliver",
}


@derived(
    "The ledger added up: a row for each track, reason and label in a game.",
    Column("track", "VARCHAR", "prestige, vp, fish or shells."),
    Column("reason", "VARCHAR", "The scoring clause, buy, enhance, start, or the event's type."),
    Column("why", "VARCHAR", "The label of a stated change, if it has one."),
    Column("gained", "BIGINT", "The sum of the gains."),
    Column("lost", "BIGINT", "The sum of the payments and losses, as a positive number."),
    Column("times", "INTEGER", "The number of ledger rows."),
    sources=(ledger,),
)
def flows(ledger: "LazyFrame") -> "LazyFrame":
    from polars import col

    return (
        ledger.with_columns(gained=col("amount").clip(0), lost=(-col("amount")).clip(0))
        .group_by("game", "track", "reason", "why", maintain_order=True)
        .agg(col("gained", "lost").sum(), times=col("amount").len())
    )


@part(
    turn="INTEGER",
    deliveries_allowed="INTEGER",
    top_prestige="BIGINT",
    winner_rank="INTEGER",
    has_moves="BOOLEAN",
    has_amounts="BOOLEAN",
)
def turns(result: Replay) -> Rows:
    allowed = result.rules.deliveries_per_turn * len(result.players)
    winners = () if result.known.is_contradicted else winning_seats(result)
    with_unknown_amounts = set(map(result.turn_of, result.known.unknown_amounts))
    for end in by_turn(result):
        turn, top = end.turn, max(end.prestige) if end.is_known("prestige") else None
        rank = min([end.places[seat].rank for seat in winners], default=None)
        rank = rank if end.is_known() else None
        if turn in result.known.missed_turns:
            yield turn, allowed if turn else 0, None, None, False, False
        else:
            has_moves = result.known.has_moves
            has_amounts = has_moves and turn not in with_unknown_amounts
            yield turn, allowed if turn else 0, top, rank, has_moves, has_amounts


@derived(
    "A row for each turn of a game, with all its players added up."
    " What the log does not know is null: a score sheet's moves, and a missed turn.",
    TURN,
    Column("explores", "INTEGER", "Routes explored."),
    Column("builds", "INTEGER", "Pieces built, and kahuna moved."),
    Column("enhancements", "INTEGER", "Items enhanced."),
    Column("adjustments", "INTEGER", "Adjust lines, such as cashing in VP."),
    Column("gifts", "INTEGER", "Gifts, without returns."),
    Column("returns", "INTEGER", "Returns."),
    Column("deliveries", "INTEGER", "Deliveries made."),
    Column("deliveries_allowed", "INTEGER", "Deliveries that the rules allow; 0 in the opening."),
    Column("legs", "INTEGER", "Routes travelled by deliveries whose path was noted."),
    Column("own_legs", "INTEGER", "How many of those were the mover's."),
    Column("rival_legs", "INTEGER", "How many were a rival's."),
    Column("markets_added", "BIGINT", "Markets that came onto the board."),
    Column("markets_removed", "BIGINT", "Markets that left it."),
    Column("ledger_rows", "INTEGER", "Separate changes to a track, without the starting amounts."),
    Column("income", "BIGINT", "Fish and shells gained, without the starting amounts."),
    Column("spent_on_kula", "BIGINT", "Fish and shells paid to buy and enhance kula."),
    Column("spent_on_growth", "BIGINT", "Fish and shells paid to explore and build."),
    Column("top_prestige", "BIGINT", "The most prestige that anyone has at the turn's end."),
    Column("winner_rank", "INTEGER", "The winner's projected place then; null if not finished."),
    sources=(turns, events, deliveries, ledger),
)
def turn_totals(
    turns: "LazyFrame", events: "LazyFrame", deliveries: "LazyFrame", ledger: "LazyFrame"
) -> "LazyFrame":
    from polars import col, when

    turn, amount = ["game", "turn"], col("amount")
    resource = amount * col("track").is_in(["fish", "shells"])
    spent = (-resource).clip(0)
    to_add_up = (
        events.select(
            *turn,
            **{name: col("type") == kind for name, kind in _COUNTED.items()},
            markets_added=amount.cast(int).clip(0),
            markets_removed=(-amount).cast(int).clip(0),
        ),
        deliveries.select(*turn, "legs", "own_legs", "rival_legs"),
        ledger.filter(col("seq") > 0, col("reason") != "has").select(
            *turn,
            ledger_rows=1,
            income=resource.clip(0),
            spent_on_kula=spent * col("reason").is_in(PAYMENTS),
            spent_on_growth=spent * col("reason").is_in(["explore", "build"]),
        ),
    )
    for rows, known in zip(to_add_up, ("has_moves", "has_moves", "has_amounts"), strict=True):
        sums = [name for name in rows.collect_schema() if name not in turn]
        turns = turns.join(rows.group_by(turn).sum(), on=turn, how="left", maintain_order="left")
        turns = turns.with_columns(when(known).then(col(sums).fill_null(0)))
    return turns
