"""Small tables of sums, so that a question about many games need not read the whole ledger."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise
from operator import attrgetter

from engine.events import Adjust, Build, Enhance, Explore, Market
from engine.replay import Replay
from kula_log.analysis.standings import standings_by_turn
from kula_log.tables.sorting import events_of
from kula_log.tables.table import TURN, Column, Rows, table
from kula_log.tables.voyages import trips

_TURN_OF = attrgetter("turn")


@table(
    "The ledger added up: a row for each track, reason and label in a game.",
    Column("track", "VARCHAR", "prestige, vp, fish or shells."),
    Column("reason", "VARCHAR", "The scoring clause, buy, enhance, start, or the event's type."),
    Column("why", "VARCHAR", "The label of a stated change, if it has one."),
    Column("gained", "BIGINT", "The sum of the gains."),
    Column("lost", "BIGINT", "The sum of the payments and losses, as a positive number."),
    Column("times", "INTEGER", "The number of ledger rows."),
)
def flows(result: Replay) -> Rows:
    amounts: dict[tuple[str, str, str | None], list[int]] = defaultdict(list)
    for row in result.ledger:
        amounts[row.track, row.reason, row.why].append(row.amount)
    for (track, reason, why), changes in amounts.items():
        net, moved = sum(changes), sum(map(abs, changes))
        yield track, reason, why, (moved + net) // 2, (moved - net) // 2, len(changes)


@table(
    "A row for each turn of a game, with all its players added up.",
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
)
def turn_totals(result: Replay) -> Rows:
    samples = standings_by_turn(result)
    if not samples:
        return
    # Events can follow the last turn of play: a market or an adjustment after its rot.
    size = result.turn_of(len(result.events)) + 1 - (first := result.turn_of(0))
    columns = zip(
        *_actions(result, first, size),
        *_voyages(result, first, size),
        *_markets(result, first, size),
        *_resources(result, first, size),
        strict=True,
    )
    winners = result.winners
    for sample, totals in zip(samples, columns, strict=False):
        yield (
            sample[0].turn,
            *totals,
            max([standing.prestige for standing in sample]),
            min([each.rank for each in sample if each.player in winners]) if winners else None,
        )


def _actions(result: Replay, first: int, size: int) -> list[list[int]]:
    columns = []
    for kind in (Explore, Build, Enhance, Adjust):
        columns.append(counts := [0] * size)
        for _, turn, _ in events_of(result, kind):
            counts[turn - first] += 1
    gifts, returns = [0] * size, [0] * size
    for gift in result.state.journal.gifts:
        (gifts if gift.answers is None else returns)[gift.turn - first] += 1
    return [*columns, gifts, returns]


def _voyages(result: Replay, first: int, size: int) -> list[list[int]]:
    made, legs, own, rival = ([0] * size for _ in range(4))
    for trip in trips(result):
        index = trip.turn - first
        made[index] += 1
        legs[index] += len(trip.owners)
        own[index] += trip.own_legs
        rival[index] += trip.rival_legs
    allowed = result.state.rules.deliveries_per_turn * len(result.state.players)
    return [made, [allowed if first + index else 0 for index in range(size)], legs, own, rival]


def _markets(result: Replay, first: int, size: int) -> list[list[int]]:
    added, removed = [0] * size, [0] * size
    for _, turn, market in events_of(result, Market):
        (added if market.change > 0 else removed)[turn - first] += abs(market.change)
    return [added, removed]


def _resources(result: Replay, first: int, size: int) -> list[list[int]]:
    income, kula, growth = ([0] * size for _ in range(3))
    spent_on = {"buy": kula, "enhance": kula, "explore": growth, "build": growth}
    played = result.ledger[len(result.rows_of(0)) :]
    for row in [row for row in played if row.track in {"fish", "shells"}]:
        if row.amount > 0:
            income[row.turn - first] += row.amount
        elif row.reason in spent_on:
            spent_on[row.reason][row.turn - first] -= row.amount
    starts = [bisect_left(played, first + index, key=_TURN_OF) for index in range(size + 1)]
    return [[stop - start for start, stop in pairwise(starts)], income, kula, growth]
