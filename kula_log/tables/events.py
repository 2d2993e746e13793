"""The tables of what happened: events, points and standings."""

from itertools import chain, count, repeat

from msgspec.structs import astuple, replace

from engine.events import EVENT_TYPES, TRACKS, Build, Deliver, End, Event, Market, Note
from engine.replay import Replay
from kula_log.analysis.score_history import by_turn, last_turn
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
    for seq, turn, event, line in zip(count(1), _event_turns(result), result.events, lines):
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
    rows, last = result.ledger, last_turn(result)
    if rows and rows[-1].turn > last:
        rows = [replace(row, turn=min(row.turn, last)) for row in rows]
    return map(astuple, rows)


@table(
    "A row for each player at the end of each turn."
    " What a gap leaves unknown is null, until the log restates it.",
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
    unknown = [None] * len(result.names)
    for end in by_turn(result):
        resources = (end.fish, end.shells) if result.tracks_resources else (unknown, unknown)
        seats = zip(result.names, end.places, end.prestige, end.vp, *resources, strict=True)
        for seat, (name, place, *totals) in enumerate(seats):
            if end.unsure:
                tracks = zip(TRACKS, totals, strict=True)
                totals = [total if end.is_known(track, seat) else None for track, total in tracks]
            score = place.score if end.is_known("score", seat) else None
            rank = (place.rank, place.eliminated) if end.is_known() else (None, None)
            yield end.turn, name, *totals, score, *rank


def _event_turns(result: Replay) -> list[int]:
    """Return each event's turn. What is booked after a game's last rot is in its last turn."""
    turns, booked = result.event_turns, result.ledger[-1].seq if result.ledger else 0
    last = last_turn(result)
    if not booked or turns[booked - 1] <= last:
        return turns
    return [min(turn, last) for turn in turns[:booked]] + turns[booked:]


def _detail(event: Event) -> str | None:
    if type(event) is Build:
        return "kahuna move" if event.leaving else event.piece
    if type(event) is Note:
        return event.text
    return event.cause if type(event) is End else None
