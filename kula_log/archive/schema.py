"""What an archive holds: the public tables, and the bookkeeping that keeps them up to date.

DuckDB takes far longer to store text than numbers. So a large table's rows have the game's number
for its id, and one number, the label, for each combination of the words that recur in it. A view
with the table's name puts the text back.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from importlib.resources import files
from typing import Final

from duckdb import DuckDBPyConnection
from msgspec import Struct

from kula_log.archive.sql_literals import literal
from kula_log.tables import TABLES
from kula_log.tables.declaration import AnyTable, Column
from kula_log.tables.on_request import BOARD_VIEWS, item_changes, piece_changes

# Words go in a label only where their combinations stay few. A path's islands would not.
# Each distinct note does make a label, but notes are rare and their column is costly when empty.
_LABELLED: Final[dict[str, tuple[str, ...]]] = {
    "events": ("type", "player", "stood", "island", "colour", "amount", "detail"),
    "ledger": ("player", "track", "reason", "why", "counterparty"),
    "flows": ("track", "reason", "why"),
    "settings": ("scope", "setting", "value", "number"),
    "item_changes": ("player", "kind", "size", "stale"),
    **dict.fromkeys(("gifts", "standings", "kula", "routes", "deliveries", "legs"), ()),
    **dict.fromkeys(("turn_totals", "piece_changes"), ()),
}
_GAME: Final = Column("game", "INTEGER", "The game's number in bookkeeping.indexed.")
_LABEL: Final = Column("label", "INTEGER", "The number of a combination of words.")


class Storage(Struct, frozen=True):
    """Where one table's rows go. Unless it is `numbered`, that is a plain table of its name."""

    table: AnyTable
    name: str  # as a query knows it
    numbered: bool
    words: tuple[str, ...]  # the columns for which a label stands

    @property
    def rows(self) -> str:
        return f"bookkeeping.{self.table.name}_rows" if self.numbered else self.name

    @property
    def labels(self) -> str:
        return f"bookkeeping.{self.table.name}_labels"

    def tables(self) -> Iterator[str]:
        """Yield the statements that create the empty tables."""
        columns = self.table.columns
        if not self.numbered:
            yield create_table(self.name, self.table.comment, columns)
            return
        own = [column for column in columns[1:] if column.name not in self.words]
        keys = (_GAME, _LABEL) if self.words else (_GAME,)
        yield create_table(self.rows, f"The rows behind {self.name}.", [*keys, *own])
        if self.words:
            words = [column for name in self.words for column in columns if column.name == name]
            yield create_table(self.labels, f"The words behind {self.name}.", [_LABEL, *words])

    def view(self, in_order: bool) -> str:
        """Return the statements that create the view of a numbered table."""
        names = ", ".join(f'"{column.name}"' for column in self.table.columns)
        return (
            f"CREATE OR REPLACE VIEW {self.name} AS SELECT {names} FROM {self.rows} AS stored"
            " JOIN bookkeeping.indexed USING (game)"
            + (f" JOIN {self.labels} USING (label)" if self.words else "")
            + (" ORDER BY stored.rowid;" if in_order else ";")
            + _comments("VIEW", self.name, self.table.comment, self.table.columns)
        )


STORED: Final = tuple(
    Storage(table, schema + table.name, table.name in _LABELLED, _LABELLED.get(table.name, ()))
    for schema, tables in (
        ("", TABLES.values()),
        ("bookkeeping.", (piece_changes, item_changes)),
    )
    for table in tables
)


@cache
def creation() -> str:
    """Return the statements that create every table and view, empty."""
    return "".join(
        [
            *(statement for each in STORED for statement in each.tables()),
            numbered_views(in_order=True),
            files("kula_log.archive").joinpath("board_views.sql").read_text("utf-8"),
            *(_comments("VIEW", each.name, each.comment, each.columns) for each in BOARD_VIEWS),
        ]
    )


def numbered_views(*, in_order: bool) -> str:
    return "".join(each.view(in_order) for each in STORED if each.numbered)


def create_table(name: str, comment: str, columns: Iterable[Column]) -> str:
    types = ", ".join(f'"{column.name}" {column.type}' for column in columns)
    return f"CREATE OR REPLACE TABLE {name} ({types});" + _comments("TABLE", name, comment, columns)


def _comments(kind: str, name: str, comment: str, columns: Iterable[Column]) -> str:
    return f"COMMENT ON {kind} {name} IS {literal(comment)};" + "".join(
        f'COMMENT ON COLUMN {name}."{column.name}" IS {literal(column.comment)};'
        for column in columns
        if column.comment
    )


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
    declared = blake2b(creation().encode(), digest_size=6).hexdigest()
    return f"{version(APPLICATION)} {declared}"


def create(db: DuckDBPyConnection) -> None:
    db.execute("CREATE SCHEMA bookkeeping")
    db.execute("".join(map(_bookkeeping_table, _BOOKKEEPING)))
    db.execute(
        "INSERT INTO bookkeeping.about VALUES (?, ?, ?, 0)", [APPLICATION, VERSION, edition()]
    )
    db.execute(creation())


def is_outdated(db: DuckDBPyConnection) -> bool:
    recorded = db.execute("SELECT schema_version, edition FROM bookkeeping.about").fetchone()
    return recorded != (VERSION, edition())


def upgrade(db: DuckDBPyConnection) -> None:
    """Empty the tables into today's layout. Indexing refills them from the stored logs."""
    ours = [each.name for each in STORED] + [each.name for each in BOARD_VIEWS]
    for kind, name, is_ours in db.execute(_IN_THE_WAY, [ours]).fetchall():
        db.execute(f"DROP {kind} {name}" if is_ours else f"ALTER {kind} {name} RENAME TO my_{name}")
    db.execute(_bookkeeping_table("indexed") + creation())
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
        db.execute(numbered_views(in_order=small))


def drop_unused_labels(db: DuckDBPyConnection) -> None:
    for each in STORED:
        if each.words:
            used = f"SELECT DISTINCT label FROM {each.rows}"
            db.execute(f"DELETE FROM {each.labels} WHERE label NOT IN ({used})")


def _bookkeeping_table(name: str) -> str:
    return create_table(f"bookkeeping.{name}", *_BOOKKEEPING[name])
