"""Running a user's SQL, and handing its result over as Polars frames."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, TypeVar

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from engine.problems import KulaError
from kula_log.archive import schema
from kula_log.archive.connections import reading
from kula_log.archive.review_views import ReviewViews, TooManyGamesError
from kula_log.archive.sql_literals import identifier
from kula_log.support.text import distinct_names

if TYPE_CHECKING:
    import polars as pl

    from kula_log.archive.own_tables import OwnTable

Parameters = Sequence[Any] | Mapping[str, Any] | None
_T = TypeVar("_T")

_PART_ROWS: Final = 65_536
# For a clear message only: it is the sealed connection that stops a query doing harm.
_READING: Final = {"SELECT", "EXPLAIN", "PRAGMA", "CALL", "MULTI"}  # a PIVOT is a MULTI
_READ_ONLY: Final = "SQL here only reads the archive. To change a game, edit its log and index it."
_UNKNOWN_NAME: Final = duckdb.CatalogException, duckdb.BinderException
# Types that Polars lacks or would garble. They arrive as text.
_EXOTIC: Final = re.compile(r"\b(INTERVAL|BIT|BIGNUM|UNION|VARIANT|GEOMETRY|TIME WITH|UHUGEINT)\b")


class QueryError(KulaError):
    """A query that is wrong, not allowed, too slow or too large."""


def whole(parts: Iterable["pl.DataFrame"]) -> "pl.DataFrame":
    import polars as pl

    return pl.concat(parts, how="vertical_relaxed")


def parts(
    archive: Path,
    query: str,
    parameters: Parameters,
    *,
    seconds: float | None,
    limit: int | None = None,
    own: Sequence["OwnTable"] = (),
    check: Callable[[], None] | None = None,
    tell: Callable[[str], None] | None = None,
) -> Iterator["pl.DataFrame"]:
    """Yield a result a part at a time. An empty result has one part, which gives its columns.

    `check` is called several times a second, and stops the query by raising. `tell` hears of a
    long wait ahead.
    """
    reviews = ReviewViews(seconds, tell)
    with (
        reading(archive, seconds=seconds) as db,
        _explained(db, seconds, own),
        reviews.created_for(db, query),
    ):

        def interruptibly(work: Callable[[], _T]) -> _T:
            return _interruptibly(work, check, stops=(reviews.close, db.interrupt))

        query = _only_statement(db, query)
        if own:
            from kula_log.archive.own_tables import add_tables

            interruptibly(lambda: add_tables(db, own))
        with _numbered_as_typed(query, query.strip()):
            result = interruptibly(lambda: _run(db, query, parameters))
        names = distinct_names(result.columns)  # a join may repeat some
        result = _without_exotic_types(result if limit is None else result.limit(limit))
        with (
            _numbered_as_typed(query, result.sql_query()),
            closing(interruptibly(lambda: result.to_arrow_reader(_PART_ROWS))) as reader,
            closing(reviews),  # first, or closing the reader would wait for them
        ):
            empty = True
            while (batch := interruptibly(lambda: next(reader, None))) is not None:
                empty = False
                yield _frame(batch.rename_columns(names))
            if empty:
                yield _frame(reader.schema.empty_table().rename_columns(names))


def split(archive: Path, script: str) -> list[str]:
    """Return the queries in a script, refusing it whole if any would write."""
    if ";" not in script.strip().rstrip(";"):
        return [script]
    with reading(archive) as db, _explained(db, None):
        return _statements(db, script)


def _statements(db: DuckDBPyConnection, script: str) -> list[str]:
    if re.search("[\0\ud800-\udfff]", script):
        raise QueryError("The query has bytes that are not text. Save it as UTF-8.")
    statements = db.extract_statements(script)
    if not statements:
        raise QueryError("The query is empty. Try: SELECT * FROM games")
    if any(statement.type.name not in _READING for statement in statements):
        raise QueryError(_READ_ONLY)
    queries, offset = [], 0
    for statement in statements:
        # Blank lines stand in for the earlier queries, so that an error names the script's line.
        start = max(script.find(statement.query, offset), offset)
        queries.append("\n" * script.count("\n", 0, start) + statement.query)
        offset = start + len(statement.query)
    return queries


def _only_statement(db: DuckDBPyConnection, script: str) -> str:
    """Return the query without the semicolons and comments after it, so that it can be wrapped."""
    query, *more = _statements(db, script)
    if more:
        raise QueryError(f"This is {len(more) + 1} queries. Give one at a time.")
    text = query.encode()  # DuckDB counts bytes
    for offset, kind in reversed(duckdb.tokenize(query)):
        if kind != duckdb.token_type.comment and not text.startswith(b";", offset):
            break
        text = text[:offset]
    return text.decode()


def _run(db: DuckDBPyConnection, query: str, parameters: Parameters) -> DuckDBPyRelation:
    result = db.sql(
        query, params=dict(parameters) if isinstance(parameters, Mapping) else parameters
    )
    if result is None:
        raise QueryError(_READ_ONLY)
    return result


@contextmanager
def _numbered_as_typed(query: str, wrapped: str) -> Iterator[None]:
    """Have an error count lines in the query as typed, not in the SQL wrapped round it."""

    def first_line(text: str) -> int:
        return text.count("\n", 0, max(text.find(query.strip()), 0))

    def as_typed(line: re.Match[str]) -> str:  # as wide as it was, since a caret points into it
        number = int(line[1]) - first_line(wrapped) + first_line(query)
        return f"LINE {number}:".ljust(len(line[0]))

    try:
        yield
    except (duckdb.Error, OSError) as error:
        error.args = (re.sub(r"(?m)^LINE (\d+):", as_typed, str(error)),)
        raise


def _interruptibly(
    work: Callable[[], _T], check: Callable[[], None] | None, stops: Sequence[Callable[[], None]]
) -> _T:
    """Work in another thread, since one that is inside DuckDB may never notice Ctrl-C."""
    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(work)
        try:
            while not wait([future], timeout=0.1).done:  # a wait without end hears no signal
                if check:
                    check()
            return future.result()
        finally:
            while not future.done():
                for stop in stops:
                    stop()
                wait([future], timeout=0.05)


def _without_exotic_types(result: DuckDBPyRelation) -> DuckDBPyRelation:
    exotic = [bool(_EXOTIC.search(str(kind))) for kind in result.types]
    if not any(exotic):
        return result
    columns = (f"#{n}::VARCHAR" if as_text else f"#{n}" for n, as_text in enumerate(exotic, 1))
    return result.project(", ".join(columns))


def _frame(rows: Any) -> "pl.DataFrame":
    import polars as pl

    frame = pl.DataFrame(rows)
    for name, kind in frame.schema.items():
        if (plain := _with_plain_integers(kind)) != kind:
            with suppress(pl.exceptions.InvalidOperationError):  # too large, so it stays exact
                frame = frame.with_columns(frame[name].cast(plain))
    return frame


def _with_plain_integers(kind: Any) -> Any:
    """DuckDB sums integers to 128 bits, which Arrow can carry only as a decimal."""
    import polars as pl

    if isinstance(kind, pl.List):
        return pl.List(_with_plain_integers(kind.inner))
    if isinstance(kind, pl.Struct):
        return pl.Struct({field.name: _with_plain_integers(field.dtype) for field in kind.fields})
    return pl.Int64() if kind == pl.Decimal(38, 0) else kind


@contextmanager
def _explained(
    db: DuckDBPyConnection, seconds: float | None, own: Sequence["OwnTable"] = ()
) -> Iterator[None]:
    try:
        yield
    except TooManyGamesError as error:
        raise QueryError(str(error)) from None
    except (duckdb.Error, OSError, MemoryError) as error:  # Arrow's late failures are OSErrors
        message = str(error).strip()
        is_late = isinstance(error, TimeoutError) or "maximum execution time" in message
        if seconds is not None and is_late:
            message = f"The query was stopped after {seconds:g} seconds. Ask for less."
        elif isinstance(error, MemoryError) or message.startswith("Out of Memory"):
            message = "The query ran out of memory, and was stopped. Ask for fewer rows or columns."
        elif isinstance(error, duckdb.PermissionException):
            message = "SQL here reads only the archive, and cannot touch other files."
            advice = "To add a file as a table, use kula sql --with FILE."
            raise QueryError(message).with_flag_advice(advice) from None
        elif own and isinstance(error, duckdb.CatalogException | duckdb.ParserException):
            message += "".join(f"\n{t.source} is the table {identifier(t.name)}." for t in own)
        elif isinstance(error, _UNKNOWN_NAME) and schema.is_outdated(db):
            message += '\nThis archive is from another release. "kula index" brings it up to date.'
        raise QueryError(message) from None
