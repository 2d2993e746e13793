"""Replays as tables. Table and column names are part of the public interface."""

from kula_log.tables import exchanges, play, results, totals, voyages
from kula_log.tables.table import AnyTable

TABLES: dict[str, AnyTable] = {
    table.name: table
    for table in (
        results.games,
        results.players,
        play.events,
        play.ledger,
        exchanges.gifts,
        play.standings,
        exchanges.kula,
        voyages.routes,
        voyages.deliveries,
        voyages.legs,
        totals.flows,
        totals.turn_totals,
        results.measures,
        results.track_measures,
        results.settings,
        results.tags,
        results.problems,
    )
}
