"""What an archive holds: the public tables, and the bookkeeping that keeps them up to date."""

from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from typing import Final

from duckdb import DuckDBPyConnection

from kula_log.archive import layout
from kula_log.tables.declaration import Column

APPLICATION: Final = "kula-log"
# Raise this when an earlier release could not read the bookkeeping, and migrate in `upgrade`.
# A change to the public tables needs nothing, since `edition` notices it.
VERSION: Final = 2
# Up to this many games, the views keep the order of the logs. More would make a query slow.
MOST_IN_ORDER: Final = 500

_FILE: Final = Column("file", "BLOB", "The file's full path, as the system spells it.")
_PATH: Final = Column("path", "VARCHAR", "That path as text.")
_DIGEST: Final = Column(
    "digest", "VARCHAR", "A hash of the game's content, the same in every format."
)
_BOOKKEEPING: Final[dict[str, tuple[str, tuple[Column, ...]]]] = {
    "about": (
        "One row, which marks this file as an archive.",
        (
            Column("application", "VARCHAR", "kula-log."),
            Column("schema_version", "INTEGER", "The version of the archive's layout."),
            Column("edition", "VARCHAR", "The release and the table declarations that filled it."),
            Column(
                "waste", "BIGINT", "Games and copies deleted since the file was last compacted."
            ),
        ),
    ),
    "files": (
        "A row for each file that has been indexed, and each folder that could not be listed.",
        (
            _FILE,
            _PATH,
            Column(
                "stamp", "VARCHAR", "Its size, times and inode when read; null to read it again."
            ),
            Column("problem", "VARCHAR", "Why it could not be read, if it could not."),
        ),
    ),
    "copies": (
        "A row for each game in each file, duplicates included.",
        (
            Column("mark", "VARCHAR", "A hash of its text and its place, which names this copy."),
            _FILE,
            _PATH,
            Column("number", "INTEGER", "Its place among the file's games, from 1."),
            Column("line", "INTEGER", "The line on which it begins."),
            Column("game_id", "VARCHAR", "The game that it is a copy of."),
            _DIGEST,
            Column("broken", "BOOLEAN", "Whether it has an error."),
            Column(
                "log", "BLOB", "Compressed: a line of JSON with its place, then its JSON Lines."
            ),
        ),
    ),
    "indexed": (
        "A row for each game, naming the copy from which the public tables were filled.",
        (
            Column("game_id", "VARCHAR", "The game."),
            Column("mark", "VARCHAR", "The copy."),
            _DIGEST,
            Column("game", "INTEGER", "The number that stands for the game in the stored rows."),
        ),
    ),
}

# What has a name that today's layout needs. Ours all have comments; the rest are the user's own.
_IN_THE_WAY: Final = """
    SELECT kind, name, comment IS NOT NULL FROM (
        SELECT 'TABLE' AS kind, table_name AS name, * FROM duckdb_tables()
        UNION ALL BY NAME SELECT 'VIEW' AS kind, view_name AS name, * FROM duckdb_views()
    )
    WHERE database_name = current_database() AND schema_name = 'main' AND lower(name) IN ?
"""


@cache
def edition() -> str:
    """Name what fills the tables. Another release may score differently, so it counts too."""
    declared = blake2b(layout.creation().encode(), digest_size=6).hexdigest()
    return f"{version(APPLICATION)} {declared}"


def create(db: DuckDBPyConnection) -> None:
    db.execute("CREATE SCHEMA bookkeeping")
    db.execute("".join(map(_bookkeeping_table, _BOOKKEEPING)))
    db.execute(
        "INSERT INTO bookkeeping.about VALUES (?, ?, ?, 0)", [APPLICATION, VERSION, edition()]
    )
    db.execute(layout.creation())


def is_outdated(db: DuckDBPyConnection) -> bool:
    recorded = db.execute("SELECT schema_version, edition FROM bookkeeping.about").fetchone()
    return recorded != (VERSION, edition())


def upgrade(db: DuckDBPyConnection) -> None:
    """Empty the tables into today's layout. Indexing refills them from the stored logs."""
    ours = [each.name for each in layout.STORED] + [each.name for each in layout.BOARD_VIEWS]
    for kind, name, is_ours in db.execute(_IN_THE_WAY, [ours]).fetchall():
        db.execute(f"DROP {kind} {name}" if is_ours else f"ALTER {kind} {name} RENAME TO my_{name}")
    db.execute(_bookkeeping_table("indexed") + layout.creation())
    db.execute(
        "UPDATE bookkeeping.about SET schema_version = ?, edition = ?,"
        " waste = waste + (SELECT count(*) FROM bookkeeping.copies)",
        [VERSION, edition()],
    )
    db.execute("UPDATE bookkeeping.files SET stamp = NULL")


def keep_order_if_small(db: DuckDBPyConnection) -> None:
    """Have the views give rows in the order of the logs, which their joins would otherwise lose."""
    ((small, in_order),) = db.execute(
        "SELECT (SELECT count(*) <= ? FROM bookkeeping.indexed), contains(sql, 'ORDER BY')"
        " FROM duckdb_views() WHERE (database_name, schema_name, view_name)"
        " = (current_database(), 'main', 'events')",
        [MOST_IN_ORDER],
    ).fetchall()
    if small != in_order:
        db.execute(layout.numbered_views(in_order=small))


def drop_unused_labels(db: DuckDBPyConnection) -> None:
    for each in layout.STORED:
        if each.words:
            used = f"SELECT DISTINCT label FROM {each.rows}"
            db.execute(f"DELETE FROM {each.labels} WHERE label NOT IN ({used})")


def _bookkeeping_table(name: str) -> str:
    return layout.create_table(f"bookkeeping.{name}", *_BOOKKEEPING[name])
