"""How each table is stored.

DuckDB takes far longer to store text than numbers. So a large table's rows have the game's number
for its id, and one number, the label, for each combination of the words that recur in it. A view
with the table's name puts the text back.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Final

from msgspec import Struct

from kula_log.archive.sql_literals import literal
from kula_log.tables import TABLES, board
from kula_log.tables.declaration import AnyTable, Column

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
BOARD_VIEWS: Final = (board.hands, board.markets, board.state)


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
        ("bookkeeping.", (board.piece_changes, board.item_changes)),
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
