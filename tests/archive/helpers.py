"""Small logs whose totals are plain to see, and ways to compare archives."""

import time

import duckdb

from kula_log.tables import TABLES

BOARD = ("state", "markets", "hands")


def log(vp, game_id=None, above=""):
    """A game of three lines in which Ana has this many VP, after the lines `above`."""
    return f"{above}{f'id {game_id}' if game_id else '#'}\nplayers Ana, Ben\nadjust Ana +{vp} vp\n"


def rows(archive, query):
    return archive.sql(query).rows()


def scores(archive):
    """Ana's VP in each game, by the ledger, where a game loaded twice would show."""
    return sorted(vp for (vp,) in rows(archive, "SELECT sum(amount) FROM ledger GROUP BY game_id"))


def counts(report):
    return report.added, report.changed, report.removed, report.duplicated, report.broken


def tables(archive):
    with duckdb.connect() as db:
        db.execute(f"ATTACH '{archive.path}' AS a (READ_ONLY)")
        return {name: db.execute(f"FROM a.{name} ORDER BY ALL").fetchall() for name in TABLES}


def alter(archive, statements):
    """Change an archive as a stock client would."""
    with duckdb.connect(archive.path) as db:
        db.execute(statements)


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
