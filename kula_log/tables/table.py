"""How a table is declared. Polars schemas, DuckDB tables and the docs all come from this."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from msgspec import Struct

from engine.replay import Replay

SqlType = Literal["VARCHAR", "INTEGER", "BIGINT", "DOUBLE", "BOOLEAN", "DATE"]
Rows = Iterable[tuple[Any, ...]]


class Column(Struct, frozen=True):
    name: str
    type: SqlType
    comment: str


GAME_ID = Column("game_id", "VARCHAR", "The header's id, or else a hash of the game's content.")
SEQ = Column("seq", "INTEGER", "The event's number in its game, from 1; 0 is the header.")
TURN = Column("turn", "INTEGER", "The turn; 0 is the opening.")
PLAYER = Column("player", "VARCHAR", "The player's name.")


class Table(Struct, frozen=True):
    """`rows` yields a game's tuples in the order of `columns`, without the leading `game_id`."""

    name: str
    comment: str
    columns: tuple[Column, ...]
    rows: Callable[[Replay], Rows]


def table(comment: str, *columns: Column) -> Callable[[Callable[[Replay], Rows]], Table]:
    """Declare a table, named after the function that yields its rows."""
    return lambda rows: Table(rows.__name__, comment, (GAME_ID, *columns), rows)
