"""How a table is declared. Polars schemas, DuckDB tables and the docs all come from this."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from engine.replay import Replay

if TYPE_CHECKING:
    from polars import LazyFrame

SqlType = Literal["VARCHAR", "INTEGER", "BIGINT", "DOUBLE", "BOOLEAN", "DATE", "BLOB"]
Rows = Iterable[tuple[Any, ...]]


class Column(Struct, frozen=True):
    name: str
    type: SqlType
    comment: str


GAME_ID = Column("game_id", "VARCHAR", "The header's id, or else a hash of the game's content.")
SEQ = Column("seq", "INTEGER", "The event's number in its game, from 1; 0 is the header.")
TURN = Column("turn", "INTEGER", "The turn; 0 is the opening.")
PLAYER = Column("player", "VARCHAR", "The player's name.")


class TableDefinition(Struct, frozen=True):
    """`rows` yields a game's tuples in the order of `columns`, without the leading `game_id`."""

    name: str
    comment: str
    columns: tuple[Column, ...]
    rows: Callable[[Replay], Rows]


class DerivedTable(Struct, frozen=True):
    """A table that Polars joins or adds up from others, for many games at once.

    `derive` takes a frame for each of `sources`. In those and in its result, a number in the
    column `game` stands in for `game_id`.
    """

    name: str
    comment: str
    columns: tuple[Column, ...]
    sources: tuple["TableDefinition | DerivedTable", ...]
    derive: Callable[..., "LazyFrame"]


AnyTable = TableDefinition | DerivedTable


def table(comment: str, *columns: Column) -> Callable[[Callable[[Replay], Rows]], TableDefinition]:
    """Declare a table, named after the function that yields its rows."""
    return lambda rows: TableDefinition(rows.__name__, comment, (GAME_ID, *columns), rows)


def part(**types: SqlType) -> Callable[[Callable[[Replay], Rows]], TableDefinition]:
    """Declare rows that only other tables are made from."""
    return table("", *(Column(name, kind, "") for name, kind in types.items()))


def derived(
    comment: str, *columns: Column, sources: tuple[AnyTable, ...]
) -> Callable[[Callable[..., "LazyFrame"]], DerivedTable]:
    """Declare a table, named after the function that derives it."""
    return lambda of: DerivedTable(of.__name__, comment, (GAME_ID, *columns), sources, of)
