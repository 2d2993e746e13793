"""Replays as tables. Table and column names are part of the public interface."""

from kula_log.tables import events, games, moves, on_request, people, totals
from kula_log.tables.declaration import AnyTable

TABLES: dict[str, AnyTable] = {
    table.name: table
    for table in (
        games.games,
        games.players,
        events.events,
        events.ledger,
        moves.gifts,
        events.standings,
        moves.kula,
        moves.routes,
        moves.deliveries,
        moves.legs,
        totals.flows,
        totals.turn_totals,
        games.measures,
        games.track_measures,
        games.settings,
        games.tags,
        people.player_tags,
        games.problems,
        games.hints,
    )
}
# Too large or too slow to store. A query works them out, and `frames` gives them only by name.
ON_REQUEST: dict[str, AnyTable] = {
    table.name: table for table in (*on_request.BOARD_VIEWS, *on_request.REVIEW_TABLES)
}
ALL_TABLES: dict[str, AnyTable] = TABLES | ON_REQUEST
