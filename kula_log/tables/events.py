"""The tables of what happened: events, points and standings."""

from itertools import chain, count, repeat

from msgspec.structs import astuple

from engine.events import EVENT_TYPES, Build, Deliver, End, Event, Market, Note
from engine.replay import Replay
from kula_log.analysis.standings import standings_by_turn
from kula_log.tables.declaration import PLAYER, SEQ, TURN, Column, Rows, table

_TYPE_NAMES = {kind: name for name, kind in EVENT_TYPES.items()}


@table(
    "A row for each applied event.",
    SEQ,
    TURN,
    Column("type", "VARCHAR", "explore, deliver, gift, reciprocate, enhance, rot and so on."),
    Column("player", "VARCHAR", "Who acted; null for rot, market, adjust, note and end."),
    Column("line", "INTEGER", "Its line in the game's file."),
    Column("time", "VARCHAR", "When it was recorded, if the log says."),
    Column("stood", "BOOLEAN", "Whether the log marks it as allowed by the table."),
    Column("island", "VARCHAR", "Where a delivery ends, or a market or kahuna is placed."),
    Column("colour", "VARCHAR", "The colour of a delivery or a market."),
    Column("amount", "INTEGER", "How many markets came, or left if negative."),
    Column("detail", "VARCHAR", "A note's text, an end's cause, the piece built, or kahuna move."),
)
def events(result: Replay) -> Rows:
    lines = chain(result.game.source.lines, repeat(None))
    rows: list[tuple[object, ...]] = []
    add = rows.append
    for seq, turn, event, line in zip(count(1), result.event_turns, result.events, lines):
        if type(event) is Market:
            at, colour, amount = event.at, event.colour, event.change
            add((seq, turn, "market", None, line, event.time, False, at, colour, amount, None))
        elif type(event) is Deliver:
            by, at, cargo = event.player, event.path[-1], event.colour
            add((seq, turn, "deliver", by, line, event.time, False, at, cargo, None, None))
        else:
            player, stood = getattr(event, "player", None), getattr(event, "stood", False)
            island, detail = getattr(event, "at", None), _detail(event)
            name, time = _TYPE_NAMES[type(event)], event.time
            add((seq, turn, name, player, line, time, stood, island, None, None, detail))
    return rows


@table(
    "A row for each change to a track. Every total is a sum of these.",
    SEQ,
    TURN,
    PLAYER,
    Column("track", "VARCHAR", "prestige, vp, fish or shells."),
    Column("amount", "BIGINT", "The change; never 0."),
    Column("reason", "VARCHAR", "The scoring clause, buy, enhance, start, or the event's type."),
    Column("why", "VARCHAR", "The label of a stated change, if it has one."),
    Column("counterparty", "VARCHAR", "The other player, on the prestige and VP of an exchange."),
)
def ledger(result: Replay) -> Rows:
    return map(astuple, result.ledger)


@table(
    "A row for each player at the end of each turn.",
    TURN,
    PLAYER,
    Column("prestige", "BIGINT", "Prestige so far."),
    Column("vp", "BIGINT", "Victory points so far, before the multiplier."),
    Column("fish", "BIGINT", "The balance of fish; null if resources are not tracked."),
    Column("shells", "BIGINT", "The balance of shells; null if resources are not tracked."),
    Column("projected_score", "BIGINT", "The score if the game ended here."),
    Column("rank", "INTEGER", "The place if the game ended here, from 1; ties share a place."),
    Column("eliminated", "BOOLEAN", "Whether they would be eliminated if the game ended here."),
)
def standings(result: Replay) -> Rows:
    return map(astuple, chain.from_iterable(standings_by_turn(result)))


def _detail(event: Event) -> str | None:
    if type(event) is Build:
        return "kahuna move" if event.leaving else event.piece
    if type(event) is Note:
        return event.text
    return event.cause if type(event) is End else None
