"""The review's tables, as views that review a stored game only when a query reaches it.

DuckDB applies a condition on `game_id` before it calls the function that gives a game's rows, so a
query about one game reviews that game alone. It narrows the ids by a join only where it sees fit,
so each view also has a macro of its name, which reviews exactly the games that it is given.
"""

import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final

from duckdb import DuckDBPyConnection
from duckdb.func import ARROW

from engine.problems import KulaError
from engine.replay import replay
from kula_log.archive.stored_logs import stored_logs, unpack
from kula_log.tables.declaration import TableDefinition
from kula_log.tables.on_request import REVIEW_TABLES

# Fewer than the 2,048 ids that DuckDB hands over at once, so that no work precedes a refusal.
MOST_GAMES: Final = 1_000
_WORTH_SAYING: Final = 100  # games
# Each id once. The planner takes the range for thousands of rows, and so reads the other side of a
# join first, which lets it narrow the ids.
_IDS: Final = "archive.bookkeeping.indexed, range(10000) WHERE range::VARCHAR LIKE '0%'"


class TooManyGamesError(KulaError):
    """A query would review more than `MOST_GAMES`."""


class ReviewViews:
    """The views of one query. `tell` hears once if there is a long wait ahead."""

    def __init__(self, seconds: float | None, tell: Callable[[str], None] | None) -> None:
        self._seconds = seconds
        self._tell = tell
        self._started = time.monotonic()
        self._stopped = False
        self._failure: Exception | None = None
        self._lock = threading.Lock()  # DuckDB calls from several threads
        self._rows: dict[str, dict[str, Any]] = {table.name: {} for table in REVIEW_TABLES}

    @contextmanager
    def created_for(self, db: DuckDBPyConnection, query: str) -> Iterator[None]:
        """Create the views that the query names, and raise their failures as they were raised."""
        for table in REVIEW_TABLES:
            if re.search(rf"(?i)\b{table.name}\b", query):
                self._create(db, table)
        try:
            yield
        except Exception as error:
            raise self._failure or error from None

    def close(self) -> None:
        """Give up after the game in hand. DuckDB's own interrupt does not reach into Python."""
        self._stopped = True

    def _create(self, db: DuckDBPyConnection, table: TableDefinition) -> None:
        fields = ", ".join(f'"{column.name}" {column.type}' for column in table.columns[1:])
        kind = db.sql(f"SELECT NULL::STRUCT({fields})[]").to_arrow_table().schema[0].type
        logs = db.cursor().execute("USE archive")

        def rows_of(ids: Any) -> Any:
            with self._lock:
                try:
                    return self._reviewed(table, kind, logs, ids.to_pylist())
                except Exception as error:
                    self._failure = self._failure or error
                    raise

        name = f"review_{table.name}"
        db.create_function(name, rows_of, ["VARCHAR"], f"STRUCT({fields})[]", type=ARROW)
        db.execute(
            f"CREATE TEMP VIEW {table.name} AS SELECT game_id,"
            f" unnest({name}(game_id), max_depth := 2) FROM {_IDS};"
            f"CREATE TEMP MACRO {table.name}(id) AS TABLE SELECT unnest({name}(id), max_depth := 2)"
        )

    def _reviewed(
        self, table: TableDefinition, kind: Any, logs: DuckDBPyConnection, ids: Sequence[str]
    ) -> Any:
        import pyarrow as pa

        known = self._rows[table.name]
        new = set(ids) - known.keys()
        if (games := len(known) + len(new)) > MOST_GAMES:
            raise _too_many(table)
        if games >= _WORTH_SAYING and self._tell:
            self._tell(f"Reviewing at least {games:,} games for {table.name}. This takes a while.")
            self._tell = None
        for game_id, log in stored_logs(logs, new).items() if new else ():
            self._require_time()
            known[game_id] = pa.array([list(table.rows(replay(unpack(log))))], kind)
        none = pa.array([[]], kind)
        return pa.concat_arrays([known.get(game_id, none) for game_id in ids])

    def _require_time(self) -> None:
        if self._stopped or self._failure:
            raise InterruptedError
        if self._seconds is not None and time.monotonic() - self._started > self._seconds:
            raise TimeoutError


def _too_many(table: TableDefinition) -> TooManyGamesError:
    return TooManyGamesError(
        f"The table {table.name} is computed on request, and this query would review over"
        f" {MOST_GAMES:,} games. Choose the games first, as in:\n"
        f"FROM (FROM games WHERE origin = 'table' LIMIT 20), {table.name}(game_id)"
    )
