"""What an archive holds: the public tables, and the bookkeeping that keeps them up to date."""

from collections.abc import Iterable
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from typing import Final

from duckdb import DuckDBPyConnection

from kula_log.archive.sql_literals import literal
from kula_log.tables import TABLES

APPLICATION: Final = "kula-log"
# Raise this when an earlier release could not read the bookkeeping, and migrate in `upgrade`.
# A change to the public tables needs nothing, since `edition` notices it.
VERSION: Final = 1

_Columns = Iterable[tuple[str, str, str]]
_FILE: Final = ("file", "BLOB", "The file's full path, as the system spells it.")
_PATH: Final = ("path", "VARCHAR", "That path as text.")
_DIGEST: Final = ("digest", "VARCHAR", "A hash of the game's content, the same in every format.")
_BOOKKEEPING: Final[dict[str, tuple[str, _Columns]]] = {
    "about": (
        "One row, which marks this file as an archive.",
        (
            ("application", "VARCHAR", "kula-log."),
            ("schema_version", "INTEGER", "The version of the archive's layout."),
            ("edition", "VARCHAR", "The release and the table declarations that filled it."),
            ("waste", "BIGINT", "Games and copies deleted since the file was last compacted."),
        ),
    ),
    "files": (
        "A row for each file that has been indexed, and each folder that could not be listed.",
        (
            _FILE,
            _PATH,
            ("stamp", "VARCHAR", "Its size, times and inode when read; null to read it again."),
            ("problem", "VARCHAR", "Why it could not be read, if it could not."),
        ),
    ),
    "copies": (
        "A row for each game in each file, duplicates included.",
        (
            ("mark", "VARCHAR", "A hash of its text and its place, which names this copy."),
            _FILE,
            _PATH,
            ("number", "INTEGER", "Its place among the file's games, from 1."),
            ("line", "INTEGER", "The line on which it begins."),
            ("game_id", "VARCHAR", "The game that it is a copy of."),
            _DIGEST,
            ("broken", "BOOLEAN", "Whether it has an error."),
            ("log", "BLOB", "In zlib: a line of JSON with its place, then its JSON Lines."),
        ),
    ),
    "indexed": (
        "A row for each game, naming the copy from which the public tables were filled.",
        (("game_id", "VARCHAR", "The game."), ("mark", "VARCHAR", "The copy."), _DIGEST),
    ),
}


@cache
def edition() -> str:
    """Name what fills the tables. Another release may score differently, so it counts too."""
    declared = blake2b(_public_tables().encode(), digest_size=6).hexdigest()
    return f"{version(APPLICATION)} {declared}"


def create(db: DuckDBPyConnection) -> None:
    db.execute("CREATE SCHEMA bookkeeping")
    for name, (comment, columns) in _BOOKKEEPING.items():
        db.execute(_declare(f"bookkeeping.{name}", comment, columns))
    db.execute(
        "INSERT INTO bookkeeping.about VALUES (?, ?, ?, 0)", [APPLICATION, VERSION, edition()]
    )
    db.execute(_public_tables())


def is_outdated(db: DuckDBPyConnection) -> bool:
    recorded = db.execute("SELECT schema_version, edition FROM bookkeeping.about").fetchone()
    return recorded != (VERSION, edition())


def upgrade(db: DuckDBPyConnection) -> None:
    """Empty the public tables into today's layout. Indexing refills them from the stored logs."""
    db.execute(_public_tables())
    db.execute(
        "UPDATE bookkeeping.about SET schema_version = ?, edition = ?,"
        " waste = waste + (SELECT count(*) FROM bookkeeping.copies)",
        [VERSION, edition()],
    )
    db.execute("DELETE FROM bookkeeping.indexed; UPDATE bookkeeping.files SET stamp = NULL")


def _public_tables() -> str:
    return "".join(
        _declare(table.name, table.comment, [(c.name, c.type, c.comment) for c in table.columns])
        for table in TABLES.values()
    )


def _declare(table: str, comment: str, columns: _Columns) -> str:
    types = ", ".join(f'"{name}" {kind}' for name, kind, _ in columns)
    return (
        f"CREATE OR REPLACE TABLE {table} ({types});COMMENT ON TABLE {table} IS {literal(comment)};"
    ) + "".join(
        f'COMMENT ON COLUMN {table}."{name}" IS {literal(text)};' for name, _, text in columns
    )
